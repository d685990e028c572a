import os
import re
import subprocess
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from docx.oxml.ns import qn

import geoopt_gui as geo
from geoopt_gui import word_report
from geoopt_gui.api.compare import compare_dataset
from geoopt_gui.cli import main
from geoopt_gui.export.report.columns import TextColumn, page_parts
from geoopt_gui.export.table import formatted
from geoopt_gui.ground.assessment import View, assess
from geoopt_gui.ground.panel import Panel, Parameters, Rectangle, Seam
from geoopt_gui.ground.protected import Buildings
from geoopt_gui.ground.site import Change, Scenario, Site
from geoopt_gui.paths import SAMPLES
from geoopt_gui.progress import as_job, finish
from geoopt_gui.project.file import load_project, save_project
from geoopt_gui.project.new_face import NewFace
from geoopt_gui.project.project import Project
from geoopt_gui.project.report import ReportChoices
from geoopt_gui.views.report import chapters_offered

pytestmark = pytest.mark.filterwarnings("ignore::geoopt_gui.problems.ProblemWarning")

QUICK = {"method": "pso-bp", "iterations": 3, "epochs": 8, "folds": 2, "hidden": 3}
# Fully mined: W is 1000 M q = 2,250 mm, and the tilt is W / r = 22.5 mm/m.
WIDE = Panel(
    "3301",
    Rectangle(strike_length=800, dip_length=600),
    Seam(depth=200, thickness=3),
    Parameters(q=0.75, tan_beta=2, s_over_H=0),
)


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    monkeypatch.setattr(
        word_report, "draw", lambda figures, _: as_job("", lambda: [[]] * len(figures))
    )


@pytest.fixture
def reported(tmp_path):
    def report(project):
        finish(word_report.reporting(project, tmp_path / "a.docx"))
        return docx.Document(tmp_path / "a.docx")

    return report


def paragraphs(document, style):
    style_id = document.styles[style].style_id
    return [it.text for it in document.paragraphs if it._p.style == style_id]


def headings(document):
    return [text.split("  ")[1] for text in paragraphs(document, "Heading 1")]


def rows(document):
    found = document.element.xpath(".//w:tr")
    return [["".join(p.text for p in cell.p_lst) for cell in row.tc_lst] for row in found]


def cells(document):
    return [cell for row in rows(document) for cell in row]


def prose(document):
    return "\n".join(it.text for it in document.paragraphs)


def first_page(document):
    return re.split(r"^[12]  \w.*$(?<!\t)", prose(document), flags=re.MULTILINE)[1]


def test_no_class_is_called_the_worst_until_the_user_says_which_is(made_up, reported):
    table = made_up().assign(y=lambda rows: (rows.y > 0) * 1)
    model = geo.fit(table, ["y"], **QUICK)
    project = model.project_with(table.drop(columns="y"))
    text = prose(reported(project))
    assert text.count("worst") == text.count("do not say which class is the worst") == 1
    count = (model.predict(table).y == 0).sum()
    text = prose(reported(project.with_worst_class("y", "0")))
    assert f"the worst is “0”, in {count} of the 40 cases" in text


def test_a_batch_is_summed_up_and_then_listed_whole(made_up, reported):
    model, new = geo.fit(made_up(), ["y"], **QUICK), made_up(70, seed=1)
    options = {"seeds": 1, "folds": 2, "epochs": 3}
    comparison = finish(compare_dataset(model.project.dataset, ["bp"], options))
    document = reported(replace(model.project_with(new), comparison=comparison))
    assert headings(document) == [
        *("Findings", "Predictions", "Reliability of the model", "Conclusions", "Every case"),
        *("Training of the model", "Comparison of methods", "The data and its checks", "Settings"),
    ]
    text, expected = prose(document), model.predict(new)[["y", "y_low", "y_high"]]
    assert model.verdicts["y"] in first_page(document) and text.count(model.verdicts["y"]) == 1
    assert f"The highest is Row {expected['y'].argmax() + 2}:" in first_page(document)
    assert f"The lowest is Row {expected['y'].argmin() + 2}:" in first_page(document)
    assert re.findall(r"\[(\d)\]", text) == ["1", "2", "1", "2"]
    answers = [it for it in cells(document) if re.fullmatch(r"\S+ \(\S+ (–|to) \S+\)", it)][-70:]
    listed = [list(map(float, re.findall(r"-?[\d.]+", it))) for it in answers]
    assert np.array(listed) == pytest.approx(expected.to_numpy(), abs=1e-3)
    assert "SYNTHETIC" not in text + document.sections[0].header.paragraphs[0].text


