from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from scipy.optimize import brentq

from geoopt_gui.ground.assessment import compare_scenarios, readings_of
from geoopt_gui.ground.protected import Line, Tower
from geoopt_gui.ground.scenarios.changes import with_change, with_scenario, without_scenario
from geoopt_gui.ground.scenarios.goal import ProtectionGoal
from geoopt_gui.ground.scenarios.search import search
from geoopt_gui.ground.site import Change, Scenario
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import finish
from geoopt_gui.project.file import load_project, save_project
from geoopt_gui.project.project import Project
from geoopt_gui.views.ground.scenarios import changes_listing, comparison_listing

WIDE = {"strike_length": 2000, "dip_length": 1200, "depth": 300, "s_over_H": 0, "advance": "strike"}
HOUSE = (1500, 600)


def under(site, **changes):
    by_id = {it.id: changes[it.name] for it in site.panels if it.name in changes}
    return with_scenario(site, Scenario("", by_id))


@pytest.mark.parametrize("polygon", [False, True])
@pytest.mark.parametrize("advance", ["strike", "back", "rise", "dip"])
def test_a_shortened_panel_is_the_panel_typed_shorter(panel, site, scatter, advance, polygon):
    seam = {"dip": 30, "theta": 72, "advance": advance, "polygon": polygon}
    cos = np.cos(np.radians(30))
    typed = {
        "strike": {"east": 20, "strike_length": 720, "dip_length": 400},
        "back": {"east": 60, "strike_length": 720, "dip_length": 400},
        "rise": {"north": 20, "dip_length": 400 - 80 / cos, "depth": 400 + 10 / cos},
        "dip": {"north": 60, "dip_length": 400 - 80 / cos, "depth": 400 - 10 / cos},
    }[advance]
    cut = under(site([panel(dip_length=400, **seam)]), P=Change(stop_short=60, start_further=20))
    found, expected = (
        readings_of(it)[0].basin.final(scatter) for it in (cut, site([panel(**seam, **typed)]))
    )
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_scenarios_are_compared_follow_the_plan_and_are_saved(panel, site, tmp_path):
    made = site([panel(**WIDE)], HOUSE)
    for change in (
        Change(stop_short=1000),
        Change(height=1.5),
        Change(backfill=90),
        Change(strips=40),
        Change(stop_short=2000),
    ):
        made = under(made, P=change)
    made = replace(made, panels=(made.panels[0].given(q=0.5, name="renamed"),))
    save_project(Project(site=made), tmp_path / "p.geoopt")
    made = load_project(tmp_path / "p.geoopt").site
    table = comparison_listing(made, finish(compare_scenarios(made))).frame().set_index("figure")
    assert list(table)[:3] == ["As planned", "Scenario", "Scenario (2)"]
    assert table.loc["Subsidence (mm)"].tolist()[:5] == [1500, 1500, 750, 150, 600]
    assert table.loc["Coal left in the ground (kt)"].tolist() == [0, 5040, 5040, 0, 6048, 10080]
    assert table.loc["Buildings of grade I"].tolist()[:5] == [0, 1, 0, 1, 0]
    assert changes_listing(made).frame().iloc[0, -4:].tolist() == pytest.approx(
        [0, 1000, 1200, 1000]
    )
    assert without_scenario(made).scenario == ""
    with pytest.raises(ProblemError, match="not both"):
        with_change(made, made.panels[0], backfill=50, strips=50)


def test_a_stopping_line_is_that_of_the_edge_formula(panel, site):
    def strain(u):
        return 2 * np.pi * 0.3 * 15 * u * np.exp(-np.pi * u * u)

    clear = 150 * brentq(lambda u: strain(u) - 2, 0.4, 2)
    made = site([panel(**WIDE)], HOUSE)
    for vary, expected in (
        ("stop_short", 500 + clear),
        ("start_further", 1500 + clear),
        ("height", 0.6),
    ):
        solution = finish(search(made, ProtectionGoal(vary=vary), ["0"]))
        (change,) = solution.scenario.changes.values()
        assert getattr(change, vary) == pytest.approx(
            expected if vary == "height" else np.ceil(expected), abs=0.051
        )
        assert solution.confidence is None


