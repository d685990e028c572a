from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from geoopt_gui.dataset.corrections import UNRECORDED
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.dataset.updates.appending import append_matching, appended
from geoopt_gui.dataset.updates.reloading import reloaded
from geoopt_gui.problems import ProblemError
from geoopt_gui.project.file import load_project, save_project
from geoopt_gui.project.project import Project
from geoopt_gui.tables.reading import table_from_rows, table_from_text

HEADER = ["No.", "Depth (m)", "Charge (kg)", "Rock", "PPV (mm/s)"]
ROWS = [[10 + 3 * i, 200 - 7 * i, ("tuff", "shale")[i % 2], 5 + i * i / 4] for i in range(14)]


def sheet(rows=ROWS, header=HEADER, title=()):
    """The rows are numbered afresh, as a spreadsheet's formula would."""
    lines = [*title, header, *([number, *row] for number, row in enumerate(rows, 1))]
    return table_from_text("\n".join("\t".join(map(str, line)) for line in lines))


def codes(update):
    return [problem.code for problem in update.problems]


def by_depth(dataset):
    frame = dataset.table.frame
    return {
        depth: (charge, dataset.row_states.get(row))
        for row, depth, charge in zip(frame.index, frame.iloc[:, 1], frame.iloc[:, 2], strict=True)
    }


@pytest.fixture(scope="module")
def worked():
    """The charge at 16 m is corrected, the row at 22 m excluded, and Rock is not used."""
    dataset = Dataset.suggest(sheet()).with_role("Rock", role="ignored")
    return dataset.with_cells({(3, 2): "18.6"}).with_row_states([5], "wrong")


def test_appending_matches_names_converts_units_and_skips_what_is_there(worked):
    new = table_from_rows(
        ["ppv (cm/s)", "Operator", "charge (kg)", "Depth (cm)", "Rock"],
        [
            [0.6, "Li", 186, 1600, "tuff"],
            [2.5, "Li", "<5", 9900, "slate"],
            [0.5, "Li", 200, 1000, "tuff"],
        ],
    )
    update = appended(worked, new)
    frame = update.dataset.table.frame
    assert len(frame) == 15
    assert frame.iloc[-1, [1, 3, 4]].tolist() == [99, "slate", 25]
    assert update.dataset.table.typed("Charge (kg)")[-1] == "<5"
    assert [it.row for it in update.problems if it.code == "already-there"] == [3, 1]
    assert "Operator" in update.problems[codes(update).index("columns-not-appended")].message
    assert update.dataset.roles == worked.roles and update.dataset.row_states == {5: "wrong"}


def test_appending_to_a_study_keeps_the_tables_own_unit(dataset, slopes, table):
    slopes["c (MPa)"] = slopes.pop("c (kPa)") / 1000
    new = {"重度": [20], "黏聚力/kPa": 35, "内摩擦角": 25, "坡角": 30, "坡高": 12, "安全系数": 1.4}
    update = appended(dataset(slopes), table(new))
    assert update.dataset.table.frame["c (MPa)"].iloc[-1] == 0.035
    assert_allclose(update.dataset.cases.x[-1], [20, 35, 25, 30, 12, np.nan])
    assert "columns-blank" in codes(update)


def test_a_blank_that_means_zero_is_still_the_same_row(dataset, table):
    columns = {"Lime (%)": [None, 2, 3], "y": [1.5, 2.5, 4]}
    assert len(appended(dataset(columns, blank_is_zero="Lime"), table(columns)).dataset.cases) == 3


def test_a_row_with_odd_cells_is_known_again():
    odd = sheet([["1200 cm", "<5", "tuff", "2~3"], *ROWS])
    corrected = Dataset.suggest(odd).with_cells({(1, 1): "13"})
    assert "had: 15" in appended(corrected, odd).summary


def test_other_headers_are_offered_and_then_appended(worked):
    new = table_from_rows(["孔深 (m)", "药量 (kg)", "PPV"], [[77, 12, 3.5]])
    proposed = append_matching(worked, new).proposed
    assert proposed == {"Depth (m)": "孔深 (m)", "Charge (kg)": "药量 (kg)"}
    assert appended(worked, new, proposed).dataset.cases.x[-1].tolist() == [77, 12]