def test_marks_are_letters_and_the_cautious_reading_is_on_the_first_page(reported):
    random = np.random.default_rng(0)
    x = random.uniform(0, 1, 120)
    known = pd.DataFrame({"x": x, "class": np.where(x + random.normal(0, 0.3, 120) > 1, "b", "a")})
    model = geo.fit(known, ["class"], method="bp", epochs=10, folds=2)
    new = pd.DataFrame({"Chainage (m)": 50 * np.arange(40), "x": np.linspace(0.1, 1.6, 40)})
    document = reported(model.project_with(new))
    count = (model.predict(new)["class_cautious"] == "b").sum()
    assert f"class, cautious reading: “b” in {count} " in first_page(document)
    assert sum(it.startswith(("a (x)", "b (x)")) for it in cells(document)) > 10
    assert not any("training range" in it for it in cells(document) if "Cases" not in it)


def test_an_answer_that_must_not_be_used_says_so_beside_its_number(made_up, reported):
    model = geo.fit(made_up(), ["y"], **QUICK)
    document = reported(model.project_with(made_up(2).assign(a=[2, 90])))
    sound, far = (it for it in first_page(document).splitlines() if it.startswith("Row "))
    assert "do not use" in far and "do not use" not in sound
    document = reported(model.project_with(made_up(9).drop(columns="y").assign(a=[2] * 8 + [90])))
    assert "must not be used: 1 (Row 10)" in "".join(paragraphs(document, "List Number"))
    assert ["Row", "y", "Marks", "a", "b", "c"] in rows(document)


def test_a_check_that_cannot_be_held_against_the_model_is_in_the_conclusions(reported):
    table = geo.read_table(SAMPLES / "slope.xlsx")
    inputs = table.select_dtypes("number").iloc[:, :6]
    model = geo.fit(inputs.assign(Status=(inputs.iloc[:, 3] > 35) * 1), study="slope", **QUICK)
    document = reported(model.project_with(inputs.head(1)))
    assert "not compared with the classical check" in first_page(document)
    assert "The classical check gives: " in "".join(paragraphs(document, "List Number"))


def test_the_subsidence_report_leads_with_its_results_and_lists_every_house(reported):
    positions = np.column_stack([np.linspace(-400, 400, 75), np.full(75, 300.0)])
    houses = Buildings(tuple(f"House {at}" for at in range(75)), positions)
    thin = Scenario("Thin cut", {WIDE.id: Change(height=0.3)})
    project = Project(site=Site((WIDE,), houses, scenarios=(thin,)))
    document = reported(project)
    assert headings(document) == [
        *("Findings", "Mining conditions", "Parameters and their sources", "Method of prediction"),
        *("Movement and deformation", "Sections of the trough", "Course in time"),
        *("Protected objects", "Mining scenarios", "Conclusions", "Every building"),
    ]
    for words in ("by up to 2,250 mm", "tilt is 22.5 mm/m", "with 225 mm of subsidence", "(2017)"):
        assert words in first_page(document)
    assert prose(document).lower().count("unconfirmed") == 1
    assert "“Thin cut” does the least damage" in "".join(paragraphs(document, "List Number"))
    by_name = {row[0]: row for row in rows(document)}
    assert by_name["House 0"][1:4:2] == ["I", "None, or simple upkeep"]
    assert by_name["House 74"][1:4:2] == ["IV", "Major repair, or rebuilding"]
    assert set(houses.names) <= set(by_name)
    assert len(document.element.xpath(".//m:oMath")) == 4

    entries = [it.strip() for level in "12" for it in paragraphs(document, f"toc {level}")]
    assert entries == [it for level in "12" for it in paragraphs(document, f"Heading {level}")]
    anchors = document.element.xpath(".//w:hyperlink/@w:anchor")
    assert anchors == document.element.xpath(".//w:bookmarkStart/@w:name")


