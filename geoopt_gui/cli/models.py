"""geoopt models"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from geoopt_gui.cli import options
from geoopt_gui.cli.console import check_outputs, print_csv, report, run_job
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="P.geoopt", help=_("A project with a trained model."))
    parser.add_argument("--model", metavar="NAME", help=_("Left out, the model that is in use."))
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--use", action="store_true", help=_("Predict with this model from now on.")
    )
    action.add_argument("--rename", metavar="NAME", help=_("Give the model another name."))
    action.add_argument("--delete", action="store_true", help=_("Delete the model."))
    action.add_argument(
        "--hand-over", metavar="M.geoopt", help=_("Save the model alone, without the case table.")
    )
    action.add_argument("--add", metavar="M.geoopt", help=_("Add the models of another file."))
    action.add_argument("--scores", action="store_true", help=_("Print every model's scores."))
    action.add_argument(
        "--predict", metavar="FILE", help=_("Print every model's answers for these new cases.")
    )


def run(arguments: Namespace) -> None:
    import pandas as pd

    from geoopt_gui.api import models
    from geoopt_gui.api.saving import save_over
    from geoopt_gui.project.file import load_project, save_project
    from geoopt_gui.views.models import models_table

    project = saved = load_project(arguments.project)
    if arguments.add:
        project = project.with_models(run_job(models.models_in(Path(arguments.add))))
    model = project.model_named(arguments.model)
    if arguments.hand_over:
        check_outputs([arguments.hand_over], arguments.project, project.source)
        report(save_over(models.alone(model), arguments.hand_over))
        report(Problem("disclosure", text, "notice") for text in models.disclosure(model))
        return
    if arguments.scores or arguments.predict:
        cases = options.table_at(arguments.predict) if arguments.predict else None
        compared = run_job(models.side_by_side(replace(project, new_cases=cases, matches={})))
        report(compared.problems)
        print_csv(pd.DataFrame(compared.predictions) if cases else compared.scores)
        return
    if arguments.use:
        project = project.with_chosen(model.name)
    elif arguments.rename is not None:
        project = project.with_model_renamed(model.id, arguments.rename)
    elif arguments.delete:
        project = project.without_model(model.id)
    if project is not saved:
        save_project(project, arguments.project)
    print_csv(models_table(project))
