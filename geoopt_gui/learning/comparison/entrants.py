"""Who enters a comparison, and with which settings and inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases
from geoopt_gui.learning.comparison.baselines import BASELINES
from geoopt_gui.learning.comparison.record import OWN, Entrant
from geoopt_gui.learning.methods import METHODS, configure
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.problems import ProblemError
from geoopt_gui.settings import check_choice

SHARED = ("hidden", "hidden_by_target", "joint", "seed", "holdout_last")
"""What a method takes from the user's settings, so that only the training differs."""
COMMON = ("seed", "folds", "holdout_last")
"""What no entrant can have its own of, since all are scored on the same rows."""


def entrants_for(
    keys: Sequence[str],
    own: TrainingSettings,
    changes: Mapping[str, Any] | None = None,
    ready: Mapping[str, Entrant] | None = None,
) -> list[Entrant]:
    """Each of `changes` goes to every method that has such a setting, but not to those `ready`."""
    shared, changes, ready = {name: own.flat()[name] for name in SHARED}, changes or {}, ready or {}
    entrants, unused = [], set(changes) - set(SHARED)
    for key in keys:
        check_choice(key, list(dict.fromkeys([OWN, *METHODS, *BASELINES, *ready])))
        if key in ready or key in BASELINES:
            entrants.append(ready.get(key, Entrant(key)))
            continue
        settings = own if key == OWN else configure(key, **shared)
        # A change of stage comes first, since it brings settings of its own.
        for names in (("optimiser", "trainer"), changes):
            known = [name for name in names if name in changes and name in settings.flat()]
            settings = settings.adjusted(**{name: changes[name] for name in known})
            unused -= set(known)
        entrants.append(Entrant(key, settings))
    if unused:
        message = _("None of the chosen methods has a setting called {names}.")
        raise ProblemError("unknown-setting", message.format(names=", ".join(sorted(unused))))
    if not entrants:
        raise ProblemError("nothing-to-compare", _("Choose at least one method or baseline."))
    return entrants


def with_own_settings(entrant: Entrant, changes: Mapping[str, Any]) -> Entrant:
    """It is named after its changes, unless they give a `name`."""
    changes = dict(changes)
    name = str(changes.pop("name", ""))
    if not changes:
        return replace(entrant, name=name or entrant.name)
    if entrant.settings is None:
        message = _("{method} is a baseline, and has no settings to change.")
        raise ProblemError("unknown-setting", message.format(method=entrant.title))
    if common := [each for each in COMMON if each in changes]:
        message = _("All entries share {names}, so that they are scored on the same rows.")
        raise ProblemError("bad-setting", message.format(names=", ".join(common)))
    listed = ", ".join(f"{each}={value}" for each, value in changes.items())
    settings = entrant.settings.adjusted(**changes)
    return replace(entrant, settings=settings, name=name or f"{entrant.title} ({listed})")


def distinct(entrants: Sequence[Entrant]) -> list[Entrant]:
    """One that repeats another is dropped, and others that share a title are numbered."""
    kept: dict[str, Entrant] = {}
    for entrant in entrants:
        first, number = entrant, 1
        while (other := kept.get(entrant.title)) and vars(other) != vars(entrant):
            number += 1
            entrant = replace(first, name=f"{first.title} ({number})")
        kept[entrant.title] = entrant
    return list(kept.values())


def cases_for(entrant: Entrant, cases: Cases) -> Cases:
    """With the entrant's own inputs only."""
    if not entrant.inputs:
        return cases
    names = [variable.name for variable in cases.inputs]
    if not set(entrant.inputs) <= set(names):
        raise ProblemError("missing-input", _("The table lacks an input of this model."))
    places = [names.index(name) for name in entrant.inputs]
    return replace(cases, inputs=tuple(cases.inputs[at] for at in places), x=cases.x[:, places])
