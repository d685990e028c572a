"""The job that runs a study's paper comparison on a project."""

from dataclasses import replace

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.labels import places
from geoopt_gui.dataset.new_cases import match_new_cases
from geoopt_gui.dataset.standard import ROWS_PER_GRADE, Standard
from geoopt_gui.i18n import _, prose
from geoopt_gui.learning.cases import Cases, Variable
from geoopt_gui.learning.comparison.baselines import BASELINES
from geoopt_gui.learning.comparison.held_out import answer_test_cases, shares_sites, with_test_cases
from geoopt_gui.learning.comparison.natural_breaks import natural_breaks
from geoopt_gui.learning.comparison.record import FUZZY, CompareSettings, Entrant
from geoopt_gui.learning.comparison.reproduction import MethodAnswers, Reproduction
from geoopt_gui.learning.methods import configure
from geoopt_gui.learning.model.coverage import Coverage
from geoopt_gui.learning.training.checks import trainable
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.project.papers import paper_fingerprint, standard_of, wells_of
from geoopt_gui.project.project import Project
from geoopt_gui.studies import CUSTOM, STUDIES
from geoopt_gui.studies.papers import PAPERS
from geoopt_gui.studies.thresholds import STANDARD, band, look_up
from geoopt_gui.tables.sheet import Table

GRADE = "grade"


def reproducing(project: Project, settings: CompareSettings) -> Job[Reproduction]:
    """It takes the project's seed and the error goal of `settings`. All else is the paper's."""
    yield Progress(0.0, _("Preparing the rows"))
    if project.study not in PAPERS:
        raise ProblemError("not-published", _("Only the five studies have a published set-up."))
    if rows := standard_of(project):
        return (yield from _on_wells(project, Standard.of(rows), settings.common_goal))
    if project.dataset is None:
        raise ProblemError("no-table", _("There is no table yet. Open one first."))
    return (
        yield from _on_test_cases(project, project.dataset.as_published(), settings.common_goal)
    )


def _entrants(study: str) -> list[Entrant]:
    published = STUDIES[study].published_settings
    return [
        Entrant(it.key, None if it.key in BASELINES else published.adjusted(**it.changes), it.title)
        for it in PAPERS[study].methods
    ]


def _on_test_cases(project: Project, dataset: Dataset, goal: float) -> Job[Reproduction]:
    paper, seed = PAPERS[project.study], project.settings.validation.seed
    cases, selection = with_test_cases(
        _of_targets(dataset.cases, paper.targets), paper.last_rows, seed
    )
    cuts = _natural_cuts(cases, project.study)
    follow_up, values = STUDIES[project.study].follow_up, dataset.assembly.values
    has_grades = GRADE in values.by_name and values.column(GRADE).count > 0
    regraded = bool(follow_up and follow_up.target in cuts and not has_grades)
    if follow_up and regraded:
        names, y = [target.name for target in cases.targets], cases.y.copy()
        degree = y[:, names.index(follow_up.target)]
        y[:, names.index(GRADE)] = 1 + band(degree, cuts[follow_up.target])
        cases = replace(cases, y=y)
    try:
        used, _untrained = trainable(cases, configure())
    except ProblemError as error:
        aside = _("Rows kept for testing: {count}.").format(count=cases.held_out.sum())
        raise ProblemError(error.problem.code, prose([aside, error.problem.message])) from error
    methods = yield from answer_test_cases(used, _entrants(project.study), paper.runs, seed, goal)
    rows = np.flatnonzero(cases.held_out)
    tested = _of_targets(cases, tuple(target.name for target in used.targets)).take(rows)
    return Reproduction(
        project.study,
        paper_fingerprint(project),
        tested,
        selection,
        int(used.trains.sum()),
        seed,
        goal,
        tuple(_among_all_levels(method, used, tested) for method in methods),
        Coverage.of(used).marks(used.x[rows]).outside,
        shares_sites(cases),
        cuts or None,
        regraded,
    )


def _of_targets(cases: Cases, names: tuple[str, ...]) -> Cases:
    """The rows that know a named target. A table with none of them keeps its own targets."""
    kept = [at for at, target in enumerate(cases.targets) if target.name in names]
    if not kept or len(kept) == len(cases.targets):
        return cases
    cases = replace(cases, targets=tuple(cases.targets[at] for at in kept), y=cases.y[:, kept])
    return cases.take(np.flatnonzero(cases.held_out | ~np.isnan(cases.y).all(axis=1)))


