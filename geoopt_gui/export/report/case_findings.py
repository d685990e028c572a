"""What the model and the classical check find, in sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from geoopt_gui.export.contents import Contents, heading_of
from geoopt_gui.export.data_tables import interval_notes, used_cases
from geoopt_gui.export.report import batch_findings
from geoopt_gui.export.report.blocks import Findings, in_brief
from geoopt_gui.export.report.case_table import answer_texts, case_name
from geoopt_gui.export.reproduction import warnings_of
from geoopt_gui.export.table import formatted
from geoopt_gui.i18n import _, about, name_list, prose, result_sentence, some_of
from geoopt_gui.learning.evaluation.caveats import reliance_problems, synthetic_problems
from geoopt_gui.project.answers import Answers
from geoopt_gui.project.questions.overview import Batch
from geoopt_gui.project.questions.results import QuestionResults
from geoopt_gui.views import physics, reproduction_notes
from geoopt_gui.views.answers import results, title_of
from geoopt_gui.views.comparison import conclusions, stale_problems
from geoopt_gui.views.questions import chance, solve
from geoopt_gui.views.questions.case import Headline, amount
from geoopt_gui.views.report import MOST_CASES_SIDE_BY_SIDE

# The marks of the cases, and the model's verdict, say these.
_SAID = ("far-outside", "unreliable", "missed-class", "not-validated", "synthetic")


def findings(contents: Contents) -> Findings:
    found, answers = Findings(), contents.answers
    if contents.model_is_evidence:
        found.limits = list(contents.cautions)
        return found
    if answers and (answers.estimates or answers.findings):
        _add_answers(found, answers, contents.questions.batch)
        found.results += _questions(contents.questions)
    _add_model(found, contents)
    project = contents.project
    if paper := project.reproduction:
        title = reproduction_notes.title(paper.study)
        found.results.append(
            _("{name}. {text}").format(name=title, text=reproduction_notes.set_up(paper))
        )
        found.limits += warnings_of(project)
    if project.comparison and not answers:
        found.results += conclusions(project.comparison)
        found.limits += (it.statement for it in stale_problems(project))
    return found


def _add_answers(found: Findings, answers: Answers, batch: Batch | None) -> None:
    rows = range(len(answers.table.frame))
    if len(rows) <= MOST_CASES_SIDE_BY_SIDE:
        found.results += (prose(_case(answers, row)) for row in rows)
        found.conclusions += filter(None, (prose(_conclusion(answers, row)) for row in rows))
    elif batch:
        found.results.append(prose(batch_findings.summary(batch)))
        ranked = [batch]
        if cautious := batch_findings.cautious_batch(batch):
            lead = _("The model can miss a hazard, so it also has a cautious reading.")
            found.results.append(prose([lead, batch_findings.counts(cautious)]))
            ranked.append(cautious)
        if batch.is_ranked:
            found.conclusions += (prose(batch_findings.worst_grade(it)) for it in ranked)
        else:
            found.conclusions.append(batch_findings.counts(batch))
        if batch.far.any():
            found.conclusions.append(next(_marked(answers)))
    found.limits += _marked(answers)
    found.limits += (it.statement for it in physics.disagreement_problems(answers.opinions))
    found.limits += in_brief(it for it in answers.problems if it.code not in _SAID)
    if any(it.overrules.any() and not it.is_range for it in answers.opinions):
        found.conclusions.append(
            _("Where the classical check is more cautious than the model, its answer governs.")
        )
    found.uncertainty += interval_notes(answers)
    if any(it.target.levels for it in answers.estimates):
        found.uncertainty.append(physics.confidence_note())
    if answers.check and not answers.prediction:
        found.limits += answers.check.notes


def _add_model(found: Findings, contents: Contents) -> None:
    project, review, cases = contents.project, contents.review, used_cases(contents.project)
    if not review or cases is None:
        if project.dataset and not (contents.estimation or project.reproduction):
            text = _("The table has {count:,} rows, and no model has been trained on it.")
            found.results.append(text.format(count=len(project.dataset.table.frame)))
        return
    names = {
        "targets": name_list(heading_of(it, project) for it in cases.targets),
        "inputs": name_list(heading_of(it, project) for it in cases.inputs),
    }
    text = _("The model predicts {targets} from {inputs}. It was trained on {count:,} cases.")
    if not review.model.has_cases:
        text = _(
            "The model predicts {targets} from {inputs}. It was handed over without its cases."
        )
    found.results.append(text.format(count=len(cases), **names))
    pairs = zip(cases.targets, review.verdicts, strict=True)
    found.uncertainty[:0] = (
        about(heading_of(target, project), verdict.text) for target, verdict in pairs
    )
    if contents.physics and (reversals := physics.reversals_in_brief(contents.physics)):
        found.limits.append(prose([reversals, physics.trends_note()]))
    if contents.physics and contents.answers:
        problems = physics.physics_problems(contents.physics)
        found.limits += (it.statement for it in problems if it.code == "check-unmatched")
    problems = reliance_problems(review.model)
    found.warnings = [it.statement for it in problems if it.code != "missed-class"]
    found.conclusions[:0] = found.warnings
    for target, verdict in zip(cases.targets, review.verdicts, strict=True):
        if verdict.missed:
            text = _("No answer of the model for {target} rules out “{classes}”.")
            found.conclusions.append(
                text.format(target=heading_of(target, project), classes=name_list(verdict.missed))
            )
    if made_up := [it.statement for it in synthetic_problems(review.model)]:
        found.conclusions += made_up
        found.limits += made_up if cases.from_standard else []
    elif sound := [
        heading_of(it, project)
        for it, verdict in zip(cases.targets, review.verdicts, strict=True)
        if verdict.beats_mean
    ]:
        text = _(
            "The model can serve for {targets}, for cases that are like those it was trained on."
        )
        found.conclusions.append(text.format(targets=name_list(sound)))


def _case(answers: Answers, row: int) -> Iterator[str]:
    """Whatever makes an answer unfit for use stands beside it."""
    texts = [answer_texts(it, np.array([row])) for it in answers.estimates]
    said = _pairs([(name, it[row]) for name, it in results(answers, texts)])
    checked = _pairs([(it.caption, it.text(row)) for it in answers.findings])
    yield result_sentence(_case_title(answers, row), said or checked or _("No answer"))
    if said and answers.remarks[row]:
        yield answers.remarks[row]
    if said and checked:
        yield _("The classical check gives: {values}.").format(values=checked)


def _conclusion(answers: Answers, row: int) -> Iterator[str]:
    """The classical check has its own say wherever the model's answer does not allow for it."""
    name = _case_title(answers, row)
    checks = [it for it in answers.findings if it.target]
    if answers.prediction and answers.prediction.marks.far[row].any():
        yield _("{name} lies too far from the known cases for the model to judge.").format(
            name=name
        )
    elif usable := _pairs(_usable_answers(answers, row)):
        yield result_sentence(name, usable)
        checks = [] if answers.opinions else checks
    elif checked := _pairs([(it.caption, it.text(row)) for it in checks]):
        yield result_sentence(name, checked)
        return
    if checked := _pairs([(it.caption, it.text(row)) for it in checks]):
        yield _("The classical check gives: {values}.").format(values=checked)