@pytest.mark.parametrize(
    ("headers", "notes", "code"),
    [
        (["u", "v"], [], "no-shared-columns"),
        (["Depth (m)", "PPV"], ["SYNTHETIC"], "synthetic-rows"),
    ],
)
def test_rows_that_cannot_be_appended(worked, headers, notes, code):
    with pytest.raises(ProblemError) as refusal:
        appended(worked, table_from_rows(headers, [[1, 2]], notes=notes))
    assert refusal.value.problem.code == code


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.permutations(ROWS), st.integers(0, 14), st.booleans())
def test_reloading_follows_rows_however_the_file_was_sorted(worked, rows, place, has_title):
    rows = [row for row in rows if row[0] != 40]
    rows.insert(place, [99, 1, "tuff", 2])
    update = reloaded(worked, sheet(rows, title=[["Blasts in March"]] * has_title))
    expected = {row[0]: (row[1], None) for row in rows} | {16: (18.6, None), 22: (172, "wrong")}
    assert by_depth(update.dataset) == expected
    assert update.dataset.roles == worked.roles and not update.problems
    assert "new: 1; changed: 0; gone: 1" in update.summary
    assert by_depth(reloaded(update.dataset, sheet(rows[::-1])).dataset) == expected


def changed(depth, place, value):
    return [[*row[:place], value, *row[place + 1 :]] if row[0] == depth else row for row in ROWS]


@pytest.mark.parametrize(
    ("rows", "charge", "corrections", "told"),
    [
        (changed(16, 3, 6.5), 18.6, 1, []),
        (changed(16, 1, 18.6), 18.6, 0, []),
        (changed(16, 1, 19), 19, 0, ["correction-lost"]),
        (changed(22, 3, 1.5), 18.6, 1, ["marked-row-changed"]),
        (ROWS[:4] + ROWS[5:], 18.6, 1, ["exclusion-lost"]),
        (ROWS[:2] + ROWS[3:], None, 0, ["correction-lost"]),
    ],
)
def test_what_the_file_changed_wins_and_is_told(worked, rows, charge, corrections, told):
    update = reloaded(worked, sheet(rows))
    assert by_depth(update.dataset).get(16, [None])[0] == charge
    assert (len(update.dataset.corrections.originals), codes(update)) == (corrections, told)


def test_appended_rows_stay_until_the_file_has_them(worked):
    extra = [[70, 33, "tuff", 4.5], [80, 44, "shale", 7]]
    dataset = appended(worked, sheet(extra)).dataset.with_row_states([16], "held_out")
    again = reloaded(dataset, sheet([extra[0], *ROWS])).dataset
    assert again.table.frame["Depth (m)"].tolist() == [70, *(row[0] for row in ROWS), 80]
    assert (again.added_rows, by_depth(again)[80]) == ((16,), (44, "held_out"))


def test_typed_headers_and_columns_and_a_new_unit_carry_over(worked):
    typed = {(0, 3): "Lithology", (0, 5): "Delay (ms)", (2, 5): "25", (15, 1): "60", (15, 4): "3"}
    rows = [[100 * row[0], *row[1:]] for row in ROWS[::-1]]
    update = reloaded(worked.with_cells(typed), sheet(rows, ["No.", "Depth (cm)", *HEADER[2:]]))
    frame = update.dataset.table.frame.set_index("Depth (cm)")
    assert frame["Delay (ms)"].dropna().to_dict() == {1300: 25}
    assert (frame.loc[1600, "Charge (kg)"], frame.loc[6000, "PPV (mm/s)"]) == (18.6, 3)
    assert [(it.header, it.role, it.unit) for it in update.dataset.roles[1:4:2]] == [
        ("Depth (cm)", "input", "cm"),
        ("Lithology", "ignored", ""),
    ]


def test_with_no_record_of_corrections_every_difference_is_told(worked):
    old = replace(
        worked.with_cells({(15, 1): "60", (15, 4): "3"}), corrections=UNRECORDED, added_rows=()
    )
    update = reloaded(old, sheet())
    assert [it.place for it in update.problems] == ["C4", "16:16"]
    assert "“18.6”" in update.problems[0].message
    assert update.dataset.row_states == {5: "wrong", 15: "wrong"}


def test_another_table_is_refused(worked):
    with pytest.raises(ProblemError, match="no longer has most"):
        reloaded(worked, sheet(header=list("abcde")))


def test_corrections_are_saved_and_typing_back_forgets_one(worked, tmp_path):
    save_project(Project(dataset=worked.with_cells({(15, 1): "60"})), tmp_path / "p.geoopt")
    opened = load_project(tmp_path / "p.geoopt").dataset
    assert (opened.corrections, opened.added_rows) == (worked.corrections, (15,))
    assert opened.with_cells({(3, 2): "186"}).corrections.originals == ()


def test_an_appended_ditto_mark_means_the_row_above_it_in_its_own_table():
    known = Dataset.suggest(table_from_text("Rock\tx\ty\na\t1\t2\nb\t3\t7\n"))
    update = appended(known, table_from_text("Rock\tx\ty\na\t1\t2\n〃\t5\t4\n"))
    assert update.dataset.table.frame["Rock"].tolist() == ["a", "b", "a"]
