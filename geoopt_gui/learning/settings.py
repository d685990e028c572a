"""Everything that can be set before training."""

from collections.abc import Mapping
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from geoopt_gui.i18n import N_, _
from geoopt_gui.network import TRAINERS
from geoopt_gui.network.topology import Activation
from geoopt_gui.network.trainer import Trainer
from geoopt_gui.problems import ProblemError
from geoopt_gui.settings import Settings, check_choice, setting
from geoopt_gui.swarm import OPTIMISERS
from geoopt_gui.swarm.optimiser import Optimiser

MOST_LAYERS = 8
MOST_NODES = 512
KINDS = {
    "networks": N_("BP networks"),
    "processes": N_("Gaussian processes"),
    "trees": N_("Extra trees"),
    "boosted": N_("Boosted trees"),
}

Widths = Annotated[
    tuple[Annotated[int, Field(ge=1, le=MOST_NODES)], ...],
    Field(min_length=1, max_length=MOST_LAYERS),
    BeforeValidator(lambda widths: widths if hasattr(widths, "__len__") else (widths,)),
]

if TYPE_CHECKING:
    AnyOptimiser = Optimiser
    AnyTrainer = Trainer
else:
    AnyOptimiser = Annotated[reduce(or_, OPTIMISERS.values()), Field(discriminator="optimiser")]
    AnyTrainer = Annotated[reduce(or_, TRAINERS.values()), Field(discriminator="trainer")]


class NetworkSettings(Settings):
    """The shape of the networks."""

    hidden: Widths = setting(
        (8,),
        N_("Hidden nodes"),
        N_("The nodes in each hidden layer: up to 8 layers of 1 to 512 nodes."),
    )
    hidden_by_target: dict[str, Widths] = {}  # noqa: RUF012  (pydantic copies it)
    activation: Activation = setting(
        "tanh",
        N_("Activation"),
        N_("The function that each hidden node applies. The output layer is linear."),
        choices={
            "tanh": "tanh",
            "logsig": "logsig",
            "relu": "ReLU",
            "squareplus": N_("Smooth ReLU"),
        },
    )
    mixed: bool = setting(
        False,
        N_("Mixed committee"),
        N_(
            "Some networks use another activation, and some learn on logarithms or ranks, which "
            "suit ratios, power laws and skewed data."
        ),
    )
    joint: bool = setting(
        False,
        N_("One network for all targets"),
        N_("When off, each target has a network of its own."),
    )

    def widths_for(self, target: str) -> tuple[int, ...]:
        return self.hidden if self.joint else self.hidden_by_target.get(target, self.hidden)


class PreprocessingSettings(Settings):
    """What is done to the networks' inputs and targets."""

    scaling: Literal["minmax", "standard"] = setting(
        "minmax",
        N_("Scaling"),
        N_("How inputs and targets are brought to a common size, from training rows only."),
        choices={"minmax": N_("Min-max"), "standard": N_("Standardise")},
    )
    scale_low: float = setting(
        -1.0,
        N_("Min-max lower end"),
        N_("What the smallest value becomes under min-max scaling."),
        low=-10,
        high=10,
        advanced=True,
    )
    scale_high: float = setting(
        1.0,
        N_("Min-max upper end"),
        N_("What the largest value becomes under min-max scaling."),
        low=-10,
        high=10,
        advanced=True,
    )
    pca_components: int | None = setting(
        None,
        N_("PCA components"),
        N_("Replace the inputs with this many principal components."),
        low=1,
        high=256,
    )
    pca_share: float | None = setting(
        None,
        N_("PCA share of variance"),
        N_("Keep the fewest principal components that hold this share, unless a count is set."),
        low=0.01,
        high=1,
        advanced=True,
    )
    pca_standardise: bool = setting(
        True,
        N_("Standardise before PCA"),
        N_("When off, inputs with large numbers dominate and small ones are all but discarded."),
        advanced=True,
    )

    @property
    def uses_pca(self) -> bool:
        return self.pca_components is not None or self.pca_share is not None

    @model_validator(mode="after")
    def _range_rises(self) -> Self:
        if self.scale_low >= self.scale_high:
            message = _("The lower end of min-max scaling must be below the upper end.")
            raise ProblemError("bad-setting", message)
        return self


