"""A paper's comparison as tables: the test cases, each method's scores, and the grade cuts.

With `titled`, headers and cells are worded for people. Otherwise they are names for programs.
"""

from typing import Any

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import N_, _, name_list, prose
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.comparison.record import FUZZY
from geoopt_gui.learning.comparison.reproduction import (
    MethodAnswers,
    Reproduction,
    headline_error,
    nearest_levels,
)
from geoopt_gui.learning.evaluation.scores import SCORE_LABELS, relative_errors, score
from geoopt_gui.learning.model.prediction import as_labels
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.papers import PAPERS
from geoopt_gui.studies.study import heading, level_words

_TITLES = SCORE_LABELS | {
    "method": N_("Method"),
    "network": N_("Network"),
    "wrong": N_("Wrong cases"),
    "agrees_with_fuzzy": N_("Same grade as fuzzy evaluation"),
    "iterations": N_("Iterations"),
    "iterations_to_goal": N_("Iterations to the goal"),
    "evaluations_to_goal": N_("Evaluations to the goal"),
    "median_run": N_("Median run: MAPE (%)"),
    "worst_run": N_("Worst run: MAPE (%)"),
    "seconds": N_("Seconds"),
    "median_run_wrong": N_("Median run: wrong cases"),
    "worst_run_wrong": N_("Worst run: wrong cases"),
    "rank": N_("Rank"),
}
_PAPER = "paper_"


def cases_table(result: Reproduction, index: int, titled: bool = True) -> pd.DataFrame:
    cases = result.cases
    target, measured = cases.targets[index], cases.y[:, index]
    columns: list[tuple[str, str, Any]] = [("row", _("Row"), cases.sheet_rows + 1)]
    if any(cases.names):
        columns.append(("name", _("Name"), list(cases.names)))
    if is_measured := np.isfinite(measured).any():
        columns.append(("measured", _("Measured"), as_labels(target, measured)))
    for method in result.finished:
        key, title, answers = method.entrant.key, method.entrant.title, method.of(index)
        if not target.levels:
            error = _("{method} error (%)").format(method=title)
            columns += [(key, title, answers)]
            columns += [(f"{key}_error", error, relative_errors(measured, answers))]
            continue
        places = nearest_levels(target, answers)
        columns.append((key, title, as_labels(target, places)))
        if is_measured and result.selection != "wells":
            words = (_("right"), _("WRONG"), "") if titled else (True, False, None)
            outcomes = np.where(np.isnan(measured), 2, places != measured)
            outcome = _("{method} verdict").format(method=title)
            columns.append((f"{key}_right", outcome, [words[at] for at in outcomes]))
    if result.selection == "wells":
        for method in (it for it in result.finished if it.courses):
            output = _("{method} output").format(method=method.entrant.title)
            columns.append((f"{method.entrant.key}_output", output, method.of(index) + 1))
    remarks = _remarks(result)
    if any(remarks) or not titled:
        columns.append(("remark", _("Marks"), remarks))
    return pd.DataFrame({title if titled else key: values for key, title, values in columns})


def wrong_cases(result: Reproduction, index: int) -> list[bool]:
    """Whether any method gives a case another class than was measured."""
    target, measured = result.cases.targets[index], result.cases.y[:, index]
    answers = [it.of(index) for it in result.finished if target.levels]
    misses = np.abs(nearest_levels(target, np.reshape(answers, (-1, len(measured)))) - measured)
    return list(np.any(misses > 0, axis=0))


def _remarks(result: Reproduction) -> list[str]:
    if result.selection == "wells":
        texts = _("Outside the standard's ranges: {inputs}."), _("Not graded: it lacks {inputs}.")
    else:
        gap = _("Missing or unknown, so the training mean was used: {inputs}.")
        texts = _("Outside the training range: {inputs}."), gap
    titles = np.array([variable.title for variable in result.cases.inputs])
    remarks = [
        prose(
            text.format(inputs=name_list(titles[flags]))
            for text, flags in zip(texts, marks, strict=True)
            if flags.any()
        )
        for marks in zip(result.outside, np.isnan(result.cases.x), strict=True)
    ]
    if result.selection != "wells":
        return remarks
    grades = [nearest_levels(result.cases.targets[0], it.of(0)) for it in result.finished]
    apart = np.where(np.ptp(grades, axis=0) >= 2, _("Two or more grades apart."), "").tolist()
    return [prose(filter(None, pair)) for pair in zip(remarks, apart, strict=True)]


