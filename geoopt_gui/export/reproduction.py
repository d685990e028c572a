"""A paper's comparison, as worksheets and as tables for the report."""

from collections.abc import Iterator
from dataclasses import replace

from geoopt_gui.export.table import ExportTable, facts_table
from geoopt_gui.export.text import demonstration_mark
from geoopt_gui.i18n import _
from geoopt_gui.learning.comparison.reproduction import Reproduction
from geoopt_gui.project.papers import reproduction_is_stale
from geoopt_gui.project.project import Project
from geoopt_gui.studies.papers import PAPERS
from geoopt_gui.views import reproduction_notes as notes
from geoopt_gui.views.reproduction import cases_table, cuts_table, scores_table


def reproduction_tables(result: Reproduction) -> Iterator[ExportTable]:
    """For each target its test cases and their scores, and then any grade cuts."""
    flattery = (notes.caution(result),) if PAPERS[result.study].runs > 1 else ()
    for index, target in enumerate(result.cases.targets):
        cases, scores = cases_table(result, index), scores_table(result, index)
        errors = (_("{method} error (%)").format(method=it.entrant.title) for it in result.methods)
        name = _("Test cases, {target}").format(target=target.caption)
        outputs = (_("{method} output").format(method=it.entrant.title) for it in result.methods)
        # On a page, these would part the grades from their marks.
        aside = [header for header in outputs if header in cases]
        yield ExportTable(name, cases.drop(columns=aside), formats=dict.fromkeys(errors, ".2f"))
        yield ExportTable(_("Test scores, {target}").format(target=target.title), scores, flattery)
        if aside:
            yield ExportTable(_("Network outputs"), cases[[_("Row"), *aside]])
    if result.cuts:
        yield ExportTable(_("Grade cuts"), cuts_table(result), (notes.cuts_note(),))


def warnings_of(project: Project) -> list[str]:
    """Apart from that of synthetic rows, which a document marks in its own way."""
    if not (result := project.reproduction):
        return []
    problems = notes.reproduction_problems(result, reproduction_is_stale(project))
    return [*(it.statement for it in problems if it.code != "synthetic"), notes.caution(result)]


def reproduction_sheets(project: Project) -> list[ExportTable]:
    """The first says how the comparison was made. Each of the others can be read alone."""
    if not (result := project.reproduction):
        return []
    marks = [demonstration_mark(result.cases.from_standard)] * result.synthetic
    warnings = warnings_of(project)
    rows = [
        (_("Comparison"), notes.title(result.study)),
        *((_("Warning"), text) for text in warnings),
        *((_("Method"), text) for text in notes.method_notes(result)),
        (_("The paper"), notes.findings(result)),
    ]
    return [
        replace(facts_table(_("Paper comparison"), rows), notes=tuple(marks)),
        *(
            replace(
                table,
                notes=tuple(dict.fromkeys([*marks, *warnings, *table.notes, *_legend(table)])),
            )
            for table in reproduction_tables(result)
        ),
    ]


def _legend(table: ExportTable) -> list[str]:
    prefix = _("Paper's: {score}").format(score="")
    return [notes.legend()] * any(header.startswith(prefix) for header in table.frame)
