"""One synthetic station, kept in each of the ways that surveyors keep theirs."""

from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pytest

import geoopt_gui as geo
from geoopt_gui.ground.imports.survey.reading import read_station, station_of
from geoopt_gui.ground.surveys.station import BookSheet
from geoopt_gui.progress import finish
from geoopt_gui.tables.formats.frames import FrameSheet, given_cell
from scripts.synthetic_station import made_station

DAYS = (0, 100, 160, 250, 440)
MADE = made_station(days=DAYS, spacing=90)
NAMES, DATES, XYZ, W = MADE.names, MADE.dates, MADE.readings, MADE.subsidence.round()
X, Y, Z = np.moveaxis(XYZ, 2, 0)
STEPS = np.diff(W, axis=0, prepend=0)
PEGS, EACH = range(len(NAMES)), range(len(DATES))
LINES = {name: [k for k in PEGS if NAMES[k][0] == name] for name in "QZ"}
ISO = [day.isoformat() for day in DATES]
DOTTED = [f"{day.year}.{day.month}.{day.day}" for day in DATES]
CHINESE = [f"{day.year}年{day.month}月{day.day}日" for day in DATES]
YEARLESS = [f"{day.month}月{day.day}日" for day in DATES]
NUMBERED = [f"第{number}次观测" for number in "一二三四五"]
TITLE = ["2201工作面地表移动观测站观测成果表"]


def flat(groups):
    return [cell for group in groups for cell in group]


def grouped(stamps, dates=EACH, pegs=PEGS, at=0):
    """X, Y and Z under each date, and then the surveyor's own differences."""
    above = [[*[None] * at, stamps[t], *[None] * (4 - at)] for t in dates]
    below = ["X", "Y", "H", "本次下沉", "累计下沉"] * len(dates)
    rows = [[NAMES[k], *flat([*XYZ[t, k], -STEPS[t, k], -W[t, k]] for t in dates)] for k in pegs]
    return [TITLE, ["点号", *flat(above)], [None, *below], *rows]


def wide(stamps, values, corner="点号", pegs=PEGS):
    return [[corner, *stamps], *([NAMES[k], *values[:, k]] for k in pegs)]


def one_date(t):
    header = ["序号", "点号", "X(m)", "Y(m)", "高程(m)", "备注"]
    return [header, *([k + 1, NAMES[k], *XYZ[t, k], None] for k in PEGS)]


def turned(rows):
    return [list(row) for row in zip(*rows, strict=True)]


def numbered_pegs(line):
    return [["测点", *ISO], *([at + 1, *Z[:, k]] for at, k in enumerate(LINES[line]))]


def sheet_each(header, row, names=ISO, above=lambda t: []):
    return {names[t]: [*above(t), header, *([NAMES[k], *row(t, k)] for k in PEGS)] for t in EACH}


PLACES = [["点名", "北坐标", "东坐标", "高程"], *([NAMES[k], *XYZ[0, k]] for k in PEGS)]
FOOTER = [
    ["最大下沉值", *W.max(axis=1)],
    ["观测者：张三", None, "计算者：李四"],
    ["注：2023.6.1 起加密观测"],
]