def scores_table(result: Reproduction, index: int, titled: bool = True) -> pd.DataFrame:
    """A row for each method. Each of the paper's figures follows our own of that kind."""
    paper, rows = PAPERS[result.study], [_scores(result, index, it) for it in result.finished]
    frame = pd.DataFrame(rows, columns=list(dict.fromkeys(key for row in rows for key in row)))
    if "rank" in paper.scores and "mape" in frame:
        frame["rank"] = frame["mape"].rank(method="min")
    is_papers = "rank" in paper.scores or result.cases.targets[index].name == paper.targets[0]
    stated = {method.key: method.figures for method in paper.methods if is_papers}
    figures = pd.DataFrame([stated.get(it.entrant.key, {}) for it in result.finished])
    for key in figures.columns.intersection(frame.columns):
        frame.insert(list(frame).index(key) + 1, _PAPER + key, figures[key])
    if not titled:
        return frame
    frame["method"] = [method.entrant.title for method in result.finished]
    for key in frame.columns.intersection(["iterations_to_goal", "evaluations_to_goal"]):
        frame[key] = [_("not reached") if np.isnan(it) else int(it) for it in frame[key]]
    in_percent = dict.fromkeys(["mape", "max_relative_error", "median_run", "worst_run"], 2)
    return frame.round(in_percent).rename(columns=_title)


def _title(key: str) -> str:
    title = _("Overall rank") if key == "paper_rank" else _(_TITLES[key.removeprefix(_PAPER)])
    return _("Paper's: {score}").format(score=title) if key.startswith(_PAPER) else title


def _scores(result: Reproduction, index: int, method: MethodAnswers) -> dict[str, Any]:
    target, measured = result.cases.targets[index], result.cases.y[:, index]
    answers, row = method.of(index), dict[str, Any](method=method.entrant.key)
    row["network"] = method.courses[index].shape if method.courses else ""
    if result.selection == "wells" and method.entrant.key != FUZZY:
        fuzzy = result.methods[-1].of(index)
        row["agrees_with_fuzzy"] = int(np.sum(nearest_levels(target, answers) == fuzzy))
    others = _course_scores(method, index, target, measured) if method.courses else {}
    if np.isfinite(measured - answers).any():
        row["wrong" if target.levels else "mape"] = headline_error(target, measured, answers)
    if "mape" in row:
        row["max_relative_error"] = np.fmax.reduce(np.abs(relative_errors(measured, answers)))
        others["willmott"] = score(target, measured, answers)["willmott"]
    return row | {key: others[key] for key in PAPERS[result.study].scores if key in others}


def _course_scores(
    method: MethodAnswers, index: int, target: Variable, measured: Floats
) -> dict[str, float]:
    course, run = method.courses[index], method.shown[index]
    errors = [headline_error(target, measured, it) for it in method.answers[..., index]]
    spread = {"median_run": float(np.median(errors)), "worst_run": max(errors)}
    if target.levels:
        spread = {f"{key}_wrong": value for key, value in spread.items()}
    return spread | {
        "seconds": round(method.seconds, 2),
        "iterations": course.iterations,
        "iterations_to_goal": course.convergence.iterations_to_goal[0, run],
        "evaluations_to_goal": course.convergence.evaluations_to_goal[0, run],
    }


def cuts_table(result: Reproduction, titled: bool = True) -> pd.DataFrame:
    """Where each grade begins, by natural breaks of the training rows and in the paper."""
    study, rows = STUDIES[result.study], []
    grades = level_words(study.follow_up.column)[1:] if study.follow_up else ()
    for key, cuts in (result.cuts or {}).items():
        pairs = zip(grades, cuts, PAPERS[study.key].cuts[key], strict=True)
        for number, (grade, own, stated) in enumerate(pairs, 2):
            names = (heading(study.columns[key]), grade) if titled else (key, number)
            rows.append((*names, own, float(stated)))
    headers = [_("Column"), _("Grade"), _("Begins at, by your values"), _("Paper's: begins at")]
    return pd.DataFrame(
        rows, columns=headers if titled else ["column", "grade", "cut", "paper_cut"]
    )