def test_panels_keep_their_own_sizes_when_they_are_not_listed_by_date(reported):
    late = replace(WIDE, start=date(2031, 1, 1))
    early = Panel("3302", Rectangle(east=3000, strike_length=500), start=date(2030, 1, 1))
    document = reported(Project(site=Site((late, early))))
    assert any(row[0] == "3301" and {"800", "600"} <= set(row) for row in rows(document))
    assert "cross the trough of panel 3301" in prose(document)


def test_stand_ins_are_named_and_the_reader_gets_no_prompt(reported):
    document = reported(Project(site=Site((replace(WIDE, stand_ins=("depth", "q")),))))
    assert "for 3301: Depth H, q." in first_page(document)
    assert {"200*", "0.75*", "0.3"} <= set(cells(document))
    assert "stand-ins are replaced" in paragraphs(document, "List Number")[0]
    assert "Check them" not in prose(document)


def test_a_report_states_a_problem_without_the_advice_that_the_window_gives(reported):
    site = Site((WIDE, replace(WIDE, name="3302", id=2)))
    (problem,) = (it for it in finish(assess(site, View())).problems if it.code == "mined-once")
    assert "two slices" in problem.message
    text = prose(reported(Project(site=site)))
    assert "claim the same" in text
    assert "two slices" not in text


def test_the_commands_take_the_cover_and_chapters_from_the_project_and_the_options(tmp_path):
    saved, path = tmp_path / "a.geoopt", str(tmp_path / "a.docx")
    choices = ReportChoices().changed({"client": "East & <Mine>", "author": "Li"}, ["method"])
    save_project(Project(site=Site((WIDE,)), report=choices), saved)
    assert load_project(saved).report == choices
    options = ["--cover", "author=Wang", "--azimuth", "30"]
    assert main(["basin", str(saved), "--report", path, *options]) == 0
    document = docx.Document(path)
    assert rows(document)[1:3] == [["Client", "East & <Mine>"], ["Prepared by", "Wang"]]
    assert "Method of prediction" not in headings(document)
    assert "along an azimuth of 30°" in prose(document)
    geo.export_report(saved, path, leave_out=["maps"], date=date(2030, 1, 2))
    document = docx.Document(path)
    assert ["Date", "2030-01-02"] in rows(document)
    assert {"Method of prediction", "Movement and deformation"} & set(headings(document)) == {
        "Method of prediction"
    }
    for wrong in ({"leave_out": ["mpas"]}, {"clinet": "A"}):
        with pytest.raises(geo.ProblemError, match="is not one of"):
            geo.export_report(saved, path, **wrong)


def test_a_station_has_its_own_marked_report_on_a4(tmp_path, capsys):
    path = str(tmp_path / "a.docx")
    assert main(["back-analyse", str(SAMPLES / "station.xlsx"), "--report", path]) == 0
    q = float(re.search(r"^q,([\d.]+)", capsys.readouterr().out, re.MULTILINE)[1])
    document = docx.Document(path)
    assert headings(document)[:7] == [
        *("Findings", "Observation lines", "Measured curves", "Angles and speeds"),
        *("Fit to the survey", "Conclusions", "Every peg"),
    ]
    assert float(re.search(r"q = ([\d.]+)", first_page(document))[1]) == pytest.approx(q, abs=1e-3)
    page = document.sections[0]
    for header in (page.header, page.first_page_header):
        assert "Demonstration data, not for design" in header.paragraphs[0].text
    assert (round(page.page_width.mm), round(page.page_height.mm)) == (210, 297)
    for style in ("Normal", "Heading 1", "Table Text"):
        assert document.styles[style].element.rPr.rFonts.get(qn("w:eastAsia")).startswith("Sim")


