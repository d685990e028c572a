"""The records' cells as numbers: lengths in metres, and movements in mm with subsidence down."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.imports.survey.columns import DATED
from geoopt_gui.ground.imports.survey.headings import MOVEMENTS
from geoopt_gui.ground.imports.survey.records import RESET, problem_at, refusal_at
from geoopt_gui.i18n import N_, _, name_list
from geoopt_gui.problems import Problem
from geoopt_gui.tables.limits import MAX_ROWS
from geoopt_gui.tables.reading import table_from_rows
from geoopt_gui.tables.sheet import cell_text
from geoopt_gui.tables.units import converts, factor

LEAST_DISAGREEMENT = 20.0
VOID = N_("Readings that no peg can give, taken as gaps: {count}.")
SINKING = ("W", "increment")
_METRES_UP_TO = 20
_LOWEST_GROUND, _HIGHEST_GROUND = 5, 9000
_LARGEST_MOVEMENT = 100_000
_MOST_CELLS_NAMED = 20
_MARK = re.compile(rf"[(（]? ?(?:{RESET.pattern}|补|新) ?[)）]?", re.IGNORECASE)


def with_values(records: pd.DataFrame) -> tuple[pd.DataFrame, list[Problem]]:
    """Adds `value` and `sign`, and settles `kind` and `unit`. Gaps are left out."""
    records = _with_numbers(records)
    unread = list(_unread(records))
    numbers, void = _in_metres_and_mm(_with_kinds_inferred(records[records["value"].notna()]))
    return _signed(numbers), unread + void


def _with_numbers(records: pd.DataFrame) -> pd.DataFrame:
    """Adds `value`, in the record's `unit`. That is "" if no header or cell states one."""
    for unit, group in records.groupby("unit"):
        if unit and not converts(str(unit), "m"):
            message = _("“{unit}” is not a unit of length that can be converted.")
            raise refusal_at(group, "foreign-unit", message.format(unit=unit))
    records = records.assign(value=np.nan, is_unread=False)
    is_marked = records["cell"].map(lambda it: isinstance(it, str) and bool(_MARK.search(it)))
    records.loc[is_marked, "cell"] = [_MARK.sub("", it) for it in records["cell"][is_marked]]
    records["reset"] |= is_marked
    for _key, group in records.groupby(["sheet", "kind", "unit"]):
        for start in range(0, len(group), MAX_ROWS):
            part = group.iloc[start : start + MAX_ROWS]
            for name, column in _read(part).items():
                records.loc[part.index, name] = column
    return records


def _read(records: pd.DataFrame) -> dict[str, np.ndarray]:
    unit = records["unit"].iloc[0]
    table = table_from_rows(["value"], records["cell"].to_numpy()[:, None])
    in_metres, in_mm = (table.numbers("value", "m", assumed) for assumed in ("m", "mm"))
    is_stated = (in_metres == in_mm) & (in_metres != 0)
    in_cells = table.unit_of("value") if is_stated.any() else ""
    if not unit and 2 * is_stated.sum() > np.count_nonzero(np.nan_to_num(in_metres)):
        unit = in_cells
    stated = unit or in_cells or "m"
    return {
        "value": np.where(is_stated, in_metres / factor(stated, "m"), in_metres),
        "unit": np.where(is_stated, stated, unit),
        "is_unread": table.unread("value", in_metres),
    }


def _unread(records: pd.DataFrame) -> Iterator[Problem]:
    """Words such as "lost" mark a gap. Figures that cannot be read were meant as a reading."""
    unread = records[records["is_unread"]]
    has_figures = unread["cell"].map(lambda it: bool(re.search(r"\d", cell_text(it)))).astype(bool)
    garbled, counts = unread[has_figures], records.groupby("kind").size()
    for key, group in garbled.groupby("kind"):
        if 2 * len(group) > counts[key]:
            message = _("“{text}” is not a length that can be read, like most of its column.")
            raise refusal_at(group, "not-a-number", message.format(text=group["cell"].iloc[0]))
    message = _("“{text}” cannot be read, so peg {name} has a gap here. Such cells: {count}.")
    for place in range(min(len(garbled), _MOST_CELLS_NAMED)):
        cell = garbled.iloc[place]
        text = message.format(text=cell_text(cell["cell"]), name=cell["name"], count=len(garbled))
        yield problem_at(garbled.iloc[[place]], "not-a-number", text)
    if len(words := unread[~has_figures]):
        message = _("Cells that say {words} are gaps: {count}.")
        listed = name_list(f"“{it}”" for it in words["cell"].unique()[:5])
        yield problem_at(words, "lost", message.format(words=listed, count=len(words)), "notice")


