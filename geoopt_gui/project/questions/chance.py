"""How likely? The chance of an event, from uncertain inputs and the model's own error."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.project.question_setup import Event, Side, Uncertain
from geoopt_gui.project.questions.case import Case, Trials
from geoopt_gui.project.questions.sweep import refuse_impossible
from geoopt_gui.studies.bishop import SlipCircle, critical_circle
from geoopt_gui.studies.slope import SLOPE, required_factor

SAMPLES = 10_000
CURVE_POINTS = 61
# With more of the samples far outside the known cases, the model gives no chance.
MOST_FAR = 0.5


@dataclass(frozen=True, eq=False)
class BishopChance:
    """Bishop's `factors` for the samples, and the `circle` of the slope with the mean inputs."""

    side: Side
    limit: float
    factors: Floats
    circle: SlipCircle

    def chance(self, limit: float) -> float:
        return float(
            np.mean(self.factors < limit if self.side == "below" else self.factors > limit)
        )


@dataclass(frozen=True, eq=False)
class Chance:
    """The model's chance of an event, whose defaults are filled in.

    `bounds` count the samples that are far outside the known cases as all out, and as all in.
    For a number, `curve` is the chance at each of `limits`; for a class, each one's confidence.
    `clipped` is the share of each input's samples that were moved to what is possible.
    """

    case: Case
    event: Event
    target: int
    trials: Trials
    chance: float
    bounds: tuple[float, float]
    has_error: bool
    limits: Floats
    curve: Floats
    clipped: dict[str, float]
    bishop: BishopChance | None


def sampling(case: Case, event: Event) -> Job[Chance]:
    yield Progress(0.0, _("Sampling the inputs"))
    target = case.target_place(event.target)
    event = _completed(case, target, event)
    drawn = _drawn(case, event.uncertain)
    changes = {name: case.adjustable(name).possible(values) for name, values in drawn.items()}
    clipped = {name: float(np.mean(changes[name] != drawn[name])) for name in drawn}
    trials = case.tried(changes)
    yield Progress(0.7, _("Sampling the inputs"))
    estimate, far, bishop = trials.prediction.estimates[target], trials.far, None
    if case.study is SLOPE and case.is_checked:
        bishop = _through_bishop(case, event, trials)
    if estimate.probabilities is None:
        limits = _limits(trials, target, event.limit or 0, bishop)
        curve = np.array([_chances(trials, target, event, limit).mean() for limit in limits])
        chances = _chances(trials, target, event, event.limit or 0)
        has_error = case.model.trained.validated
    else:
        limits, curve, has_error = np.empty(0), estimate.probabilities.mean(axis=0), True
        wanted = [case.level_place(estimate.target, label) for label in event.labels]
        chances = estimate.probabilities[:, wanted].sum(axis=1)
    least = float(np.mean(np.where(far, 0, chances)))
    chance = float(chances.mean()) if far.mean() <= MOST_FAR else np.nan
    bounds = least, least + float(far.mean())
    return Chance(
        case, event, target, trials, chance, bounds, has_error, limits, curve, clipped, bishop
    )


def _completed(case: Case, target: int, event: Event) -> Event:
    """With the study's limit, where a number has none of its own."""
    variable = case.targets[target]
    limit = case.usual_limit(target) if event.limit is None else event.limit
    if not (variable.levels or np.isfinite(limit)):
        raise ProblemError(
            "no-value", _("Give the limit for {target}.").format(target=variable.title)
        )
    return event if variable.levels else replace(event, limit=limit)


def _drawn(case: Case, uncertain: tuple[Uncertain, ...]) -> dict[str, Floats]:
    """A Latin hypercube of independent inputs, the same on every run."""
    random, drawn = np.random.default_rng(0), {}
    for each in uncertain:
        varied = case.adjustable(each.name, is_number=True)
        name, shares = varied.variable.name, (random.permutation(SAMPLES) + 0.5) / SAMPLES
        if name in drawn:
            message = _("{name} is given as uncertain twice.")
            raise ProblemError("bad-uncertainty", message.format(name=varied.variable.title))
        first = varied.value if each.first is None else each.first
        if np.isnan(first):
            message = _("The case does not give {name}, so type its mean.")
            raise ProblemError("bad-uncertainty", message.format(name=varied.variable.title))
        if each.kind == "normal":
            refuse_impossible(varied, np.array([first]))
            is_valid, values = 0 <= each.second < np.inf, first + each.second * ndtri(shares)
            message = _("The deviation of {name} must be a number, 0 or more.")
        else:
            refuse_impossible(varied, np.array([first, each.second]))
            is_valid = first <= each.second
            values = first + (each.second - first) * shares
            message = _("The range of {name} must end above its start.")
        if not is_valid:
            raise ProblemError("bad-uncertainty", message.format(name=varied.variable.title))
        drawn[name] = values
    return drawn


def _chances(trials: Trials, target: int, event: Event, limit: float) -> Floats:
    """For each sample. Where nothing is known of the error, the bare answer decides."""
    above = trials.prediction.chances_above(target, limit)
    values = trials.prediction.estimates[target].values
    above = np.where(np.isnan(above), (values > limit) + 0 * values, above)
    return above if event.side == "above" else 1 - above


def _limits(trials: Trials, target: int, limit: float, bishop: BishopChance | None) -> Floats:
    estimate = trials.prediction.estimates[target]
    parts = estimate.values, estimate.low, estimate.high, bishop.factors if bishop else None
    values = np.concatenate([[limit], *(it for it in parts if it is not None)])
    low, high = np.nanquantile(values, [0.005, 0.995])
    low, high = min(low, limit), max(high, limit)
    margin = 0.15 * ((high - low) or 1)
    ends = np.clip([low - margin, high + margin], estimate.target.low, estimate.target.high)
    return np.linspace(ends[0], ends[1], CURVE_POINTS)


def _through_bishop(case: Case, event: Event, trials: Trials) -> BishopChance | None:
    finding = trials.findings[0]
    if np.isnan(finding.values).any():
        return None
    means = {
        column.key: float(np.mean(trials.changes.get(column.key, case.values.by_key[column.key])))
        for column in SLOPE.inputs
    }
    circle = critical_circle(**means | {"ru": float(np.nan_to_num(means["ru"]))})
    if event.target == finding.target and event.side and event.limit is not None:
        return BishopChance(event.side, event.limit, finding.values, circle)
    return BishopChance("below", required_factor(case.thresholds), finding.values, circle)
