"""All five fields of ten panels on a 500 x 500 grid, against a NumPy sum over cells."""

import time
import tracemalloc
import warnings

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import geoopt_gui as geo
from geoopt_gui.ground import assessment
from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.protected import Buildings
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough import fields
from geoopt_gui.progress import finish

LENGTH, WIDTH, DEPTH, OFFSET = 800, 200, 400, 20
SEAM = {"depth": DEPTH, "dip": 0, "thickness": 3, "strike_azimuth": 90}
PARAMETERS = {"q": 0.75, "b": 0.3, "tan_beta": 2, "s_over_H": OFFSET / DEPTH, "theta": 90}
ACCURACY = 0.001
PEER_POINTS = 2000


def corners(count):
    """Ten sites with pillars between them. Further panels lie under those, in other seams."""
    return [(900 * (k % 2), 260 * (k // 2 % 5)) for k in range(count)]


def rectangles(count):
    size = {"strike_length": LENGTH, "dip_length": WIDTH}
    rows = [
        {"east": east, "north": north, "seam_name": f"S{number // 10}"} | size
        for number, (east, north) in enumerate(corners(count))
    ]
    return pd.DataFrame(rows).assign(**SEAM, **PARAMETERS)


def polygons(count, **seam):
    outline = [(0, 0), (700, 0), (LENGTH, 80), (LENGTH, WIDTH), (150, WIDTH), (0, 120)]
    rows = [
        {"name": f"P{number}", "east": east + x, "north": north + y}
        for number, (east, north) in enumerate(corners(count))
        for x, y in outline
    ]
    return pd.DataFrame(rows).assign(**(SEAM | PARAMETERS | seam))


def grid(side):
    east, north = np.meshgrid(np.linspace(-300, 2000, side), np.linspace(-300, 1540, side))
    return pd.DataFrame({"north": north.ravel(), "east": east.ravel()})


def sum_over_cells(points, cell):
    """The kernel at each cell's centre. One matrix product gives all its moments."""
    r, b = DEPTH / PARAMETERS["tan_beta"], PARAMETERS["b"]
    sides = (LENGTH - 2 * OFFSET, WIDTH - 2 * OFFSET)
    counts = [int(np.ceil(side / cell)) for side in sides]
    axes = [OFFSET + (np.arange(n) + 0.5) * side / n for side, n in zip(sides, counts, strict=True)]
    one = np.stack(np.meshgrid(*axes), -1).reshape(-1, 2)
    x, y = np.vstack([one + corner for corner in corners(10)]).T
    weight = 1000 * SEAM["thickness"] * PARAMETERS["q"] * np.prod(sides) / len(one) / r**2
    powers = weight * np.array([np.ones_like(x), x, y, x * x, y * y, x * y])

    px, py = points["east"].to_numpy(), points["north"].to_numpy()
    sums = [
        powers
        @ np.exp(
            ((x - px[k : k + 4, None]) ** 2 + (y - py[k : k + 4, None]) ** 2).T * (-np.pi / r**2)
        )
        for k in range(0, len(px), 4)
    ]
    w, sx, sy, sxx, syy, sxy = np.hstack(sums)
    k = 2 * np.pi / r**2
    tilt = k * np.array([sx - px * w, sy - py * w])
    curvature = np.array(
        [
            k * k * (sxx - 2 * px * sx + px * px * w) - k * w,
            k * k * (syy - 2 * py * sy + py * py * w) - k * w,
            k * k * (sxy - px * sy - py * sx + px * py * w),
        ]
    )
    return fields.quantities(np.vstack([w, tilt, curvature, b * r * tilt, b * r * curvature]))


def peer_seconds(points):
    """With the coarsest cells that are accurate enough, timed on a sample of the points."""
    sample = points.sample(PEER_POINTS, random_state=0)
    exact = geo.ground_movement(rectangles(10), sample).abs()
    for cell in (20, 16, 13, 10, 8, 7, 6, 5, 4, 3, 2):
        start = time.process_time()
        found = sum_over_cells(sample, cell)
        seconds = time.process_time() - start
        error = max((exact[key] - abs(found[key])).abs().max() / exact[key].max() for key in found)
        if error <= ACCURACY:
            return seconds * len(points) / len(sample), cell, error
    raise AssertionError("the sum over cells does not converge to the closed form")


def measure(panels, points):
    times = []
    for _repeat in range(2):
        start = time.process_time()
        geo.ground_movement(panels, points)
        times.append(time.process_time() - start)
    tracemalloc.start()
    geo.ground_movement(panels, points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak / 1e6


def site_of(footprints=False, pillar=40):
    """Twenty dipping panels with uncertain parameters, under 2,000 buildings."""
    cos, sin = np.cos(np.radians(6)), np.sin(np.radians(6))
    shared = {"strike_length": 1500, "dip_length": 220, "dip": 6, "theta": 86.4, "thickness": 2.2}
    shared |= {
        "q_range": 0.1,
        "b_range": 0.05,
        "tan_beta_range": 0.3,
        "s_over_H_range": 0.03,
        "theta_range": 2,
    }
    panels = tuple(
        Panel(f"P{column}{row}").given(
            east=1600 * column,
            north=row * (220 * cos + pillar),
            depth=600 - row * (220 + pillar) * sin,
            **shared,
        )
        for column in range(2)
        for row in range(10)
    )
    points = np.random.default_rng(0).uniform((-400, -400), (3500, 3000), (2000, 2))
    boxes = points[:, None] + [(-6, -4), (6, -4), (6, 4), (-6, 4)]
    outlines = tuple(tuple(map(tuple, box)) for box in boxes) if footprints else ()
    return Site(panels, Buildings(tuple(map(str, range(2000))), points, footprints=outlines))


def print_assessments():
    print("\n| 20 panels, 2,000 buildings | Map and grades (s) | Chances (s) | Times the grades |")
    print("|---|---|---|---|")
    for name, site in {
        "Points": site_of(),
        "Points, panels touching": site_of(pillar=0),
        "Points, 20 m pillars (two readings)": site_of(pillar=20),
        "Footprints": site_of(footprints=True),
    }.items():
        marks = [time.process_time()]
        found = finish(assessment.map_out(site, assessment.View()))
        for step in (assessment.with_damage, assessment.with_chances):
            marks.append(time.process_time())
            found = finish(step(found))
        mapping, grading, chances = np.diff([*marks, time.process_time()])
        print(f"| {name} | {mapping + grading:.2f} | {chances:.1f} | {chances / grading:.0f} |")


def main():
    warnings.simplefilter("ignore", geo.ProblemWarning)
    points = grid(500)
    with threadpool_limits(1):
        peer, cell, error = peer_seconds(points)
        cases = {
            "10 rectangles, 500 x 500": measure(rectangles(10), points),
            "10 hexagons, flat": measure(polygons(10), points),
            "10 hexagons, 15° dip": measure(polygons(10, dip=15, theta=81), points),
            "100 rectangles": measure(rectangles(100), points),
            "10 rectangles, 1581 x 1581": measure(rectangles(10), grid(1581)),
        }
    base, base_memory = next(iter(cases.values()))
    print("| Work | CPU time (s) | Times the first row | Peak memory (MB) | Times the first row |")
    print("|---|---|---|---|---|")
    for name, (seconds, memory) in cases.items():
        print(
            f"| {name} | {seconds:.2f} | {seconds / base:.1f} "
            f"| {memory:.0f} | {memory / base_memory:.1f} |"
        )
    name = f"NumPy sum over {cell} m cells ({error:.2%} off), scaled from {PEER_POINTS:,} points"
    print(f"| {name} | {peer:.0f} | {peer / base:.0f} | | |")
    with threadpool_limits(1):
        print_assessments()


if __name__ == "__main__":
    main()
