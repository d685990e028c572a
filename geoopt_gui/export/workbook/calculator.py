"""The sheet on which typed inputs give the model's prediction, through live formulas."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd
from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet._write_only import WriteOnlyWorksheet
from openpyxl.worksheet.datavalidation import DataValidation

from geoopt_gui.export.contents import heading_of
from geoopt_gui.export.sheets import (
    HEADER_STYLE,
    NOTE_STYLE,
    Row,
    SheetTable,
    cell,
    number_format,
    text_width,
)
from geoopt_gui.export.workbook.formulas import Formula, Vector, Working, span
from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.learning.model.prediction import half_width
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.project.project import Project

MOST_WEIGHTS = 200_000
MOST_COLUMNS = 16_000
_CENTRED = {"alignment": Alignment(horizontal="center")}
_TYPED = {
    "fill": PatternFill("solid", fgColor="FFF8DC"),
    "border": Border(*[Side("thin", color="999999")] * 4),
    **_CENTRED,
}
_ANSWER = {"font": Font(name="Calibri", size=11, bold=True), **_CENTRED}
_MARK = {"font": Font(name="Calibri", size=11, bold=True, color="B3261E")}


@dataclass(frozen=True, eq=False)
class Calculator:
    name: str
    project: Project
    notes: tuple[str, ...]
    size: int

    def lay_out(self, sheet: WriteOnlyWorksheet) -> Iterator[Row]:
        return _Form(sheet, self.project, self.notes).rows()


def calculator(project: Project) -> Calculator | SheetTable:
    """Or a note in its place, for a model that a spreadsheet cannot hold."""
    committees = project.model_named().trained.committees
    topologies = [member.topology for each in committees for member in each.members]
    weights = sum(topology.weight_count for topology in topologies)
    if weights <= MOST_WEIGHTS and max(max(it.widths) for it in topologies) <= MOST_COLUMNS:
        note = _("Type a value in every yellow cell. The results stay blank until then.")
        return Calculator(_("Calculator"), project, (note,), 3 * weights)
    note = _(
        "This model has {count:,} weights, which is too large for a calculator of formulas. Use "
        "the Predict page, or train fewer or smaller networks."
    )
    return SheetTable(_("Calculator"), pd.DataFrame({_("Note"): [note.format(count=weights)]}))


class _Form:
    """From the top: notes, inputs, results, and the working, which is folded away."""

    def __init__(self, sheet: WriteOnlyWorksheet, project: Project, notes: tuple[str, ...]) -> None:
        self.sheet, self.project = sheet, project
        self.model: TrainedModel = project.model_named().trained
        inputs, targets = self.model.cases.inputs, self.model.cases.targets
        self.typed = [f"$B${len(notes) + 3 + place}" for place in range(len(inputs))]
        height = len(notes) + len(inputs) + sum(1 + len(it.levels) for it in targets) + 7
        self.working = Working(height + 1)
        self.form: list[Row] = [*([cell(sheet, note, **NOTE_STYLE)] for note in notes), []]
        self._add_results(self._add_inputs())
        note = _("The working is folded away below. Changing it changes the results.")
        self.form += [[], [cell(sheet, note, **NOTE_STYLE)]]
        self._set_up()

    def rows(self) -> Iterator[Row]:
        yield from self.form
        for values in self.working.rows:
            yield [self._cell(value) for value in values]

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
        self.mark = f'IF(SUM({span(outside)})>0,{_quoted(_("Outside the training range"))},"")'

        self._add_header(_("Input"), _("Value"), _("Trained from"), _("Trained to"), _("Marks"))
        coverage = self.model.coverage
        for place, (variable, typed) in enumerate(zip(inputs, self.typed, strict=True)):
            ends = coverage.low[place], coverage.high[place]
            fault = _("Choose from the list") if variable.levels else _("Type a number")
            mark = (
                f'IF({typed}="","",IF({valid[place]}<>1,{_quoted(fault)},'
                f'IF({outside[place]}=1,{_quoted(_("Outside the training range"))},"")))'
            )
            self._add_named(
                f"in_{place + 1}",
                variable,
                self._cell(None, number_format="@" if variable.levels else "General", **_TYPED),
                *(self._cell(None if variable.levels else end, **_CENTRED) for end in ends),
                self._cell(Formula(mark), **_MARK),
            )
        return coded

    def _coded(self, variable: Variable, typed: str) -> Vector:
        """One input as the network's columns. What is not valid counts as 0, and is not shown."""
        if not variable.levels:
            self._allow(typed, "decimal", "-1E+100", "1E+100")
            return [f"IF(ISNUMBER({typed}),{typed},0)"]
        words = [
            str(it).removesuffix(".0") if isinstance(it, float) else str(it)
            for it in variable.levels
        ]
        levels = self.working.values(variable.symbol, words)
        self._allow(typed, "list", span(levels))
        # Unlike MATCH, EXACT reads no * or ? as a wildcard.
        differ_in_case = len({word.upper() for word in words}) < len(words)
        tidy = 'TRIM({}&"")' if differ_in_case else 'UPPER(TRIM({}&""))'
        pattern = f"IF(EXACT({tidy.format(typed)},{tidy}),1,0)"
        return self.working.each(variable.symbol, pattern, levels)

    def _outside(self) -> Iterator[str]:
        for variable, typed in zip(self.model.cases.inputs, self.typed, strict=True):
            low, high = typed.replace("B", "C"), typed.replace("B", "D")
            beyond = f"IF(ISNUMBER({typed}),IF(OR({typed}<{low},{typed}>{high}),1,0),0)"
            yield "0" if variable.levels else beyond

    def _add_results(self, coded: Vector) -> None:
        model, percent = self.model, 100 * self.project.level
        outputs = {each: self.working.committee(each, coded) for each in model.committees}
        any_number = any(not target.levels for target in model.cases.targets) and model.validated
        ends = _("{percent:g} % from"), _("{percent:g} % to")
        headers = [end.format(percent=percent) if any_number else "" for end in ends]
        self.form += [[], []]
        self._add_header(_("Result"), _("Predicted"), *headers, _("Marks"))
        for index, target in enumerate(model.cases.targets):
            committee, columns = model.place_of(index)
            self.working.values(target.caption)
            add = self._add_class if target.levels else self._add_number
            add(index, outputs[committee][columns])

    def _add_number(self, index: int, outputs: Vector) -> None:
        target, working = self.model.cases.targets[index], self.working
        answers = working.limited(outputs, [target.low], [target.high])
        reach = half_width(self.model.residuals()[:, index], self.project.level)
        ends: Vector = ['""', '""']
        if not math.isnan(reach):
            (half,) = working.values(_("Half the interval"), [reach])
            ends = working.formulas(_("Interval"), [f"{answers[0]}{sign}{half}" for sign in "-+"])
            ends = working.limited(ends, [target.low] * 2, [target.high] * 2)
        # Whole measurements still have fractional predictions.
        shown = number_format(self.model.cases.y[:, index] * (1 + 1e-7))
        self._add_named(
            f"out_{index + 1}",
            target,
            self._result(answers[0], number_format=shown, **_ANSWER),
            *(self._result(end, number_format=shown, **_CENTRED) for end in ends),
            self._result(self.mark, **_MARK),
        )

    def _add_class(self, index: int, outputs: Vector) -> None:
        target = self.model.cases.targets[index]
        chances = self.working.softmax(outputs, self.model.heads[index].sharpness)
        labels, every = span(self.working.values(_("Class"), target.levels)), span(chances)
        label = self._result(f"INDEX({labels},1,MATCH(MAX({every}),{every},0))", **_ANSWER)
        mark = self._result(self.mark, **_MARK)
        self._add_named(f"out_{index + 1}", target, label, None, None, mark)
        for level, chance in zip(target.levels, chances, strict=True):
            title = _("Chance of {level}").format(level=level)
            self.form.append(
                [
                    self._cell(title, alignment=Alignment(horizontal="left", indent=2)),
                    self._result(chance, number_format="0.0%", **_CENTRED),
                ]
            )

    def _add_header(self, *headers: str) -> None:
        self.form.append([self._cell(header, **HEADER_STYLE) for header in headers])

    def _add_named(self, name: str, variable: Variable, *cells: Cell | None) -> None:
        self.form.append([self._cell(heading_of(variable, self.project)), *cells])
        address = f"{quote_sheetname(self.sheet.title)}!$B${len(self.form)}"
        self.sheet.parent.defined_names.add(DefinedName(name, attr_text=address))

    def _allow(self, typed: str, kind: str, first: str, second: str | None = None) -> None:
        rule = DataValidation(kind, first, second, allow_blank=True, showErrorMessage=True)
        rule.add(typed.replace("$", ""))
        self.sheet.data_validations.append(rule)

    def _result(self, formula: str, **style: Any) -> Cell:
        return self._cell(Formula(f'IF({self.ready},{formula},"")'), **style)

    def _cell(self, value: Any, **style: Any) -> Cell:
        result = cell(self.sheet, value, **style)
        if isinstance(value, Formula):
            result.value = f"={value}"
        return result

    def _set_up(self) -> None:
        sheet, cases = self.sheet, self.model.cases
        labels = [heading_of(it, self.project) for it in (*cases.inputs, *cases.targets)]
        widths = min(max(28, *map(text_width, labels)) + 2, 60), 18, 14, 14, 30
        for place, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(place)].width = width
        first = self.working.first_row
        sheet.row_dimensions.group(first, first + len(self.working.rows) - 1, hidden=True)
        sheet.sheet_properties.outlinePr.summaryBelow = False
        sheet.print_area = f"A1:E{len(self.form)}"
        sheet.sheet_view.showGridLines = False
        selection = sheet.sheet_view.selection[0]
        selection.activeCell = selection.sqref = self.typed[0].replace("$", "")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
