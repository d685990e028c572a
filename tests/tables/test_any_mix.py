"""A table survives any mix of the forms in which engineers save one."""

import csv
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
from hypothesis import given, settings
from hypothesis import strategies as st

NAMES = ["采深", "Thickness", "dip α", "tanβ", "q"]
FULL_WIDTH = str.maketrans("0123456789.-", "０１２３４５６７８９．−")
SPELLINGS = [str, " {} ".format, "\xa0{}".format, lambda text: text.translate(FULL_WIDTH)]
FORMS = ["title", "margin", "units", "continued", "mean", "notes", "blank", "ids", "labels"]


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
            return random.choice(["", "—", "/", "NA", "#DIV/0!"])
        return random.choice(SPELLINGS)(f"{value:.2f}".replace(".", mark))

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
    body[cut:cut] = [[]] * ("blank" in forms) + [["续表 1"], *header] * ("continued" in forms)
    if "mean" in forms and "ids" in forms:
        body.append(line("Mean", map(cell, np.nanmean(values, axis=0)), ""))
    rows = [["表 1 Measured cases"], []] * ("title" in forms) + header + body
    rows += [[], ["Note: from 12 mines, 1990 to 2020"]] * ("notes" in forms)
    return [[], *(["", "", *row] for row in rows)] if "margin" in forms else rows


@settings(max_examples=80)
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
    np.testing.assert_array_equal(frame[names], values)
    if "ids" in forms:
        assert frame["No."].iloc[0] == "001"
    if "labels" in forms:
        assert frame["Grade"].notna().all()
