"""Format 1 had networks only, one interval width to a target, and worked out its scores when asked.

Its answers, intervals and scores are kept. What a model now stores is worked out from its cases.
"""

from dataclasses import replace
from itertools import groupby
from typing import Any, TypeVar

import numpy as np
from pydantic import TypeAdapter

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Cases, Variable, encode
from geoopt_gui.learning.model.committee import Committee
from geoopt_gui.learning.model.coverage import Coverage
from geoopt_gui.learning.model.head import Head, Softmax
from geoopt_gui.learning.model.members.network import Network
from geoopt_gui.learning.model.records import Curve, Scorecard, TrainingLog
from geoopt_gui.learning.model.spread import ErrorLaw, Spread
from geoopt_gui.learning.model.steps import Fill, Scale, known_means
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.learning.settings import TrainingSettings
from geoopt_gui.learning.training.design import FittedKind, Subsample
from geoopt_gui.learning.training.folds import Split
from geoopt_gui.learning.training.importance import permutation_importance
from geoopt_gui.learning.training.scorecards import validation
from geoopt_gui.learning.training.train import with_holdout_scores
from geoopt_gui.progress import finish
from geoopt_gui.project.project import Project

Json = dict[str, Any]
Part = TypeVar("Part")


def name_the_model(project: Json, _arrays: list[np.ndarray]) -> None:
    """Format 1 had one model, which read new cases through the project's study and table."""
    trained, dataset = project.pop("model"), project["dataset"] or {}
    project |= {"models": [], "chosen_id": 0, "size_searches": [], "searched": ""}
    if trained is None:
        return
    edited = project["thresholds"] if project["study"] == "seismic" else {}
    model = {
        "trained": trained,
        "study": project["study"],
        "roles": dataset.get("roles", []),
        "options": dataset.get("options", []),
        "thresholds": {key: rows for key, rows in edited.items() if key == "seismic_grades"},
        "name": _("Model {number}").format(number=1),
        "id": 1,
    }
    project |= {"models": [model], "chosen_id": 1}


def with_current_fingerprints(project: Project) -> Project:
    """A unit that format 1 left in a column's name is now told apart. The cases are the same."""
    if not (project.dataset and (model := project.chosen)):
        return project
    cases, trained = project.dataset.assembly.cases, model.trained
    saved = {
        it.name: it for it in (*trained.cases.inputs, *trained.cases.targets, *trained.untrained)
    }

    def as_saved(variable: Variable) -> Variable:
        old = saved.get(variable.name, variable)
        return replace(variable, symbol=old.symbol, unit=old.unit)

    inputs, targets = tuple(map(as_saved, cases.inputs)), tuple(map(as_saved, cases.targets))
    before = replace(cases, inputs=inputs, targets=targets).fingerprint
    if trained.fingerprint == before:
        trained = replace(trained, fingerprint=cases.fingerprint)
    if (comparison := project.comparison) and comparison.fingerprint == before:
        comparison = replace(comparison, fingerprint=cases.fingerprint)
    return replace(project, models=(replace(model, trained=trained),), comparison=comparison)


def store_heads_and_scores(project: Json, arrays: list[np.ndarray]) -> None:
    if comparison := project["comparison"]:
        comparison["fingerprint"] = comparison.pop("source")
        for entry in comparison["entries"]:
            entry["performances"] = entry.pop("showings")
    if (old := project["model"]) is None:
        return

    def read(kind: type[Part], value: Any) -> Part:
        return TypeAdapter(kind).validate_python(value, context=arrays)

    cases, settings = read(Cases, old["cases"]), read(TrainingSettings, old["settings"])
    kinds, curves = [], []
    for committee in old["committees"]:
        networks = read(list[Network], committee["networks"])
        kinds.append(_fitted_networks(cases, committee, networks, arrays))
        curves += read(
            list[Curve], [it | {"label": committee["label"]} for it in committee["curves"]]
        )
    left_out = tuple(arrays[head["left_out"]] for head in old["heads"])
    heads, scorecards = [], []
    for index, (head, answers) in enumerate(zip(old["heads"], left_out, strict=True)):
        heads.append(_head(cases, index, head["sharpness"], answers))
        trained = next(it for it in kinds if index in it.targets)
        scorecards.append(_scorecard(cases, index, heads[-1], answers, trained, settings))
    model = TrainedModel(
        cases=cases,
        fingerprint=old["source"],
        untrained=read(tuple[Variable, ...], old["untrained"]),
        settings=settings,
        committees=tuple(kind.final for kind in kinds),
        heads=tuple(heads),
        coverage=Coverage.of(cases),
        extents=cases.extents,
        sites=(),
        left_out=left_out,
        scorecards=tuple(scorecards),
        log=TrainingLog(tuple(curves), old["evaluations"], old["seconds"]),
    )
    adapter = TypeAdapter(TrainedModel)
    project["model"] = adapter.dump_python(with_holdout_scores(model), mode="json", context=arrays)


def _fitted_networks(
    cases: Cases, old: Json, networks: list[Network], arrays: list[np.ndarray]
) -> FittedKind:
    """Neighbours that left out the same rows trained on one subsample."""
    targets, committees = tuple(old["targets"]), {}
    widths = tuple(len(cases.targets[index].levels) or 1 for index in targets)
    places = [(arrays[it["left_out"]].tolist(), it["member"]) for it in old["networks"]]
    for (rows, kept), pairs in groupby(zip(places, networks, strict=True), lambda it: it[0]):
        left_out = np.array(rows, np.int64)
        split = Split(np.setdiff1d(np.flatnonzero(cases.trains), left_out), left_out)
        members = tuple(network for _place, network in pairs)
        subsample = Subsample(split, kept, 0 if rows else None)
        committees[subsample] = Committee(targets, widths, members)
    return FittedKind(committees)


def _head(cases: Cases, index: int, sharpness: float, left_out: Floats) -> Head:
    target, y = cases.targets[index], cases.y[:, index]
    if target.levels:
        frequencies = known_means(encode([target], y[~cases.held_out, None]))
        return Head(np.ones(1), Softmax(1 / sharpness), frequencies)
    if np.isnan(left_out).all():
        return Head(np.ones(1))
    zeros = np.zeros(cases.coded.shape[1])
    constant = ErrorLaw(1.0, np.zeros(3), np.ones(3), np.zeros(3), 1.0, y - left_out)
    steps, effects = (Fill(zeros), Scale(zeros, zeros)), np.zeros(len(cases.inputs))
    return Head(np.ones(1), spread=Spread(steps, zeros[None], effects, (constant,), 0.0))


def _scorecard(
    cases: Cases,
    index: int,
    head: Head,
    left_out: Floats,
    trained: FittedKind,
    settings: TrainingSettings,
) -> Scorecard:
    card = Scorecard.unvalidated(len(cases.inputs))
    if not settings.validation.folds:
        return card
    folds = [rows for rows, _committee in trained.in_scheme(0)]
    sizes, scored = np.cumsum([len(rows) for rows in folds]), np.unique(np.concatenate(folds))
    crossed = validation(cases, index, head, left_out, int(np.sum(sizes <= len(scored))))
    return replace(
        card,
        crossed=crossed,
        by_site=cases.has_sites,
        kinds=(crossed.scores,),
        importances=finish(
            permutation_importance(cases, index, head, [trained], settings.validation.seed)
        )[0],
    )