@pytest.mark.parametrize(("vary", "step"), [("stop_short", -1), ("height", 0.05)])
def test_what_is_found_holds_when_recomputed_and_fails_one_step_further(
    panel, site, assessed, vary, step
):
    values = {"q_range": 0.1, "tan_beta_range": 0.3, "s_over_H_range": 0.02, "advance": "strike"}
    plan = [
        panel("A", **values),
        panel("B", north=240, strike_length=900, **values),
        panel("far", north=3000),
    ]
    made = site(plan, [(600, 210), (630, 210), (630, 230), (600, 230)])
    solution = finish(search(made, ProtectionGoal(vary=vary, within="II", confidence=95), ["0"]))

    def confidence(changes):
        return (
            1
            - assessed(with_scenario(made, Scenario("", changes)), cell=200)
            .damage.chances[1]
            .item()
        )

    changes = solution.scenario.changes
    assert set(solution.changed) == set(changes) and changes and plan[2].id not in changes
    assert confidence(changes) == pytest.approx(solution.confidence) and solution.confidence >= 0.95
    further = {key: it.changed(**{vary: getattr(it, vary) + step}) for key, it in changes.items()}
    assert confidence(further) < 0.95


def test_lines_and_towers_are_kept_within_their_own_limits(panel, site, assessed):
    parts = {
        "lines": (Line("road", ((1500, 0), (1500, 1200))),),
        "towers": (Tower("mast", (1300, 600), 50),),
    }
    made = site([panel(**WIDE)], **parts)
    with pytest.raises(ProblemError, match="without limits: road, nobody"):
        finish(search(made, ProtectionGoal(), ["road", "nobody"]))
    made = replace(made, kind_limits={"": {"W": 1125.5, "tower_tilt": 15 / np.e}})
    for name, expected in (("road", 500), ("mast", np.ceil(700 + 150 / np.sqrt(np.pi)))):
        (change,) = finish(search(made, ProtectionGoal(), [name])).scenario.changes.values()
        assert change.stop_short == expected


def test_a_goal_that_other_panels_defeat_is_refused_and_a_safe_plan_is_left(panel, site):
    made = site([panel(**WIDE), panel("under", **WIDE | {"depth": 400})], HOUSE, (2900, 600))
    with pytest.raises(ProblemError, match="nothing mined from under"):
        finish(search(made, ProtectionGoal(), ["0"], [made.panels[1].id]))
    assert not finish(search(made, ProtectionGoal(), ["1"])).scenario.changes


def test_old_goaf_is_cut_only_when_it_is_named(panel, site):
    planned = panel("new", date(2130, 1, 1), advance_rate=4, north=700, advance="strike")
    made = site([panel("old", thickness=0.5), planned], (700, 800), (700, 100))
    assert finish(search(made, ProtectionGoal(), ["0"])).changed == (planned.id,)
    old = made.panels[0].id
    thicker = replace(made, panels=(made.panels[0].given(thickness=3), planned))
    with pytest.raises(ProblemError, match="nothing mined from new"):
        finish(search(thicker, ProtectionGoal(), ["1"]))
    assert finish(search(thicker, ProtectionGoal(), ["1"], [old])).changed == (old,)


def test_coal_that_is_already_mined_is_never_cut(panel, site):
    made = site([panel(start=date(2020, 1, 1), advance_rate=10, **WIDE)], HOUSE)

    def found(days, **goal):
        day = date(2020, 1, 1) + timedelta(days)
        return finish(search(made, ProtectionGoal(mined_by=str(day), **goal), ["0"]))

    (free,) = found(0).scenario.changes.values()
    last_day = int((2000 - free.stop_short) / 10)
    assert list(found(last_day).scenario.changes.values()) == [free]
    for days, vary in [(last_day + 1, "stop_short"), (1, "height"), (1, "start_further")]:
        with pytest.raises(ProblemError, match="P had begun by 2020"):
            found(days, vary=vary)
    with pytest.raises(ProblemError, match=f"had begun by {date.today()}"):
        finish(search(made, ProtectionGoal(), ["0"]))
