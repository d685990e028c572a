"""The few modal questions: which file, and whether to go on."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QDir, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog, QMessageBox

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.ui.preferences import preference, preferences

TABLE_PATTERNS = "*.xlsx *.xlsm *.xlsb *.xls *.ods *.csv *.tsv *.txt"


def table_filter() -> str:
    return f"{_('Tables')} ({TABLE_PATTERNS});;{_('All files')} (*)"


def workbook_filter() -> str:
    return f"{_('Excel workbooks')} (*.xlsx)"


def file_to_open(title: str, name_filter: str) -> Path | None:
    dialog = _file_dialog(title, name_filter)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def file_to_save(title: str, name_filter: str, suggested_name: str) -> Path | None:
    dialog = _file_dialog(title, name_filter)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(suggested_name).suffix)
    dialog.selectFile(suggested_name)
    return _chosen(dialog)


def ask(question: str, answers: Mapping[str, str]) -> str | None:
    """The key of the chosen answer, or None for Cancel. The first answer is the default."""
    box = QMessageBox(QMessageBox.Icon.Warning, "GeoOpt", "", parent=QApplication.activeWindow())
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    buttons = {
        key: box.addButton(text, QMessageBox.ButtonRole.AcceptRole) for key, text in answers.items()
    }
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(next(iter(buttons.values())))
    box.exec()
    box.deleteLater()
    return next((key for key, button in buttons.items() if button is box.clickedButton()), None)


def ask_text(title: str, text: str) -> str | None:
    typed, accepted = QInputDialog.getText(QApplication.activeWindow(), "GeoOpt", title, text=text)
    return typed if accepted else None


def another_try(problem: Problem, path: Path, title: str, name_filter: str) -> Path | None:
    """Where to write after a write has failed, or None to give up."""
    answer = ask(problem.message, {"again": _("Try again"), "elsewhere": _("Save elsewhere…")})
    if answer == "elsewhere":
        return file_to_save(title, name_filter, path.name)
    return path if answer else None


def _file_dialog(title: str, name_filter: str) -> QFileDialog:
    folder = preference("folder", QDir.homePath())
    return QFileDialog(QApplication.activeWindow(), title, folder, name_filter)


def _chosen(dialog: QFileDialog) -> Path | None:
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return None
    path = Path(dialog.selectedFiles()[0])
    preferences().setValue("folder", str(path.parent))
    return path
