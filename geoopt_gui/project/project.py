"""Everything that the user has open. It is frozen, so a job can read it from another thread."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import count
from typing import TYPE_CHECKING

from geoopt_gui.dataset.standard_notes import is_from_standard
from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.comparison.record import SAVED, CompareSetup
from geoopt_gui.learning.methods import configure
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.problems import ProblemError
from geoopt_gui.project.new_face import NewFace
from geoopt_gui.project.question_setup import Questions
from geoopt_gui.project.report import ReportChoices
from geoopt_gui.studies import STUDIES

if TYPE_CHECKING:
    from geoopt_gui.dataset.dataset import Dataset
    from geoopt_gui.learning.comparison.hidden_size import SizeSearch
    from geoopt_gui.learning.comparison.record import Comparison
    from geoopt_gui.learning.comparison.reproduction import Reproduction
    from geoopt_gui.learning.model.trained import TrainedModel
    from geoopt_gui.project.models import NamedModel
    from geoopt_gui.studies.thresholds import Thresholds
    from geoopt_gui.tables.sheet import Table


@dataclass(frozen=True, eq=False)
class Project:
    """One job: its cases, its models, the cases to predict, and its mine.

    `source` is the path of the imported file, and `level` that of the intervals. `searched` is the
    fingerprint of the cases that the `size_searches` were made on. `matches` gives, by input, the
    header that the user has chosen for it among the new cases. `entry_settings` are those that the
    user has given entries of the comparison, by their keys.
    """

    study: str = "custom"
    source: str = ""
    dataset: "Dataset | None" = None
    settings: TrainingSettings = field(default_factory=configure)
    thresholds: "Thresholds" = field(default_factory=dict)
    models: "tuple[NamedModel, ...]" = ()
    chosen_id: int = 0
    new_cases: "Table | None" = None
    matches: dict[str, str] = field(default_factory=dict)
    face: NewFace = field(default_factory=NewFace)
    level: float = 0.9
    comparison: "Comparison | None" = None
    compare_setup: CompareSetup | None = None
    entry_settings: dict[str, TrainingSettings] = field(default_factory=dict)
    reproduction: "Reproduction | None" = None
    size_searches: "tuple[SizeSearch, ...]" = ()
    searched: str = ""
    questions: Questions = field(default_factory=Questions)
    site: Site = field(default_factory=Site)
    report: ReportChoices = field(default_factory=ReportChoices)

    @property
    def chosen(self) -> "NamedModel | None":
        """The model that gives the results, the predictions and the exports."""
        return next((model for model in self.models if model.id == self.chosen_id), None)

    @property
    def model(self) -> "TrainedModel | None":
        return self.chosen.trained if self.chosen else None

    @property
    def answering_study(self) -> str:
        return self.chosen.study if self.chosen else self.study

    @property
    def synthetic(self) -> bool:
        tables = self.dataset is not None and self.dataset.table.synthetic
        return tables or (self.model is not None and self.model.cases.synthetic)

    @property
    def from_standard(self) -> bool:
        """Whether its synthetic cases were all drawn from the user's grading standard."""
        drawn = []
        if self.dataset and self.dataset.table.synthetic:
            drawn.append(is_from_standard(self.dataset.table))
        if self.model and self.model.cases.synthetic:
            drawn.append(self.model.cases.from_standard)
        return bool(drawn) and all(drawn)

    @property
    def model_is_stale(self) -> bool:
        """Whether the data or the settings have changed since the chosen model was trained."""
        model = self.chosen
        if model is None or self.dataset is None or not model.trained.has_cases:
            return False
        is_newest = model is self.models[-1]
        # An earlier model is chosen for its own settings.
        other_settings = is_newest and model.trained.settings != self.settings
        other_cuts = model.thresholds != STUDIES[model.study].grade_cuts(self.thresholds)
        return other_settings or other_cuts or not self.has_cases_of(model)

    def has_cases_of(self, model: "NamedModel") -> bool:
        """Whether the table, as it now stands, is what the model was trained on."""
        if self.dataset is None:
            return False
        try:
            return self.dataset.cases.fingerprint == model.trained.fingerprint
        except ProblemError:
            return False

    def model_named(self, name: str | None = None) -> "NamedModel":
        """With no name, the chosen one."""
        if self.chosen is None:
            raise ProblemError("no-model", _("This project has no trained model. Train it first."))
        by_name = {model.name: model for model in self.models}
        if name is not None and name not in by_name:
            message = _("The project has no model called “{name}”. It has: {names}.")
            raise ProblemError("no-such-model", message.format(name=name, names=name_list(by_name)))
        return self.chosen if name is None else by_name[name]

    def with_chosen(self, name: str | None) -> "Project":
        return replace(self, chosen_id=self.model_named(name).id)

    def with_dataset(self, dataset: "Dataset") -> "Project":
        return replace(self, dataset=dataset, study=dataset.study)

    def with_new_cases(self, table: "Table | None") -> "Project":
        """That the last cases had no column for an input says nothing of these."""
        matches = {name: header for name, header in self.matches.items() if header}
        return replace(self, new_cases=table, matches=matches)

    def with_options(self, options: tuple[str, ...]) -> "Project":
        """State facts about the known cases. They hold for the chosen model's cases too."""
        models = (replace(it, options=options) if it is self.chosen else it for it in self.models)
        dataset = self.dataset
        if dataset and dataset.study == self.answering_study:
            dataset = replace(dataset, options=options)
        return replace(self, dataset=dataset, models=tuple(models))

    def with_worst_class(self, target: str, label: str) -> "Project":
        """Say which class is the worst, for the chosen model and the others of the same cases."""
        chosen = self.model_named()
        if label == chosen.worst_classes.get(target, ""):
            return self
        worst = chosen.worst_classes | {target: label}
        models = (
            replace(it, worst_classes=worst) if it.has_same_cases(chosen) else it
            for it in self.models
        )
        return replace(self, models=tuple(models))

    def with_model(self, model: "NamedModel") -> "Project":
        """Add a model, under a name that no other has, and choose it."""
        number = max((each.id for each in self.models), default=0) + 1
        names = (
            (f"{model.name} ({copy})" if copy > 1 else model.name for copy in count(1))
            if model.name
            else (_("Model {number}").format(number=each) for each in count(number))
        )
        taken = {each.name for each in self.models}
        twin = next(filter(model.has_same_cases, self.models), model)
        model = replace(model, worst_classes=twin.worst_classes | model.worst_classes)
        model = replace(model, id=number, name=next(name for name in names if name not in taken))
        return replace(self, models=(*self.models, model), chosen_id=number)

    def with_models(self, models: "Iterable[NamedModel]") -> "Project":
        return reduce(Project.with_model, models, self)

    def with_model_renamed(self, model_id: int, name: str) -> "Project":
        name = " ".join(name.split())
        if not name or any(model.name == name and model.id != model_id for model in self.models):
            raise ProblemError("bad-name", _("Give the model a name that no other model has."))
        models = (replace(it, name=name) if it.id == model_id else it for it in self.models)
        return replace(self, models=tuple(models))

    def without_model(self, model_id: int) -> "Project":
        models = tuple(model for model in self.models if model.id != model_id)
        newest = models[-1].id if models else 0
        chosen_id = newest if model_id == self.chosen_id else self.chosen_id
        # A later model may get the same id.
        own = {key: it for key, it in self.entry_settings.items() if key != f"{SAVED}{model_id}"}
        return replace(self, models=models, chosen_id=chosen_id, entry_settings=own)
