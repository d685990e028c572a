"""The stopping line, set-up room or mining height that keeps chosen objects safe."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from geoopt_gui.ground.objects.checks import some_of
from geoopt_gui.ground.scenarios.goal import ProtectionGoal
from geoopt_gui.ground.scenarios.trials import Cuts, CutTester
from geoopt_gui.ground.site import Scenario, Site
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress

_ROUGH_METRES = 8

Holds = Callable[[int], Job[bool]]


@dataclass(frozen=True, eq=False)
class FoundScenario:
    """The scenario that meets a goal, and the ids of the panels that it cuts for that.

    `confidence` is the share of samples that are safe, or None if no parameter is uncertain.
    """

    scenario: Scenario
    changed: tuple[str, ...]
    confidence: float | None


def search(
    site: Site, goal: ProtectionGoal, objects: Sequence[str], panels: Sequence[str] = ()
) -> Job[FoundScenario]:
    """Cut the panels with these ids, or all near the named objects, starting from the site's
    chosen scenario. The answer holds, and fails if every cut is one step smaller.

    A trial of all samples is slow, so rough trials find which panels must give way, and full
    ones then move them all together.
    """
    yield Progress(0.0, _("Searching"))
    trials = CutTester(site, goal, objects, panels)
    cuts = dict.fromkeys(trials.most, 0)
    if not (yield from trials.hold(cuts)):
        if not (yield from trials.hold(trials.most)):
            message = _(
                "Even with nothing mined from {panels}, the other panels take these objects past "
                "the goal. Let the search change those too."
            )
            names = some_of(trials.faces[key].panel.name for key in cuts)
            raise ProblemError("goal-out-of-reach", message.format(panels=names))
        cuts = yield from _settled(trials, (yield from _shared_out(trials)))
    changed = tuple(key for key, steps in cuts.items() if steps)
    name = _("{what}, grade {grade}").format(
        what=_(ProtectionGoal.declarations()["vary"].choices[goal.vary]), grade=goal.within
    )
    return FoundScenario(Scenario(name, trials.changes(cuts)), changed, trials.confidence(cuts))


def _shared_out(trials: CutTester) -> Job[Cuts]:
    """The panels give way to one distance from the objects, or to one height. Those that need
    not are then left whole, beginning with the furthest from the objects.
    """
    precision = 1 if trials.goal.vary == "height" else _ROUGH_METRES
    most = max(steps + trials.lead[key] for key, steps in trials.most.items())

    def hold_together(steps: int) -> Job[bool]:
        return trials.hold_roughly(trials.together(steps))

    # Which sample decides is known only near the answer.
    trials.deciding = None
    cuts = trials.together((yield from _least(hold_together, 0, most, precision)))
    if trials.is_uncertain:
        yield from trials.hold(cuts)
        cuts = trials.together((yield from _least(hold_together, 0, most, precision)))
    for key in sorted(cuts, key=lambda it: -trials.distances[it]):
        whole = cuts | {key: 0}
        if cuts[key] and any(whole.values()) and (yield from trials.hold_roughly(whole)):
            cuts = whole
    return cuts


def _settled(trials: CutTester, rough: Cuts) -> Job[Cuts]:
    """Move all cuts by the same number of steps, to the least that holds."""
    # A panel that was left whole gives way only once nothing remains of the others.
    spent = max(trials.most[key] - steps for key, steps in rough.items() if steps)

    def moved(steps: int) -> Cuts:
        shifted = {key: own + steps if own else steps - spent for key, own in rough.items()}
        return {key: min(max(own, 0), trials.most[key]) for key, own in shifted.items()}

    def holds(steps: int) -> Job[bool]:
        return trials.hold(moved(steps))

    def holds_roughly(steps: int) -> Job[bool]:
        return trials.hold_roughly(moved(steps))

    start = 0
    for _round in range(2):
        yield from holds(start)
        start = yield from _least_near(holds_roughly, start, moved)
    return moved((yield from _least_near(holds, start, moved)))


def _least_near(holds: Holds, start: int, moved: Callable[[int], Cuts]) -> Job[int]:
    """Go out in growing strides until the answer changes, or nothing is left to move."""
    held = yield from holds(start)
    near, far = start, start + (-1 if held else 1)
    while (yield from holds(far)) == held and moved(far) != moved(near):
        near, far = far, far + 2 * (far - near)
    return (yield from _least(holds, min(near, far), max(near, far), 1))


def _least(holds: Holds, failing: int, holding: int, precision: int) -> Job[int]:
    while holding - failing > precision:
        middle = (failing + holding) // 2
        if (yield from holds(middle)):
            holding = middle
        else:
            failing = middle
    return holding
