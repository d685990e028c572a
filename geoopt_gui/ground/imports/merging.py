"""How what a file holds joins the site that is open."""

from collections.abc import Sequence
from dataclasses import replace

from geoopt_gui.ground.imports.panels.columns import name_key
from geoopt_gui.ground.limits import MOST_LINES, MOST_PANELS, MOST_TOWERS, refuse_over
from geoopt_gui.ground.panel import PARAMETERS, Offsets, Panel
from geoopt_gui.ground.protected import Buildings
from geoopt_gui.ground.seam import plan_outline
from geoopt_gui.ground.site import Site
from geoopt_gui.ground.surveys.station import Station
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError

OBJECTS = ("buildings", "lines", "towers")


def parts_in(site: Site) -> list[str]:
    sizes = (site.panels, site.buildings.names, site.lines, site.towers)
    return [part for part, held in zip(("panels", *OBJECTS), sizes, strict=True) if held]


def clashes(site: Site, new: Site) -> list[str]:
    """The parts that both have. A sample's objects give way without a question."""
    return [part for part in parts_in(_without_samples(site)) if part in parts_in(new)]


def added(site: Site, new: Site) -> Site:
    refuse_over(len(site.panels + new.panels), MOST_PANELS, _("panels"))
    refuse_over(len(site.lines + new.lines), MOST_LINES, _("lines"))
    refuse_over(len(site.towers + new.towers), MOST_TOWERS, _("towers"))
    buildings = [*site.buildings.one_by_one(), *new.buildings.one_by_one()]
    synthetic = site.buildings.synthetic or new.buildings.synthetic
    layers = {it.name: it for it in site.base + new.base}
    return replace(
        site,
        panels=site.panels + new.panels,
        buildings=Buildings.of(buildings, synthetic) if new.buildings.names else site.buildings,
        lines=site.lines + new.lines,
        towers=site.towers + new.towers,
        base=tuple(layers.values()) if new.base else site.base,
        stations=_stations(site, new),
    )


def replaced(site: Site, new: Site) -> Site:
    """The site with the parts that `new` has. A sample's other parts go with its panels."""
    if new.panels:
        is_sample = any(it.synthetic for it in site.panels)
        real = tuple(it for it in site.stations if not (is_sample and it.synthetic))
        site = replace(_without_samples(site), section=None, stations=real)
        new = replace(new, panels=_with_known_values(new.panels, site.panels))
    parts = {part: getattr(new, part) for part in parts_in(new)}
    return replace(site, **parts, base=new.base or site.base, stations=_stations(site, new))


def _stations(site: Site, new: Site) -> tuple[Station, ...]:
    others = (it for it in new.stations if not any(own.includes(it) for own in site.stations))
    return (*site.stations, *others)


def _without_samples(site: Site) -> Site:
    return replace(
        site,
        buildings=Buildings() if site.buildings.synthetic else site.buildings,
        lines=tuple(it for it in site.lines if not it.synthetic),
        towers=tuple(it for it in site.towers if not it.synthetic),
    )


def _with_known_values(panels: Sequence[Panel], earlier: Sequence[Panel]) -> tuple[Panel, ...]:
    """A face that comes again keeps its id, and what was given for it outlasts new stand-ins."""
    left, kept = [it for it in earlier if not it.synthetic], []
    for panel in panels:
        if same := next((it for it in left if _is_same_face(it, panel)), None):
            left.remove(same)
        kept.append(_filled_from(panel, same) if same else panel)
    return tuple(kept)


def _is_same_face(one: Panel, other: Panel) -> bool:
    if name_key(one.name) != name_key(other.name):
        return False
    try:
        return plan_outline(one).intersects(plan_outline(other))
    except ProblemError:
        return False


def _filled_from(panel: Panel, earlier: Panel) -> Panel:
    if "depth" in panel.stand_ins:
        # A drawing tells no more than the outline, and perhaps the strike.
        redrawn = replace(earlier, shape=panel.shape, offsets=Offsets())
        guessed = tuple(key for key in earlier.stand_ins if key in panel.stand_ins)
        lie = {key: panel.value(key) for key in ("dip", "strike_azimuth")}
        return replace(redrawn.assuming(**lie), stand_ins=guessed)
    known = {key: earlier.value(key) for key in panel.stand_ins if key not in earlier.stand_ins}
    panel = replace(panel.given(**known), id=earlier.id)
    if known.keys() >= set(PARAMETERS[:4]):
        return replace(
            panel,
            source=earlier.source,
            residuals=earlier.residuals,
            ranges=earlier.ranges,
            solved_q=earlier.solved_q,
        )
    return panel
