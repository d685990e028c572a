"""Text that bypasses the catalogue shows up as English words in a Chinese window or export."""

import re

import pyqtgraph as pg
import pytest
from docx import Document
from openpyxl import load_workbook
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractItemView,
    QGraphicsScene,
    QGraphicsTextItem,
    QGraphicsView,
    QLabel,
    QTabWidget,
)

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.export.ground.plan import write_plan_template
from geoopt_gui.export.template import write_template
from geoopt_gui.i18n import _, set_language
from geoopt_gui.learning.comparison.record import CompareSettings, CompareSetup
from geoopt_gui.progress import finish
from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.reading import open_table
from geoopt_gui.ui.page_list import PAGES
from geoopt_gui.ui.preferences import preferences

# File names, and the names, units and symbols that Chinese engineers write in Latin letters.
KEPT = re.compile(
    r"\S+\.xlsx|mine_plan|"
    r"GeoOpt|geoopt|Excel|Word|Python|Language|English|Ctrl|Shift|Esc|Bishop|Brier|Knothe"
    r"|Pearson|Russenes|Sobol|softmax|logsig|tanh?|cos|Wet|Wmax|(min|max|exp|sign)\("
)
PROPERTIES = ("text", "title", "toolTip", "placeholderText", "accessibleName", "windowTitle")
ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole)


def english_in(texts):
    """The texts with a word of three or more letters that is not all capitals."""
    texts = {text for text in texts if isinstance(text, str)}
    return sorted(text for text in texts if re.search("[A-Za-z][a-z]{2}", KEPT.sub("", text)))


def plain(text):
    is_rich = isinstance(text, str) and re.search(r"</\w+>", text)
    return QTextDocumentFragment.fromHtml(text).toPlainText() if is_rich else text


def model_texts(view):
    model = view.model()
    columns = model.columnCount() if view.inherits("QTableView") else 1
    for role in ROLES:
        for column in range(columns):
            yield model.headerData(column, Qt.Orientation.Horizontal, role)
            for row in range(min(model.rowCount(), 15)):
                yield model.index(row, column).data(role)
                yield model.headerData(row, Qt.Orientation.Vertical, role)


def plot_texts(view):
    for item in view.scene().items():
        if isinstance(item, QGraphicsTextItem):
            yield item.toPlainText()
        elif isinstance(item, pg.AxisItem):
            yield from (text for level in item._tickLevels or () for _at, text in level)


def texts_in(parent):
    """The scenes of plots hold pyqtgraph's own menu, which is never shown."""
    for child in [parent, *parent.findChildren(QObject)]:
        if isinstance(child.parent(), QGraphicsScene):
            continue
        yield from (plain(child.property(name)) for name in PROPERTIES)
        if isinstance(child, QTabWidget):
            yield from map(child.tabText, range(child.count()))
        elif isinstance(child, QGraphicsView):
            yield from plot_texts(child)
        elif isinstance(child, QAbstractItemView) and child.model():
            yield from map(plain, model_texts(child))


def every_tab(page, idle):
    idle()
    yield from texts_in(page)
    for tabs in page.findChildren(QTabWidget):
        for index in filter(tabs.isTabVisible, range(tabs.count())):
            tabs.setCurrentIndex(index)
            idle()
            yield from texts_in(tabs.currentWidget())


def workbook_texts(path):
    """Formulas and the settings' own names and values are the same in every language."""
    for sheet in load_workbook(path):
        yield sheet.title
        for row in sheet.iter_rows():
            cells = row[:1] if _("Settings") in sheet.title else row
            yield from (cell.value for cell in cells if cell.data_type != "f")


def report_texts(path):
    """References are cited in their own language."""
    document = Document(path)
    yield from (it.text for it in document.paragraphs if not re.match(r"\[\d+\]", it.text))
    for table in document.tables:
        is_settings = table.cell(0, 0).text == _("Setting")
        for row in table.rows:
            yield from (cell.text for cell in row.cells[: 1 if is_settings else None])


@pytest.fixture(autouse=True)
def chinese(home):
    preferences().setValue("language", "zh_CN")
    set_language("zh_CN")


@pytest.fixture
def predict(window, session, idle):
    """Call it with a study to train on its sample and predict a typical case."""

    def run(study):
        window.page("start").cards[study].sample.click()
        idle()
        quick = session.project.settings.adjusted(members=2, folds=2, iterations=2, epochs=3)
        session.update(settings=quick)
        window.page("train").train()
        idle()
        window.page("predict").case.typical.click()
        idle()
        assert window.page("predict").answers.estimates

    return run


@pytest.fixture
def export(window, user, idle, tmp_path):
    def write(command, name):
        user.files.append(tmp_path / name)
        window.menus.commands[command].trigger()
        idle()
        return tmp_path / name

    return write


def test_the_empty_window_and_a_planted_english_label(window, idle):
    QLabel("Not translated", window)
    texts = [text for key in PAGES for text in every_tab(window.page(key), idle)]
    assert english_in([*texts, *texts_in(window)]) == ["Not translated"]


@pytest.mark.parametrize("study", [key for key, study in STUDIES.items() if study.sample])
def test_each_study_and_its_workbook(window, session, idle, predict, export, study):
    predict(study)
    pages = ("data", "train", "results", "predict")
    assert english_in(text for key in pages for text in every_tab(window.page(key), idle)) == []
    workbook = export("workbook", "results.xlsx")
    assert english_in(workbook_texts(workbook)) == []

    set_language("en")
    again = Dataset.suggest(finish(open_table(workbook, "数据")))
    assert again.study == study and again.cases.synthetic
    assert again.cases.fingerprint == session.project.dataset.cases.fingerprint


def test_comparison_ground_movement_and_the_report(window, idle, predict, export):
    predict("rockburst")
    compare = window.page("compare")
    window.session.update(compare_setup=CompareSetup(("own", "mean"), CompareSettings(seeds=1)))
    compare.compare()
    assert english_in(every_tab(compare, idle)) == [] and compare.rankings

    ground = window.page("ground")
    ground.plan.open_sample()
    idle()
    assert english_in(every_tab(ground, idle)) == []
    station = window.page("station")
    idle()
    station.fit.click()
    assert english_in(every_tab(station, idle)) == [] and station.analysis

    assert english_in(workbook_texts(export("workbook", "results.xlsx"))) == []
    assert english_in(report_texts(export("report", "report.docx"))) == []


def test_templates(tmp_path):
    path = tmp_path / "template.xlsx"
    for job in (write_plan_template(path), *(write_template(key, path) for key in STUDIES)):
        finish(job)
        assert english_in(workbook_texts(path)) == []
