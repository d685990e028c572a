"""Backfill, strips and repeated mining, as the caved face that would move the ground alike."""

from dataclasses import replace

from geoopt_gui.ground.limits import Limits
from geoopt_gui.ground.panel import Extraction, Offsets, Panel, Parameters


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
    declared = Parameters.declarations()
    return replace(
        panel,
        seam=panel.seam.changed(thickness=max(equivalent_height(panel), 0.01)),
        parameters=parameters.changed(
            q=min(q, declared["q"].high or q),
            tan_beta=min(tan_beta, declared["tan_beta"].high or tan_beta),
        ),
        offsets=offsets,
        extraction=Extraction(),
    )
