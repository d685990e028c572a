"""The notes above rows that were drawn from a grading standard, which travel with their file."""

from collections.abc import Iterable

from geoopt_gui.tables.sheet import Table

_DRAWN = "SYNTHETIC rows, drawn from a grading standard. A score on them says nothing of the field."
_OPEN = "The standard has no lower limit for: ", "The standard has no upper limit for: "
_BETWEEN = " | "


def drawing_notes(open_below: Iterable[str], open_above: Iterable[str]) -> list[str]:
    """They are never translated, since they are read again."""
    lists = (_BETWEEN.join(headers) for headers in (open_below, open_above))
    return [_DRAWN, *(start + names for start, names in zip(_OPEN, lists, strict=True) if names)]


def is_from_standard(table: Table) -> bool:
    return _DRAWN in table.notes


def open_headers(table: Table) -> list[list[str]]:
    """The columns whose range the standard leaves open below, and those open above."""
    return [
        [
            header
            for note in table.notes
            if note.startswith(start)
            for header in note.removeprefix(start).split(_BETWEEN)
        ]
        for start in _OPEN
    ]
