import openpyxl
import pytest

from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.standard import Standard, standard_rows
from geoopt_gui.export.template import write_template
from geoopt_gui.i18n import LANGUAGES, set_language
from geoopt_gui.problems import ProblemError
from geoopt_gui.progress import finish
from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.reading import open_table


def cell(column, row):
    if column.levels:
        return column.levels[row % 2].label
    return column.low + (min(column.high or 90, 90) - column.low) * (row + 1) / 7


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("key", [key for key, study in STUDIES.items() if study.columns])
def test_a_filled_template_matches_its_study_in_any_language(tmp_path, key, language):
    path, study = tmp_path / "template.xlsx", STUDIES[key]
    set_language(language)
    finish(write_template(key, path))
    set_language("en")
    book = openpyxl.load_workbook(path)
    for row in range(4):
        book.active.append([3201 + 7 * row, *(cell(it, row) for it in study.columns.values())])
    book.save(path)
    dataset = Dataset.suggest(finish(open_table(path)))
    assert dataset.study == key
    assert [role.key for role in dataset.roles] == ["", *study.columns]
    assert dataset.roles[0].role == "id"
    assert len(dataset.table.frame) == 4


def test_the_blank_template_defines_n_and_holds_no_cases(tmp_path):
    path = tmp_path / "template.xlsx"
    finish(write_template("subsidence", path))
    assert any("√(n1·n3)" in row[0] for row in openpyxl.load_workbook(path).active.values)
    with pytest.raises(ProblemError, match="No cases"):
        finish(open_table(path))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_partly_filled_standard_template_is_a_standard(tmp_path, language):
    path = tmp_path / "standard.xlsx"
    set_language(language)
    finish(write_template("standard", path))
    book = openpyxl.load_workbook(path)
    book.active.append(["Depth", "m", ">20", "10~20", "<10"])
    book.active.append(["Cover", None, 12, 6, 1])
    book.save(path)
    standard = Standard.of(standard_rows(finish(open_table(path))))
    assert standard.grades == ("I", "II", "III")
    assert [indicator.name for indicator in standard.indicators] == ["Depth (m)", "Cover"]