def _usable_answers(answers: Answers, row: int) -> list[tuple[str, str]]:
    """The governing answer and any cautious reading, for each target that can be relied on."""
    governing = {it.target.name: it for it in answers.opinions if not it.is_range}
    pairs = []
    for estimate in answers.estimates:
        target, value = estimate.target, estimate.values[row]
        if opinion := governing.get(target.name):
            target, value = opinion.target, opinion.governing[row]
        title = title_of(estimate.target, answers.values.study)
        if np.isnan(value) or (estimate.unreliable is not None and estimate.unreliable[row]):
            continue
        is_own = not target.levels and value == estimate.values[row]
        text = answer_texts(estimate, np.array([row]))[row] if is_own else None
        pairs.append((title, text or amount(replace(target, unit=""), value)))
        if estimate.cautious is not None and estimate.cautious[row] != estimate.values[row]:
            reading = _("{name}, cautious reading").format(name=title)
            pairs.append((reading, amount(estimate.target, estimate.cautious[row])))
    return pairs


def _marked(answers: Answers) -> Iterator[str]:
    if not (prediction := answers.prediction):
        return
    marks = prediction.marks
    for text, flags in (
        (
            _("Cases far outside the training range, whose answers must not be used: {count}."),
            marks.far,
        ),
        (
            _("Cases outside the training range, where the model extrapolates: {count}."),
            marks.outside & ~marks.far.any(axis=1, keepdims=True),
        ),
        (
            _("Cases whose inputs are combined unlike those of any training case: {count}."),
            marks.combination,
        ),
        (
            _("Cases with a missing input, for which the training mean stands in: {count}."),
            marks.missing,
        ),
    ):
        if len(rows := np.flatnonzero(flags.any(axis=1)).tolist()):
            names = some_of(_case_title(answers, row) for row in rows)
            yield text.format(count=f"{len(rows):,} ({names})")


def _questions(questions: QuestionResults) -> Iterator[str]:
    if solved := questions.solved:
        yield _headlines(solve.goal_text(solved), solve.headlines(solved))
    if questions.chance:
        yield _headlines(_("How likely"), chance.headlines(questions.chance))


def _headlines(title: str, headlines: list[Headline]) -> str:
    parts = (about(it.title, it.text) + f" ({it.caveat})" * bool(it.caveat) for it in headlines)
    return result_sentence(title, _("; ").join(parts))


def _case_title(answers: Answers, row: int) -> str:
    is_alone = len(answers.table.frame) == 1 and not answers.values.names[0]
    return _("This case") if is_alone else case_name(answers, row)


def _pairs(pairs: Sequence[tuple[str, object]]) -> str:
    return _("; ").join(f"{name} = {value}" for name, value in pairs if formatted(value))
