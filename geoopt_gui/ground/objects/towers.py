"""Towers and the spans between them. A tower leans toward the side that sinks more."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.objects.kinds import limits_of
from geoopt_gui.ground.objects.misplaced import Placement, far_placement
from geoopt_gui.ground.protected import Tower, positions_of, spans_of
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.readings import Readings
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress

TOWER_KEYS = ("tower_tilt", "top_shift")
"""What is judged of a tower by itself, apart from its spans."""

_AT_A_TIME = 100
_TALLEST = 1000


@dataclass(frozen=True, eq=False)
class TowerMovements:
    """By tower and by span: the `settled` values, and the `worst` as the faces advance.

    A tower has `W`, and the vectors `tower_tilt` and `top_shift` as complex numbers east + i·north.
    A span has `span_change` between its tops, positive as it stretches, and `level_change`,
    positive as its far end sinks more. All is NaN for a misplaced tower, and so is the shift of a
    top whose height is not known.
    """

    spans: list[tuple[int, int]]
    settled: dict[str, np.ndarray]
    worst: dict[str, np.ndarray]
    limits: dict[str, Floats]
    placement: Placement

    def is_over(self, key: str) -> np.ndarray:
        return abs(self.worst[key]) > self.limits[key]

    @property
    def is_tower_over(self) -> np.ndarray:
        return self.is_over("tower_tilt") | self.is_over("top_shift")


def with_tower_height(site: Site, places: Collection[int], height: float) -> Site:
    if not 0 < height <= _TALLEST:
        message = _("A height must be above zero and at most {most:,} m.").format(most=_TALLEST)
        raise ProblemError("bad-height", message)
    towers = (replace(it, height=height) if k in places else it for k, it in enumerate(site.towers))
    return replace(site, towers=tuple(towers))


def read_towers(components: Any, heights: Any) -> dict[str, Any]:
    tilt, movement = (
        components[it][0] + 1j * components[it][1] for it in (fields.TILT, fields.MOVEMENT)
    )
    return {"W": components[fields.W], "tower_tilt": tilt, "top_shift": movement + tilt * heights}


def tower_limits(site: Site, towers: Iterable[Tower], key: str) -> Floats:
    return np.array([limits_of(site, it.kind, [key]).get(key, np.nan) for it in towers], float)


def tower_movements(site: Site, readings: Readings) -> Job[TowerMovements]:
    towers, spans = site.towers, spans_of(site.towers)
    positions = positions_of(towers)
    heights = np.array([it.height or 0.0 for it in towers])
    placement = far_placement(readings.standing, positions)
    # A tower by itself is worked out as a span of no length.
    pairs = np.array([*((k, k) for k in range(len(towers))), *spans], int).reshape(-1, 2)
    parts = []
    for start in range(0, len(pairs), _AT_A_TIME):
        yield Progress(start / len(pairs), _("Following the towers"))
        part = pairs[start : start + _AT_A_TIME].T.ravel()
        parts.append(_settled_and_worst(readings, positions[part], heights[part]))

    is_wrong = placement.is_wrong[pairs].any(axis=1)
    settled, worst = {}, {}
    for key in parts[0]:
        values = np.where(is_wrong, np.nan, np.concatenate([it[key] for it in parts], axis=1))
        values = values[:, len(towers) :] if key.endswith("_change") else values[:, : len(towers)]
        if key == "top_shift":
            values[:, heights == 0] = np.nan
        settled[key], worst[key] = values
    limits = {key: tower_limits(site, towers, key) for key in TOWER_KEYS}
    ends = tower_limits(site, towers, "span_change")[pairs[len(towers) :]]
    limits["span_change"] = np.fmin(*ends.T)
    return TowerMovements(spans, settled, worst, limits, placement)


def _settled_and_worst(readings: Readings, points: Floats, heights: Floats) -> dict[str, Any]:
    """`points` are the near ends and then the far ends. Each result is (2, pairs)."""
    near, far = np.split(points[:, 0] + 1j * points[:, 1], 2)
    way = np.exp(1j * np.angle(far - near))

    def read(components: Floats) -> dict[str, Any]:
        ends = {
            key: np.split(it, 2, axis=-1) for key, it in read_towers(components, heights).items()
        }
        return {key: own for key, (own, _other) in ends.items()} | {
            "span_change": (np.diff(ends["top_shift"], axis=0)[0] / way).real,
            "level_change": np.diff(ends["W"], axis=0)[0],
        }

    settled = _largest([read(it.basin.final(points)[:, None]) for it in readings])
    states = (components for reading in readings for components in reading.basin.passing(points))
    worst = _largest([_largest([read(components)]) for components in states])
    return {key: np.vstack([settled[key], worst[key]]) for key in settled}


def _largest(states: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Of values (states, pairs), the one state of largest size."""
    stacks = {key: np.vstack([it[key] for it in states]) for key in states[0]}
    return {
        key: np.take_along_axis(it, abs(it).argmax(axis=0)[None], 0) for key, it in stacks.items()
    }
