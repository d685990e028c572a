"""A back-analysis as the parameters of the panels."""

from dataclasses import replace

from geoopt_gui.ground.extraction import equivalent_height
from geoopt_gui.ground.panel import Offsets, Panel, Ranges, Rectangle
from geoopt_gui.ground.surveys.analysis import BackAnalysis


def applied(analysis: BackAnalysis, panel: Panel) -> Panel:
    """The whole set goes together, since its members make up for one another.

    Each value comes with its range, and one that is undetermined stays a stand-in. So does a b
    that the survey could not give, which then takes the estimate for the mine.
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
