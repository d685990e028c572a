"""Groundwater vulnerability from the seven DRASTIC factors, measured or already rated."""

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import N_, _
from geoopt_gui.studies.study import Check, Derivation, Expectation, Finding, Sample, Study, Values
from geoopt_gui.studies.thresholds import WEIGHTS, Rule, Thresholds, ThresholdTable, band, look_up
from geoopt_gui.tables.columns import Column, Level

_AQUIFER = ("含水层介质", "含水层岩性", "含水层", "aquifer", "aquifer media", "aquifer medium")
_SOIL = ("土壤介质", "土壤类型", "土壤", "soil", "soil media", "soil medium", "soil type")
_VADOSE = (
    "包气带介质",
    "包气带岩性",
    "包气带影响",
    "包气带",
    "vadose zone",
    "impact of vadose zone",
)
_SAND_AND_GRAVEL = Level(N_("sand and gravel"), ("砂砾石", "砂砾", "砂砾石层", "砂卵石"))
_IGNEOUS = Level(N_("igneous"), ("metamorphic", "火成岩", "变质岩", "岩浆岩"))
_BASALT = Level(N_("basalt"), ("玄武岩",))
_KARST = Level(N_("karst"), ("karst limestone", "岩溶", "岩溶灰岩"))

# fmt: off
_RATINGS = tuple(
    Column(letter, letter, label, "", (f"{letter}r", *aliases), 0, 10)
    for letter, label, aliases in (
        ("D", N_("Depth rating"), ("埋深评分", "地下水埋深评分", "depth to water rating")),
        ("R", N_("Recharge rating"), ("补给量评分", "净补给量评分", "net recharge rating")),
        ("A", N_("Aquifer rating"), ("含水层评分", "含水层介质评分", *_AQUIFER)),
        ("S", N_("Soil rating"), ("土壤评分", "土壤介质评分", *_SOIL)),
        ("T", N_("Topography rating"), ("地形评分", "地形坡度评分", "slope rating")),
        ("I", N_("Vadose zone rating"), ("包气带评分", "包气带介质评分", *_VADOSE)),
        ("C", N_("Conductivity rating"), ("渗透系数评分", "水力传导系数评分")),
    )
)
_MEASURED = {
    "D": Column("depth_to_water", "D", N_("Depth to water"), "m",
                ("地下水埋深", "地下水位埋深", "水位埋深", "埋深", "depth", "water table depth"),
                0, 2000),
    "R": Column("recharge", "R", N_("Net recharge"), "mm/yr",
                ("净补给量", "补给量", "净补给", "含水层净补给量"), 0, 10_000),
    "A": Column("aquifer", "A", N_("Aquifer medium"), "", _AQUIFER, levels=(
        Level(N_("shale"), ("massive shale", "页岩", "块状页岩")), _IGNEOUS,
        Level(N_("weathered igneous"), ("weathered metamorphic", "风化火成岩", "风化变质岩")),
        Level(N_("till"), ("glacial till", "冰碛物", "冰碛层")),
        Level(N_("sandstone or limestone"), ("sandstone", "limestone", "砂岩", "灰岩", "石灰岩")),
        _SAND_AND_GRAVEL, _BASALT, _KARST)),
    "S": Column("soil", "S", N_("Soil medium"), "", _SOIL, levels=(
        Level(N_("absent or gravel"), ("absent", "thin", "gravel", "缺失", "薄层", "砾石", "砾")),
        Level(N_("sand"), ("砂", "砂土")), Level(N_("peat"), ("泥炭",)),
        Level(N_("shrinking clay"), ("胀缩性黏土", "胀缩性粘土")),
        Level(N_("sandy loam"), ("砂质壤土", "砂壤土")), Level(N_("loam"), ("壤土",)),
        Level(N_("silty loam"), ("silt loam", "粉质壤土", "粉砂质壤土")),
        Level(N_("clay loam"), ("黏质壤土", "粘质壤土", "黏壤土")), Level(N_("muck"), ("腐殖土",)),
        Level(N_("firm clay"), ("nonshrinking clay", "非胀缩性黏土", "非胀缩性粘土")))),
    "T": Column("land_slope", "T", N_("Land slope"), "%",
                ("地形坡度", "地面坡度", "坡度", "地形", "slope", "topography"), 0, 1000),
    "I": Column("vadose_zone", "I", N_("Vadose zone medium"), "", _VADOSE, levels=(
        Level(N_("confining layer"), ("confining", "承压层", "隔水层")),
        Level(N_("clay or shale"), ("clay", "shale", "silt", "黏土", "粘土", "页岩", "粉土")),
        _IGNEOUS, Level(N_("sandstone"), ("砂岩",)),
        Level(N_("limestone or silty sand"), ("limestone", "silty sand", "灰岩", "石灰岩", "粉砂")),
        _SAND_AND_GRAVEL, _BASALT, _KARST)),
    "C": Column("conductivity", "C", N_("Hydraulic conductivity"), "m/d",
                ("K", "渗透系数", "含水层渗透系数", "水力传导系数"), 0, 100_000),
}
_TARGETS = (
    Column("vulnerability", "DI", N_("Vulnerability index"), "",
           ("脆弱性指数", "易污性指数", "综合指数", "DRASTIC", "DRASTIC index", "DRASTIC指数"), 0),
    Column("grade", "grade", N_("Vulnerability grade"), "",
           ("脆弱性等级", "易污性等级", "评价等级", "等级", "级别", "class", "vulnerability class"),
           levels=(
               Level(N_("very low"), ("极低", "很低")), Level(N_("low"), ("低",)),
               Level(N_("fairly low"), ("较低",)), Level(N_("moderate"), ("medium", "中", "中等")),
               Level(N_("fairly high"), ("较高",)), Level(N_("high"), ("高",)),
               Level(N_("very high"), ("极高", "很高"))),
           is_class=True),
    Column("no3", "NO₃", N_("Nitrate"), "mg/L",
           ("NO3-N", "硝酸盐", "硝酸盐浓度", "硝酸盐氮", "硝态氮", "nitrate concentration"), 0),
)
# fmt: on

