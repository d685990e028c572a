import pytest

from geoopt_gui.tables.edits import edited, with_header_rows, with_rows_restored
from geoopt_gui.tables.reading import table_from_text

HEAD = "Site,H,M,q\n"
BODY = "A1,100,2.5,0.81\nA2,250,3.1,0.64\nA3,410,1.8,0.55\nA4,180,6,0.9\n"


def sites(text):
    return table_from_text(text).frame.iloc[:, 0].fillna("").tolist()


@pytest.mark.parametrize(
    "above",
    [
        "Table 3 Case histories\n\n",
        "表2 实测数据,,,单位：m\n",
        "Project,North mine\nDepth,300\nYear,2020\n\n",
        "Project:,North,Date:,2020-01-01\n",
        "Cases from north, south, east\n\n",
        ",Inputs,,Output\n",
        "x,y\n1,2\n\n",
    ],
)
def test_text_above_is_not_data(above):
    table = table_from_text(above + HEAD + BODY)
    assert list(table.frame) == ["Site", "H", "M", "q"]
    assert len(table.frame) == 4
    assert any(problem.code.startswith("left-out") for problem in table.problems)


@pytest.mark.parametrize(
    ("below", "reason"),
    [
        ("Note: H is depth, M is thickness, q is 0.8\n", "note"),
        ("注：数据来自现场\n", "note"),
        ("Compiled by the survey office\n", "note"),
        ("\n,a means estimated\n", "note"),
        ("\n\n\n\n,42\n", "note"),
        ("Mean,235,3.35,0.725\n", "statistics"),
        ("平 均,235,3.35,0.73\n", "statistics"),
        ("Max,410,6,0.9\nMin,100,1.8,0.55\n", "statistics"),
        ("Mean ± SD,235±132,3.4±1.8,0.7±0.2\n", "statistics"),
        ("Max,410,6,0.9\n", "statistics"),
        ("Mean,235,3.35,0.725\nN,4,4,4\n25%,160,2.3,0.62\n", "statistics"),
        ("Total,940,,\n", "statistics"),
        (",235,3.35,0.725\n", "statistics"),
        ("\n,100,1.8,0.55\n,410,6,0.9\n,235,3.35,0.725\n", "statistics"),
        ("\nStation,x,y\nP1,1,2\n", None),
    ],
)
def test_rows_below_are_left_out_with_a_message(below, reason):
    table = table_from_text(HEAD + BODY + below)
    assert table.frame["Site"].tolist() == ["A1", "A2", "A3", "A4"]
    assert f"left-out-{reason or 'other-table'}" in [problem.code for problem in table.problems]


@pytest.mark.parametrize(
    "case",
    [
        "A5,,,\n", "A5,300,,\n", ",300,2,0.7\n", ",,,0.7\n", "A5,-,-,-\n", "A5,<300,2~3,0.7a\n",
        "A5,not measured,not measured,0.7\n", "A5,235,3.35,0.725\n", "Meanwood,1,2,3\n",
        "A5: north,300,2,0.7\n", ",410,6,0.9\n", "\nA5,300,,\n", "A5,not measured,lost,lost\n",
        "Max,120,3,0.7\n",
    ],
)  # fmt: skip
@pytest.mark.parametrize("place", [0, 2, 4])
def test_a_case_with_gaps_stays_a_case(case, place):
    lines = BODY.splitlines(keepends=True)
    table = table_from_text(HEAD + "".join([*lines[:place], case, *lines[place:]]))
    assert list(table.frame) == ["Site", "H", "M", "q"]
    assert len(table.frame) == 5


def test_a_class_called_average_is_not_a_statistic():
    assert len(sites("Quality,RQD,E\nGood,80,30\nAverage,60,20\nPoor,30,9\nAverage,55,17\n")) == 4
    assert len(sites("RQD,E,Quality\n80,30,Good\n30,9,Poor\n55,17,Average\n")) == 3


def test_a_bare_mean_row_stays_with_a_warning():
    table = table_from_text("a,b\n1,9\n2,3\n8,1\n5,5\n4,7\n4,5\n")
    assert len(table.frame) == 6
    assert [(problem.code, problem.row) for problem in table.problems] == [("maybe-statistics", 6)]


def test_continued_table():
    head = HEAD + ",m,m,-\n"
    table = table_from_text(head + BODY + "\n续表1\n" + head + BODY)
    assert list(table.frame) == ["Site", "H (m)", "M (m)", "q"]
    assert len(table.frame) == 8
    assert table.layout.left_out == {7: "note", 8: "repeated-header", 9: "repeated-header"}


