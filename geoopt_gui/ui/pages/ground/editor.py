"""The panels, one at a time, as forms."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QMenu, QPushButton

from geoopt_gui.ground.imports.panels import typed_lines
from geoopt_gui.ground.imports.panels.columns import SEAM_NAME, SLICE_NAME
from geoopt_gui.ground.imports.panels.edits import with_parameters_of, with_typed
from geoopt_gui.ground.panel import PARTS, Panel, Rectangle
from geoopt_gui.i18n import N_, _
from geoopt_gui.problems import ProblemError
from geoopt_gui.settings import Settings
from geoopt_gui.tables.dates import date_in, day_of_month
from geoopt_gui.ui.forms import SettingsForm, add_field, form_grid, show_error
from geoopt_gui.ui.pages.ground.inputs import LinesBox
from geoopt_gui.ui.pages.ground.plan import OpenSite
from geoopt_gui.ui.widgets.controls import Choice, button
from geoopt_gui.ui.widgets.layout import STRETCH, Card, Fold, column, holder, row, scrolling
from geoopt_gui.ui.widgets.text import label, restyle

_SOURCES = {
    "predicted": N_("From the model's prediction."),
    "fitted": N_("From the back-analysis."),
}


class PanelEditor(Card):
    """One panel's values as forms, which are by the field of `Panel` that they edit."""

    selected = Signal()

    def __init__(self, plan: OpenSite) -> None:
        super().__init__()
        self.plan = plan
        self._panels: tuple[Panel, ...] = ()
        self._shown: Panel | None = None
        self.choice = Choice(name=_("Panel"))
        self.choice.setSizeAdjustPolicy(
            self.choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.choice.chosen.connect(self.selected)
        self.forms = {part: SettingsForm() for part in PARTS}
        self._retyped: set[str] = set()
        for part, form in self.forms.items():
            form.set_settings(PARTS[part]())
            form.edited.connect(partial(self._take, part))
            for key, editor in form.editors.items():
                if isinstance(editor, QLineEdit):
                    editor.textEdited.connect(lambda _text, key=key: self._retyped.add(key))
                    editor.editingFinished.connect(partial(self._take_retyped, form, key))
        self.name, self.seam_name, self.slice_name = QLineEdit(), QLineEdit(), QLineEdit()
        self._names = {key: getattr(self, key) for key in ("name", "seam_name", "slice_name")}
        for key, editor in self._names.items():
            editor.editingFinished.connect(partial(self._take_name, key))
        self.start = QLineEdit()
        self.start.editingFinished.connect(self._take_start)
        self.corners, self.positions = LinesBox(_("Corners"), 7), LinesBox(_("Face positions"), 5)
        self.corners.edited.connect(
            partial(self._take_lines, self.corners, typed_lines.with_corner_lines)
        )
        self.positions.edited.connect(
            partial(self._take_lines, self.positions, typed_lines.with_position_lines)
        )
        self.remove = button(_("Remove"), lambda: plan.remove_panels([self.panel]), "link")
        self.confirm = button(_("These values are right"), partial(self._set, stand_ins=()), "link")
        self.share = button(_("Use for all panels"), self._share, "link")
        self.drop_errors = button(_("Leave them out"), partial(self._set, residuals=None), "link")

        self.body.addLayout(
            row(label(_("Panel"), "heading", False), (self.choice, 1), self._add_button(), gap=6)
        )
        self.body.addWidget(scrolling(holder(self._fields())), 1)
        self.body.addLayout(row(STRETCH, self.remove))
        self.body.setContentsMargins(12, 10, 6, 4)
        self.setFixedWidth(max(280, self.fontMetrics().horizontalAdvance("0") * 36))

    @property
    def index(self) -> int:
        return min(self.choice.key or 0, max(len(self.plan.site.panels) - 1, 0))

    @property
    def panel(self) -> Panel:
        return self.plan.site.panels[self.index]

    def refresh(self) -> None:
        """A single new or changed panel comes into view, or else the last that was predicted."""
        panels = self.plan.site.panels
        if panels != self._panels:
            new = [at for at, panel in enumerate(panels) if panel not in self._panels]
            self.choice.set_options({at: panel.name for at, panel in enumerate(panels)})
            sent = [at for at in new if len(new) == 1 or panels[at].source == "predicted"]
            if sent:
                self.choice.set_key(sent[-1])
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
        menu.addAction(_("Buildings…"), lambda: plan.open_part("buildings"))
        menu.addAction(_("Roads, pipes and rivers…"), lambda: plan.open_part("lines"))
        menu.addAction(_("Towers…"), lambda: plan.open_part("towers"))
        menu.addAction(_("Face positions by date…"), lambda: plan.open_part("advance"))
        menu.addSeparator()
        menu.addAction(_("Save a blank Excel template…"), plan.save_template)
        self.add = button(_("Add"), lambda: None)
        self.add.setMenu(menu)
        return self.add

    def _fields(self) -> QBoxLayout:
        forms, names, seams, dates = self.forms, form_grid(), form_grid(), form_grid()
        add_field(names, _("Name"), self.name)
        for it in (SEAM_NAME, SLICE_NAME):
            add_field(seams, _(it.label), self._names[it.key], _(it.help))
        self.start.setPlaceholderText("2025-03-31")
        help = _("Panels are mined in the order of their dates, and otherwise as listed.")
        self._start_error = add_field(dates, _("Start date"), self.start, help)
        self._source, self._errors = label(role="muted"), label(role="muted")
        self.stand_ins = label(
            _("The tinted values are stand-ins. Type this panel's own."), "warning"
        )
        hint = _("Corners in order, one to a line: north, east and, if you have it, depth.")
        self._polygon = holder(
            column(label(hint, "muted"), self.corners, self.corners.error, gap=4)
        )
        hint = _("Where the face stood, one day to a line: date, metres from the set-up room.")
        course = column(label(hint, "muted"), self.positions, self.positions.error, gap=4)
        self._by_side = Fold(_("Offsets by side"), forms["offsets"])
        uncertainty = column(self._errors, row(self.drop_errors, STRETCH), forms["ranges"], gap=2)
        timing = column(dates, forms["mining"], course, gap=0)
        layout = column(
            self.stand_ins,
            row(self.confirm, STRETCH),
            self._source,
            forms["parameters"],
            row(Fold(_("Uncertainty"), holder(uncertainty))),
            row(self.share, STRETCH),
            label(_("Seam"), "heading"),
            forms["seam"],
            seams,
            Fold(_("Mining method"), forms["extraction"]),
            label(_("Position"), "heading"),
            names,
            forms["shape"],
            self._polygon,
            Fold(_("Advance, time and pillars"), holder(timing)),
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
            for key, editor in form.editors.items():
                restyle(editor, "standIn", key in panel.stand_ins)
        self.forms["shape"].setVisible(is_rectangle)
        self._by_side.setVisible(is_rectangle)
        self._polygon.setVisible(not is_rectangle)
        self.corners.show_lines(typed_lines.corner_lines(panel))
        self.positions.show_lines(typed_lines.position_lines(panel))
        for key, editor in self._names.items():
            editor.setText(panel.value(key))
        self.start.setText(panel.start.isoformat() if panel.start else "")
        show_error(self.start, self._start_error, "")
        show_error(self.corners, self.corners.error, "")
        show_error(self.positions, self.positions.error, "")
        self._source.setText(_(_SOURCES[panel.source]) if panel.source in _SOURCES else "")
        self._source.setVisible(panel.source in _SOURCES)
        self.stand_ins.setVisible(bool(panel.stand_ins))
        self.confirm.setVisible(bool(panel.stand_ins))
        self._errors.setVisible(panel.residuals is not None)
        self.drop_errors.setVisible(panel.residuals is not None)
        if panel.residuals is not None:
            text = _("The model's errors on unseen cases are sampled. Cases: {count}.")
            self._errors.setText(text.format(count=len(panel.residuals)))

    def _edit(self, change: Callable[[Panel], Panel]) -> None:
        """A box that loses the focus late must not write into another panel."""
        if self._shown and self._shown in self.plan.site.panels:
            self.plan.put_panels([change(self._shown)])

    def _set(self, **fields: Any) -> None:
        self._edit(partial(replace, **fields))

    def _take(self, part: str, settings: Settings) -> None:
        if self._shown:
            before = dict(getattr(self._shown, part))
            values = {key: value for key, value in settings if value != before[key]}
            self._edit(partial(with_typed, values=values))

    def _take_retyped(self, form: SettingsForm, key: str) -> None:
        """Typing the very value of a stand-in gives it too."""
        is_typed, self._retyped = key in self._retyped and key not in form.errors, set()
        if is_typed and self._shown and key in self._shown.stand_ins:
            self._edit(partial(with_typed, values={key: getattr(form.settings, key)}))

    def _take_name(self, key: str) -> None:
        text = self._names[key].text().strip()
        if self._shown and text != self._shown.value(key) and (text or key != "name"):
            self._set(**{key: text})

    def _take_start(self) -> None:
        text = self.start.text().strip()
        day = date_in(text) or day_of_month(text, last=False)
        wrong = _("Write the date as 2025-03-31.") if text and not day else ""
        show_error(self.start, self._start_error, wrong)
        if not wrong and self._shown and day != self._shown.start:
            self._set(start=day)

    def _take_lines(self, box: LinesBox, read: Callable[[Panel, str], Panel]) -> None:
        try:
            self._edit(lambda panel: read(panel, box.toPlainText()))
        except ProblemError as refusal:
            show_error(box, box.error, refusal.problem.message)

    def _share(self) -> None:
        self.plan.put_panels([with_parameters_of(it, self.panel) for it in self.plan.site.panels])
