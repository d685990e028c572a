"""The five parameters of a face that has not been mined yet."""

import numpy as np
import pandas as pd

from geoopt_gui.dataset.estimate.estimation import Estimation
from geoopt_gui.export.contents import Contents
from geoopt_gui.export.report.blocks import Blocks, Findings, ReportTable, listed
from geoopt_gui.export.report.wording import in_brief
from geoopt_gui.export.run_tables import facts_table
from geoopt_gui.export.sheets import SheetTable
from geoopt_gui.i18n import _, name_list, prose
from geoopt_gui.studies.study import heading
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.views.estimate import basis_notes, basis_of, stations_table
from geoopt_gui.views.ground.listing import Listing


def findings(contents: Contents) -> Findings:
    estimation = contents.estimation
    assert estimation
    known = [key for key, it in estimation.parameters.items() if np.isfinite(it.values[0])]
    symbols = [f"{SUBSIDENCE.columns[key].symbol} = {_text(estimation, key)[0]}" for key in known]
    ranges = (
        f"{symbol} ({_text(estimation, key)[1]})"
        for key, symbol in zip(known, symbols, strict=True)
    )
    name = contents.project.face.name
    text = (
        _("The estimate for face {name} is {values}.") if name else _("The estimate is {values}.")
    )
    found = Findings([text.format(name=name, values=name_list(ranges))])
    problems = (it for it in estimation.problems if it.code != "synthetic")
    found.limits = [prose(basis_notes(estimation)), *in_brief(problems)]
    text = _("The figures in brackets are the estimate's {percent:g} % intervals.")
    found.uncertainty = [text.format(percent=100 * estimation.level)]
    if not contents.ground:
        found.conclusions = [
            _(
                "A first prediction can take {values}. Where damage is at stake it should carry "
                "the intervals too, until an observation station narrows them."
            ).format(values=name_list(symbols))
        ]
    return found


def chapter(contents: Contents) -> Blocks:
    if not (estimation := contents.estimation):
        return
    face, rows = contents.project.face, []
    for name, it in face.declarations().items():
        if (value := getattr(face, name)) not in (None, ""):
            text = f"{value:g} {it.unit}".strip() if isinstance(value, float) else value
            rows.append((_(it.label), _(it.choices[value]) if it.choices else text))
    yield ReportTable(facts_table(_("The face"), rows))
    listing, keys = Listing(), list(estimation.parameters)
    listing.add("name", _("Parameter"), [heading(SUBSIDENCE.columns[key]) for key in keys])
    values, intervals = zip(*(_text(estimation, key) for key in keys), strict=True)
    listing.add("value", _("Value"), values)
    listing.add(
        "ends", _("{percent:g} % interval").format(percent=100 * estimation.level), intervals
    )
    formulas = [estimation.formulas.get(key, [np.nan])[0] for key in keys]
    listing.add("formula", _("By formula"), formulas, 2)
    listing.add("basis", _("Source"), [basis_of(it, 0) for it in estimation.parameters.values()])
    yield listed(listing, _("The five parameters"))
    frame = pd.DataFrame(stations_table(estimation.contest.stations))
    yield ReportTable(SheetTable(_("The stations that the estimate rests on"), frame))


def _text(estimation: Estimation, key: str) -> tuple[str, str]:
    """The value, and its interval."""
    it, unit = estimation.parameters[key], SUBSIDENCE.columns[key].unit
    if np.isnan(it.values[0]):
        return "–", "–"
    value, low, high = (f"{x[0]:z.{1 if unit else 2}f}{unit}" for x in (it.values, it.low, it.high))
    return value, f"{low} – {high}"
