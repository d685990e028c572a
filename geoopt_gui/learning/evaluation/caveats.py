"""What a reader of a model's results must know besides the scores."""

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.cases import LEAST_ROWS, Variable
from geoopt_gui.learning.evaluation.verdict import verdict
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.problems import Problem

# A deviation under this share of the mean makes any prediction's relative error look small.
NARROW_SPREAD = 0.12


def synthetic_problems(model: TrainedModel) -> list[Problem]:
    message = _("Trained on synthetic rows: demonstration data, not for design.")
    if model.cases.from_standard:
        message = _(
            "Trained on rows drawn from your grading standard. Its scores show how well it "
            "follows the standard, and say nothing of the field."
        )
    return [Problem("synthetic", message)] if model.cases.synthetic else []


def reliance_problems(model: TrainedModel) -> list[Problem]:
    """What the scores say against relying on the answers, for wherever there are any."""
    if not model.validated:
        return [Problem("not-validated", verdict(model, 0).text)]
    everywhere: list[str] = []
    at_new_sites: list[str] = []
    misses = []
    for index, (target, card) in enumerate(zip(model.cases.targets, model.scorecards, strict=True)):
        judged, known = verdict(model, index), card.at_known_sites
        if not judged.beats_mean:
            (at_new_sites if known and known.beats_plain else everywhere).append(target.title)
        if judged.missed:
            message = _("{target}: {text}").format(target=target.title, text=judged.misses)
            misses.append(Problem("missed-class", message))
    warnings = (
        (_("Do not rely on these targets: {names}."), everywhere),
        (_("At a new site, do not rely on these targets: {names}."), at_new_sites),
    )
    return [
        *(Problem("unreliable", text.format(names=name_list(it))) for text, it in warnings if it),
        *misses,
    ]


def training_problems(model: TrainedModel) -> list[Problem]:
    """What was filled in or left out."""
    cases = model.cases
    untrained = _("{target} was not trained: it needs {least} measured cases whose values differ.")
    return [
        *(
            Problem("untrained", untrained.format(target=target.title, least=LEAST_ROWS))
            for target in model.untrained
        ),
        *_naming(
            "imputed",
            _("Missing inputs were filled with the training mean, inside each fold: {names}."),
            _gaps(cases.inputs, cases.x),
        ),
        *_naming(
            "missing-targets",
            _("Rows with a missing target were left out for that target only: {names}."),
            _gaps(cases.targets, cases.y),
        ),
        *_naming(
            "poor-fit",
            _(
                "Excluded from training as poor fits, but still in the scores and intervals: "
                "{names}."
            ),
            [cases.names[row] for row in np.flatnonzero(cases.poor_fit)],
        ),
    ]


def score_problems(model: TrainedModel) -> list[Problem]:
    """Where relative errors mislead."""
    targets = zip(model.cases.targets, model.cases.y.T, strict=True)
    numbers = [(target.title, y) for target, y in targets if not target.levels]
    return [
        *_naming(
            "relative-undefined",
            _("Relative errors are undefined where a measured value is 0, as in: {names}."),
            [title for title, y in numbers if np.any(y == 0)],
        ),
        *_naming(
            "relative-flatters",
            _(
                "Relative errors flatter a target that varies little for its size, such as: "
                "{names}."
            ),
            [
                title
                for title, y in numbers
                if len(y) and np.nanstd(y) < NARROW_SPREAD * abs(np.nanmean(y))
            ],
        ),
    ]


def _gaps(variables: tuple[Variable, ...], values: Floats) -> list[str]:
    counts = zip(variables, np.isnan(values).sum(axis=0), strict=True)
    return [f"{variable.title} ({count})" for variable, count in counts if count]


def _naming(code: str, message: str, names: list[str]) -> list[Problem]:
    return [Problem(code, message.format(names=name_list(names)), "notice")] if names else []
