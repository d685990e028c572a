"""The stopping line, set-up room or mining height that keeps chosen objects safe."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from geoopt_gui.ground.scenarios.goal import ProtectionGoal
from geoopt_gui.ground.scenarios.trials import Cuts, CutTester
from geoopt_gui.ground.site import Scenario, Site
from geoopt_gui.i18n import _, some_of
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import Job, Progress

_ROUGH_METRES = 8

IsSafe = Callable[[int], Job[bool]]


@dataclass(frozen=True, eq=False)
class FoundScenario:
    """The scenario that meets a goal, and the ids of the panels that it cuts for that.

    `confidence` is the share of samples that are safe, or None if no parameter is uncertain.
    `begun` are the ids of the panels whose mined coal was left as it is.
    """

    scenario: Scenario
    changed: tuple[str, ...]
    confidence: float | None
    begun: tuple[str, ...]


def search(
    site: Site, goal: ProtectionGoal, objects: Sequence[str], panels: Sequence[str] = ()
) -> Job[FoundScenario]:
    """Find the least cuts that protect the named objects, starting from the chosen scenario.

    Only the panels with the given ids are cut or, with none given, those near the objects. The
    answer meets the goal, and would miss it if every cut were one step smaller. A trial of all
    samples is slow, so rough trials first find which panels must be cut. Full trials then move all
    of those cuts together.
    """
    yield Progress(0.0, _("Searching"))
    tester = CutTester(site, goal, objects, panels)
    cuts = dict.fromkeys(tester.largest_cuts, 0)
    if not (yield from tester.is_safe(cuts)):
        if not (yield from tester.is_safe(tester.largest_cuts)):
            message = _(
                "Even with nothing mined from {panels}, the other panels take these objects past "
                "the goal. Let the search change those too."
            )
            if tester.begun:
                message = _(
                    "No such change protects these objects, since {panels} had begun by {day}. "
                    "To plan as of an earlier day, give it as “Already mined by” or --mined-by."
                )
            names = some_of(tester.faces[key].panel.name for key in tester.begun or cuts)
            raise ProblemError("goal-out-of-reach", message.format(panels=names, day=goal.today))
        cuts = yield from _refined_cuts(tester, (yield from _rough_cuts(tester)))
    changed = tuple(key for key, steps in cuts.items() if steps)
    name = _("{what}, grade {grade}").format(
        what=_(ProtectionGoal.declarations()["vary"].choices[goal.vary]), grade=goal.within
    )
    scenario = Scenario(name, tester.changes(cuts))
    return FoundScenario(scenario, changed, tester.confidence(cuts), tuple(tester.begun))


def _rough_cuts(tester: CutTester) -> Job[Cuts]:
    """Cut all panels back to one distance from the objects, or down to one height.

    Then leave whole each panel that need not be cut, beginning with the furthest from the objects.
    """
    precision = 1 if tester.goal.vary == "height" else _ROUGH_METRES
    most = max(steps + tester.clearances[key] for key, steps in tester.largest_cuts.items())

    def is_safe_together(steps: int) -> Job[bool]:
        return tester.is_roughly_safe(tester.together(steps))

    # Which sample decides is known only near the answer.
    tester.deciding_sample = None
    cuts = tester.together((yield from _least(is_safe_together, 0, most, precision)))
    if tester.is_uncertain:
        yield from tester.is_safe(cuts)
        cuts = tester.together((yield from _least(is_safe_together, 0, most, precision)))
    for key in sorted(cuts, key=lambda it: -tester.distances[it]):
        whole = cuts | {key: 0}
        if cuts[key] and any(whole.values()) and (yield from tester.is_roughly_safe(whole)):
            cuts = whole
    return cuts


def _refined_cuts(tester: CutTester, rough: Cuts) -> Job[Cuts]:
    """Move all cuts by the same number of steps, to the least that holds."""
    # A panel that was left whole is cut only once nothing remains of the others.
    spent = max(tester.largest_cuts[key] - steps for key, steps in rough.items() if steps)

    def moved(steps: int) -> Cuts:
        shifted = {key: own + steps if own else steps - spent for key, own in rough.items()}
        return {key: min(max(own, 0), tester.largest_cuts[key]) for key, own in shifted.items()}

    def is_safe(steps: int) -> Job[bool]:
        return tester.is_safe(moved(steps))

    def is_roughly_safe(steps: int) -> Job[bool]:
        return tester.is_roughly_safe(moved(steps))

    start = 0
    for _round in range(2):
        yield from is_safe(start)
        start = yield from _least_near(is_roughly_safe, start, moved)
    return moved((yield from _least_near(is_safe, start, moved)))


def _least_near(is_safe: IsSafe, start: int, moved: Callable[[int], Cuts]) -> Job[int]:
    """Go out in growing strides until the answer changes, or nothing is left to move."""
    was_safe = yield from is_safe(start)
    near, far = start, start + (-1 if was_safe else 1)
    while (yield from is_safe(far)) == was_safe and moved(far) != moved(near):
        near, far = far, far + 2 * (far - near)
    return (yield from _least(is_safe, min(near, far), max(near, far), 1))


def _least(is_safe: IsSafe, unsafe: int, safe: int, precision: int) -> Job[int]:
    while safe - unsafe > precision:
        middle = (unsafe + safe) // 2
        if (yield from is_safe(middle)):
            safe = middle
        else:
            unsafe = middle
    return safe