def _natural_cuts(cases: Cases, study: str) -> dict[str, Floats]:
    """From the training rows alone, for each column that has enough different values."""
    names = (variable.name for variable in (*cases.inputs, *cases.targets))
    columns = dict(zip(names, np.hstack([cases.x, cases.y])[cases.trains].T, strict=True))
    return {
        name: natural_breaks(columns[name], len(cuts) + 1)
        for name, cuts in PAPERS[study].cuts.items()
        if name in columns and np.isfinite(np.unique(columns[name])).sum() > len(cuts)
    }


def _among_all_levels(method: MethodAnswers, used: Cases, tested: Cases) -> MethodAnswers:
    """A class that only test cases have cannot be learnt, yet missing it is a wrong answer."""
    answers = method.answers.copy()
    for index, (learnt, whole) in enumerate(zip(used.targets, tested.targets, strict=True)):
        if learnt.levels:
            moved = np.array([whole.levels.index(level) for level in learnt.levels], float)
            answers[..., index] = look_up(moved, answers[..., index])
    return replace(method, answers=answers)


def _on_wells(project: Project, standard: Standard, goal: float) -> Job[Reproduction]:
    """As in the paper, a network's one output is the grade's number."""
    seed = project.settings.validation.seed
    wells = _wells(project, standard)[0]
    drawn, grades = standard.draw(ROWS_PER_GRADE, seed)
    names = np.array([indicator.name for indicator in standard.indicators])
    below, above = (tuple(names[side].tolist()) for side in standard.open_ends.T)
    # The standard grades all of an open range alike, so no network follows a trend beyond it.
    ends = np.where(
        standard.open_ends.T, [drawn.min(axis=0), drawn.max(axis=0)], [[-np.inf], [np.inf]]
    )
    is_well = np.arange(len(drawn) + len(wells)) >= len(drawn)
    cases = Cases(
        standard.indicators,
        (Variable(GRADE, GRADE),),
        np.vstack([drawn, wells.x.clip(*ends)]),
        np.append(grades, np.full(len(wells), np.nan))[:, None],
        np.arange(len(is_well)),
        ("",) * len(is_well),
        is_well,
        np.zeros(len(is_well), bool),
        from_standard=True,
        open_below=below,
        open_above=above,
    )
    networks = yield from answer_test_cases(cases, _entrants(project.study), 1, seed, goal)
    fuzzy = standard.memberships(wells.x).argmax(axis=1).astype(float)
    methods = *networks, MethodAnswers(Entrant(FUZZY), fuzzy[None, :, None], (0,))
    lacking = np.isnan(wells.x).any(axis=1, keepdims=True)
    return Reproduction(
        project.study,
        paper_fingerprint(project),
        wells,
        "wells",
        len(drawn),
        seed,
        goal,
        tuple(replace(it, answers=np.where(lacking, np.nan, it.answers)) for it in methods),
        Coverage.of(cases).marks(wells.x).outside,
        invented_standard=STANDARD not in project.thresholds,
    )


def reading_problems(project: Project) -> tuple[Problem, ...]:
    """What reading the table brought up, for a front end that shows no Data page."""
    if rows := standard_of(project):
        return _wells(project, Standard.of(rows))[1]
    return project.dataset.problems if project.dataset else ()


def _wells(project: Project, standard: Standard) -> tuple[Cases, tuple[Problem, ...]]:
    table = wells_of(project)
    if table is None or not len(table.frame):
        message = _("There are no wells to grade yet. Load a sheet of them on the Predict page.")
        raise ProblemError("no-wells", message)
    read = match_new_cases(table, CUSTOM.key, standard.indicators, (), project.matches)
    nowhere = np.zeros(len(read.x), bool)
    wells = Cases(
        standard.indicators,
        (Variable(GRADE, GRADE, levels=standard.grades),),
        read.x,
        _recorded_grades(table, project.study, standard)[:, None],
        table.frame.index.to_numpy(np.int64),
        read.values.names,
        ~nowhere,
        nowhere,
        synthetic=table.synthetic,
    )
    # No typical value stands in for a gap here, as those messages would have it.
    return wells, tuple(it for it in read.problems if it.code != "missing-value")


def _recorded_grades(table: Table, study: str, standard: Standard) -> Floats:
    for role in Dataset.suggest(table, study).roles:
        if role.key == GRADE:
            return places(table.frame[role.header], standard.grades, STUDIES[study].columns[GRADE])
    return np.full(len(table.frame), np.nan)
