"""A finished back-analysis as plain data, and its parameters as those of panels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.ground.extraction import equivalent_height
from geoopt_gui.ground.panel import PARAMETERS, Offsets, Panel, Ranges, Rectangle
from geoopt_gui.ground.surveys.choices import StationChoices
from geoopt_gui.ground.surveys.survey import Survey
from geoopt_gui.ground.surveys.unknowns import UNKNOWNS

Settling = Literal[
    "timed",
    "mistimed",
    "settled",
    "declared-settled",
    "assumed-settled",
    "nearly-settled",
    "moving",
]
"""A "timed" fit uses every date. Any other uses the last survey, and says how settled that was.

A "mistimed" one has settled ground, whose earlier surveys do not follow the face's dates. Where
the surveys cannot tell, the ground is "declared-settled" by the user, or else "assumed-settled".
"""


@dataclass(frozen=True)
class Interval:
    """A value and its 95 % interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class FittedValue:
    """One unknown of a fit. `low` to `high` is its 95 % interval, cut off at the bounds.

    One that is `held` was drawn to the estimate for the mine, because the survey alone leaves it
    anywhere from `survey_low` to `survey_high`.
    """

    value: float
    low: float
    high: float
    fixed: bool = False
    on_bound: bool = False
    determined: bool = False
    held: bool = False
    survey_low: float = 0.0
    survey_high: float = 0.0


@dataclass(frozen=True, eq=False)
class BackAnalysis:
    """The parameters that a survey gives, and how well they fit it.

    `plan` is the panels as they were given, and `panel` the one nearest the survey as it was
    fitted, with `depth` the one that its offsets refer to. `days` are the survey's dates as
    `date.toordinal` gives them, if the fit is timed. `fitted` and the flags are shaped like
    `survey.measured`, and `final` is what each peg will read once the ground has settled.
    `expected` is the estimate for the mine, from before this survey.
    """

    survey: Survey
    choices: StationChoices
    plan: tuple[Panel, ...]
    panel: Panel
    depth: float
    state: Settling
    days: Floats
    positions: Floats
    estimates: dict[str, FittedValue]
    expected: dict[str, Interval]
    fitted: Floats
    final: Floats
    used: Flags
    blunders: Flags
    misfits: Flags
    is_poor: bool

    @property
    def synthetic(self) -> bool:
        return self.survey.synthetic or self.panel.synthetic

    @property
    def values(self) -> dict[str, float]:
        return {key: it.value for key, it in self.estimates.items()}

    @property
    def residuals(self) -> Floats:
        """Measured minus fitted, for the readings that were used."""
        return (self.survey.measured - self.fitted)[self.used]

    @property
    def sum_of_squares(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def rms(self) -> float:
        return math.sqrt(self.sum_of_squares / len(self.residuals))

    @property
    def free(self) -> list[str]:
        """The parameters that were fitted. A line's place is no parameter."""
        return [key for key, it in self.estimates.items() if key in UNKNOWNS and not it.fixed]

    @property
    def determined(self) -> list[str]:
        return [key for key in self.free if self.estimates[key].determined]

    @property
    def undetermined(self) -> list[str]:
        return [key for key in self.free if not self.estimates[key].determined]

    @property
    def to_come(self) -> Floats:
        """What each peg has still to sink after the last survey."""
        return self.final[:, 0] - self.fitted[-1, :, 0]

    def parameters(self, determined_only: bool = False) -> dict[str, Interval]:
        """Those of the five that were fitted or fixed, with an offset in metres turned into s/H."""
        found = {
            key: np.array([it.value, it.low, it.high])
            for key, it in self.estimates.items()
            if it.determined or not determined_only
        }
        if "offset" in found:
            found["s_over_H"] = found["offset"] / self.depth
        return {key: Interval(*found[key].tolist()) for key in PARAMETERS if key in found}


def mined_panels(panels: Sequence[Panel], survey: Survey) -> Sequence[Panel]:
    """Without those that start after the last survey, or were estimated and have no place yet."""
    last = survey.times[-1] if survey.clock == "calendar" else math.inf
    placeless = [it for it in panels[1:] if it.source != "typed" and "north" in it.stand_ins]
    begun = (it for it in panels if not it.first_day or it.first_day.toordinal() < last)
    return [it for it in begun if it not in placeless] or panels


def applied(analysis: BackAnalysis, panel: Panel) -> Panel:
    """The whole set goes together, since its members make up for one another.

    Each value comes with its range, and one that is undetermined stays a stand-in. So does a b
    that the survey could not give, or a q that may be too low, and those take the mine's estimate.
    """
    found, open_keys = analysis.parameters(), set(analysis.undetermined)
    if "offset" in open_keys or open_keys & Offsets.model_fields.keys():
        open_keys.add("s_over_H")
    if "b" not in found and "b" in panel.stand_ins:
        found["b"] = analysis.expected["b"]
        open_keys.add("b")
    values = {key: float(f"{it.value:.4g}") for key, it in found.items()}
    for key, it in found.items():
        widest = Ranges.declarations()[f"{key}_range"].high or 0
        reach = max(it.high - it.value, it.value - it.low)
        values[f"{key}_range"] = min(float(f"{reach:.2g}"), widest)
    if not panel.seam.dip:
        values |= {"theta": 90, "theta_range": 0}
    for key, value in analysis.values.items():
        is_side = key in Offsets.model_fields and isinstance(panel.shape, Rectangle)
        if is_side or (key == "time_factor" and key not in open_keys):
            values[key] = float(f"{value:.4g}")
    changed = panel.given(**values)
    own = analysis.panel
    if panel.id == own.id:
        changed = changed.given(advance=own.mining.advance)
    if _is_mined_alike(panel, own):
        changed = changed.given(parameters_for="face")
        # The fit took the height that subsides, which for strips depends on that very choice.
        if equivalent_height(changed) != equivalent_height(panel):
            changed = changed.given(equivalent_height=equivalent_height(panel))
    return replace(
        changed,
        stand_ins=(*changed.stand_ins, *(key for key in found if key in open_keys)),
        residuals=None,
        source="fitted",
        synthetic=panel.synthetic or analysis.survey.synthetic,
    )


def is_served(analysis: BackAnalysis, panel: Panel) -> bool:
    """Parameters of caving serve any panel. Those of backfill or strips serve only their like."""
    own = analysis.panel.extraction
    is_plain = (own.method, own.undermining) == ("caving", "first")
    return _is_mined_alike(panel, analysis.panel) or (
        is_plain and panel.extraction.parameters_for == "caving"
    )


def _is_mined_alike(one: Panel, other: Panel) -> bool:
    kinds = [(it.extraction.method, it.extraction.undermining) for it in (one, other)]
    return kinds[0] == kinds[1]
