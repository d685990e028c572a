"""What a reader must know of a paper's comparison, and what the paper itself found."""

from collections.abc import Iterator

import numpy as np

from geoopt_gui.i18n import _, prose
from geoopt_gui.learning.comparison.ranking import failure_text, synthetic_warning
from geoopt_gui.learning.comparison.reproduction import Reproduction
from geoopt_gui.problems import Problem
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.papers import PAPERS


def title(study: str) -> str:
    return _("The paper's comparison: {methods}").format(methods=_(PAPERS[study].title))


def caution(result: Reproduction) -> str:
    """It stands beside the scores."""
    runs = PAPERS[result.study].runs
    if result.invented_standard:
        return _(
            "These demonstration wells are graded by an invented standard: five equal bands of "
            "each rating, with equal weights."
        )
    if result.selection == "wells":
        return _(
            "The networks learnt from your grading standard. Agreeing with fuzzy evaluation shows "
            "that they follow the standard, not that it suits the field."
        )
    if runs > 1:
        return _(
            "The best of {runs} runs is picked by its error on these same test cases, as in the "
            "paper. This flatters both methods: expect the median run's error instead."
        ).format(runs=runs)
    return _(
        "One run on {count} test cases cannot show which method is better: another seed may "
        "reverse the order. A comparison on folds can."
    ).format(count=len(result.cases))


def legend() -> str:
    return _("Columns headed “Paper's” are the paper's own figures, on its own data and not yours.")


def set_up(result: Reproduction) -> str:
    tests = {
        "last": _("The test cases are the last rows, as in the paper."),
        "sites": _("The test cases are the last whole sites, so that no site also trains."),
        "fold": _("The test cases are about a fifth of the rows, drawn by the seed."),
        "marked": _("The test cases are the rows that you held out."),
        "wells": _(
            "The training rows are drawn from the grading standard. A network's output is the "
            "grade's number, and the nearest grade is taken."
        ),
    }
    counts = _("Training rows: {rows}. Test cases: {count}. Seed: {seed}.").format(
        rows=result.training_rows, count=len(result.cases), seed=result.seed
    )
    return prose([counts, tests[result.selection]])


def method_notes(result: Reproduction) -> list[str]:
    paper = PAPERS[result.study]
    notes = [set_up(result), _(paper.departures)]
    if not all(target.levels for target in result.cases.targets):
        notes.append(
            _("An error is (answer − measured) / |measured|. MAPE is the mean of their sizes.")
        )
    if "iterations_to_goal" in paper.scores:
        text = _(
            "The error goal is {goal:g} of the training error of always answering the mean. An "
            "iteration of the swarm scores many networks, so read the evaluations too."
        )
        notes.append(text.format(goal=result.goal))
    if result.selection == "wells":
        notes.append(
            _(
                "Where a well's indicators lie in different grades, a network gives a grade "
                "between them, and fuzzy evaluation gives the one with most weight. Do not rely on "
                "one grade where the methods are two or more grades apart."
            )
        )
    if result.regraded:
        notes.append(_("The table gives no grades, so they follow from your own natural breaks."))
    return notes


def findings(result: Reproduction) -> str:
    return prose([_("The paper, on its own data:"), *map(_, PAPERS[result.study].findings)])


def cuts_note() -> str:
    return _(
        "Natural breaks leave the least variance within the grades. They come from the training "
        "rows, and rank those rows among themselves: they are no standard's limits."
    )


def _poor_tests(result: Reproduction) -> Iterator[Problem]:
    """The last rows of a sorted or unfinished table can be all alike, or not measured yet."""
    text = _(
        "The test cases have fewer than two different values of {target}, so they test little."
    )
    advice = _("Hold out other rows on the Data page.")
    for target, measured in zip(result.cases.targets, result.cases.y.T, strict=True):
        if np.isfinite(np.unique(measured)).sum() < 2:
            yield Problem("poor-test", text.format(target=target.title), advice=advice)


def reproduction_problems(result: Reproduction, is_stale: bool = False) -> list[Problem]:
    cases = result.cases
    problems = synthetic_warning(cases.synthetic, cases.from_standard)
    if is_stale:
        message = _("Out of date: the data has changed since the paper's comparison was run.")
        problems.insert(0, Problem("stale-comparison", message))
    if result.shares_sites:
        message = _("Test cases share sites with training rows, so a new site's errors are larger.")
        problems.append(Problem("shared-sites", message))
    if STUDIES[result.study].takes_standard and result.selection != "wells":
        message = _(
            "Fuzzy grades need your grading standard. Without one, the three networks are tested "
            "on the table's own values."
        )
        advice = _("Load one on the Predict page.")
        problems.append(Problem("no-standard", message, "notice", advice=advice))
    if np.any(cases.y[:, [not target.levels for target in cases.targets]] == 0):
        message = _("A measured value of 0 has no relative error, and is left out of the MAPE.")
        problems.append(Problem("measured-zero", message, "notice"))
    if result.selection != "wells":
        problems += _poor_tests(result)
    for method in result.methods:
        if method.failure:
            message = failure_text(method.failure).format(method=method.entrant.title)
            problems.append(Problem(method.failure, message))
    return problems
