"""A comparison of methods and baselines, as plain data."""

from dataclasses import dataclass, field

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import N_, _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.comparison.baselines import BASELINES
from geoopt_gui.learning.methods import METHODS
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.progress import Stage
from geoopt_gui.settings import Settings, setting

OWN = "own"
"""The key of the user's own settings, entered as they stand."""
PUBLISHED = "published"
"""The key of the set-up of the study's paper."""
FUZZY = "fuzzy"
"""The key of fuzzy evaluation, which enters only the groundwater paper's comparison."""
SAVED = "model-"
"""How a saved model's key starts. Its id follows."""
USUAL = ("recommended", "bp", "pso-bp", "igwo-bp", "mean", "linear", "svr", "forest")
"""What is compared unless the user chooses."""


class CompareSettings(Settings):
    """What holds for every entrant of a comparison."""

    seeds: int = setting(
        3,
        N_("Seeds"),
        N_("How many times the whole comparison is repeated, with new folds and new starts."),
        low=1,
        high=50,
    )
    folds: int = setting(
        5,
        N_("Folds"),
        N_("The rows are split into this many parts. Every method is scored on the same parts."),
        low=2,
        high=20,
    )
    common_goal: float = setting(
        0.2,
        N_("Error goal"),
        N_(
            "Iterations are counted until the training error is this share of the error of always "
            "answering the mean. It does not end the training."
        ),
        low=0,
        high=1,
    )


@dataclass(frozen=True)
class CompareSetup:
    """The keys of the entrants that are ticked, and the settings that they will be compared by."""

    keys: tuple[str, ...] = USUAL
    settings: CompareSettings = field(default_factory=CompareSettings)


@dataclass(frozen=True, eq=False)
class Entrant:
    """A method with its settings, or a baseline with none.

    It takes all of the table's inputs, unless it names its own. An `edited` one's settings were
    changed in the window.
    """

    key: str
    settings: TrainingSettings | None = None
    name: str = ""
    inputs: tuple[str, ...] = ()
    edited: bool = False

    @property
    def title(self) -> str:
        title = self.name or title_of(self.key)
        return _("{method} (edited)").format(method=title) if self.edited else title


def title_of(key: str) -> str:
    others = {OWN: _("My settings"), PUBLISHED: _("As published"), FUZZY: _("Fuzzy evaluation")}
    if key in others:
        return others[key]
    return _(METHODS[key].title if key in METHODS else BASELINES[key].title)


@dataclass(frozen=True, eq=False)
class Trace:
    """One stage of the median run. An error of 1 is that of always answering the mean."""

    stage: Stage
    iterations: Floats
    evaluations: Floats
    errors: Floats


@dataclass(frozen=True, eq=False)
class Convergence:
    """How fast one entrant's training error fell.

    The arrays are (seeds, folds), with NaN for a run that never reached the goal.
    """

    traces: tuple[Trace, ...]
    last_errors: Floats
    iterations_to_goal: Floats
    evaluations_to_goal: Floats


@dataclass(frozen=True, eq=False)
class Performance:
    """How one entrant did on one target.

    `fold_errors` is (seeds, folds): the RMSE, or the share of wrong classes, on the left-out rows.
    Where there are few groups, seeds repeat the same folds, and `distinct_folds` is smaller.
    `scores` has a value for each seed, over all of its folds.
    """

    fold_errors: Floats
    distinct_folds: int
    scores: dict[str, Floats]
    convergence: Convergence | None


@dataclass(frozen=True, eq=False)
class Entry:
    """An entrant's result: a performance for each target, or else the code of its `failure`.

    `seconds` and the swarm's `evaluations` are for one fold, with all of its targets.
    """

    entrant: Entrant
    performances: tuple[Performance, ...] = ()
    seconds: float = 0.0
    evaluations: float = 0.0
    failure: str = ""


@dataclass(frozen=True, eq=False)
class Comparison:
    """Every entrant's results, on the cases that have this `fingerprint`.

    With `by_site`, each fold left out whole sites.
    """

    fingerprint: str
    synthetic: bool
    targets: tuple[Variable, ...]
    untrained: tuple[Variable, ...]
    settings: CompareSettings
    seeds: tuple[int, ...]
    entries: tuple[Entry, ...]
    by_site: bool = False
    from_standard: bool = False

    @property
    def finished(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.failure]
