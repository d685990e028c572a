"""Sweeps and tornadoes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from geoopt_gui.i18n import _
from geoopt_gui.learning.model.prediction import as_labels
from geoopt_gui.problems import Problem
from geoopt_gui.project.answers import prediction_frame
from geoopt_gui.project.questions.sweep import Sweep, Tornado
from geoopt_gui.views import physics
from geoopt_gui.views.answers import confidence_columns
from geoopt_gui.views.frames import Columns, frame_of, interval_columns
from geoopt_gui.views.questions.case import case_problems, reversal_problems

# Curves that agree still cross a limit a little apart.
LEAST_DISPUTED = 0.05


def sweep_frame(sweep: Sweep) -> pd.DataFrame:
    """The varied inputs and what they derive, then the columns of a prediction."""
    trials = sweep.trials
    frame = prediction_frame(sweep.case.model, trials.prediction)
    frame = frame.assign(**physics.opinion_columns(trials.opinions))
    varied = {
        it.variable.name: as_labels(it.variable, trials.changes[it.variable.name])
        for it in sweep.varied
    }
    for variable, values in zip(sweep.case.inputs, trials.x.T, strict=True):
        if variable.name not in varied and np.ptp(values) > 0:
            varied[variable.name] = values
    return pd.concat([pd.DataFrame(varied), frame], axis=1)


def sweep_table(sweep: Sweep) -> pd.DataFrame:
    """For people: the varied inputs, the one target, the check, and a mark."""
    trials = sweep.trials
    estimate = trials.prediction.estimates[sweep.target]
    name = estimate.target.caption
    columns: Columns = [
        (it.variable.caption, as_labels(it.variable, trials.changes[it.variable.name]))
        for it in sweep.varied
    ]
    opinion = trials.opinion(sweep.target)
    if opinion and opinion.overrules.any() and not opinion.is_range:
        governing = as_labels(opinion.target, opinion.governing)
        columns.append((_("{name}, governing").format(name=name), governing))
    columns.append(
        (_("{name}, model").format(name=name), as_labels(estimate.target, estimate.values))
    )
    if estimate.probabilities is None:
        columns += interval_columns(name, estimate.low, estimate.high)
    columns += confidence_columns(estimate).items()
    for finding in opinion.findings if opinion else ():
        if finding.upper is not None:
            columns += interval_columns(finding.caption, finding.values, finding.upper)
        elif opinion:
            columns.append((finding.caption, as_labels(opinion.target, finding.values)))
    words = np.array(["", _("Unlike the known cases"), _("Far outside: do not use")], object)
    columns.append((_("Marks"), words[trials.outside.astype(int) + trials.far]))
    return frame_of(columns)


def tornado_frame(tornado: Tornado) -> pd.DataFrame:
    ends = [
        as_labels(it.variable, pair) for it, pair in zip(tornado.varied, tornado.ends, strict=True)
    ]
    frame = pd.DataFrame(
        {
            "input": [it.variable.name for it in tornado.varied],
            "low": [pair[0] for pair in ends],
            "high": [pair[1] for pair in ends],
            "at_low": tornado.answers[:, 0],
            "at_high": tornado.answers[:, 1],
            "swing": np.ptp(tornado.answers, axis=1),
            "check_at_low": tornado.checks[:, 0],
            "check_at_high": tornado.checks[:, 1],
            "outside": tornado.outside.any(axis=1),
        }
    )
    return frame.dropna(axis=1, how="all")


def tornado_table(tornado: Tornado) -> pd.DataFrame:
    frame = tornado_frame(tornado)
    frame["input"] = [it.variable.caption for it in tornado.varied]
    frame["outside"] = np.where(frame["outside"], _("Unlike the known cases"), "")
    headers = {
        "input": _("Input"),
        "low": _("From"),
        "high": _("To"),
        "at_low": _("Model at the start"),
        "at_high": _("Model at the end"),
        "swing": _("Swing"),
        "check_at_low": _("Check at the start"),
        "check_at_high": _("Check at the end"),
        "outside": _("Marks"),
    }
    return frame.rename(columns=headers)


def tornado_measure(tornado: Tornado) -> str:
    if tornado.label:
        return _("Confidence in {level}").format(level=tornado.label)
    return tornado.case.targets[tornado.target].caption


def what_if_table(answer: Sweep | Tornado) -> pd.DataFrame:
    return sweep_table(answer) if isinstance(answer, Sweep) else tornado_table(answer)


def what_if_problems(answer: Sweep | Tornado) -> Iterator[Problem]:
    case, target = answer.case, answer.case.targets[answer.target]
    yield from reversal_problems(target, answer.reversed_inputs)
    yield from case_problems(case, answer.target, answer.trials)
    opinion = answer.trials.opinion(answer.target)
    if isinstance(answer, Sweep) and opinion and opinion.overrules.mean() >= LEAST_DISPUTED:
        text = _(
            "The classical check is more cautious than the model at {share:.0%} of the points."
        )
        yield Problem("check-disagrees", text.format(share=opinion.overrules.mean()))
    if target.levels:
        yield Problem("confidence", physics.confidence_note(), "notice")