class ValidationSettings(Settings):
    """What the model is made of, and how it is scored."""

    seed: int = setting(
        0,
        N_("Seed"),
        N_("The same data, settings and seed always give the same model."),
        low=0,
        high=2**31 - 1,
    )
    kinds: Literal["mix", "networks", "processes", "trees", "boosted"] = setting(
        "networks",
        N_("Kinds of member"),
        N_(
            "A mix weighs the kinds that suit the table by their errors on unseen rows. The "
            "network, swarm, BP and preprocessing settings apply to the networks only."
        ),
        choices={"mix": N_("A mix"), **KINDS},
    )
    members: int = setting(
        1,
        N_("Networks in the committee"),
        N_("This many networks are trained for each target, and their answers are averaged."),
        low=1,
        high=200,
    )
    folds: int = setting(
        5,
        N_("Folds"),
        N_(
            "The rows are split into this many parts, and each is predicted by members that did "
            "not see it. With 0 there are no scores or intervals."
        ),
        low=0,
        high=20,
    )
    holdout_last: int = setting(
        0,
        N_("Hold out the last rows"),
        N_("This many rows at the end of the table are kept out of training and scored apart."),
        low=0,
        high=200_000,
        advanced=True,
    )

    @property
    def has_networks(self) -> bool:
        return self.kinds in ("mix", "networks")

    @model_validator(mode="after")
    def _folds_split(self) -> Self:
        if self.folds == 1:
            raise ProblemError("bad-setting", _("Folds must be 0, or 2 or more."))
        return self


class TrainingSettings(Settings):
    """All the settings of one training, whose names are unique across the sections.

    `method` names the defaults that they began as.
    """

    method: str
    network: NetworkSettings
    swarm: AnyOptimiser | None
    bp: AnyTrainer | None
    preprocessing: PreprocessingSettings
    validation: ValidationSettings

    @model_validator(mode="after")
    def _something_trains(self) -> Self:
        if self.swarm is None and self.bp is None:
            raise ProblemError("bad-setting", _("Choose a swarm, a BP stage or both."))
        return self

    @property
    def sections(self) -> dict[str, Settings]:
        return {name: part for name, part in self if isinstance(part, Settings)}

    def flat(self) -> dict[str, Any]:
        """Every setting by its own name, as `adjusted` and `fit` take them."""
        values: dict[str, Any] = {"optimiser": "none", "trainer": "none"}
        for section in self.sections.values():
            values |= dict(section)
        return values

    def adjusted(self, **values: Any) -> Self:
        """Change settings by their own names. `optimiser` and `trainer` take a key or "none"."""
        if isinstance(values.get("hidden"), Mapping):
            values["hidden_by_target"] = self.network.hidden_by_target | dict(values.pop("hidden"))
        elif "hidden" in values:
            values.setdefault("hidden_by_target", {})
        parts = dict(self)
        if "optimiser" in values:
            parts["swarm"] = _switched(self.swarm, values.pop("optimiser"), OPTIMISERS)
        if "trainer" in values:
            parts["bp"] = _switched(self.bp, values.pop("trainer"), TRAINERS)
        for name, part in parts.items():
            if isinstance(part, Settings):
                own = {key: values.pop(key) for key in type(part).model_fields if key in values}
                parts[name] = part.changed(**own) if own else part
        if values:
            message = _("This method has no setting called {names}.")
            raise ProblemError("unknown-setting", message.format(names=", ".join(values)))
        return self.checked(**parts)


def all_settings() -> dict[str, list[type[Settings]]]:
    """Every declared setting's name, and the sections that have it."""
    owners: dict[str, list[type[Settings]]] = {}
    fixed: list[type[Settings]] = [NetworkSettings, ValidationSettings, PreprocessingSettings]
    for section in [*fixed, *OPTIMISERS.values(), *TRAINERS.values()]:
        for name in section.declarations():
            owners.setdefault(name, []).append(section)
    return owners


def _switched(
    stage: Settings | None, key: str | None, kinds: Mapping[str, type[Settings]]
) -> Settings | None:
    """Another kind of stage. A swarm keeps its size and length, so that a switch is fair."""
    if key is None or key == "none":
        return None
    check_choice(key, [*kinds, "none"])
    if type(stage) is kinds[key]:
        return stage
    shared = Optimiser.declarations() if isinstance(stage, Optimiser) else {}
    return kinds[key](**{name: getattr(stage, name) for name in shared})
