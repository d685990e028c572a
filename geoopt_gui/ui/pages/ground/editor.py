"""The panels, one at a time, as forms."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QMenu, QPushButton

from geoopt_gui.ground.imports.matched import date_in
from geoopt_gui.ground.panel import Panel, Rectangle
from geoopt_gui.i18n import N_, _
from geoopt_gui.problems import ProblemError
from geoopt_gui.ui.forms import SettingsForm, add_field, form_grid, show_error
from geoopt_gui.ui.pages.ground.corner_box import CornerBox
from geoopt_gui.ui.pages.ground.plan import Plan
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import STRETCH, Card, Fold, column, holder, row, scrolling
from geoopt_gui.ui.widgets.text import label

_PARTS = ("parameters", "ranges", "seam", "shape", "offsets", "mining")
_SOURCES = {
    "typed": "",
    "assumed": N_("Some values are stand-ins. Type this panel's own."),
    "predicted": N_("From the model's prediction."),
    "fitted": N_("From the back-analysis."),
}


class PanelEditor(Card):
    """`forms` are by the field of `Panel` that they edit."""

    selected = Signal()

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self.plan = plan
        self._panels: tuple[Panel, ...] = ()
        self._shown: Panel | None = None
        self.choice = Choice()
        self.choice.setSizeAdjustPolicy(
            self.choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.choice.setAccessibleName(_("Panel"))
        self.choice.chosen.connect(self.selected)
        self.forms = {part: SettingsForm() for part in _PARTS}
        for part, form in self.forms.items():
            form.edited.connect(partial(self._take, part))
        self.name, self.start, self.corners = QLineEdit(), QLineEdit(), CornerBox()
        self.name.editingFinished.connect(self._take_name)
        self.start.editingFinished.connect(self._take_start)
        self.corners.edited.connect(self._take_corners)
        self.remove = button(_("Remove"), self._remove, "link")
        self.confirm = button(
            _("These values are right"), lambda: self._change(source="typed"), "link"
        )
        self.share = button(_("Use for all panels"), self._share, "link")
        self.drop_errors = button(_("Leave them out"), lambda: self._change(residuals=None), "link")

        self.body.addLayout(
            row(label(_("Panel"), "heading", False), (self.choice, 1), self._add_button(), gap=6)
        )
        self.body.addWidget(scrolling(holder(self._fields())), 1)
        self.body.addLayout(row(STRETCH, self.remove))
        self.body.setContentsMargins(12, 10, 6, 4)
        self.setFixedWidth(max(280, self.fontMetrics().horizontalAdvance("0") * 36))

    @property
    def index(self) -> int:
        return self.choice.key or 0

    @property
    def panel(self) -> Panel:
        return self.plan.site.panels[self.index]

    def refresh(self) -> None:
        """A single new or changed panel comes into view."""
        panels = self.plan.site.panels
        if panels != self._panels:
            new = [at for at, panel in enumerate(panels) if panel not in self._panels]
            self.choice.set_options({at: panel.name for at, panel in enumerate(panels)})
            if len(new) == 1:
                self.choice.set_key(new[0])
            self._panels = panels
        self.share.setVisible(len(panels) > 1)
        if self.panel is not self._shown:
            self._show(self.panel)

    def _add_button(self) -> QPushButton:
        plan, menu = self.plan, QMenu(self)
        menu.addAction(_("Rectangle"), lambda: plan.add_panel(self.panel))
        menu.addAction(_("Polygon"), lambda: plan.add_panel(self.panel, polygon=True))
        menu.addSeparator()
        menu.addAction(_("From a table…"), lambda: plan.open_panels())
        menu.addAction(_("From a DXF drawing…"), lambda: plan.open_drawing())
        menu.addAction(_("The sample plan"), plan.open_sample)
        menu.addSeparator()
        menu.addAction(_("Save a blank Excel template…"), plan.save_template)
        self.add = button(_("Add"), lambda: None)
        self.add.setMenu(menu)
        return self.add

    def _fields(self) -> QBoxLayout:
        forms, names, dates = self.forms, form_grid(), form_grid()
        add_field(names, _("Name"), self.name)
        self.start.setPlaceholderText("2025-03-31")
        help = _("Panels are mined in the order of their dates, and otherwise as listed.")
        self._start_error = add_field(dates, _("Start date"), self.start, help)
        self._source, self._errors, self._corner_error = (
            label(role="muted"),
            label(role="muted"),
            label(role="error"),
        )
        hint = label(_("Corners in order, one to a line: north, east."), "muted")
        self._polygon = holder(column(hint, self.corners, self._corner_error, gap=4))
        self._by_side = Fold(_("Offsets by side"), forms["offsets"])
        uncertainty = column(self._errors, row(self.drop_errors, STRETCH), forms["ranges"], gap=2)
        layout = column(
            self._source,
            row(self.confirm, STRETCH),
            forms["parameters"],
            row(Fold(_("Uncertainty"), holder(uncertainty))),
            row(self.share, STRETCH),
            label(_("Seam"), "heading"),
            forms["seam"],
            label(_("Position"), "heading"),
            names,
            forms["shape"],
            self._polygon,
            Fold(_("Advance, time and pillars"), holder(column(dates, forms["mining"], gap=0))),
            self._by_side,
            STRETCH,
            gap=2,
        )
        layout.setContentsMargins(0, 0, 6, 0)
        return layout

    def _show(self, panel: Panel) -> None:
        self._shown, is_rectangle = panel, isinstance(panel.shape, Rectangle)
        for part, form in self.forms.items():
            if part != "shape" or is_rectangle:
                form.set_settings(getattr(panel, part))
        self.forms["shape"].setVisible(is_rectangle)
        self._by_side.setVisible(is_rectangle)
        self._polygon.setVisible(not is_rectangle)
        if isinstance(panel.shape, tuple):
            self.corners.show_corners(panel.shape)
        self.name.setText(panel.name)
        self.start.setText(panel.start.isoformat() if panel.start else "")
        show_error(self.start, self._start_error, "")
        show_error(self.corners, self._corner_error, "")
        self._source.setText(_(_SOURCES[panel.source]))
        self._source.setVisible(panel.source != "typed")
        self.confirm.setVisible(panel.source == "assumed")
        self._errors.setVisible(panel.residuals is not None)
        self.drop_errors.setVisible(panel.residuals is not None)
        if panel.residuals is not None:
            text = _("The model's errors on unseen cases are sampled. Cases: {count}.")
            self._errors.setText(text.format(count=len(panel.residuals)))

    def _change(self, **fields: Any) -> None:
        """A box that loses the focus late must not write into another panel."""
        panels = self.plan.site.panels
        if self._shown in panels:
            self.plan.change_panel(panels.index(self._shown), **fields)

    def _take(self, part: str, settings: object) -> None:
        is_retyped = part == "parameters" and self._shown and self._shown.source != "assumed"
        self._change(**{part: settings}, **({"source": "typed"} if is_retyped else {}))

    def _take_name(self) -> None:
        if self._shown and self.name.text().strip() not in ("", self._shown.name):
            self._change(name=self.name.text().strip())

    def _take_start(self) -> None:
        text = self.start.text().strip()
        day = date_in(text)
        wrong = _("Write the date as 2025-03-31.") if text and not day else ""
        show_error(self.start, self._start_error, wrong)
        if not wrong and self._shown and day != self._shown.start:
            self._change(start=day)

    def _take_corners(self) -> None:
        try:
            self._change(shape=self.corners.corners())
        except ProblemError as error:
            show_error(self.corners, self._corner_error, error.problem.message)

    def _share(self) -> None:
        own = self.panel
        shared = {name: getattr(own, name) for name in ("parameters", "ranges", "residuals")}
        self.plan.change(
            panels=tuple(
                replace(
                    it,
                    **shared,
                    source="assumed" if it.source == "assumed" else own.source,
                    synthetic=it.synthetic or own.synthetic,
                )
                for it in self.plan.site.panels
            )
        )

    def _remove(self) -> None:
        self.plan.change(panels=tuple(it for it in self.plan.site.panels if it is not self.panel))
