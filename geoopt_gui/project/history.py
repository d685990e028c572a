"""Undo and redo, for everything in a project."""

from dataclasses import dataclass, fields

from geoopt_gui.i18n import N_, _
from geoopt_gui.project.project import Project

MOST_STEPS = 200
MOST_CELLS_KEPT = 8_000_000

# A step that changes several parts is called after the first.
_PARTS = {
    "dataset": N_("the change to the cases"),
    "models": N_("the change to the models"),
    "settings": N_("the change to the settings"),
    "new_cases": N_("the change to the new cases"),
    "matches": N_("the matching of columns"),
    "face": N_("the change to the face"),
    "site": N_("the change to the mine plan"),
    "questions": N_("the change to the question"),
    "thresholds": N_("the change to the thresholds"),
    "comparison": N_("the comparison"),
    "compare_setup": N_("the change to what is compared"),
    "entry_settings": N_("the change to an entry's settings"),
    "reproduction": N_("the paper's comparison"),
    "size_searches": N_("the search for a hidden size"),
    "chosen_id": N_("the choice of model"),
    "report": N_("the change to the report"),
    "level": N_("the change of interval"),
}


@dataclass(frozen=True)
class History:
    """The open project, with the states that undo and redo lead to, the nearest last."""

    project: Project
    earlier: tuple[Project, ...] = ()
    undone: tuple[Project, ...] = ()

    def followed_by(self, project: Project) -> "History":
        """An edit that changes nothing is no step, and costs no redo."""
        if not _changed_parts(self.project, project):
            return self
        return History(project, _within_budget((*self.earlier, self.project)))

    def undo(self) -> "History":
        if not self.earlier:
            return self
        return History(self.earlier[-1], self.earlier[:-1], (*self.undone, self.project))

    def redo(self) -> "History":
        if not self.undone:
            return self
        return History(self.undone[-1], (*self.earlier, self.project), self.undone[:-1])


def step_between(one: Project, other: Project) -> str:
    changed = _changed_parts(one, other)
    return next((_(text) for part, text in _PARTS.items() if part in changed), _("the change"))


def _changed_parts(one: Project, other: Project) -> set[str]:
    names = (field.name for field in fields(Project))
    return {name for name in names if getattr(one, name) != getattr(other, name)}


def _within_budget(steps: tuple[Project, ...]) -> tuple[Project, ...]:
    """Steps share the sheets that they did not change, so only different sheets count."""
    sheets: set[object] = set()
    cells = 0
    for kept, project in enumerate(reversed(steps)):
        tables = project.dataset and project.dataset.table, project.new_cases
        further = {table.sheet for table in tables if table} - sheets
        sheets |= further
        cells += sum(sheet.cells.size for sheet in further)
        if kept == MOST_STEPS or (kept and cells > MOST_CELLS_KEPT):
            return steps[-kept:]
    return steps
