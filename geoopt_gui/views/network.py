"""The shape of a network before it is trained."""

from dataclasses import dataclass

from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases, column_names
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.network.topology import Topology


@dataclass(frozen=True)
class NetworkOutline:
    """A network's named inputs and outputs, its hidden layers, and the rows that it will train on.

    It `may_shrink` where PCA has yet to choose how many components to keep.
    """

    inputs: list[str]
    hidden: tuple[int, ...]
    outputs: list[str]
    rows: int
    may_shrink: bool

    @classmethod
    def of(cls, cases: Cases, settings: TrainingSettings, target: str) -> "NetworkOutline":
        """With no `target`, that of the first. A joint network has them all."""
        network, preprocessing = settings.network, settings.preprocessing
        targets = [it for it in cases.targets if target in ("", it.name)]
        targets = targets if network.joint else targets[:1]
        # The classes of one target need no name before each.
        classes = list(map(str, targets[0].levels)) if len(targets) == 1 else []
        inputs = column_names(cases.inputs)
        if preprocessing.uses_pca:
            count = min(preprocessing.pca_components or len(inputs), len(inputs))
            inputs = [f"PC{number + 1}" for number in range(count)]
        rows = cases.trains[: max(len(cases) - settings.validation.holdout_last, 0)].sum()
        may_shrink = preprocessing.uses_pca and not preprocessing.pca_components
        hidden = network.widths_for(targets[0].name)
        return cls(inputs, hidden, classes or column_names(targets), int(rows), may_shrink)

    def size_text(self) -> str:
        topology = Topology(len(self.inputs), self.hidden, len(self.outputs))
        text = (
            _("At most {shape}: {weights:,} weights for {rows:,} rows")
            if self.may_shrink
            else _("{shape}: {weights:,} weights for {rows:,} rows")
        )
        return text.format(shape=topology, weights=topology.weight_count, rows=self.rows)

    def rules_of_thumb(self) -> str:
        n, m = len(self.inputs), len(self.outputs)
        text = _(
            "Rules of thumb for the nodes, with n inputs, m outputs and N rows:\n"
            "2n + 1 = {first}\n2m(N − 1)/(n + m − 1) = {second}"
        )
        return text.format(
            first=2 * n + 1, second=max(1, round(2 * m * (self.rows - 1) / (n + m - 1)))
        )
