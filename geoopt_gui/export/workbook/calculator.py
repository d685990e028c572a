"""The sheet on which typed inputs give the model's prediction, through live formulas."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname
from xlsxwriter.worksheet import Worksheet

from geoopt_gui.export.contents import heading_of
from geoopt_gui.export.sheet_cells import (
    BLANK,
    HEADER_STYLE,
    NOTE_STYLE,
    Cell,
    Formula,
    Row,
    Style,
    excel_format,
)
from geoopt_gui.export.table import ExportTable, number_format
from geoopt_gui.export.text import text_width
from geoopt_gui.export.workbook import heads
from geoopt_gui.export.workbook.budget import Budget
from geoopt_gui.export.workbook.formulas import Vector, Working, span
from geoopt_gui.export.workbook.members import committee_outputs, size_of
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.head import Softmax
from geoopt_gui.learning.model.prediction import far_remark
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.project.project import Project

_CENTRED: Style = {"align": "center"}
_TYPED: Style = {"bg_color": "#FFF8DC", "border": 1, "border_color": "#999999", **_CENTRED}
_ANSWER: Style = {"bold": True, **_CENTRED}
_MARK: Style = {"bold": True, "font_color": "#B3261E"}
_NOTHING: Cell = (None, None)


@dataclass(frozen=True, eq=False)
class Calculator:
    """The worksheet of live formulas."""

    name: str
    project: Project
    budget: Budget
    notes: tuple[str, ...]
    size: int

    def lay_out(self, book: Workbook, sheet: Worksheet) -> Iterator[Row]:
        return _Form(book, sheet, self.project, self.budget, self.notes).rows()


def calculator(project: Project) -> Calculator | ExportTable:
    """The calculator sheet, or a note in its place if a spreadsheet cannot hold the model."""
    budget = Budget.of(project.model_named().trained)
    if not budget.committees:
        return ExportTable(_("Calculator"), pd.DataFrame({_("Note"): budget.notes}))
    note = _("Type a value in every yellow cell. The results stay blank until then.")
    size = 2 * sum(map(size_of, budget.committees))
    return Calculator(_("Calculator"), project, budget, (*budget.notes, note), size)


class _Form:
    """The sheet's rows: notes, inputs, results, and the working, which is folded away."""

    def __init__(
        self,
        book: Workbook,
        sheet: Worksheet,
        project: Project,
        budget: Budget,
        notes: tuple[str, ...],
    ) -> None:
        self.book, self.sheet, self.project, self.budget = book, sheet, project, budget
        self.model: TrainedModel = project.model_named().trained
        inputs, targets = self.model.cases.inputs, self.model.cases.targets
        self.typed = [f"$B${len(notes) + 3 + place}" for place in range(len(inputs))]
        height = len(notes) + len(inputs) + sum(2 + len(it.levels) for it in targets) + 8
        self.working = Working(height + 1)
        self.form: list[Row] = [*([self._cell(note, **NOTE_STYLE)] for note in notes), []]
        coded = self._add_inputs()
        self.at_known_site = self._add_site()
        self._add_results(coded)
        note = _("The working is folded away below. Changing it changes the results.")
        self.form += [[], [self._cell(note, **NOTE_STYLE)]]
        self._set_up()

    def rows(self) -> Iterator[Row]:
        yield from self.form
        yield from [[]] * (self.working.first_row - 1 - len(self.form))
        for values in self.working.rows:
            yield [(value, None) for value in values]

    def _add_inputs(self) -> Vector:
        working, inputs = self.working, self.model.cases.inputs
        columns = [self._coded(it, typed) for it, typed in zip(inputs, self.typed, strict=True)]
        coded = working.formulas(_("Inputs"), [it for each in columns for it in each])
        valid = working.formulas(
            _("Valid"),
            [
                f"SUM({span(each)})" if variable.levels else f"IF(ISNUMBER({typed}),1,0)"
                for variable, typed, each in zip(inputs, self.typed, columns, strict=True)
            ],
        )
        (self.ready,) = working.formulas(_("Complete"), [f"SUM({span(valid)})={len(inputs)}"])
        outside = working.formulas(_("Outside the range"), self._outside())
        self.is_far = f"SUM({span(working.formulas(_('Far outside'), self._far()))})>0"
        near = f'IF(SUM({span(outside)})>0,{_quoted(_("Outside the training range"))},"")'
        self.mark = f"IF({self.is_far},{_quoted(far_remark())},{near})"

        self._add_header(_("Input"), _("Value"), _("Trained from"), _("Trained to"), _("Marks"))
        coverage = self.model.coverage
        for place, (variable, typed) in enumerate(zip(inputs, self.typed, strict=True)):
            ends = [_("no limit") if np.isinf(end) else end for end in coverage.ends[:, place]]
            fault = _("Choose from the list") if variable.levels else _("Type a number")
            mark = (
                f'IF({typed}="","",IF({valid[place]}<>1,{_quoted(fault)},'
                f'IF({outside[place]}=1,{_quoted(_("Outside the training range"))},"")))'
            )
            self._add_named(
                f"in_{place + 1}",
                heading_of(variable, self.project),
                self._cell(BLANK, num_format="@" if variable.levels else "General", **_TYPED),
                *(self._cell(None if variable.levels else end, **_CENTRED) for end in ends),
                self._cell(Formula(mark), **_MARK),
            )
        return coded

    def _add_site(self) -> str:
        """Whether the case is at a known site, where that has an interval of its own."""
        spreads = [head.spread for head in self.model.heads if head.spread]
        if not (self.budget.whole and self.model.sites and spreads):
            return "1=0"
        name, typed = self._cell(BLANK, num_format="@", **_TYPED), f"$B${len(self.form) + 1}"
        self._add_named("site", _("Site (leave empty if new)"), name)
        sites = span(self.working.values(_("Known sites"), self.model.sites))
        self._allow(typed, validate="list", source=f"={sites}", show_error=False)
        return f'SUMPRODUCT(1*EXACT(UPPER(TRIM({typed}&"")),UPPER(TRIM({sites}))))>0'

    def _coded(self, variable: Variable, typed: str) -> Vector:
        """One input as the network's columns. What is not valid counts as 0, and is not shown."""
        if not variable.levels:
            self._allow(typed, validate="decimal", criteria=">", value=-1e100)
            return [f"IF(ISNUMBER({typed}),{typed},0)"]
        words = [
            str(it).removesuffix(".0") if isinstance(it, float) else str(it)
            for it in variable.levels
        ]
        levels = self.working.values(variable.symbol, words)
        self._allow(typed, validate="list", source=f"={span(levels)}")
        # Unlike MATCH, EXACT reads no * or ? as a wildcard.
        differ_in_case = len({word.upper() for word in words}) < len(words)
        tidy = 'TRIM({}&"")' if differ_in_case else 'UPPER(TRIM({}&""))'
        pattern = f"IF(EXACT({tidy.format(typed)},{tidy}),1,0)"
        return self.working.each(variable.symbol, pattern, levels)

    def _outside(self) -> Iterator[str]:
        for variable, typed in zip(self.model.cases.inputs, self.typed, strict=True):
            low, high = typed.replace("B", "C"), typed.replace("B", "D")
            # An end that is open holds text.
            passes = f"AND(ISNUMBER({low}),{typed}<{low}),AND(ISNUMBER({high}),{typed}>{high})"
            beyond = f"IF(ISNUMBER({typed}),IF(OR({passes}),1,0),0)"
            yield "0" if variable.levels else beyond

    def _far(self) -> Iterator[str]:
        coverage = self.model.coverage
        for typed, *ends in zip(self.typed, coverage.far_low, coverage.far_high, strict=True):
            low, high = self.working.values(_("Far outside"), np.clip(ends, -1e300, 1e300))
            beyond = f"IF(ISNUMBER({typed}),IF(OR({typed}<{low},{typed}>{high}),1,0),0)"
            yield beyond if np.isfinite(ends).any() else "0"

    def _add_results(self, coded: Vector) -> None:
        model, working, percent = self.model, self.working, 100 * self.project.level
        outputs = {it: committee_outputs(working, it, coded) for it in self.budget.committees}
        has_ends = self.budget.whole and any(head.spread for head in model.heads)
        ends = _("{percent:g} % from"), _("{percent:g} % to")
        headers = [end.format(percent=percent) if has_ends else BLANK for end in ends]
        self.form += [[], []]
        self._add_header(_("Result"), _("Predicted"), *headers, _("Marks"))
        for index, target in enumerate(model.cases.targets):
            own = [outputs[it][it.columns(index)] for it in outputs if index in it.targets]
            shares = model.heads[index].shares if self.budget.whole else np.ones(1)
            working.values(target.caption)
            mix = heads.mixed(working, shares, own)
            if target.levels:
                self._add_class(index, mix)
            else:
                self._add_number(index, mix, coded, [vector[0] for vector in own])

    def _add_number(self, index: int, mix: Vector, coded: Vector, outputs: Vector) -> None:
        target, working = self.model.cases.targets[index], self.working
        (answer,) = working.limited(mix, [target.low], [target.high])
        spread, ends = self.model.heads[index].spread, ['""', '""']
        if spread and self.budget.whole:
            halves = heads.half_widths(working, spread, self.project.level, coded, answer, outputs)
            if halves:
                half = f"IF({self.at_known_site},{halves[-1]},{halves[0]})"
                limits = heads.interval(working, target, spread, answer, half)
                ends = [f'IF({self.is_far},"",{end})' for end in limits]
        # Whole measurements still have fractional predictions.
        typical = self.model.extents[target.name].typical * (1 + 1e-7) or 0.1
        shown = excel_format(number_format(np.array([typical])))
        self._add_named(
            f"out_{index + 1}",
            heading_of(target, self.project),
            self._result(answer, num_format=shown, **_ANSWER),
            *(self._result(end, num_format=shown, **_CENTRED) for end in ends),
            self._result(self.mark, **_MARK),
        )

    def _add_class(self, index: int, mix: Vector) -> None:
        target, head = self.model.cases.targets[index], self.model.heads[index]
        chances = heads.probabilities(self.working, head.softmax or Softmax(), mix)
        labels = span(self.working.values(_("Class"), target.levels))
        label = self._result(f"INDEX({labels},1,{heads.likeliest_place(chances)})", **_ANSWER)
        title, mark = heading_of(target, self.project), self._result(self.mark, **_MARK)
        self._add_named(f"out_{index + 1}", title, label, _NOTHING, _NOTHING, mark)
        for level, chance in zip(target.levels, chances, strict=True):
            self._add_detail(_("Confidence in {level}").format(level=level), chance, "0.0%")
        if (alarms := head.alarms(target)) is not None:
            place = heads.cautious_place(self.working, target, alarms, chances)
            self._add_detail(_("Cautious reading"), f"INDEX({labels},1,{place})", "General")

    def _add_detail(self, title: str, formula: str, shown: str) -> None:
        indented = self._cell(title, align="left", indent=2)
        self.form.append([indented, self._result(formula, num_format=shown, **_CENTRED)])

    def _add_header(self, *headers: object) -> None:
        self.form.append([self._cell(header, **HEADER_STYLE) for header in headers])

    def _add_named(self, name: str, title: str, *cells: Cell) -> None:
        self.form.append([self._cell(title), *cells])
        self.book.define_name(name, f"={quote_sheetname(self.sheet.name)}!$B${len(self.form)}")

    def _allow(self, typed: str, **rule: Any) -> None:
        self.sheet.data_validation(typed, rule)

    def _result(self, formula: str, **style: Any) -> Cell:
        return self._cell(Formula(f'IF({self.ready},{formula},"")'), **style)

    def _cell(self, value: Any, **style: Any) -> Cell:
        return value, self.book.add_format(style)

    def _set_up(self) -> None:
        sheet, cases = self.sheet, self.model.cases
        labels = [heading_of(it, self.project) for it in (*cases.inputs, *cases.targets)]
        widths = min(max(28, *map(text_width, labels)) + 2, 60), 18, 14, 14, 52
        for place, width in enumerate(widths):
            sheet.set_column(place, place, width)
        for place in range(len(self.working.rows)):
            sheet.set_row(self.working.first_row - 1 + place, options={"level": 1, "hidden": True})
        sheet.outline_settings(symbols_below=False)
        sheet.print_area(f"A1:E{len(self.form)}")
        sheet.hide_gridlines(2)
        sheet.set_selection(self.typed[0])


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
