"""Damage grades, and the limits that they rest on."""

import numpy as np
from PySide6.QtWidgets import QGridLayout, QLineEdit

from geoopt_gui.export.ground import tables
from geoopt_gui.ground.assessment import Assessment
from geoopt_gui.ground.limits import limits_with
from geoopt_gui.ground.objects.damage import GRADES, grade_limits
from geoopt_gui.ground.site import Buildings
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.fields import QUANTITIES
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.ui.forms import as_text, typed_number
from geoopt_gui.ui.pages.ground.plan import Plan
from geoopt_gui.ui.pages.ground.tabs import Tab, show_table
from geoopt_gui.ui.widgets.controls import button
from geoopt_gui.ui.widgets.layout import Card, EmptyState, Fold, column, holder, row
from geoopt_gui.ui.widgets.table import FrameView
from geoopt_gui.ui.widgets.text import label


class BuildingsTab(Tab):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self.plan = plan
        self.empty = EmptyState(
            _("No buildings yet"),
            _("Open a table with a name, north and east for each building or point."),
            (_("Open a table of buildings…"), self._open),
            (_("Save a blank template…"), plan.save_template),
        )
        self.table, self.summary = FrameView(), label(role="heading")
        self.limits: dict[str, QLineEdit] = {}
        self._error = label(role="error")
        actions = (
            button(_("Open another table…"), self._open, "link"),
            button(_("Remove all"), lambda: plan.change(buildings=Buildings()), "link"),
        )
        self._card = Card(
            "",
            row((self.summary, 1), *actions),
            (self.table, 1),
            label(tables.damage_text(), "muted"),
            Fold(_("Limits of the grades"), holder(row(self._limit_grid(), (self._error, 1)))),
        )
        self.setLayout(column(self.empty, self._card))

    def draw(self, assessment: Assessment) -> None:
        has_buildings = bool(assessment.site.buildings.names)
        self.empty.setVisible(not has_buildings)
        self._card.setVisible(has_buildings)
        for key, editor in self.limits.items():
            if not (editor.hasFocus() or self._error.text()):
                editor.setText(as_text(assessment.limits[key]))
        if assessment.damage is None:
            self.summary.setText(_("Grading buildings"))
            self.table.set_frame({})
            return
        show_table(self.table, tables.damage_listing(assessment).table(""), True)
        counts = np.bincount(assessment.damage.grade, minlength=len(GRADES))
        text = _("Grade {grade}: {count}")
        pairs = zip(GRADES, counts, strict=True)
        self.summary.setText(
            "  ·  ".join(text.format(grade=it, count=count) for it, count in pairs)
        )

    def _open(self) -> None:
        self.plan.open_part("buildings")

    def _limit_grid(self) -> QGridLayout:
        grid = QGridLayout()
        for at, name in enumerate(fields.DEFORMATIONS, 1):
            grid.addWidget(label(QUANTITIES[name].caption, wrap=False), at, 0)
            for place, grade in enumerate(GRADES[:-1], 1):
                editor = self.limits[f"{name}_{grade}"] = QLineEdit()
                editor.setMaximumWidth(90)
                editor.editingFinished.connect(self._take_limits)
                grid.addWidget(editor, at, place)
        for place, grade in enumerate(GRADES[:-1], 1):
            grid.addWidget(label(_("{grade} up to").format(grade=grade), "muted", False), 0, place)
        return grid

    def _take_limits(self) -> None:
        try:
            typed = {key: float(typed_number(editor.text())) for key, editor in self.limits.items()}
            grade_limits(typed)
        except ProblemError as error:
            self._error.setText(error.problem.message)
            return
        self._error.clear()
        if typed != {key: limits_with(self.plan.site.limits)[key] for key in typed}:
            self.plan.change(limits=typed)
