"""What the selected columns are for."""

from collections.abc import Iterator
from functools import partial, reduce
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSizePolicy, QWidget

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.roles import ROLES, ColumnRole
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import Study, full_name
from geoopt_gui.tables.units import units_like
from geoopt_gui.ui.forms import typed_number
from geoopt_gui.ui.table_edits import TableEdits
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import Card, holder, row
from geoopt_gui.ui.widgets.text import label, restyle, tooltip
from geoopt_gui.views.dataset import column_summary, limit_hints
from geoopt_gui.views.numbers import number


class ColumnPanel(Card):
    """The role, the meaning, the unit and the limits of the selected columns."""

    def __init__(self, edits: TableEdits) -> None:
        super().__init__()
        self._edits = edits
        self._headers: list[str] = []
        self.title, self.summary = label("", "heading", wrap=False), label("", "muted")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.role, self.key, self.unit = Choice(), Choice(), Choice()
        self.is_class = QCheckBox(_("Its numbers are class labels"))
        self.blank_is_zero = QCheckBox(_("A blank means 0"))
        self.limits = {"low": QLineEdit(), "high": QLineEdit()}
        self._limits = holder(row(self.limits["low"], label("–"), self.limits["high"], gap=4))
        self._limits.setToolTip(
            tooltip(_("No prediction passes these. A row that does is kept out of training."))
        )
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.addRow(_("Role"), self.role)
        self._form.addRow(_("Study column"), self.key)
        self._form.addRow(_("Values are in"), self.unit)
        self._form.addRow(_("Limits"), self._limits)
        self._form.addRow(self.is_class)
        self._form.addRow(self.blank_is_zero)
        self.body.addWidget(self.title)
        self.body.addWidget(self.summary)
        self.body.addLayout(self._form)
        self.role.chosen.connect(lambda role: self._change(role=role))
        self.key.chosen.connect(lambda key: self._change(key=key))
        self.unit.chosen.connect(lambda unit: self._change(unit=unit))
        self.is_class.clicked.connect(lambda is_class: self._change(is_class=is_class))
        self.blank_is_zero.clicked.connect(lambda is_zero: self._change(blank_is_zero=is_zero))
        for end, box in self.limits.items():
            box.editingFinished.connect(partial(self._take_limit, end))

    def show_columns(self, dataset: Dataset, roles: list[ColumnRole]) -> None:
        self._headers = [role.header for role in roles]
        # Each row is shown or hidden once, or the field that the user is in would lose the focus.
        shown = list(self._filled_fields(dataset, roles))
        fields = self.role, self.key, self.unit, self._limits, self.is_class, self.blank_is_zero
        for field in fields:
            self._form.setRowVisible(field, field in shown)

    def _filled_fields(self, dataset: Dataset, roles: list[ColumnRole]) -> Iterator[QWidget]:
        """Fill in the fields that apply to these columns, and give each."""
        study = STUDIES[dataset.study]
        if roles:
            self._show_role(roles, study)
            yield self.role
        if len(roles) != 1:
            several = _("Selected columns: {count}").format(count=len(roles))
            self.title.setText(several if roles else _("Columns"))
            self.summary.setText(_("Click a column to choose what it is used for."))
            return
        (role,) = roles
        cells = dataset.table.columns[role.header]
        self.title.setText(role.header)
        self.title.setToolTip(tooltip(role.header))
        self.summary.setText(column_summary(cells))
        column = study.columns.get(role.key)
        if study.columns:
            keys = {key: full_name(each) for key, each in study.columns.items()}
            self.key.set_options({"": _("None of them")} | keys)
            self.key.set_key(role.key)
            yield self.key
        if column and not column.is_class:
            own = role.unit or column.unit
            units = {unit: unit or _("a plain ratio") for unit in (*units_like(column.unit), own)}
            self.unit.set_options(units)
            self.unit.set_key(own)
            if len(units) > 1:
                yield self.unit
        if not cells.is_text and (not column or column.is_class):
            self.is_class.setChecked(role.is_class)
            yield self.is_class
        is_amount = not (cells.is_text or role.is_class)
        if is_amount and not cells.filled.all():
            self.blank_is_zero.setChecked(bool(role.blank_is_zero))
            yield self.blank_is_zero
        if is_amount and role.role == "target":
            self._show_limits(role, limit_hints(dataset, role))
            yield self._limits

    def _show_role(self, roles: list[ColumnRole], study: Study) -> None:
        uses = {role.role for role in roles}
        can_derive = "source" in uses or all(
            study.columns.get(it.key) in study.sources for it in roles
        )
        self.role.set_options({k: _(v) for k, v in ROLES.items() if k != "source" or can_derive})
        self.role.setCurrentIndex(-1)
        if len(uses) == 1:
            self.role.set_key(roles[0].role)

    def _show_limits(self, role: ColumnRole, hints: tuple[str, str]) -> None:
        limits = role.low, role.high
        for box, limit, hint in zip(self.limits.values(), limits, hints, strict=True):
            box.setText("" if limit is None else number(limit, 12))
            box.setPlaceholderText(hint)
            restyle(box, "invalid", False)

    def _take_limit(self, end: str) -> None:
        box = self.limits[end]
        if not box.isModified():
            return
        try:
            limit = float(typed_number(box.text())) if box.text().strip() else None
        except ProblemError as error:
            restyle(box, "invalid", True)
            self._edits.failed.emit(error.problem)
            return
        box.setModified(False)
        self._change(**{end: limit})

    def _change(self, **changes: Any) -> None:
        headers = self._headers

        def changed(dataset: Dataset, header: str) -> Dataset:
            is_there = header in dataset.table.columns
            return dataset.with_role(header, **changes) if is_there else dataset

        self._edits.apply(lambda dataset: reduce(changed, headers, dataset))