_AGREED = N_("These figures match an independent implementation of DRASTIC.")
_AGREED_BUT_FOR_SILTY_SAND = N_(
    "These figures match an independent implementation of DRASTIC. Rating silty sand with "
    "limestone is GeoOpt's own reading."
)
_BANDS = Rule(
    N_("The bands must rise from left to right, and ratings must lie from 0 to 10."),
    lambda table: (np.diff(table[0]) > 0).all() and not _RATINGS[0].impossible(table[1]).any(),
)
_MEDIA = Rule(
    N_("Ratings must lie from 0 to 10."), lambda table: not _RATINGS[0].impossible(table).any()
)
_BAND_COUNTS = {
    "D": (7, N_("From (m)")),
    "R": (5, N_("From (mm/yr)")),
    "T": (5, N_("From (%)")),
    "C": (6, N_("From (m/d)")),
}


def _rating_table(letter: str) -> ThresholdTable:
    column = _MEASURED[letter]
    note = _AGREED_BUT_FOR_SILTY_SAND if letter == "I" else _AGREED
    names = f"drastic_{column.key}", column.label, note
    if column.levels:
        media = tuple(level.label for level in column.levels)
        return ThresholdTable(*names, media, (N_("Rating"),), _MEDIA)
    count, start = _BAND_COUNTS[letter]
    bands = tuple(str(number + 1) for number in range(count))
    return ThresholdTable(*names, (start, N_("Rating")), bands, _BANDS)


_TABLES = {letter: _rating_table(letter) for letter in _MEASURED}
_WEIGHTS = ThresholdTable(
    "drastic_weights", N_("Weighting"), _AGREED, (N_("Weight"),), tuple(_MEASURED), WEIGHTS
)


def _rating(letter: str, values: Values, edits: Thresholds) -> Floats:
    column, table = _MEASURED[letter], _TABLES[letter].figures(edits)
    if column.levels:
        rated = look_up(table[:, 0], values[column.key] - 1)
    else:
        rated = look_up(table[1], band(values[column.key], table[0, 1:]))
    return np.where(np.isnan(rated), values[letter], rated)


def _rating_derivation(letter: str) -> Derivation:
    return Derivation(
        letter,
        (_MEASURED[letter].key,),
        lambda values: _rating(letter, values, {}),
        N_("It is the DRASTIC rating of the measured value, by the tables as shipped."),
    )


def _drastic(values: Values, known: Values, edits: Thresholds) -> list[Finding]:
    ratings = [_rating(letter, values, edits) for letter in _MEASURED]
    index = _WEIGHTS.figures(edits)[0] @ ratings
    return [
        Finding("drastic", _("DRASTIC index"), index, target="vulnerability", decimals=0),
        *(
            Finding(f"{column.key}_rating", _(column.label), rating, decimals=1)
            for column, rating in zip(_RATINGS, ratings, strict=True)
        ),
    ]


def _draw(random: np.random.Generator) -> Values:
    rows = 90
    ratings = {}
    for letter, table in _TABLES.items():
        figures = table.figures({})
        ratings[letter] = random.choice(
            figures[:, 0] if _MEASURED[letter].levels else figures[1], rows
        )
    index = _WEIGHTS.figures({})[0] @ list(ratings.values())
    return ratings | {"vulnerability": random.normal(index, 4).round()}


GROUNDWATER = Study(
    "groundwater",
    N_("Groundwater vulnerability"),
    N_("Learn from rated wells, or from a grading standard that you supply."),
    _RATINGS,
    _TARGETS,
    stand_ins=tuple(_MEASURED.values()),
    derivations=tuple(map(_rating_derivation, _MEASURED)),
    published_method="afsa-bp",
    published={"hidden": 5},
    expectations=dict.fromkeys(
        (target.key for target in _TARGETS),
        Expectation((*_MEASURED, "recharge", "conductivity"), ("depth_to_water", "land_slope")),
    ),
    check=Check(
        N_("DRASTIC index"),
        N_("A higher index means more vulnerable groundwater."),
        N_("DRASTIC needs all seven factors, each as a rating or as measured."),
        _drastic,
        (_WEIGHTS, *_TABLES.values()),
    ),
    sample=Sample(
        N_("The DRASTIC index of random ratings, with normal noise (standard deviation 4)."), _draw
    ),
    advice=N_("Give each factor as a rating or as measured, and at least one of the targets."),
    any_target=True,
    takes_standard=True,
)
