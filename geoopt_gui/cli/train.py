"""geoopt train"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from geoopt_gui.cli import options
from geoopt_gui.cli.console import check_outputs, report, run_job, table_text
from geoopt_gui.cli.exports import add_export_options, with_report_options, write_exports
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.methods import DEFAULT_METHOD, METHODS

if TYPE_CHECKING:
    from geoopt_gui.learning.model.trained import TrainedModel
    from geoopt_gui.project.project import Project


def add_arguments(parser: ArgumentParser) -> None:
    options.add_dataset_options(parser)
    parser.add_argument(
        "--method",
        choices=[*METHODS, "published"],
        default=DEFAULT_METHOD,
        metavar="METHOD",
        help=_("One of: %(choices)s."),
    )
    parser.add_argument(
        "--out",
        metavar="P.geoopt",
        help=_("Save the project here. One that is there already keeps its other models."),
    )
    parser.add_argument("--name", default="", help=_("The model's name in the project."))
    add_export_options(parser)
    options.add_setting_options(parser)


def run(arguments: Namespace) -> None:
    from geoopt_gui.api import saving
    from geoopt_gui.api.train import new_project, train_project
    from geoopt_gui.learning.evaluation import caveats

    out = arguments.out
    check_outputs([out, arguments.excel, arguments.report], arguments.file)
    dataset = options.dataset_from(arguments)
    project = new_project(dataset, arguments.method, **options.settings_from(arguments))
    project = replace(project, source=str(Path(arguments.file).resolve()))
    project = saving.with_choices_of(saving.project_at(out), project)
    project = with_report_options(project, arguments)
    named = replace(run_job(train_project(project)), name=arguments.name.strip())
    model = named.trained
    report([*dataset.problems, *caveats.synthetic_problems(model)])
    report([*caveats.training_problems(model), *caveats.score_problems(model)])
    if out:
        # It is opened again, since the window may have saved it during the training.
        saved, problems = saving.save_joined(project, out, named)
        report(problems)
        named = saved.model_named()
    project = project.with_model(named)
    _print_results(model)
    _print_physics(project)
    write_exports(project, arguments)


def _print_results(model: "TrainedModel") -> None:
    from geoopt_gui.learning.evaluation import scores
    from geoopt_gui.learning.evaluation.verdict import verdict

    cases = model.cases
    print(_("Inputs: {names}").format(names=name_list(each.caption for each in cases.inputs)))
    by_site, kinds = model.scorecards[0].by_site, scores.kind_scores(model)
    own = kinds.filter(["share", "rmse", "r2", "accuracy", "brier"])
    for title, frame in (
        (
            _("Scores at a new site") if by_site else _("Cross-validated scores"),
            scores.cross_validated_scores(model),
        ),
        (_("Scores at known sites"), scores.known_site_scores(model)),
        (_("Scores on held-out rows"), scores.holdout_scores(model)),
        (_("Each class"), scores.class_scores(model)),
        (_("Kinds of member"), own if model.settings.validation.kinds == "mix" else own[:0]),
    ):
        if not frame.empty:
            print("", title, table_text(frame, index=True), sep="\n")
    print()
    for index, target in enumerate(cases.targets):
        print(f"{target.title}: {verdict(model, index).text}")


def _print_physics(project: "Project") -> None:
    from geoopt_gui.project.physics.known_cases import reviewing_physics
    from geoopt_gui.views import physics

    review = run_job(reviewing_physics(project.model_named(), project.thresholds))
    if review.scored:
        table = table_text(physics.check_scores_frame(review.scored))
        title = _("Model and classical check, on the same rows")
        print(f"\n{title}", table, *physics.track_records(review.scored), sep="\n")
    if problems := physics.physics_problems(review):
        print("", *problems, sep="\n")
