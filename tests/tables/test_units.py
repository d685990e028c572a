import numpy as np
import pytest

from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.units import convert, factor, judged_unit, known_unit


@pytest.mark.parametrize(
    ("unit", "wanted", "expected"),
    [
        ("mm", "m", 0.001),
        ("kg/m³", "kN/m³", 0.00981),
        ("rad", "°", 57.29578),
        ("cm/s", "m/d", 864),
        ("%", "", 0.01),
        ("MPa", "m", 1),
    ],
)
def test_factors(unit, wanted, expected):
    assert factor(unit, wanted) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("values", "stated", "expected"),
    [
        ([1900, 2100], "kg/m³", "kg/m³"),
        ([19, 21, 20, 22, 313], "kg/m³", "kN/m³"),
        ([1.9, 2.1], "", "t/m³"),
        ([1900, 2100], "", "kg/m³"),
        ([19, 21, 1900], "", "kN/m³"),
        ([0.1, 0.5], "", "kN/m³"),
        ([np.nan], "t/m³", "t/m³"),
    ],
)
def test_a_unit_is_judged_against_the_values(values, stated, expected):
    column = STUDIES["slope"].columns["unit_weight"]
    assert judged_unit(np.array(values, float), stated, column) == expected


@pytest.mark.parametrize(
    ("spellings", "wanted", "size"),
    [
        (["ft", "Feet", "英尺", "ft."], "m", 0.3048),
        (["in", "inches", "英寸", '"'], "m", 0.0254),
        (["yd", "yards"], "m", 0.9144),
        (["bar"], "kPa", 100),
        (["kgf/cm²", "kg/cm2", "公斤/平方厘米"], "kPa", 98.0665),
        (["psi", "lb/in2", "lbf/sq in"], "kPa", 6.894757),
        (["ksf", "kips/ft²"], "kPa", 47.88026),
        (["tsf", "ton/ft2"], "kPa", 95.76052),
        (["N/mm²", "Mpa", "兆帕", "10³kPa"], "kPa", 1000),
        (["t/m³", "Mg/m3", "T/m3", "g·cm-3", "g/cc", "吨每立方米"], "kN/m³", 9.80665),
        (["pcf", "lb/cu ft", "lbs/ft^3"], "kN/m³", 0.1570875),
        (["KN/M3", "kN·m⁻³", "kN_m3", "kN m-3", "千牛/立方米"], "kN/m³", 1),
        (["cm/sec", "厘米/秒"], "m/d", 864),
        (["mm/a", "mm·a-1", "mm/年"], "m/yr", 0.001),
        (["%"], "°", 0.5729387),
        (["1:n"], "°", 45),
        (["deg", "度"], "%", 1.745506),
    ],
)
def test_one_of_each_unit(spellings, wanted, size):
    ones = [convert(np.ones(1), known_unit(text) or "?", wanted)[0] for text in spellings]
    assert ones == pytest.approx([size] * len(spellings), rel=5e-4)


def test_another_quantity_gives_no_value():
    assert np.isnan(convert(np.ones(1), "kPa", "m")).all()


@pytest.mark.parametrize(
    ("header", "unit"),
    {
        "Depth in ft": "ft", "Depth (ft bgs)": "ft", "Thickness (cm) *": "cm", "采厚mm": "mm",
        "采深（单位：英尺）": "ft", "thickness_in": "in", "坡比(1:m)": "1:n", "采深h/m": "m",
        "Offset (s)": "", "Ratio s/d": "", "H_min": "", "Built in": "", "Coal yard": "", "s/H": "",
    }.items(),
)  # fmt: skip
def test_a_header_states_a_unit_and_a_symbol_or_word_does_not(header, unit):
    assert split_unit(header)[1] == unit
