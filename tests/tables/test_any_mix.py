"""A table survives any mix of the forms in which engineers save one."""

import csv
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
from hypothesis import given, settings
from hypothesis import strategies as st

from geoopt_gui.tables.reading import table_from_rows, table_from_text, with_cases_in

MARKS = ["{}°{}′{}″", "{}°{:02}'{:02}\"", "{}度{}分{}秒", "{}º {}’ {}”"]
NAMES = ["采深", "Thickness", "dip α", "tanβ", "q"]
FULL_WIDTH = str.maketrans("0123456789.-", "０１２３４５６７８９．−")
SPELLINGS = [str, " {} ".format, "\xa0{}".format, lambda text: text.translate(FULL_WIDTH)]
FORMS = ["title", "margin", "units", "continued", "mean", "notes", "blank", "ids", "labels"]
FORMS += ["other units", "ranges", "gap codes", "subtotal"]


@st.composite
def tables(draw):
    width, height = draw(st.integers(2, 5)), draw(st.integers(4, 9))
    numbers = st.integers(-9_800, 99_800).map(lambda hundredths: hundredths / 100)
    row = st.lists(numbers, min_size=width, max_size=width)
    values = np.array(draw(st.lists(row, min_size=height, max_size=height)))
    for place in draw(st.sets(st.integers(0, height - 1), max_size=2)):
        values[place, draw(st.integers(0, width - 1))] = np.nan
    return values


def written(values, forms, mark, random):
    def cell(value):
        if np.isnan(value):
            gaps = ["-9999"] if "gap codes" in forms else ["", "—", "/", "NA", "#DIV/0!"]
            return random.choice(gaps)
        texts = [f"{value:.2f}"]
        if {"units", "other units"} <= forms:
            texts += [f"{value:.2f} m", f"{100 * value:.0f}cm", f"{1000 * value:.0f} 毫米"]
        if "ranges" in forms:
            texts += [f"{value - 1:.2f}~{value + 1:.2f}", f"{value:.2f}±2"]
        text = random.choice([texts[0], random.choice(texts)])
        return random.choice(SPELLINGS)(text.replace(".", mark))

    def line(first, cells, last):
        return [first] * ("ids" in forms) + list(cells) + [last] * ("labels" in forms)

    width = values.shape[1]
    header = [line("No.", NAMES[:width], "Grade")]
    header += [line("", ["m"] * width, "")] * ("units" in forms)
    body = [
        line(f"{number:03}", map(cell, row), random.choice(["None", "Light", "无"]))
        for number, row in enumerate(values, 1)
    ]
    cut = random.randrange(1, len(body))
    if {"subtotal", "ids"} <= forms:
        body.insert(cut, line("Subtotal", map(cell, np.nansum(values[:cut], axis=0)), ""))
    body[cut:cut] = [[]] * ("blank" in forms) + [["续表 1"], *header] * ("continued" in forms)
    if "mean" in forms and "ids" in forms:
        body.append(line("Mean", map(cell, np.nanmean(values, axis=0)), ""))
    rows = [["表 1 Measured cases"], []] * ("title" in forms) + header + body
    rows += [[], ["Note: from 12 mines, 1990 to 2020"]] * ("notes" in forms)
    return [[], *(["", "", *row] for row in rows)] if "margin" in forms else rows


@settings(max_examples=50)
@given(
    tables(),
    st.sets(st.sampled_from(FORMS)),
    st.sampled_from(["xlsx", ",", ";", "\t"]),
    st.sampled_from(".,"),
    st.randoms(use_true_random=False),
)
def test_a_table_survives_any_mix_of_forms(read, values, forms, kind, mark, random):
    rows = written(values, forms, mark, random)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        if kind == "xlsx":
            book = openpyxl.Workbook()
            book.active.append(["Cover"])
            sheet = book.create_sheet()
            for row in rows:
                sheet.append(row)
            book.save(path)
        else:
            encoding = random.choice(["utf-8", "utf-8-sig", "utf-16"])
            with path.open("w", encoding=encoding, newline="") as file:
                csv.writer(file, delimiter=kind).writerows(rows)
        frame = read(path).frame
    names = [f"{name} (m)" if "units" in forms else name for name in NAMES[: values.shape[1]]]
    assert list(frame) == ["No."] * ("ids" in forms) + names + ["Grade"] * ("labels" in forms)
    np.testing.assert_allclose(frame[names], values, atol=1e-9)
    if "ids" in forms:
        assert frame["No."].iloc[0] == "001"
    if "labels" in forms:
        assert frame["Grade"].notna().all()


@settings(max_examples=25)
@given(tables(), st.booleans(), st.randoms(use_true_random=False))
def test_a_table_survives_being_laid_out_in_columns(values, has_title, random):
    names = [f"{name} (m)" for name in NAMES[: values.shape[1]]]
    rows = written(values, {"ranges"}, ".", random)[1:]
    lines = [["Case", *(f"Case {number}" for number in range(len(rows)))]]
    lines += [[name, *cells] for name, *cells in zip(names, *rows, strict=True)]
    text = "Table 2\n\n" * has_title + "\n".join(map("\t".join, lines))
    frame = with_cases_in(table_from_text(text), "columns").frame
    assert list(frame) == ["Case", *names]
    np.testing.assert_allclose(frame[names], values, atol=1e-9)


@given(st.integers(-89, 89), st.integers(0, 59), st.integers(0, 59), st.sampled_from(MARKS))
def test_any_angle_comes_back_from_degrees_minutes_and_seconds(degrees, minutes, seconds, marks):
    expected = np.copysign(abs(degrees) + minutes / 60 + seconds / 3600, degrees)
    frame = table_from_rows(["dip"], [[marks.format(degrees, minutes, seconds)], [5]]).frame
    np.testing.assert_allclose(frame["dip"], [expected, 5])