def test_a_blunder_is_not_reported_as_the_largest_subsidence(tmp_path):
    panel = {"north": 0, "east": 0, "strike_azimuth": 90, "strike_length": 800, "dip_length": 600}
    panel |= {"depth": 200, "dip": 0, "thickness": 3, "q": 0.75, "b": 0.3, "tan_beta": 2}
    panel |= {"s_over_H": 0.05, "theta": 90}
    pegs = pd.DataFrame({"north": np.arange(-200, 320, 20), "east": 400})
    pegs["W (mm)"] = geo.ground_movement([panel], pegs)["W"].round()
    pegs.loc[22, "W (mm)"] += 900
    pd.DataFrame([panel]).to_csv(tmp_path / "plan.csv", index=False)
    pegs.to_csv(tmp_path / "pegs.csv", index=False)
    plan, survey, path = (str(tmp_path / it) for it in ("plan.csv", "pegs.csv", "a.docx"))
    assert main(["back-analyse", plan, survey, "--report", path]) == 0
    assert "largest measured subsidence is 2,250 mm" in first_page(docx.Document(path))


def test_an_estimate_alone_gives_a_report(reported):
    project = Project(face=NewFace(overburden="hard", H=400, M=3, alpha=5))
    q = geo.estimate_parameters([{"overburden": "hard", "H": 400, "M": 3, "alpha": 5}]).iloc[0]
    document = reported(project)
    assert f"q = {q['q']:.2f} ({q['q_low']:.2f} – {q['q_high']:.2f})" in first_page(document)
    assert headings(document) == ["Findings", "Estimate of the parameters", "Conclusions"]
    assert chapters_offered(project) == ["estimate", "conclusions"]


@pytest.mark.parametrize("name", ["custom", "groundwater", "rockburst", "seismic", "slope"])
def test_projects_of_the_first_format_report(name, reported):
    project = load_project(Path(__file__).parents[1] / "project" / "format_1" / f"{name}.geoopt")
    document = reported(project)
    assert "The model predicts" in first_page(document)
    assert not (project.model.cases.synthetic and "can serve" in prose(document))


def test_a_model_or_comparison_that_is_out_of_date_says_so(made_up, reported):
    project = geo.fit(made_up(), ["y"], **QUICK).project
    comparison = finish(compare_dataset(project.dataset, ["linear"], {"seeds": 1, "folds": 2}))
    edited = project.dataset.with_row_states([3], "wrong")
    text = first_page(reported(replace(project, comparison=comparison, dataset=edited)))
    assert "the data has changed since this comparison" in text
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
    parts = page_parts(columns, 1, 94)
    assert all(part[0] == columns[0] and sum(it.needed for it in part) <= 94 for part in parts)
    assert [it for part in parts for it in part[1:]] == columns[1:]


def test_a_cell_has_no_negative_zero_and_may_be_a_date_or_a_gap():
    pairs = (0.256, ".0%"), (-0.001, ".1f"), (0.5, ""), (date(2030, 1, 2), ""), (np.nan, ".1f")
    assert [formatted(*pair) for pair in pairs] == ["26%", "0.0", "0.5", "2030-01-02", ""]


def test_the_command_line_draws_figures_with_no_display(made_up, tmp_path):
    made_up().to_csv(tmp_path / "a.csv", index=False)
    command = "train a.csv --target y --method bp --epochs 5 --excel a.xlsx --report a.docx"
    command += " --out a.geoopt --cover client=East"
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
    assert load_project(tmp_path / "a.geoopt").report.cover.client == "East"
