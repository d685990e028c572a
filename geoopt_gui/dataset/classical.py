"""A study's classical check of a table of cases. No model is needed."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Flags
from geoopt_gui.dataset.audit.cells import cell_problems, impossible_problems, unread_problems
from geoopt_gui.dataset.audit.questions import rival_columns, which_columns
from geoopt_gui.dataset.audit.units import unit_problems
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.naming import checked_matches
from geoopt_gui.dataset.new_cases import read_like, refuse_foreign_units
from geoopt_gui.dataset.roles import Matches
from geoopt_gui.dataset.standard import Standard
from geoopt_gui.dataset.suggestion.likeness import open_inputs
from geoopt_gui.dataset.values import TableValues
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.studies import CUSTOM, study_named
from geoopt_gui.studies.study import Check, Finding, Study, Values, full_name, level_words
from geoopt_gui.studies.thresholds import STANDARD, Thresholds
from geoopt_gui.tables.cells import is_unknown
from geoopt_gui.tables.sheet import Table

_RANGE_NAMES = "{name}_low", "{name}_high"


@dataclass(frozen=True, eq=False)
class ClassicalCheck:
    """The results of a study's check. Each finding has a value for every row of the table."""

    title: str
    notes: tuple[str, ...]
    names: tuple[str, ...]
    findings: tuple[Finding, ...]
    problems: tuple[Problem, ...]

    def frame(self, titled: bool = False) -> pd.DataFrame:
        """Under the names that programs use or, if `titled`, under headings for people."""
        columns: dict[str, object] = {}
        for finding in self.findings:
            name = finding.caption if titled else finding.key
            if finding.words:
                words = np.array([*finding.words, ""], object)
                columns[name] = words[np.nan_to_num(finding.values, nan=-1).astype(int)]
            elif finding.upper is None:
                columns[name] = finding.values
            else:
                low, high = (_("{name}, from"), _("{name}, to")) if titled else _RANGE_NAMES
                columns[low.format(name=name)] = finding.values
                columns[high.format(name=name)] = finding.upper
        return pd.DataFrame(columns, range(len(self.names)))


def checking(
    cases: Dataset | Table,
    study: str,
    thresholds: Thresholds,
    known: Dataset | None = None,
    matches: Matches | None = None,
    ends: Values | None = None,
) -> Job[ClassicalCheck]:
    """`known` are the cases on record, if `cases` are new ones. Else `ends` give their ranges."""
    declared = study_named(study)
    check = declared.check
    if check is None:
        message = _("Only the five studies have a classical check. Name the study.")
        raise ProblemError("no-check", message)
    yield Progress(0.0, _(check.title))
    if isinstance(cases, Dataset):
        read, known = cases.assembly.values, known or cases
    else:
        read = read_like(cases, declared, (), known.roles if known else (), matches)
    values, problems = _possible_values(read, declared)
    if isinstance(cases, Table):
        given = [it for it in read.roles if declared.columns.get(it.key) not in declared.outputs]
        places = {read.table.sheet_column(role.header) for role in given}
        refuse_foreign_units(problem for problem in problems if problem.column in places)
    known_values = known.assembly.trusted_values if known else ends or values
    withheld, reasons = withheld_rows(read, check)
    problems += [*reasons, *rival_columns(read, matches)]
    values = {key: np.where(withheld, np.nan, column) for key, column in values.items()}
    findings = yield from _findings(check, values, known_values, thresholds)
    findings = tuple(finding.without(withheld) for finding in findings)
    title, notes = _(check.title), [_(check.note)]
    is_blank = np.isnan([finding.values for finding in findings])

    if declared.takes_standard and STANDARD in thresholds:
        table = cases.table if isinstance(cases, Dataset) else cases
        fuzzy, unanswered = _fuzzy_evaluation(table, Standard.of(thresholds[STANDARD]), matches)
        problems += unanswered
        note = _("Fuzzy evaluation gives the standard's grade of largest weighted membership.")
        if is_blank[0].all():
            return ClassicalCheck(_("Fuzzy evaluation"), (note,), read.names, fuzzy, (*problems,))
        findings, notes = (*findings, *fuzzy), [*notes, note]
    if is_blank[:, ~withheld].any():
        problems.append(Problem("check-incomplete", _(check.needs), "notice"))
    return ClassicalCheck(title, tuple(notes), read.names, findings, tuple(problems))


def matches_for(
    study: str, thresholds: Thresholds, table: Table, columns: Mapping[str, str | None] | None
) -> dict[str, str]:
    """A user's mapping to the table's headers, of the study's columns and a standard's."""
    names = list(study_named(study).columns)
    if STANDARD in thresholds:
        names += [indicator.name for indicator in Standard.of(thresholds[STANDARD]).indicators]
    return checked_matches(columns, names, table.columns)


