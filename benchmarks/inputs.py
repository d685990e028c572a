"""Seeded synthetic inputs of any size."""

import ezdxf
import numpy as np
import pandas as pd

import geoopt_gui as geo
from geoopt_gui.studies import STUDIES
from scripts.synthetic_station import MINING, made_station, spoilt

FACE_VALUES = {"depth": 400, "thickness": 3, "q": 0.75, "b": 0.3, "tan_beta": 2, "s_over_H": 0.1}
ORIGIN = np.array([487_000, 3_950_000])
HOUSE = np.array([(-6, -4), (6, -4), (6, 4), (-6, 4)])


def cases(study, rows, seed=0):
    """Blends of two rows of a study's sample, with the larger share from one."""
    random = np.random.default_rng(seed)
    sample = geo.read_table(STUDIES[study].sample_path).select_dtypes("number")
    first, second = sample.to_numpy()[random.integers(len(sample), size=(2, rows))]
    blends = first + random.uniform(0, 0.5, (rows, 1)) * (second - first)
    return pd.DataFrame(blends.round(3), columns=sample.columns)


def panels(count, pillar=40):
    """Two rows of dipping panels with uncertain parameters."""
    column, row = np.divmod(np.arange(count), count // 2)
    return pd.DataFrame({"name": [f"P{at}" for at in range(count)]}).assign(
        east=1600 * column,
        north=row * (220 * np.cos(np.radians(6)) + pillar),
        depth=600 - row * (220 + pillar) * np.sin(np.radians(6)),
        **{"strike_length": 1500, "dip_length": 220, "strike_azimuth": 90, "dip": 6},
        **{"thickness": 2.2, "q": 0.75, "b": 0.3, "tan_beta": 2, "s_over_H": 0.08, "theta": 86.4},
        **{"q ±": 0.1, "b ±": 0.05, "tan_beta ±": 0.3, "s/H ±": 0.03, "theta ±": 2},
    )


def places(stem, count, faces):
    """Named points over the panels and around them."""
    far = 3500, faces["north"].max() + 650
    east, north = np.random.default_rng(count).uniform(-400, far, (count, 2)).T
    names = [f"{stem}{at}" for at in range(count)]
    return pd.DataFrame({"name": names, "north": north, "east": east})


def plan(count):
    """For each panel, 100 buildings, two towers and half a road. The school is over the first."""
    faces = panels(count)
    buildings = places("B", 100 * count, faces)
    buildings.loc[0] = "School", 110, 1300
    roads = [(f"R{k}", 130 + 260 * k, east, "road") for k in range(count // 2) for east in (0, 3e3)]
    return {
        "Panels": faces,
        "Buildings": buildings,
        "Lines": pd.DataFrame(roads, columns=["name", "north", "east", "kind"]),
        "Towers": places("T", 2 * count, faces).assign(height=30),
    }


def station(spacing):
    return {
        "Panels": pd.DataFrame([MINING]),
        "Survey": spoilt(made_station(spacing=spacing), seed=0).frame(),
    }


def write_sheets(path, sheets):
    with pd.ExcelWriter(path) as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False)
    return path


def write_drawing(path, count):
    """For each face, 100 buildings and 500 contours of 20 vertices."""
    drawing, faces, random = ezdxf.new(units=6), panels(count), np.random.default_rng(0)
    face = np.array([(0, 0), (1500, 0), (1500, 200), (0, 200)])
    for layer, spots, shape in (
        ("Faces", faces, lambda: face),
        ("Buildings", places("B", 100 * count, faces), lambda: HOUSE),
        (
            "Contours",
            places("C", 500 * count, faces),
            lambda: random.normal(4, 5, (20, 2)).cumsum(0),
        ),
    ):
        for spot in spots[["east", "north"]].to_numpy() + ORIGIN:
            drawing.modelspace().add_lwpolyline(
                (spot + shape()).tolist(), close=layer != "Contours", dxfattribs={"layer": layer}
            )
    drawing.saveas(path)
    return path
