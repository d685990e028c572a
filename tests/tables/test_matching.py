import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoopt_gui.studies import STUDIES
from geoopt_gui.tables.matching import match_columns, split_unit


def keys(study, *headers):
    matches = match_columns(headers, list(STUDIES[study].columns.values()))
    by_header = {header: key for key, header in matches.items()}
    return [by_header.get(header) for header in headers]


SPELLINGS = {
    ("subsidence", "H"): ["采深H/m", "采深 (m)", "H（m）", "Depth", "𝐻/m", "平均采深 Depth H [m]"],
    ("subsidence", "tan_beta"): ["tgβ", "tan β", "tan𝛽", "TanBeta", "主要影响角正切tgβ"],
    ("subsidence", "s_over_H"): ["S/H", "拐点偏移距", "拐点偏移距s/H", "s_over_h"],
    ("subsidence", "offset"): ["拐点偏移距/m", "s (m)"],
    ("subsidence", "M"): ["采厚/mm", "Thickness M", "m/m", "煤层厚度(m)"],
    ("subsidence", "alpha"): ["α/(°)", "α°", "煤层倾角α（°）", "dip_deg"],
    ("subsidence", "f"): ["上覆岩层平均坚固性系数f", "覆岩堅固性係數"],
    ("subsidence", "n"): ["Mining degree", "mining_degree", "採動程度"],
    ("seismic", "D"): ["Hazard degree", "危險度"],
    ("subsidence", "loose_layer"): ["松散层厚度/m", "Loose layer (m)"],
    ("subsidence", None): ["H/M", "深厚比", "基岩厚度", "Hole depth", "H (MPa)", "b/H"],
    ("slope", "unit_weight"): ["γ/(kN·m⁻³)", "gamma_kN_m3", "Density (g/cm3)"],
    ("slope", "friction_angle"): ["ϕ (°)", "Angle of internal friction", "Φ"],
    ("rockburst", "stress_ratio"): ["σθ/σc", "σ_θ/σ_c", "应力系数"],
    ("rockburst", "sigma_theta"): ["σθ/MPa", "Sigma_theta (MPa)", "围岩最大切向应力σθ"],
}


@pytest.mark.parametrize(("study", "key"), SPELLINGS)
def test_spellings(study, key):
    for header in SPELLINGS[study, key]:
        assert keys(study, header) == [key], header


def test_case_tells_symbols_apart():
    assert keys("subsidence", "h", "H") == ["loose_layer", "H"]


def test_the_surer_header_wins_wherever_it_stands():
    assert keys("slope", "upper slope angle", "slope angle") == [None, "slope_angle"]


@given(st.text(max_size=12), st.sampled_from(["{} (mm)", "{}/mm", "{}（mm）", "{}_mm"]))
def test_any_header_is_survived_and_a_unit_after_a_word_is_found(noise, form):
    keys("subsidence", noise)
    name = "width" + "".join(filter(str.isascii, filter(str.isalpha, noise)))
    assert split_unit(form.format(name)) == (name, "mm")


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        ("采厚 M/m", "m"),
        ("thickness_M_m", "m"),
        ("采厚 (M/mm)", "mm"),
        ("Cohesion (c, MPa)", "MPa"),
        ("Height-ft", "ft"),
        ("HeightFt", "ft"),
        ("Height <ft>", "ft"),
        ("(MPa)黏聚力", "MPa"),
        ("黏聚力MPa(天然)", "MPa"),
        ("Cave-in", ""),
        ("Line load (N/m)", ""),
        ("Land steeper than 25°", ""),
    ],
)
def test_a_symbol_is_no_part_of_the_unit(header, unit):
    assert split_unit(header)[1] == unit


def test_the_more_exact_name_wins_wherever_it_stands():
    assert keys("subsidence", "煤厚", "采厚") == [None, "M"]
    assert keys("subsidence", "Rock thickness", "Thickness") == [None, "M"]


def test_the_papers_own_wording():
    headers = ("覆岩平均坚固系数f", "表土层厚(m)", "主要影响正切角", "开采传播角θ")
    assert keys("subsidence", *headers) == ["f", "loose_layer", "tan_beta", "theta"]
    assert keys("rockburst", "洞壁切应力/MPa") == ["sigma_theta"]
