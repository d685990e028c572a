"""What the mining does, how sure that is, and what follows, in sentences."""

from collections.abc import Iterator

import numpy as np

from geoopt_gui.export.contents import Contents
from geoopt_gui.export.report.blocks import Findings, in_brief
from geoopt_gui.export.report.ground import object_findings
from geoopt_gui.export.report.ground.basis import has_usual_theta, stand_ins_text
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.objects.kinds import GRADE_KEYS
from geoopt_gui.ground.scenarios.changes import scenario_of
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.extremes import EXTREMES
from geoopt_gui.ground.trough.maps import smallest_radius
from geoopt_gui.ground.trough.uncertainty import (
    BAND,
    is_uncertain,
    sampled_fields,
    sampled_readings,
)
from geoopt_gui.i18n import _, name_list, prose, some_of
from geoopt_gui.problems import Problem
from geoopt_gui.views.ground.trough import affected_land

CODE = "《建筑物、水体、铁路及主要井巷煤柱留设与压煤开采规范》"
# The findings say these from the results themselves, and in full.
_REWORDED = ("assumed-values", "kind-without-limits", "no-limits")


def findings(ground: Assessment, contents: Contents) -> Findings:
    found = Findings(
        [prose(_trough(ground)), *object_findings.results(ground, contents.scenarios)],
        [*_uncertainty(ground), *object_findings.uncertainty(ground)],
        [*_stand_ins(ground), *in_brief(problems_of(ground)), *object_findings.limits(ground)],
        [_land(ground), *object_findings.conclusions(ground, contents.scenarios)],
    )
    found.limits.append(_("The method gives a smooth trough, and shows no steps, cracks or pits."))
    found.limits.append(prose(_authority(ground)))
    if any(it.stand_ins for it in ground.site.panels):
        text = _("Nothing should be designed on these figures until the stand-ins are replaced.")
        found.conclusions.insert(0, text)
    is_fitted = any(it.source == "fitted" for it in ground.site.panels)
    if not is_fitted and any(it.analysis for it in contents.stations):
        found.limits.append(_("The panels keep their own parameters, and not the station's."))
    elif not is_fitted:
        found.conclusions.append(
            _(
                "An observation station over the first panel would test the parameters. The "
                "prediction should then be repeated with those that it gives."
            )
        )
    return found


def problems_of(ground: Assessment) -> list[Problem]:
    return [it for it in ground.problems if it.code not in _REWORDED]


def _trough(ground: Assessment) -> Iterator[str]:
    extremes, readings = ground.trough.extremes, ground.readings
    if scenario := scenario_of(ground.site):
        yield _("These results are for the scenario “{name}”.").format(name=scenario.name)
    yield _(
        "The mining of {panels} lowers the surface by up to {W:,.0f} mm. Once the ground has "
        "settled, the largest tilt is {tilt:.1f} mm/m and the largest horizontal movement "
        "{U:,.0f} mm. Strain reaches {tension:.1f} mm/m in tension and {compression:.1f} mm/m in "
        "compression, and curvature {curvature:.2f}×10⁻³/m."
    ).format(
        panels=some_of(it.name for it in readings.panels),
        curvature=max(extremes["convex"].value, -extremes["concave"].value),
        **{key: abs(it.value) for key, it in extremes.items()},
    )
    yield from _earlier_peaks(ground)
    if _has_areas(ground):
        text = _("Land that sinks over {depth:g} mm covers {hectares:,.1f} hm² ({mu:,.0f} mu).")
        yield text.format(**affected_land(ground))
    if period := readings.period():
        text = _("The ground moves from {first} until about {last:%Y-%m}.")
        yield text.format(first=period[0], last=period[1])