def _with_kinds_inferred(records: pd.DataFrame) -> pd.DataFrame:
    """Whether columns under dates hold subsidence or elevations is told from their values."""
    kinds = records["kind"].copy()
    for (_table, kind), group in records[kinds.isin((DATED, "W"))].groupby(["table", "kind"]):
        by_peg = group.groupby("peg")["value"]
        before, after = abs(by_peg.first().to_numpy()), abs(by_peg.last().to_numpy())
        change = largest((by_peg.max() - by_peg.min()).to_numpy())
        from_zero = (before <= largest(abs(group["value"].to_numpy())) / 2).any()
        in_metres = group["unit"].isin(("", "m")).all()
        if kind == "W":
            is_height = in_metres and 0 < change < _METRES_UP_TO < before.min()
        elif not change:
            is_height = in_metres and bool(before.all())
        else:
            grows = _mostly_positive(after - before) or (before == 0).all()
            is_height = not (grows and (from_zero or change > _METRES_UP_TO))
            is_height &= change < _METRES_UP_TO or before.min() > 10 * change
        kinds[group.index] = "elevation" if is_height else "W"
    return records.assign(kind=kinds)


def _in_metres_and_mm(records: pd.DataFrame) -> tuple[pd.DataFrame, list[Problem]]:
    kinds, values = records["kind"], records["value"].to_numpy()
    is_sinking, is_sideways = kinds.isin(SINKING), kinds.isin(MOVEMENTS)
    is_movement = is_sinking | is_sideways
    # A title's mm or inches are those of the movements, but its feet are those of every length.
    takes_title = is_movement | (records["title_unit"] == "ft")
    units = records["unit"].mask((records["unit"] == "") & takes_title, records["title_unit"])
    is_bare = units == ""
    deepest = largest(values[is_bare & is_sinking])
    units[is_bare & is_sinking] = "m" if deepest < _METRES_UP_TO else "mm"
    is_small = largest(values[is_bare & is_sideways]) < _METRES_UP_TO
    sinks_in_mm = (units[is_sinking] == "mm").any()
    units[is_bare & is_sideways] = "m" if is_small and not sinks_in_mm else "mm"
    heights = is_bare & (kinds == "elevation")
    units[heights] = "mm" if largest(values[heights]) > _HIGHEST_GROUND else "m"
    metres = values * units.map({unit: factor(unit, "m") for unit in units.unique()}).to_numpy()
    records = records.assign(value=np.where(is_movement, 1000 * metres, metres), unit=units)

    # A formula over an empty cell gives an elevation of 0, or the whole elevation as subsidence.
    is_void = is_movement & (abs(records["value"]) > _LARGEST_MOVEMENT)
    sizes = pd.MultiIndex.from_arrays([records["peg"], abs(metres).round(3)])
    is_void |= is_sinking & sizes.isin(sizes[(kinds == "elevation") & (metres > _LOWEST_GROUND)])
    for kind in ("elevation", "north", "east"):
        usual = abs(records["value"]).where(kinds == kind).groupby(records["peg"]).transform("max")
        is_void |= (kinds == kind) & (records["value"] == 0) & (usual > 2 * _METRES_UP_TO)
    void = records[is_void]
    problems = [problem_at(void, "void", _(VOID).format(count=len(void)))] if len(void) else []
    return records[~is_void], problems


def _signed(records: pd.DataFrame) -> pd.DataFrame:
    """Adds `sign`. A table in which the ground has hardly moved follows the others."""
    sinking = records[records["kind"].isin(SINKING)]
    signs = pd.Series(1, records.index)
    for _kind, every in sinking.groupby("kind"):
        for _table, group in every.groupby("table"):
            is_telling = largest(group["value"].to_numpy()) > largest(every["value"].to_numpy()) / 5
            values = (group if is_telling else every)["value"].to_numpy()
            signs[group.index] = -1 if _mostly_positive(-values) else 1
    return records.assign(value=records["value"] * signs, sign=signs)


def largest(values: Floats) -> float:
    """The largest size but for a few, so that a blunder such as -999 decides nothing."""
    sizes = np.sort(abs(values[np.isfinite(values) & (values != 0)]))
    return float(sizes[: len(sizes) - (len(sizes) + 14) // 20].max(initial=0))


def _mostly_positive(values: Floats) -> bool:
    most = largest(values) or np.inf
    return bool(np.nansum(np.clip(values, -most, most)) > 0)
