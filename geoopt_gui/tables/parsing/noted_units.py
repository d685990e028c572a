"""Units that a sheet states outside its headers: in a title, a note or a column of their own."""

import re
from collections.abc import Iterator
from dataclasses import replace

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.sheet import Table
from geoopt_gui.tables.spelling import normalised
from geoopt_gui.tables.table_column import CellUnits
from geoopt_gui.tables.units import USUAL_UNITS

_CLAUSE_END = re.compile(r"[,;、()]|\.(?!\d)")
_UNIT_WORD = re.compile(r"的?单位[为是:]?|\bunits?(?::|$)|\b(?:is|are)\b", re.IGNORECASE)
_MOST_UNITS_IN_A_COLUMN = 10


def with_noted_units(table: Table) -> Table:
    """A note such as `Cohesion in MPa` gives that column its unit. Other units are pointed out."""
    bare = [it for it in table.columns if not (table.columns[it].is_text or table.unit_of(it))]
    columns, problems = dict(table.columns), list(table.problems)
    known = {"", *USUAL_UNITS, *map(table.unit_of, table.columns)}
    for clause, row, column in _clauses(table) if bare else ():
        name, unit = split_unit(normalised(f"? {_UNIT_WORD.sub(' ', clause)}"))
        name = name.strip("? :").rpartition(":")[2].strip()
        if not unit or name[-1:].isdigit():
            continue
        if header := next((it for it in bare if it.casefold() == name.casefold()), None):
            stated = CellUnits(unit, {unit: columns[header].values})
            columns[header] = replace(columns[header], units=stated)
        elif unit not in known:
            known.add(unit)
            text = _("“{text}” states a unit, but no column is taken to be in it.").format(
                text=clause
            )
            problem = Problem("unit-doubted", text, "warning", table.sheet.name, row, column)
            advice = _("Put the unit in the header of each column that it applies to.")
            problems.append(problem.advising(advice))
    return replace(table, columns=columns, problems=tuple(problems))


def _clauses(table: Table) -> Iterator[tuple[str, int, int]]:
    """With the row and the column of each."""
    asides = [row for row, why in table.layout.left_out.items() if why in ("title", "note")]
    texts = [(cell, row, at) for row in asides for at, cell in enumerate(table.sheet.cells[row])]
    for header, column in table.columns.items():
        if column.is_text and _UNIT_WORD.search(header):
            for text in column.distinct[:_MOST_UNITS_IN_A_COLUMN]:
                row = int(table.rows[(column.values == text).argmax()])
                texts.append((text, row, table.sheet_column(header)))
    for text, row, at in texts:
        if isinstance(text, str):
            yield from ((it.strip(), row, at) for it in _CLAUSE_END.split(normalised(text)))
