"""The five parameters of a face that has not been mined yet."""

from geoopt_gui.export.contents import Contents
from geoopt_gui.export.report.blocks import Blocks, Findings, in_brief
from geoopt_gui.export.table import facts_table, listing_table
from geoopt_gui.i18n import _, name_list, prose
from geoopt_gui.studies.study import heading
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.views.estimate import basis_notes, parameter_text, stations_listing
from geoopt_gui.views.ground.listing import Listing


def findings(contents: Contents) -> Findings:
    estimation = contents.estimation
    assert estimation
    values, ranges = [], []
    for column in SUBSIDENCE.targets:
        if (it := parameter_text(estimation, column.key)).interval:
            values.append(f"{column.symbol} = {it.value}")
            ranges.append(f"{values[-1]} ({it.interval})")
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
            ).format(values=name_list(values))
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
    yield facts_table(_("The face"), rows)
    texts = [parameter_text(estimation, column.key) for column in SUBSIDENCE.targets]
    listing, interval = (
        Listing(),
        _("{percent:g} % interval").format(percent=100 * estimation.level),
    )
    listing.add("name", _("Parameter"), list(map(heading, SUBSIDENCE.targets)))
    listing.add("value", _("Value"), [it.value for it in texts])
    listing.add("interval", interval, [it.interval for it in texts])
    listing.add("formula", _("By formula"), [it.formula for it in texts])
    listing.add("basis", _("Source"), [it.basis for it in texts])
    yield listing_table(listing, _("The five parameters"))
    stations = stations_listing(estimation.stations)
    yield listing_table(stations, _("The stations that the estimate rests on"))
