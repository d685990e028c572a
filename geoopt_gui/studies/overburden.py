"""What the overburden alone says of the five parameters: a prior, and the formulas in P."""

from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import N_
from geoopt_gui.studies.study import Values
from geoopt_gui.studies.thresholds import RISING, Rule, Thresholds, ThresholdTable

OVERBURDEN = (N_("weak"), N_("medium"), N_("hard"))
_UNCONFIRMED = N_("Unconfirmed: these figures were not checked against their source.")
_POSITIVE = Rule(N_("Every figure must be above 0."), lambda figures: (figures > 0).all())

# fmt: off
CLASSES = ThresholdTable(
    "overburden_classes", N_("Overburden classes"), _UNCONFIRMED,
    (N_("Firmness f"),), (N_("medium from"), N_("hard above")), RISING,
)
RANGES = ThresholdTable(
    "overburden_ranges", N_("Typical ranges"), _UNCONFIRMED,
    (N_("q from"), N_("q to"), N_("b from"), N_("b to"), N_("tanβ from"), N_("tanβ to"),
     N_("s/H from"), N_("s/H to"), N_("k from (θ = 90° − k·α)"), N_("k to")),
    OVERBURDEN,
    Rule(N_("No range can end below its start."), lambda ends: (ends[::2] <= ends[1::2]).all()),
)
SCATTER = ThresholdTable(
    "overburden_scatter", N_("Scatter beyond the typical ranges"),
    N_("Our own choice. For b and tanβ, the figure is a share of the value."),
    (N_("Standard deviation"),), ("q", "b", "tanβ", "s/H", "k"), _POSITIVE,
)
FORMULAS = ThresholdTable(
    "overburden_formulas", N_("Formulas in P"), _UNCONFIRMED,
    ("P", "q", "D"), (N_("hard"), N_("hard to medium"), N_("medium to weak"), N_("weak")), RISING,
)
REPEATED = ThresholdTable(
    "overburden_repeated", N_("Repeated mining"), _UNCONFIRMED,
    (N_("q times"), N_("tanβ plus")), OVERBURDEN, _POSITIVE,
)
# fmt: on
TABLES = (RANGES, CLASSES, SCATTER, FORMULAS, REPEATED)

_CLASS_CENTRES = np.array([1.0, 2.0, 3.0])
_STEEP = 45.0
_THETA_READING_ERROR = 1.0


class Prior(NamedTuple):
    """A normal distribution of one parameter, or of its logarithm."""

    mean: Floats
    sd: Floats
    logarithmic: bool = False

    def standardised(self, values: Floats) -> Floats:
        """NaN where the prior leaves no room, as for θ on a flat seam."""
        with np.errstate(divide="ignore", invalid="ignore"):
            scores = ((np.log(values) if self.logarithmic else values) - self.mean) / self.sd
        return np.where(np.isfinite(scores), scores, np.nan)

    def value_at(self, scores: Floats) -> Floats:
        values = self.mean + self.sd * scores
        return np.exp(values) if self.logarithmic else values


def hardness(values: Values, edits: Thresholds) -> Floats:
    """The class as a number from 1 (weak) to 3 (hard): by f, or else by its name, or else by P."""
    medium_from, hard_above = CLASSES.figures(edits)[0]
    with np.errstate(divide="ignore", invalid="ignore"):
        by_f = 1.5 + np.log(values["f"] / medium_from) / np.log(hard_above / medium_from)
    by_p = np.interp(values["P"], FORMULAS.figures(edits)[0], (3.5, 2.5, 1.5, 0.5))
    named = np.where(np.isnan(values["overburden"]), by_p, values["overburden"])
    return np.clip(np.where(np.isnan(by_f), named, by_f), 1, 3)


def prior(key: str, hard: Floats, values: Values, edits: Thresholds) -> Prior:
    """`hard` is from `hardness`. Where it is NaN, the prior spans all three classes."""
    known = _prior_in_class(key, hard, values, edits)
    each = [_prior_in_class(key, np.array(centre), values, edits) for centre in _CLASS_CENTRES]
    means, sds = np.array([it.mean for it in each]), np.array([it.sd for it in each])
    spanning = np.sqrt(means.var(axis=0) + (sds**2).mean(axis=0))
    return Prior(
        np.where(np.isnan(hard), means.mean(axis=0), known.mean),
        np.where(np.isnan(hard), spanning, known.sd),
        known.logarithmic,
    )


def by_formulas(values: Values, edits: Thresholds) -> dict[str, Floats]:
    """The classical values from the evaluation coefficient P. No formula gives s/H."""
    p, dip = values["P"], values["alpha"]
    knots, q, d = FORMULAS.figures(edits)
    times, plus = _repeated(hardness(values, edits), values, edits)
    found = {
        "q": np.interp(p, knots, q) * times,
        "b": 0.3 * (1 + 0.0086 * dip),
        "tan_beta": (1 - 0.0038 * dip) * (np.interp(p, knots, d) + 0.0032 * values["H"]) + plus,
        "theta": np.where(dip <= _STEEP, 90 - 0.68 * dip, 28.8 + 0.68 * dip),
    }
    return {key: np.where(np.isnan(p), np.nan, value) for key, value in found.items()}


def _prior_in_class(key: str, hard: Floats, values: Values, edits: Thresholds) -> Prior:
    place = ("q", "b", "tan_beta", "s_over_H", "theta").index(key)
    logarithmic = key in ("b", "tan_beta")
    ends = RANGES.figures(edits)[2 * place : 2 * place + 2]
    low, high = (np.interp(hard, _CLASS_CENTRES, row) for row in ends)
    times, plus = _repeated(hard, values, edits)
    scale, shift = {"q": (times, 0), "tan_beta": (1, plus)}.get(key, (np.ones_like(times), 0))
    low, high = low * scale + shift, high * scale + shift
    if logarithmic:
        low, high = np.log(np.maximum([low, high], 0.01))
    mean = (low + high) / 2
    sd = np.hypot((high - low) / np.sqrt(12), SCATTER.figures(edits)[0, place])
    if key != "theta":
        return Prior(mean, sd, logarithmic)
    dip = values["alpha"]
    # Over a steep seam the usual rules part: one has θ go on falling, and one has it rise again.
    scatter = _THETA_READING_ERROR * np.minimum(dip, 1) + np.maximum(dip - _STEEP, 0) / 2
    return Prior(90 - mean * dip, np.hypot(sd * dip, scatter))


def _repeated(hard: Floats, values: Values, edits: Thresholds) -> tuple[Floats, Floats]:
    """What q is multiplied by, and what is added to tanβ."""
    is_repeated = values["repeated"] == 2
    times, plus = (np.interp(hard, _CLASS_CENTRES, row) for row in REPEATED.figures(edits))
    return np.where(is_repeated, times, 1.0), np.where(is_repeated, plus, 0.0)