# Each has the clock that it should give, and whether it has coordinates by date.
LAYOUTS = {
    "groups": ("calendar", True, {"成果": grouped(DOTTED)}),
    "dates over the middle": ("calendar", True, {"成果": grouped(CHINESE, at=1)}),
    "sheets that repeat the first date": (
        "calendar",
        True,
        {"上": grouped(ISO, (0, 1, 2)), "下": grouped(ISO, (0, 2, 3, 4)), "封面": [TITLE]},
    ),
    "no years, over sheets": (
        "yearless",
        True,
        {"1": grouped(YEARLESS, (0, 1, 2, 3)), "2": grouped(YEARLESS, (0, 4))},
    ),
    "a sheet for each line": (
        "calendar",
        True,
        {
            f"{it}线": grouped(
                [f"{a}\n({b})" for a, b in zip(NUMBERED, DOTTED, strict=True)], pegs=LINES[it]
            )
            for it in LINES
        },
    ),
    "a sheet for each date": ("calendar", True, {DOTTED[t]: one_date(t) for t in EACH[::-1]}),
    "dates in titles": (
        "calendar",
        True,
        {
            f"Sheet{t}": [
                TITLE,
                ["开采日期：2023.1.1", None, "观测日期：", CHINESE[t], "单位：m"],
                *one_date(t),
            ]
            for t in EACH
        },
    ),
    "dates under each other": (
        "calendar",
        True,
        {"全部": flat([[f"{NUMBERED[t]} {DOTTED[t]}"], *one_date(t), []] for t in EACH)},
    ),
    "dates where it is signed": (
        "calendar",
        True,
        {"全部": flat([TITLE, *one_date(t), ["观测者：张三", f"日期：{ISO[t]}"]] for t in EACH)},
    ),
    "dates side by side": (
        "calendar",
        True,
        {
            "a": [
                flat([f"观测日期：{it}", *[None] * 6] for it in ISO),
                *map(
                    flat, zip(*([[*row, None] for row in one_date(t)] for t in EACH), strict=True)
                ),
            ]
        },
    ),
    "numbers, with a list of dates": (
        "calendar",
        True,
        {
            "成果": grouped(NUMBERED),
            "日程": [["观测次数", "观测日期"], *zip(range(1, 6), DOTTED, strict=True)],
        },
    ),
    "numbers alone": ("order", True, {"成果": grouped(NUMBERED)}),
    "long, with dates written once": (
        "calendar",
        True,
        {
            "a": [
                ["日期", "测点编号", "X", "Y", "Z"],
                *([None if k else DOTTED[t], NAMES[k], *XYZ[t, k]] for t in EACH for k in PEGS),
            ]
        },
    ),
    "a sheet for each coordinate": (
        "calendar",
        True,
        {"X坐标": wide(ISO, X), "Y坐标": wide(ISO, Y), "高程": wide(ISO, Z)},
    ),
    "three rows for each peg": (
        "calendar",
        True,
        {
            "a": [
                ["点号", "项目", *ISO],
                *(
                    [None if c else NAMES[k], "XYZ"[c], *XYZ[:, k, c]]
                    for k in PEGS
                    for c in range(3)
                ),
            ]
        },
    ),
    "elevations under a title of subsidence": (
        "calendar",
        False,
        {"沉降": [["沉降观测记录表"], *wide(CHINESE, Z), *FOOTER], "坐标": PLACES},
    ),
    "subsidence beside derived sheets": (
        "calendar",
        False,
        {"倾斜": wide(ISO, W / 90), "下沉": wide(ISO, -W), "下沉速度": wide(ISO, STEPS / 30)},
    ),
    "metres, and eight digits": (
        "calendar",
        False,
        {"a": wide([int(f"{it:%Y%m%d}") for it in DATES], -W / 1000)},
    ),
    "centimetres in the title, and serial dates": (
        "calendar",
        False,
        {"a": [[*TITLE, "单位：cm"], *wide([it.toordinal() - 693594 for it in DATES], W / 10)]},
    ),
    "two-digit years": ("calendar", False, {"a": wide([it[2:] for it in DOTTED], W)}),
    "the year in the title": ("calendar", False, {"a": [["2023年观测记录"], *wide(YEARLESS, W)]}),
    "month and day": ("yearless", False, {"a": wide([f"{it.month}.{it.day}" for it in DATES], W)}),
    "steps only": (
        "calendar",
        False,
        {"a": [["点号", "本次下沉量/mm", *[None] * 4], *wide(ISO, STEPS, None)]},
    ),
    "steps that do not say so": ("calendar", False, {"a": wide(ISO, STEPS)}),
    "initial elevations, then totals": (
        "calendar",
        False,
        {
            "a": [
                ["点号", "初始高程(m)", *flat([it, None] for it in ISO)],
                [None, None, *["本次(mm)", "累计(mm)"] * 5],
                *([NAMES[k], Z[0, k], *flat(zip(STEPS[:, k], W[:, k], strict=True))] for k in PEGS),
            ]
        },
    ),
    "daily reports": (
        "calendar",
        False,
        {
            ISO[t]: [
                [
                    "点号",
                    "初始高程",
                    "上次高程",
                    "本次高程",
                    "本次沉降(mm)",
                    "累计沉降(mm)",
                    "速率(mm/d)",
                ],
                *(
                    [NAMES[k], Z[0, k], Z[max(t - 1, 0), k], Z[t, k], -STEPS[t, k], -W[t, k], 0.1]
                    for k in PEGS
                ),
            ]
            for t in EACH
        },
    ),
    "days across": (
        "days",
        False,
        {"a": [["点号", "观测天数", *[None] * 4], *wide(DAYS, W, None)]},
    ),
    "days in words": ("days", False, {"a": wide([f"第{it}天" for it in DAYS], W)}),
    "rows of numbers, dates and the face": (
        "calendar",
        False,
        {
            "a": [
                ["观测次数", *range(1, 6)],
                ["观测日期", *DOTTED],
                ["推进距离(m)", *(4 * it for it in DAYS)],
                *wide(["高程"] * 5, Z),
            ]
        },
    ),
    "pegs across": ("calendar", False, {"a": [TITLE, *turned(wide(DOTTED, -W, "日期"))]}),
    "pegs across, days down": ("days", False, {"a": turned(wide(DAYS, W, "点号"))}),
    "pegs across, line under line": (
        "yearless",
        False,
        {
            "a": flat(
                [[f"{it}线"], *turned(wide(YEARLESS, W, "日期\\点号", LINES[it])), []]
                for it in LINES
            )
        },
    ),
    "pegs across, with their coordinates": ("calendar", True, {"a": turned(grouped(ISO)[1:])}),
    "a table for each peg": (
        "calendar",
        False,
        {
            "a": flat(
                [[f"点号：{NAMES[k]}"], ["观测日期", "高程/m"], *zip(ISO, Z[:, k], strict=True)]
                for k in PEGS
            )
        },
    ),
    "numbered pegs on two lines": (
        "calendar",
        False,
        {"a": [["倾向观测线"], *numbered_pegs("Q"), ["走向观测线"], *numbered_pegs("Z")[1:]]},
    ),
    "numbered pegs on two sheets": (
        "calendar",
        False,
        {"倾斜线": numbered_pegs("Q"), "走向线": numbered_pegs("Z")},
    ),
    "spaced-out words, and the face beside each date": (
        "calendar",
        False,
        {
            "a": wide(
                [f"{it}（推进{4 * day}m）" for it, day in zip(DOTTED, DAYS, strict=True)],
                Z,
                "点  号",
            )
        },
    ),
    "a summary and a form's heading": (
        "calendar",
        True,
        {
            "汇总": [["观测线", "最大下沉值(mm)", "点号"], ["走向线", 2300, "Z9"]],
            **{
                f"S{t}": [["工作面", 2201, "观测日期", ISO[t], "观测者", "张三"], *one_date(t)]
                for t in EACH
            },
        },
    ),
    "a levelling book": (
        "calendar",
        False,
        sheet_each(
            ["测点", "后视", "视线高程", "距离", "高程", "备注"],
            lambda t, k: [1.5, 91 + t, 30 + k * k * t % 7, Z[t, k], None if k else "补充测点"],
        ),
    ),
    "a receiver's export": (
        "calendar",
        True,
        sheet_each(
            [
                "Point ID",
                "Antenna height",
                "Northing",
                "Easting",
                "Height",
                "Geoid height",
                "SD East",
            ],
            lambda t, k: [1.8, *XYZ[t, k], t, 0.01],
        ),
    ),
    "out, back and mean": (
        "calendar",
        False,
        sheet_each(["点号", "往测高程", "返测高程", "平均高程"], lambda t, k: Z[t, k] + [t, -t, 0]),
    ),
    "steps beside totals, both called settlement": (
        "calendar",
        False,
        sheet_each(["Peg", "Settlement", "Cumulative"], lambda t, k: [STEPS[t, k], W[t, k]]),
    ),
    "a form with other dates": (
        "calendar",
        False,
        sheet_each(
            ["Monument", "Station", "RL", "Change in level (mm)"],
            lambda t, k: [f"{k}+50", Z[t, k], -STEPS[t, k]],
            "abcde",
            lambda t: [["Date:", ISO[t]], ["Baseline date:", ISO[0]], ["Issued", "2030-01-01"]],
        ),
    ),
    "the first survey's date above every sheet": (
        "calendar",
        False,
        sheet_each(
            ["点号", "高程"], lambda t, k: [Z[t, k]], above=lambda t: [[f"首次观测日期：{ISO[0]}"]]
        ),
    ),
    "feet in the title, and the face under the header": (
        "calendar",
        False,
        {"a": [["Levels in feet"], *wide(ISO, Z / 0.3048), ["Face position", *DAYS]]},
    ),
    "inches in the title": (
        "calendar",
        False,
        {"a": [["Subsidence, inches"], *wide(ISO, W / 25.4)]},
    ),
    **{
        f"dates as {form}": ("calendar", False, {"a": wide([f"{it:{form}}" for it in DATES], Z)})
        for form in ("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%Y_%m_%d")
    },
    "year, month and day": (
        "calendar",
        False,
        {"a": [[*"年月日", *NAMES], *([*DATES[t].timetuple()[:3], *Z[t]] for t in EACH)]},
    ),
    "a sheet for each peg": (
        "calendar",
        False,
        {NAMES[k]: [["日期", "高程"], *zip(ISO, Z[:, k], strict=True)] for k in PEGS},
    ),
    "lines that take two days, and names spelt two ways": (
        "calendar",
        False,
        {
            "a": [
                ["点号", "日期", "高程"],
                *(
                    [NAMES[k] + "#" * (t % 2), str(DATES[t] + timedelta(k % 3 // 2)), Z[t, k]]
                    for t in EACH
                    for k in PEGS
                ),
            ]
        },
    ),
    "numbered pegs on lines with English names": (
        "calendar",
        False,
        {"a": [["B Line"], *numbered_pegs("Q"), ["Centreline"], *numbered_pegs("Z")[1:]]},
    ),
    "original, last and this level": (
        "calendar",
        False,
        sheet_each(
            ["Peg", "Original RL", "Last RL", "This RL"], lambda t, k: Z[[0, max(t - 1, 0), t], k]
        ),
    ),
    "a group of initial values beside the present ones": (
        "calendar",
        True,
        sheet_each(
            [None, *"XYHXYH"],
            lambda t, k: [*XYZ[0, k], *XYZ[t, k]],
            above=lambda t: [["点号", "初始值", None, None, "本次值"]],
        ),
    ),
    "times of day": (
        "calendar",
        False,
        sheet_each(
            ["点号", "时间", "高程"],
            lambda t, k: [f"9:{10 + k}", Z[t, k]],
            "abcde",
            lambda t: [[f"观测时间：{CHINESE[t]} 8:30至16:00"]],
        ),
    ),
    "English": (
        "calendar",
        False,
        {"a": [["Peg", *(f"Level {it:%d %b %Y} (m)" for it in DATES)], *wide(ISO, Z)[1:]]},
    ),
}


def read(sheets):
    book = [
        BookSheet(name, [[given_cell(it) for it in row] for row in rows])
        for name, rows in sheets.items()
    ]
    return finish(read_station(station_of("", [it.sheet() for it in book])))


def codes(reading, severity="warning"):
    return [it.code for it in reading.problems if it.severity == severity]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_station(layout):
    clock, has_movement, sheets = LAYOUTS[layout]
    reading = read(sheets)
    survey = reading.survey
    assert codes(reading) == ["increments"] * ("do not say" in layout)
    assert survey.clock == clock
    assert [len(line.pegs) for line in survey.lines] == list(map(len, LINES.values()))
    np.testing.assert_allclose(survey.measured[..., 0], W, atol=1e-3)
    if clock == "calendar":
        assert survey.date_labels == ISO
    elif clock != "order":
        assert (survey.times - survey.times[0]).tolist() == list(DAYS)
    moved = 1000 * np.dstack([Y - Y[0], X - X[0]]) if has_movement else np.nan
    np.testing.assert_allclose(survey.measured[..., 1:3], moved, atol=1e-3)


@pytest.mark.parametrize(
    "others",
    [
        [["距离", *ISO], *([90 * at, *-W[:, k]] for at, k in enumerate(LINES["Q"]))],
        [["点号", *ISO], ["CP1", 80.1, 83.2, 79.3, 85.4, 81.5]],
        [["点号", "X", "Y", *ISO], ["R1", X[0, 0] + 900, Y[0, 0], 0, 2, -1, 3, 1]],
    ],
)
def test_a_charts_figures_and_change_and_control_points_are_no_lines(others):
    reading = read({"下沉": wide(ISO, W), "坐标": PLACES, "其他": others})
    assert reading.survey.names == tuple(NAMES) and codes(reading) == []
    assert "off-the-lines" in codes(reading, "notice")


@pytest.mark.parametrize(
    ("code", "rows"),
    [
        ("void", wide([*ISO, "2030-01-01"], np.vstack([W, 0 * W[0]]))),
        ("misdated", wide(["高程", *ISO], np.vstack([Z[0].round(), Z]))),
        (
            "void",
            wide(
                [*(f"{kind} {it}" for kind in "HW" for it in ISO), "W 2030-01-01"],
                np.vstack([Z - Z[0] + 25, W, 0 * W[0] + 25_000]),
            ),
        ),
    ],
)
def test_unfilled_formulas_and_rough_elevations_are_no_surveys(code, rows):
    reading = read({"a": rows})
    assert codes(reading) == [code] and reading.survey.date_labels == ISO
    np.testing.assert_allclose(reading.survey.measured[..., 0], W, atol=1e-3)


def test_a_datum_that_sank_is_named():
    (problem,) = read({"a": wide(ISO, Z - 0.06 * (np.array(EACH) > 3)[:, None])}).problems[1:2]
    assert problem.code == "datum-changed" and ISO[4] in problem.message


def test_pegs_first_read_on_a_date_of_their_own_are_kept():
    rows = [[NAMES[k], ISO[t], Z[t, k]] for t in EACH for k in PEGS if t > 1 or t == (k < 2)]
    survey = read({"a": [["点号", "日期", "高程"], *rows]}).survey
    late = survey.measured[-1, survey.names.index(NAMES[0]), 0]
    assert late == pytest.approx(W[-1, 0] - W[1, 0], abs=0.01)


@pytest.mark.parametrize("layout", ["groups", "numbers alone", "days across", "month and day"])
def test_the_frame_of_a_saved_workbook_reads_back(layout, tmp_path):
    book = openpyxl.Workbook()
    for row in next(iter(LAYOUTS[layout][2].values())):
        book.active.append(row)
    if layout == "groups":
        book.active.merge_cells("A2:A3")
        for t, day in enumerate(DATES):
            book.active.cell(2, 2 + 5 * t, datetime(day.year, day.month, day.day))
            book.active.merge_cells(None, 2, 2 + 5 * t, 2, 6 + 5 * t)
    book.save(tmp_path / "station.xlsx")
    frame = geo.read_survey(tmp_path / "station.xlsx")
    assert list(frame)[:6] == ["point", "line", "date", "north", "east", "W"]
    assert frame["W"].tolist() == pytest.approx(W.ravel()) and frame["date"].nunique() == len(DAYS)
    again = finish(read_station(station_of("", [FrameSheet.of(frame)]))).survey
    first = read(LAYOUTS[layout][2]).survey
    assert (again.clock, again.times.tolist()) == (first.clock, first.times.tolist())
    np.testing.assert_allclose(again.measured, first.measured, atol=1e-6)


@pytest.mark.parametrize("header", [None, "复测", DOTTED[0], DOTTED[2].replace(".", "、")])
def test_a_group_without_a_date_of_its_own_never_spoils_the_others(header, tmp_path):
    book, stamps = openpyxl.Workbook(), [*DOTTED[:2], header, *DOTTED[3:]]
    for dates in ((0, 1), (0, 2, 3, 4)):
        sheet = book.create_sheet()
        for row in grouped(stamps, dates):
            sheet.append(row)
        for row in sheet.iter_rows(min_row=4, min_col=5, max_col=6):
            row[0].value = row[1].value = None
    book.save(tmp_path / "station.xlsx")
    with pytest.warns(geo.ProblemWarning):
        survey = geo.read_survey(tmp_path / "station.xlsx")
    kept = [t for t in EACH if t != 2 or "、" in str(header)]
    found = survey.pivot(index="date", columns="point", values="W")[list(NAMES)]
    np.testing.assert_allclose(found, 1000 * (Z[0] - Z[kept]), atol=0.01)