def test_group_names_are_joined_where_columns_need_them():
    text = "No,Strength/MPa,,Grade\n,Compressive,Tensile,\n1,120,8,II\n2,90,5,I\n"
    names = ["No", "Strength/MPa Compressive", "Strength/MPa Tensile", "Grade"]
    assert list(table_from_text(text).frame) == names


def test_repeated_and_empty_headers_get_names():
    assert list(table_from_text(",H,H,h\n0,1,2,3\n1,4,5,6").frame) == ["Column 1", "H", "H #2", "h"]


@pytest.mark.parametrize("text", [BODY, "Cases\n" + BODY, "1 2 3\n4 5 6\n7 8 9\n1 2 3"])
def test_no_header(text):
    table = table_from_text(text)
    assert (table.has_header, len(table.frame)) == (False, 4)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("Point,2019,2020\nP1,5.5,9\nP2,3,7\n", ["Point", "2019", "2020"], 2),
        ("x,10,20,30\n1,5.5,9,2\n2,3,7,4\n", ["x", "10", "20", "30"], 2),
        ("Rock,State\nshale,Stable\ngranite,Failed\n", ["Rock", "State"], 2),
        ("Mix,7d,28d\nA,5.5,9\nB,3,7\n", ["Mix", "7d", "28d"], 2),
        ("H,M,q\nm,m,1\n100,2,0.8\n", ["H (m)", "M (m)", "q"], 1),
        ("采深,采厚\nH,M\nm,m\n100,2\n", ["采深 H (m)", "采厚 M (m)"], 1),
        ("H,M\n(1),(2)\n100,2\n200,3\n", ["H", "M"], 2),
        ("| H | M |\n|---|---|\n| 1 | 2 |\n", ["H", "M"], 1),
        ("H,M,,,k,v\n1,2,,,g,9.81\n3,4\n5,6\n", ["H", "M"], 3),
        ("H\n1,5\n2,5\n", ["H"], 2),
        ("Depth H\n100\n200\n", ["Depth H"], 2),
        ("H,M\n100,2\n", ["H", "M"], 1),
        ("H,M,q\n100,2,\n200,3,\n", ["H", "M", "q"], 2),
        ("H,M,,q\n100,2,,1\n200,3,,2\n", ["H", "M", "q"], 2),
        ("H,M,a,b,c,d,e\n100,2,,,,,\n200,3,,,,,\n", list("HMabcde"), 2),
        ("% H (m)   M (m)\n  100   2\n  200   3\n", ["H (m)", "M (m)"], 2),
        ("Mining depth   Seam dip\n100   2,5\n200   3,5\n", ["Mining depth", "Seam dip"], 2),
        ("H，M\n100，2\n200，3\n", ["H", "M"], 2),
        ("sep=;\nH;M\n100;2,5\n200;3\n", ["H", "M"], 2),
    ],
)
def test_unusual_shapes(text, names, rows):
    frame = table_from_text(text).frame
    assert (list(frame), len(frame)) == (names, rows)


def test_cells_beside_the_table_are_reported():
    table = table_from_text(HEAD + BODY + "A5,1,200,3,0.7\n")
    assert [(problem.code, problem.place) for problem in table.problems] == [
        ("outside-table", "E6")
    ]


def test_a_short_line_of_spaced_text_is_reported():
    table = table_from_text("a b c\n1 2 3\n4 6\n7 8 9\n")
    assert ("short-line", "3:3") in [(problem.code, problem.place) for problem in table.problems]


def test_notes_mark_synthetic_data():
    table = table_from_text("SYNTHETIC: made-up data\n" + HEAD + BODY + "Note: made up\n")
    assert table.notes == ("SYNTHETIC: made-up data", "Note: made up")
    assert table.synthetic


def test_the_user_overrules_the_guess():
    table = table_from_text(HEAD + BODY + "Max,410,6,0.9\n")
    assert with_rows_restored(table, [5]).frame["Site"].iloc[-1] == "Max"
    assert with_header_rows(table, ()).frame.iloc[0, 0] == "Site"
    assert list(with_header_rows(table, (1,)).frame) == ["A1", "100", "2.5", "0.81"]


def test_editing_grows_a_copy():
    table = table_from_text("H;M\n100;2,5\n200;3,5\n")
    changed = edited(table, {(1, 1): "1.234", (3, 0): "300", (0, 2): "ID", (1, 2): "007"})
    assert changed.frame["H"].tolist() == [100, 200, 300]
    assert changed.frame["M"].tolist()[:2] == [1.234, 3.5]
    assert changed.frame["ID"].iloc[0] == "007"
    assert table.frame["M"].tolist() == [2.5, 3.5]
