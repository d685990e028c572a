"""Predictions for new cases, with their intervals and marks."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.coverage import Marks
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.problems import Problem, ProblemError

DEFAULT_LEVEL = 0.9


@dataclass(frozen=True, eq=False)
class Estimate:
    """A number has `low` and `high`, NaN where there is no interval. A class has (rows, levels)
    `probabilities`, and its `values` are places among the target's levels.
    """

    target: Variable
    values: Floats
    low: Floats | None = None
    high: Floats | None = None
    probabilities: Floats | None = None


@dataclass(frozen=True, eq=False)
class Prediction:
    inputs: tuple[Variable, ...]
    level: float
    estimates: tuple[Estimate, ...]
    marks: Marks
    problems: tuple[Problem, ...]

    def frame(self) -> pd.DataFrame:
        """Under the names that programs use, whatever the language."""
        columns: dict[str, object] = {}
        several = sum(bool(estimate.target.levels) for estimate in self.estimates) > 1
        for estimate in self.estimates:
            name = estimate.target.name
            columns[name] = spelt(estimate.target, estimate.values)
            if estimate.probabilities is None:
                columns[f"{name}_low"], columns[f"{name}_high"] = estimate.low, estimate.high
                continue
            for level, chance in zip(estimate.target.levels, estimate.probabilities.T, strict=True):
                columns[f"p_{name}_{level}" if several else f"p_{level}"] = chance
        names = [variable.name for variable in self.inputs]
        columns.setdefault("outside", _joined(names, self.marks.outside | self.marks.combination))
        columns.setdefault("missing", _joined(names, self.marks.missing))
        return pd.DataFrame(columns)

    def remarks(self) -> list[str]:
        """Each row's marks in words; empty for a complete case among the training data."""
        symbols = [variable.title for variable in self.inputs]
        sentences = [
            (_("Outside the training range: {inputs}."), self.marks.outside),
            (_("A combination unlike any training case: {inputs}."), self.marks.combination),
            (_("Missing or unknown, so the training mean was used: {inputs}."), self.marks.missing),
        ]
        parts = [
            [sentence.format(inputs=names) if names else "" for names in _joined(symbols, flags)]
            for sentence, flags in sentences
        ]
        return [" ".join(filter(None, row)) for row in zip(*parts, strict=True)]


def predict(model: TrainedModel, x: Floats, level: float = DEFAULT_LEVEL) -> Prediction:
    """`x` is (rows, inputs). A row with no input at all gets no answer."""
    if not 0 < level < 1:
        raise ProblemError("bad-level", _("The level must lie between 0 and 1, such as 0.9."))
    marks = model.coverage.marks(x)
    blank = marks.missing.all(axis=1)
    estimates, problems = [], []
    for target, answers, residuals in zip(
        model.cases.targets, model.answers(x), model.residuals().T, strict=True
    ):
        answers[blank] = np.nan
        if target.levels:
            estimates.append(Estimate(target, likeliest(answers), probabilities=answers))
            continue
        reach = half_width(residuals, level)
        if math.isnan(reach) and model.validated:
            problems.append(_too_few_for(level, target, residuals))
        low, high = np.clip([answers - reach, answers + reach], target.low, target.high)
        estimates.append(Estimate(target, answers, low, high))
    return Prediction(model.cases.inputs, level, tuple(estimates), marks, tuple(problems))


def half_width(residuals: Floats, level: float) -> float:
    """The ⌈(n + 1)·level⌉-th smallest absolute residual, or NaN when there are too few."""
    sizes = np.sort(np.abs(residuals[~np.isnan(residuals)]))
    rank = math.ceil((len(sizes) + 1) * level - 1e-9)
    return float(sizes[rank - 1]) if rank <= len(sizes) else math.nan


def likeliest(probabilities: Floats) -> Floats:
    return np.where(np.isnan(probabilities[:, 0]), np.nan, probabilities.argmax(axis=1))


def spelt(variable: Variable, values: Floats) -> np.ndarray:
    """Numbers as they are, and levels as the user spelt them."""
    if not variable.levels:
        return values
    labels = np.array([*variable.levels, None], object)
    return pd.Series(labels[np.nan_to_num(values, nan=-1).astype(int)]).infer_objects().to_numpy()


def _joined(names: list[str], flags: Flags) -> np.ndarray:
    """For each row, the names that are flagged."""
    result = np.full(len(flags), "", object)
    rows = np.flatnonzero(flags.any(axis=1))
    packed = np.ascontiguousarray(np.packbits(flags[rows], axis=1))
    _keys, first, pattern = np.unique(
        packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True
    )
    texts = [name_list(names[i] for i in np.flatnonzero(flags[row])) for row in rows[first]]
    result[rows] = np.array(texts, object)[pattern]
    return result


def _too_few_for(level: float, target: Variable, residuals: Floats) -> Problem:
    message = _(
        "No {percent:g} % interval for {target}: that level needs {needed} scored rows, and "
        "there are {count}. Choose a lower level."
    )
    return Problem(
        "too-few-for-level",
        message.format(
            percent=100 * level,
            target=target.title,
            needed=math.ceil(level / (1 - level) - 1e-9),
            count=np.sum(~np.isnan(residuals)),
        ),
    )
