import os
import re
import subprocess
import sys
from dataclasses import replace

import docx
import pytest
from docx.oxml.ns import qn

import geoopt_gui as geo
from geoopt_gui.api.compare import compare_dataset
from geoopt_gui.api.export import export_report
from geoopt_gui.export.report.columns import PAGE, TextColumn, page_parts, shown
from geoopt_gui.ground.imports.plan import read_plan
from geoopt_gui.ground.panel import Ranges
from geoopt_gui.paths import SAMPLES
from geoopt_gui.progress import as_job, finish
from geoopt_gui.project.project import Project

pytestmark = pytest.mark.filterwarnings("ignore::geoopt_gui.problems.ProblemWarning")

QUICK = {"method": "pso-bp", "iterations": 3, "epochs": 8, "folds": 2, "hidden": 3}


@pytest.fixture
def reported(tmp_path):
    def report(project):
        finish(export_report(project, tmp_path / "a.docx", lambda _contents: as_job("", list)))
        return docx.Document(tmp_path / "a.docx")

    return report


def paragraphs(document, style):
    return [it.text for it in document.paragraphs if it.style.name == style]


def headings(document):
    return [text.split(maxsplit=1)[1] for text in paragraphs(document, "Heading 1")]


def cells(document):
    return [cell.text for table in document.tables for row in table.rows for cell in row.cells]


def test_the_report_tells_the_models_own_story(made_up, reported):
    model, new = geo.fit(made_up(), ["y"], **QUICK), made_up(70, seed=1)
    options = {"seeds": 1, "folds": 2, "epochs": 3}
    comparison = finish(compare_dataset(model.project.dataset, ["bp"], options))
    document = reported(replace(model.project_with(new), comparison=comparison))
    assert headings(document) == [
        "Summary",
        "The data and its checks",
        "Method",
        "Scores and verdict",
        "Predictions",
        "Comparison",
        "Repeating this work",
        "References",
        "Signatures",
    ]
    text = "\n".join(it.text for it in document.paragraphs)
    assert model.verdicts["y"] in text
    assert "The workbook holds all 70 rows." in text
    assert re.findall(r"\[(\d)\]", text) == ["1", "2", "1", "2"]
    assert "[1] Kennedy" in text
    assert "[2] Hagan" in text
    first = next(cell for cell in cells(document) if "\n(" in cell)
    expected = model.predict(new).iloc[0][["y", "y_low", "y_high"]].tolist()
    assert list(map(float, re.findall(r"-?[\d.]+", first))) == pytest.approx(expected, abs=1e-3)
    assert "SYNTHETIC" not in text + document.sections[0].header.paragraphs[0].text


def test_a_mine_plan_alone_gives_a_marked_report_on_a4(reported):
    site, _problems = finish(read_plan(SAMPLES / "mine_plan.xlsx", True))
    document = reported(
        Project(site=replace(site, panels=(replace(site.panels[0], ranges=Ranges()),)))
    )
    assert headings(document)[1:4] == ["Ground movement", "Damage to buildings", "Back-analysis"]
    assert set(site.buildings.names) <= set(cells(document))
    page = document.sections[0]
    assert "Demonstration data, not for design" in page.header.paragraphs[0].text
    assert (round(page.page_width.mm), round(page.page_height.mm)) == (210, 297)
    assert 'w:instr="PAGE"' in page.footer._element.xml
    for style in ("Normal", "Heading 1", "Table Text"):
        assert document.styles[style].element.rPr.rFonts.get(qn("w:eastAsia")).startswith("Sim")


def test_a_model_that_is_out_of_date_says_so(made_up, reported):
    project = geo.fit(made_up(), ["y"], **QUICK).project
    document = reported(replace(project, settings=project.settings.adjusted(seed=987)))
    assert "out of date" in paragraphs(document, "Warning")[0]
    assert "987" not in cells(document)


@pytest.mark.parametrize("text", ["=1+1", "<b>x</b>"])
def test_users_text_stays_text(text, marked_up, reported):
    found = cells(reported(marked_up(text)))
    assert {f"{text} {it}" for it in ("sheet", "input", "target", "case 1")} <= set(found)
    assert any(f"{text} label (" in cell for cell in found)


def test_a_wide_table_is_split_without_losing_a_column():
    columns = [TextColumn(f"h{at}", ["1234567.89"]) for at in range(25)]
    parts = page_parts(columns, 1)
    assert all(part[0] == columns[0] and sum(it.needed for it in part) <= PAGE for part in parts)
    assert [it for part in parts for it in part[1:]] == columns[1:]


def test_numbers_follow_excels_formats():
    pairs = (0.256, "0%"), (-0.001, "0.0"), (2.0, "0"), (2e-7, "0.00E+00"), (0.5, "General")
    assert [shown(*pair) for pair in pairs] == ["26%", "0.0", "2", "2.00e-07", "0.5"]


def test_the_command_line_draws_figures_with_no_display(made_up, tmp_path):
    made_up().to_csv(tmp_path / "a.csv", index=False)
    command = "train a.csv --target y --method bp --epochs 5 --excel a.xlsx --report a.docx"
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    subprocess.run(
        [sys.executable, "-m", "geoopt_gui.cli", *command.split()],
        cwd=tmp_path,
        env={name: value for name, value in os.environ.items() if name not in hidden},
        check=True,
        capture_output=True,
    )
    assert len(docx.Document(tmp_path / "a.docx").inline_shapes) == 3
    assert (tmp_path / "a.xlsx").exists()
