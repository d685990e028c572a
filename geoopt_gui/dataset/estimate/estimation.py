"""Each face's parameters with their intervals, and what each rests on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.dataset.audit.units import unit_problems
from geoopt_gui.dataset.estimate.model_trial import ModelTrial, try_model
from geoopt_gui.dataset.estimate.stations import Distribution, Stations
from geoopt_gui.dataset.new_cases import read_like
from geoopt_gui.ground.limits import refuse_over
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job
from geoopt_gui.studies.overburden import by_formulas, hardness
from geoopt_gui.studies.study import Values, full_name
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.tables.matching import match_columns
from geoopt_gui.tables.sheet import Table

_SAMPLES = 200
MOST_FACES = 5000
DESCRIBING = (*SUBSIDENCE.inputs, *SUBSIDENCE.stand_ins, *SUBSIDENCE.sources[:2])


@dataclass(frozen=True, eq=False)
class ParameterEstimate:
    """One parameter of every face. `stations` is the number of those that measured it."""

    values: Floats
    low: Floats
    high: Floats
    stations: int
    by_model: Flags
    distribution: Distribution


@dataclass(frozen=True, eq=False)
class Estimation:
    """The five parameters of some faces. `formulas` are the classical values, from P."""

    faces: Values
    stations: Stations
    trial: ModelTrial | None
    level: float
    parameters: dict[str, ParameterEstimate]
    formulas: dict[str, Floats]
    problems: tuple[Problem, ...]

    def case(self) -> dict[str, float]:
        """What is known of a lone face, with its parameters."""
        columns = {**self.faces, **{key: it.values for key, it in self.parameters.items()}}
        columns.pop("offset")
        return {key: it.item() for key, it in columns.items() if np.isfinite(it.item())}

    def errors(self) -> dict[str, Floats]:
        """A seeded sample of each of a lone face's errors, for ground movement to carry."""
        random = np.random.default_rng(0)
        shares, errors = (np.arange(_SAMPLES) + 0.5) / _SAMPLES, {}
        for key, estimate in self.parameters.items():
            sample = estimate.distribution.quantile(shares) - estimate.values
            if self.trial and estimate.by_model.item():
                sample = np.nanquantile(self.trial.predict(self.faces).errors(0)[key], shares)
            if np.isfinite(sample).all():
                errors[key] = random.permutation(sample)
        return errors


def estimate(
    faces: Values, stations: Stations, level: float, trial: ModelTrial | None = None
) -> Job[Estimation]:
    """An earlier `trial` on the same stations saves training again."""
    if not 0 < level < 1:
        raise ProblemError("bad-level", _("The level must lie between 0 and 1, such as 0.9."))
    parameters = {}
    for key in (target.key for target in SUBSIDENCE.targets):
        distribution = stations.distribution(key, faces)
        values, low, high = map(distribution.quantile, (0.5, (1 - level) / 2, (1 + level) / 2))
        count, by_model = int(stations.measuring(key).sum()), np.zeros(len(values), bool)
        parameters[key] = ParameterEstimate(values, low, high, count, by_model, distribution)
    trial = trial or (yield from try_model(stations, faces))
    if trial and trial.better:
        parameters |= _taken_over(parameters, faces, trial, level)
    formulas = by_formulas(faces, stations.thresholds)
    problems = tuple(_problems(faces, stations))
    return Estimation(faces, stations, trial, level, parameters, formulas, problems)


def _taken_over(
    pooled: dict[str, ParameterEstimate], faces: Values, trial: ModelTrial, level: float
) -> dict[str, ParameterEstimate]:
    """The model was tried only on faces like its stations: complete, and within their range."""
    prediction = trial.predict(faces, level)
    marks, taken = prediction.marks, {}
    is_familiar = ~(marks.missing | marks.outside | marks.combination).any(axis=1)
    for answer in prediction.estimates:
        key = answer.target.name
        if key in trial.better and answer.low is not None and answer.high is not None:
            own = pooled[key]
            rows = is_familiar & np.isfinite(answer.high - answer.low) & (own.high > own.low)
            taken[key] = replace(
                own,
                values=np.where(rows, answer.values, own.values),
                low=np.where(rows, answer.low, own.low),
                high=np.where(rows, answer.high, own.high),
                by_model=rows,
            )
    return taken