def _earlier_peaks(ground: Assessment) -> Iterator[str]:
    """A later panel can relieve what an earlier one has caused."""
    stages, parts = [it.extremes for it in ground.stages if it.extremes], []
    for key in ("tilt", "tension", "compression"):
        peak = max((abs(it[key].value) for it in stages), default=0)
        if peak > abs(ground.trough.extremes[key].value) + 0.1:
            parts.append(f"{_(EXTREMES[key].label).lower()} {peak:.1f} mm/m")
    if parts:
        yield _("Some values are higher before the last panel is mined: {values}.").format(
            values=name_list(parts)
        )


def _land(ground: Assessment) -> str:
    text = _("The mining affects {hectares:,.1f} hm² of land, which sinks by up to {W:,.0f} mm.")
    if not _has_areas(ground):
        text = _("The land sinks by up to {W:,.0f} mm. The grid is too coarse to give its area.")
    return text.format(W=ground.trough.extremes["W"].value, **affected_land(ground))


def _has_areas(ground: Assessment) -> bool:
    """A cell wider than the radius of influence can miss a whole trough."""
    return ground.grid.cell < smallest_radius(ground.readings.sources)


def _uncertainty(ground: Assessment) -> Iterator[str]:
    readings, deepest = ground.readings, ground.trough.extremes["W"]
    if is_uncertain(readings):
        point = np.array([[deepest.east, deepest.north]])
        samples = [sampled_fields(it, point)[fields.W, 0] for it in sampled_readings(readings)]
        low, high = np.quantile(np.max(samples, axis=0), BAND)
        yield _(
            "With the uncertainty of the parameters, the deepest point sinks by {low:,.0f} to "
            "{high:,.0f} mm (90 % of the samples). The method's own error comes on top."
        ).format(low=low, high=high)
    else:
        yield _(
            "The parameters have no ranges, so the results carry no margin for their error. Every "
            "movement is in proportion to q: a q that is 10 % higher makes each 10 % larger."
        )
    if len(readings) > 1:
        depths = (
            f"{found['W'].value:,.0f} mm ({reading.title})"
            for reading, found in zip(readings, ground.trough.by_reading, strict=True)
        )
        yield _(
            "The plan can be read in {count} ways, which give a largest subsidence of {depths}. "
            "Every figure in this report is the worst of them."
        ).format(count=len(readings), depths=name_list(depths))
    elif readings[0].title:
        yield _("The plan is read as: {titles}.").format(titles=readings[0].title)


def _stand_ins(ground: Assessment) -> Iterator[str]:
    if panels := [it for it in ground.site.panels if it.stand_ins]:
        yield _(
            "Stand-ins take the place of values that were not given or not determined for "
            "{panels}: {values}. The results do not hold for design until those are known."
        ).format(panels=some_of(it.name for it in panels), values=stand_ins_text(panels))


def _authority(ground: Assessment) -> Iterator[str]:
    """The one place that names the code, and all that is unconfirmed."""
    yield _(
        "The damage limits for brick-concrete buildings come from a reprint of the table in the "
        "Chinese code {code} (2017)."
    ).format(code=CODE)
    if set(GRADE_KEYS) & set(ground.site.limits):
        yield _("They have been changed for this project.")
    codes, faces = {it.code for it in ground.problems}, ground.readings.standing.faces
    unconfirmed = {
        _("the edition that the reprint follows"): True,
        _("the rule that the worst of strain, curvature and tilt decides the grade"): True,
        _("the estimate of the time factor"): any(
            it.schedule and not it.panel.mining.time_factor for it in faces
        ),
        _("the rule for θ"): has_usual_theta(ground),
        _("the widths at which a pillar fails"): bool(codes & {"one-goaf", "narrow-pillar"}),
        _("the dip beyond which the method may not hold"): "steep" in codes,
        _("the allowances for backfill, strips and repeated mining"): "method-applied" in codes
        or any(
            it.backfill or it.strips
            for scenario in ground.site.scenarios
            for it in scenario.changes.values()
        ),
    }
    items = _("; ").join(text for text, applies in unconfirmed.items() if applies)
    yield _("Unconfirmed: {items}.").format(items=items)
