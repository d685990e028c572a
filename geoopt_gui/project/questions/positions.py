"""Where new cases lie: along a chainage, or on a map."""

import re

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.spelling import folded

_CHAINAGE = re.compile(r"chainage|stationing|^(station|sta|ch|stake|mileage|kp)\b|里程|桩号|樁號")
_EAST = re.compile(r"\b(east(ing)?|lon(gitude)?|lng|long)\b|东|東|经度|經度|横坐标")
_NORTH = re.compile(r"\b(north(ing)?|lat(itude)?)\b|北|纬度|緯度|纵坐标")
_LETTER = r"^(point |coord(inate)? |utm |坐标 ?)?{}( ?(coord(inate)?|坐标))?( m)?$"
_X, _Y = (re.compile(_LETTER.format(letter)) for letter in "xy")
_STAKE = r"^\s*[A-Za-z]*\s*(\d+)\s*\+\s*(\d{2,3})(\.\d*)?\s*$"


def position_columns(table: Table) -> dict[str, Floats]:
    """Every column of numbers or of stakes such as K12+050, by its header."""
    columns = {}
    for header, cells in table.frame.items():
        values = cells.to_numpy() if cells.dtype == float else _stakes(cells)
        if np.isfinite(values).any():
            columns[str(header)] = values
    return columns


def chainage_column(table: Table, columns: dict[str, Floats]) -> str:
    stakes = [header for header in columns if table.frame[header].dtype != float]
    return next(iter([*(it for it in columns if _CHAINAGE.search(_words(it))), *stakes]), "")


def coordinate_columns(columns: dict[str, Floats]) -> tuple[str, str]:
    """East and north. Bare X and Y go by their size, since surveyors' X points north."""

    def first(pattern: re.Pattern[str]) -> str:
        return next((header for header in columns if pattern.search(_words(header))), "")

    for east, north in ((first(_EAST), first(_NORTH)), (first(_X), first(_Y))):
        if east and north and east != north:
            is_bare = not _EAST.search(_words(east))
            is_turned = _is_northing(columns[east]) and not _is_northing(columns[north])
            return (north, east) if is_bare and is_turned else (east, north)
    return "", ""


def east_scale(east: Floats, north: Floats, headers: tuple[str, str]) -> float:
    """How long a unit of east is beside one of north: less than 1 for degrees of longitude."""
    fits = np.nanmax(np.abs(east)) <= 180 and np.nanmax(np.abs(north)) <= 90
    are_named = re.search(r"lon|lng|经|經|°", _words(headers[0]) + headers[0])
    is_district = np.nanmax(east) - np.nanmin(east) < 0.2 * np.nanmin(np.abs(east))
    is_degrees = fits and (are_named or is_district)
    return float(np.cos(np.radians(np.nanmean(north)))) if is_degrees else 1.0


def _is_northing(values: Floats) -> bool:
    """Metres from the equator have seven digits, and eastings have six or eight."""
    return bool(1e6 <= np.nanmedian(values) < 1e7)


def _words(header: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", folded(header)))


def _stakes(cells: pd.Series) -> Floats:
    """12+050 counts thousands, and 120+50 hundreds."""
    if not any(re.match(_STAKE, str(cell)) for cell in cells.dropna().iloc[:20]):
        return np.full(len(cells), np.nan)
    parts = cells.astype("str").str.extract(_STAKE)
    rest = (parts[1] + parts[2].fillna("")).astype(float)
    return (parts[0].astype(float) * 10.0 ** parts[1].str.len() + rest).to_numpy(float)
