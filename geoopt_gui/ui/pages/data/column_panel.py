"""What the selected columns are for."""

from functools import partial, reduce
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSizePolicy

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.roles import ROLES, ColumnRole
from geoopt_gui.i18n import _
from geoopt_gui.problems import ProblemError
from geoopt_gui.studies import STUDIES
from geoopt_gui.studies.study import full_name
from geoopt_gui.tables.units import units_like
from geoopt_gui.ui.forms import typed_number
from geoopt_gui.ui.table_edits import TableEdits
from geoopt_gui.ui.widgets.controls import Choice
from geoopt_gui.ui.widgets.layout import Card, holder, row
from geoopt_gui.ui.widgets.text import label, restyle, tooltip
from geoopt_gui.views.dataset import limit_hints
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
        study = STUDIES[dataset.study]
        only = roles[0] if len(roles) == 1 else None
        column = study.columns.get(only.key) if only else None
        units = units_like(column.unit) if column and not column.is_class else ()
        is_numbers = only is not None and dataset.table.frame[only.header].dtype == float
        if only and units and only.unit and only.unit not in units:
            units = (*units, only.unit)
        self._form.setRowVisible(self.role, bool(roles))
        self._form.setRowVisible(self.key, bool(only and study.columns))
        self._form.setRowVisible(self.unit, len(units) > 1)
        self._form.setRowVisible(self.is_class, is_numbers and (not column or column.is_class))
        is_amount = only is not None and is_numbers and not only.is_class
        has_blanks = only is not None and dataset.table.frame[only.header].hasnans
        self._form.setRowVisible(self.blank_is_zero, is_amount and has_blanks)
        self._form.setRowVisible(self._limits, is_amount and roles[0].role == "target")
        uses = {role.role for role in roles}
        can_derive = "source" in uses or column in study.sources
        self.role.set_options({k: _(v) for k, v in ROLES.items() if k != "source" or can_derive})
        self.role.setCurrentIndex(-1)
        if len(uses) == 1:
            self.role.set_key(roles[0].role)
        if only is None:
            several = _("Selected columns: {count}").format(count=len(roles))
            self.title.setText(several if roles else _("Columns"))
            self.summary.setText(_("Click a column to choose what it is used for."))
            return
        self.title.setText(only.header)
        self.title.setToolTip(tooltip(only.header))
        self.summary.setText(_summary(dataset, only.header))
        keys = {key: full_name(each) for key, each in study.columns.items()}
        self.key.set_options({"": _("None of them")} | keys)
        self.key.set_key(only.key)
        self.unit.set_options({unit: unit or _("a plain ratio") for unit in units})
        self.unit.set_key(only.unit or (column.unit if column else ""))
        self.is_class.setChecked(only.is_class)
        self.blank_is_zero.setChecked(bool(only.blank_is_zero))
        hints = limit_hints(dataset, only)
        for (end, box), hint in zip(self.limits.items(), hints, strict=True):
            limit = getattr(only, end)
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
            return (
                dataset.with_role(header, **changes) if header in dataset.table.frame else dataset
            )

        self._edits.apply(lambda dataset: reduce(changed, headers, dataset))


def _summary(dataset: Dataset, header: str) -> str:
    values = dataset.table.frame[header]
    missing = len(values) - values.count()
    if missing == len(values):
        return _("It holds no values.")
    if values.dtype != float:
        text = _("Text. Different values: {count}. Missing: {missing}.")
        return text.format(count=values.nunique(), missing=missing)
    text = _("From {low} to {high}. Missing: {missing}.")
    return text.format(low=number(values.min()), high=number(values.max()), missing=missing)