def _possible_values(read: TableValues, study: Study) -> tuple[Values, list[Problem]]:
    values, problems = dict(read.values), list(unit_problems(read))
    problems += [question.problem for question in which_columns(read)]
    for column in (*study.inputs, *study.stand_ins, *study.sources):
        key = column.key
        if key in read.by_name and read.by_name[key].key and column.levels:
            problems += unread_problems(read, key, np.isnan(values[key]), level_words(column))
        elif (unread := read.unread(key) & np.isnan(values[key])).any():
            problems += _unread_problems(read, key, unread)
        if column not in study.sources and (impossible := column.impossible(values[key])).any():
            outcome = _("The check gives no result that rests on it.")
            problems += impossible_problems(read, key, impossible, outcome)
            values[key] = np.where(impossible, np.nan, values[key])
    return values, problems


def _unread_problems(read: TableValues, key: str, rows: Flags) -> Iterator[Problem]:
    typed, name = read.table.typed(read.by_name[key].header), full_name(read.study.columns[key])
    text = _("{name} cannot be read, so the check gives no result that rests on it.")
    quoting = _("“{cell}” cannot be read as {name}, so the check gives no result that rests on it.")
    return cell_problems(
        read,
        "unread-value",
        key,
        rows,
        lambda row: (quoting if typed[row] else text).format(cell=typed[row], name=name),
    )


def withheld_rows(read: TableValues, check: Check) -> tuple[Flags, list[Problem]]:
    """The rows in which the check would do without a value that the table gives, or may give."""
    rows = np.zeros(len(read.table.rows), bool)
    problems: list[Problem] = []
    open_keys = open_inputs(read)
    for key in check.optional:
        unknown = _marked_unknown(read, key)
        problems += _unread_problems(read, key, unknown) if unknown.any() else ()
        rows |= unknown | read.unread(key) | read.study.columns[key].impossible(read.values[key])
        if key in open_keys:
            rows[:] = True
            text = _("The check is not made, since the column of {name} is in doubt.")
            message = text.format(name=full_name(read.study.columns[key]))
            advice = _("Say which column it is, or that none is.")
            problems.append(Problem("check-waits", message, advice=advice))
            continue
        for header, given in _given_otherwise(read, check, key):
            rows |= given
            text = _("The check needs {name} where “{header}” is filled in.")
            message = text.format(header=header, name=full_name(read.study.columns[key]))
            problem = read.problem("check-waits", message, "warning", header)
            problems.append(problem.advising(_("Give it, even as 0.")))
    return rows, problems


def _given_otherwise(read: TableValues, check: Check, key: str) -> Iterator[tuple[str, Flags]]:
    """Such as a water table, in the rows that have no pore pressure ratio."""
    for role in read.roles:
        is_open = not role.key and key not in role.unlike and check.tells_of_optional
        if is_open and re.search(check.tells_of_optional, role.header):
            given = read.table.columns[role.header].filled & np.isnan(read.values[key])
            if given.any():
                yield role.header, given


def _marked_unknown(read: TableValues, key: str) -> Flags:
    """A blank or a dash may mean that there is none, but a question mark does not."""
    gaps = np.isnan(read.values[key])
    if key not in read.by_name or not gaps.any():
        return np.zeros_like(gaps)
    return gaps & np.array(list(map(is_unknown, read.table.typed(read.by_name[key].header))))


def _findings(
    check: Check, values: Values, known: Values, thresholds: Thresholds
) -> Job[tuple[Finding, ...]]:
    rows, steps = len(next(iter(values.values()))), []
    for start in range(0, max(rows, 1), check.rows_per_step):
        yield Progress(start / max(rows, 1), _(check.title))
        part = {key: column[start : start + check.rows_per_step] for key, column in values.items()}
        steps.append(check.run(part, known, thresholds))
    return tuple(map(_joined, zip(*steps, strict=True)))


def _joined(parts: tuple[Finding, ...]) -> Finding:
    uppers = [part.upper for part in parts if part.upper is not None]
    values = np.concatenate([part.values for part in parts])
    return replace(parts[0], values=values, upper=np.concatenate(uppers) if uppers else None)


def _fuzzy_evaluation(
    table: Table, standard: Standard, matches: Matches | None
) -> tuple[tuple[Finding, ...], list[Problem]]:
    read = read_like(table, CUSTOM, standard.indicators, (), matches)
    x = read.matrix(standard.indicators)
    shares = standard.memberships(x)
    grade = np.where(np.isnan(x).any(axis=1), np.nan, shares.argmax(axis=1))
    findings = [
        Finding("fuzzy_grade", _("Fuzzy grade"), grade, target="grade", words=standard.grades),
        *(
            Finding(f"membership_{name}", _("Membership of {grade}").format(grade=name), share)
            for name, share in zip(standard.grades, shares.T, strict=True)
        ),
    ]
    gaps = zip(standard.indicators, np.isnan(x.T), strict=True)
    names = name_list(indicator.name for indicator, missing in gaps if missing.any())
    message = _("Fuzzy evaluation needs every indicator, and some cases lack: {names}.")
    problem = Problem("check-incomplete", message.format(names=names), "notice")
    problems = [problem] if names else []
    for indicator, column in zip(standard.indicators, x.T, strict=True):
        problems += unread_problems(read, indicator.name, np.isnan(column), indicator.levels)
    return tuple(findings), problems
