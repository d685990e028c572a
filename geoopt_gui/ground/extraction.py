"""Backfill, strips and repeated mining, as the caved face that would move the ground alike."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from geoopt_gui.ground.limits import Limits
from geoopt_gui.ground.panel import DECLARATIONS, Extraction, Offsets, Panel
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem

_LEAST_CAVING_Q = 0.27


def equivalent_height(panel: Panel) -> float:
    """The height that subsides. It is never more than the height that is cut."""
    extraction, cut = panel.extraction, panel.seam.thickness
    if extraction.method == "caving":
        return cut
    if extraction.equivalent_height:
        return min(extraction.equivalent_height, cut)
    if extraction.method == "strips" and extraction.parameters_for == "caving":
        return cut * (extraction.recovery or 100) / 100
    return cut


def as_caved(panel: Panel, limits: Limits) -> Panel:
    """The panel to calculate with. Passing the result in again changes nothing."""
    extraction = panel.extraction
    if extraction.method == "caving" and extraction.undermining == "first":
        return panel
    q, tan_beta = panel.parameters.q, panel.parameters.tan_beta
    parameters, offsets = panel.parameters, panel.offsets
    if extraction.parameters_for == "caving":
        if extraction.undermining == "repeated":
            q, tan_beta = q * limits["repeated_q"], tan_beta + limits["repeated_tan_beta"]
        if extraction.method == "backfill" and extraction.equivalent_height:
            tan_beta = max(tan_beta - limits["backfill_tan_beta"], min(tan_beta, 1))
            parameters, offsets = parameters.changed(s_over_H=0), Offsets()
    q = min(q, DECLARATIONS["q"].high or q)
    tan_beta = min(tan_beta, DECLARATIONS["tan_beta"].high or tan_beta)
    return replace(
        panel,
        seam=panel.seam.changed(thickness=max(equivalent_height(panel), 0.01)),
        parameters=parameters.changed(q=q, tan_beta=tan_beta),
        offsets=offsets,
        extraction=Extraction(),
        solved_q=q if panel.has_solved_q else None,
    )


def extraction_problems(panels: Sequence[Panel], limits: Limits) -> Iterator[Problem]:
    """What each method did to its face's values, and what was given to no effect."""
    for panel in panels:
        extraction, caved, name = panel.extraction, as_caved(panel, limits), panel.name
        is_reduced = caved.seam.thickness < panel.seam.thickness
        has_low_q = panel.parameters.q < _LEAST_CAVING_Q
        allows_for_method = is_reduced or has_low_q or extraction.parameters_for == "face"
        if extraction.method == "caving" and (extraction.equivalent_height or extraction.recovery):
            message = _("Panel {name} is caved, so its equivalent height or recovery is not used.")
            yield Problem("unused-height", message.format(name=name))
        elif is_reduced and has_low_q:
            message = _(
                "Panel {name} has both a reduced height and a q far below that of caving. "
                "If that q already allows for the method, it is allowed for twice."
            )
            yield Problem("method-twice", message.format(name=name))
        elif extraction.method != "caving" and not allows_for_method:
            message = _("Panel {name} subsides as if it were caved.").format(name=name)
            advice = _("Give its equivalent height, or its own parameters.")
            yield Problem("method-without-effect", message, advice=advice)
        if is_reduced or caved.parameters != panel.parameters:
            message = _(
                "For its method, panel {name} is worked out with a height of {height:g} m, "
                "q {q:.3g}, tanβ {tan_beta:.3g} and s/H {s_over_H:.3g} (unconfirmed rules)."
            ).format(name=name, height=caved.seam.thickness, **dict(caved.parameters))
            yield Problem("method-applied", message, "notice")