def _problems(faces: Values, stations: Stations) -> Iterator[Problem]:
    if stations.synthetic:
        message = _("The known cases are synthetic: demonstration data, not for design.")
        yield Problem("synthetic", message)
    if np.isnan(faces["alpha"]).any():
        yield Problem("no-dip", _("θ needs the seam dip α."))
    has_stations = any(stations.measuring(target.key).any() for target in SUBSIDENCE.targets)
    if len(stations.values["H"]) and not has_stations:
        message = _("No station has a value of q, b, tanβ, s/H or θ, so none is used.")
        yield Problem("no-parameters", message)
    own, theirs = (hardness(it, stations.thresholds) for it in (faces, stations.values))
    if np.isnan(own).any():
        message = (
            _("The face's overburden is not given, so it is taken to be like the stations'.")
            if has_stations
            else _("The overburden is not given, so the intervals span weak to hard rock.")
        )
        yield Problem("no-overburden", message, "notice" if has_stations else "warning")
    elif has_stations and np.isnan(theirs).all():
        message = _("The stations' overburden is not given, so it is taken to be like the face's.")
        yield Problem("no-overburden", message, "notice")
    if has_stations and (unlike := _unlike(faces, stations)):
        message = _("A face lies well outside the stations in {names}, so they may mislead.")
        yield Problem("unlike-stations", message.format(names=name_list(unlike)))


def _unlike(faces: Values, stations: Stations) -> list[str]:
    """The inputs in which a face has under half, or over twice, the value of every station."""
    return [
        SUBSIDENCE.columns[key].symbol
        for key in ("f", "M", "H")
        if np.isfinite(known := stations.values[key]).any()
        and ((faces[key] < np.nanmin(known) / 2) | (faces[key] > 2 * np.nanmax(known))).any()
    ]


def faces_in(
    table: Table, matches: Mapping[str, str] | None = None
) -> tuple[Values, list[Problem]]:
    """A value that is given and cannot be used is refused, or the face would count as typical."""
    refuse_over(len(table.frame), MOST_FACES, _("faces"))
    read = read_like(table, SUBSIDENCE, (), (), matches)
    refusal = _("{name} cannot be “{text}”.")
    for declared in DESCRIBING:
        key, values = declared.key, read.values[declared.key]
        for row in np.flatnonzero(read.unread(key) | declared.impossible(values))[:1].tolist():
            typed = table.typed(read.by_name[key].header)[row] if key in read.by_name else ""
            message = refusal.format(name=full_name(declared), text=typed)
            raise ProblemError.of(read.problem("bad-face", message, "error", key, row))
    texts = [it.header for it in read.roles if it.role == "ignored" and not it.key]
    absent = [it for it in SUBSIDENCE.inputs if it.key not in {role.key for role in read.roles}]
    for key, header in match_columns(texts, absent).items():
        if table.frame[header].dtype != float and table.frame[header].count():
            name, typed = full_name(SUBSIDENCE.columns[key]), max(table.typed(header))
            message = refusal.format(name=name, text=typed)
            column = table.sheet_column(header)
            raise ProblemError("bad-face", message, table.sheet.name, None, column)
    if not any(np.isfinite(read.values[column.key]).any() for column in DESCRIBING):
        message = _("No column describes a face. Give some of these: {names}.")
        names = name_list(column.key for column in DESCRIBING)
        raise ProblemError("missing-input", message.format(names=names), table.sheet.name)
    return read.values, list(unit_problems(read))
