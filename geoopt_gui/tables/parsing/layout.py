"""Where the table is on a sheet: its header, its columns, and the rows that are not cases."""

import re

import numpy as np

from geoopt_gui.arrays import Ints
from geoopt_gui.tables.cells import Kind, kinds_of, plain_numbers
from geoopt_gui.tables.parsing.profile import SheetProfile, main_table, pattern_of
from geoopt_gui.tables.parsing.statistics import statistics_rows
from geoopt_gui.tables.sheet import Layout, Reason, Sheet, cell_text

# Under a header: a ruled line, a dash for each unit, or the columns' numbers in brackets.
_RULE = re.compile(r"[-=:+ ]*[-=]{3}[-=:+ ]*|\(1\)\(2\)(?:\(\d+\))*")


def guess_layout(sheet: Sheet, header_rows: tuple[int, ...] | None = None) -> Layout:
    """`header_rows` is the user's choice; an empty one means that there is no header."""
    numbers = plain_numbers(sheet.cells)
    profile = SheetProfile(sheet, kinds_of(sheet.cells, numbers))
    if not profile.rows.size:
        return Layout((), ())
    if header_rows:
        start, end = max(header_rows) + 1, len(sheet.cells)
    else:
        found, start, end = main_table(profile)
        if header_rows is not None:
            start, found = min(found, default=start), ()
        header_rows = found
    body = profile.rows[(profile.rows >= start) & (profile.rows < end)]
    left_out: dict[int, Reason] = {
        row: "other-table" if profile.is_case[row] else "title" if row < start else "note"
        for row in np.setdiff1d(profile.rows, body).tolist()
        if row not in header_rows
    }
    left_out |= _interruptions(profile, body, header_rows)
    cases = body[~np.isin(body, list(left_out))]
    columns = _table_columns(profile, cases, header_rows)
    inside = np.isin(np.arange(sheet.cells.shape[1]), columns)
    cases = cases[profile.filled[cases][:, inside].any(axis=1)]
    summaries = statistics_rows(
        sheet.cells, profile.kinds, numbers, cases, profile.numeric & inside
    )
    left_out |= dict.fromkeys(summaries, "statistics")
    return Layout(header_rows, columns, dict(sorted(left_out.items())))


def _interruptions(
    profile: SheetProfile, body: Ints, header_rows: tuple[int, ...]
) -> dict[int, Reason]:
    """Repeated headers and notes among and below the cases."""
    cases = body[profile.is_case[body]] if profile.is_case.any() else body[profile.is_wide[body]]
    last = int(cases[-1]) if cases.size else len(profile.kinds)
    gaps = body[1:][(np.diff(body) > 1) & (body[1:] > last)]
    footer = int(gaps[0]) if gaps.size else len(profile.kinds)
    longest = _longest_by_pattern(profile, cases)
    found: dict[int, Reason] = {}
    if header_rows and body.size and _RULE.fullmatch("".join(profile.texts(body[0]))):
        found[int(body[0])] = "note"
    for row in body[~profile.is_case[body] | (profile.words[body] > 0)].tolist():
        if profile.numbers[row] <= profile.numbers[list(header_rows)].max(initial=0) and (
            profile.repeats_header(row, header_rows)
        ):
            found[row] = "repeated-header"
        elif not profile.is_case[row] and _is_aside(profile, row, row >= footer, longest):
            found[row] = "note"
    return found


def _longest_by_pattern(profile: SheetProfile, cases: Ints) -> dict[tuple[int, str], int]:
    """The greatest length of each pattern of letters and digits in each text column."""
    longest: dict[tuple[int, str], int] = {}
    for column in np.flatnonzero(~profile.numeric).tolist():
        for cell in set(profile.sheet.cells[cases[:: len(cases) // 500 + 1], column]) - {None}:
            key = column, pattern_of(cell_text(cell))
            longest[key] = max(longest.get(key, 0), len(cell_text(cell)))
    return longest


def _is_aside(
    profile: SheetProfile, row: int, in_footer: bool, longest: dict[tuple[int, str], int]
) -> bool:
    """Whether a row that is not plainly a case is a note, and not a case with gaps."""
    fits = any(
        0 < len(text) <= longest.get((column, pattern_of(text)), -2) + 2
        for column, text in enumerate(map(cell_text, profile.sheet.cells[row]))
    )
    if profile.numbers[row] > profile.words[row]:
        alone = profile.widths[row] == 1 and not profile.widths[max(row - 3, 0) : row].any()
        return (in_footer and alone) or (profile.is_note(row) and not fits)
    if profile.is_note(row) and not (profile.is_wide[row] and not profile.numeric.any()):
        return True
    if profile.numbers[row] or not (profile.kinds[row] == Kind.TEXT).any():
        return in_footer and bool(profile.words[row])
    if profile.is_wide[row] and not profile.words[row] and not in_footer:
        return False
    return not fits or (in_footer and profile.widths[row] == 1)


def _table_columns(
    profile: SheetProfile, cases: Ints, header_rows: tuple[int, ...]
) -> tuple[int, ...]:
    """Columns with a header or with values, without remarks scribbled beside the table."""
    headed = profile.filled[list(header_rows)].sum(axis=0) > 0
    counts = profile.filled[cases].sum(axis=0)
    if profile.sheet.turned:
        headed &= counts > 0  # the titles and notes of the file stand in the header now
    full = 2 * counts > len(cases)
    used = np.flatnonzero(headed | (counts > 0))
    kept: list[int] = []
    for run in np.split(used, np.flatnonzero(np.diff(used) > 1) + 1):
        named = headed[run] if header_rows else profile.numeric[run] & (len(run) > 1)
        is_next = run[0] - kept[-1] <= 2 if kept else named.sum() > 1
        if full[run].any() or (is_next and ((counts[run] > 0) & named).any()):
            kept += run[named | full[run]].tolist()
    return tuple(kept or used.tolist())
