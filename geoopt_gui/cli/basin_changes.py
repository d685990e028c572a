"""The options of geoopt basin that change the site: readings, limits and scenarios."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from geoopt_gui.cli.console import report, run_job
from geoopt_gui.ground.assumptions import Assumptions
from geoopt_gui.ground.scenarios.goal import ProtectionGoal
from geoopt_gui.ground.site import Change, Site
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.settings import check_choice, checked_number


def add_change_options(parser: ArgumentParser) -> None:
    add = parser.add_argument

    def add_list(option: str, metavar: str, help: str) -> None:
        add(option, nargs="+", action="extend", default=[], metavar=metavar, help=help)

    for key, declaration in Assumptions.declarations().items():
        add(f"--{key}", choices=declaration.choices, help=_(declaration.help))
    add("--positions", choices=("mend", "keep"), help=_("What to do with misplaced objects."))
    add_list(
        "--limit", "[KIND:]KEY=VALUE", _("A limit, as in railway:tilt_along=4 or strain_I=1.5.")
    )
    add_list("--levels", "QUANTITY=A,B", _("Contour levels, as in W=100,500,1000."))
    add(
        "--scenario",
        metavar="NAME",
        help=_("A scenario of the project, in place of its chosen one."),
    )
    add_list("--change", "PANEL:KEY=VALUE", _("Makes a scenario, as in 3301:stop_short=200."))
    add_list("--protect", "NAME", _("Search for a scenario that keeps these objects safe."))
    goal = ProtectionGoal.declarations()
    add("--vary", choices=goal["vary"].choices, help=_("What the search changes."))
    add(
        "--within",
        choices=goal["within"].choices,
        help=_("The worst grade that the search allows."),
    )
    add("--confidence", type=float, metavar="PERCENT", help=_("How sure the search must be."))
    add("--mined-by", metavar="DATE", help=_("The search cuts no coal mined by then, or by today."))
    add_list("--cut", "PANEL", _("The panels that the search may change. Without it, all nearby."))


def changed_site(site: Site, arguments: Namespace) -> Site:
    from geoopt_gui.ground.contours import with_levels
    from geoopt_gui.ground.objects import misplaced
    from geoopt_gui.ground.objects.kinds import with_limits

    assumptions = {key: it for key in Assumptions.declarations() if (it := getattr(arguments, key))}
    site = replace(site, assumptions=site.assumptions.changed(**assumptions))
    if arguments.positions:
        mend, keep = misplaced.with_corrected_positions, misplaced.with_confirmed_positions
        site = mend(site) if arguments.positions == "mend" else keep(site)
    for kind, values in _grouped(arguments.limit).items():
        site = with_limits(site, kind, values)
    for key, _sign, levels in (text.partition("=") for text in arguments.levels):
        site = with_levels(site, key, list(map(checked_number, levels.split(","))))
    return _with_scenarios(site, arguments)


def _with_scenarios(site: Site, arguments: Namespace) -> Site:
    from geoopt_gui.ground.scenarios import changes

    if arguments.scenario is not None:
        chosen = arguments.scenario and changes.scenario_named(site, arguments.scenario).id
        site = replace(site, scenario=chosen)
    if arguments.change:
        site = changes.with_new_scenario(site)
        for name, values in _grouped(arguments.change).items():
            for key in values:
                check_choice(key, Change.declarations())
            site = changes.with_change(site, changes.panel_named(site, name), **values)
    goal = {
        key: it
        for key in ProtectionGoal.model_fields
        if (it := getattr(arguments, key)) is not None
    }
    if not (arguments.protect or arguments.cut or goal):
        return site
    from geoopt_gui.api.basin import find_scenario

    panels = [changes.panel_named(site, name).id for name in arguments.cut]
    found = run_job(find_scenario(site, ProtectionGoal.checked(**goal), arguments.protect, panels))
    report([Problem("found", found.note, "notice")])
    return changes.with_scenario(site, found)


def _grouped(texts: list[str]) -> dict[str, dict[str, float]]:
    """From OWNER:KEY=VALUE, in which the owner may be left out."""
    groups: dict[str, dict[str, float]] = {}
    for text in texts:
        target, _sign, value = text.rpartition("=")
        owner, _colon, key = target.rpartition(":")
        groups.setdefault(owner, {})[key] = checked_number(value)
    return groups
