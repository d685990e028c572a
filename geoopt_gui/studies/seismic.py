"""The degree of earthquake-induced geological hazard in a township."""

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import N_, _
from geoopt_gui.studies.study import (
    Check,
    Derivation,
    Expectation,
    Finding,
    FollowUp,
    Sample,
    Study,
    Values,
    level_words,
)
from geoopt_gui.studies.thresholds import RISING, WEIGHTS, Thresholds, ThresholdTable, band
from geoopt_gui.tables.columns import Column, Level

_E_DEFINITION = N_("E = T5 + 2·T6 + 4·T7 + 8·T8, from the counts of epicentres by magnitude.")

# fmt: off
_INPUTS = (
    Column("E", "E", N_("Earthquake index"), "",
           ("地震危险度", "地震灾害", "地震指数", "地震灾害指标", "seismic index",
            "earthquake hazard"),
           0, 10_000, _E_DEFINITION),
    Column("slope_hazards", "S", N_("Slope hazard count"), "",
           ("Si", "斜坡地质灾害", "斜坡灾害", "地质灾害次数", "斜坡灾害次数", "地质灾害数量",
            "地质灾害点数", "灾害点数", "滑坡数量", "landslides", "slope hazards",
            "landslide count", "count of slope hazards"), 0, 100_000,
           N_("Landslides, rockfalls and debris flows on record.")),
    Column("fault_length", "L", N_("Fault length"), "km",
           ("断裂带长度", "断层长度", "破碎带长度", "断裂长度", "地面变形", "fault zone length",
            "ground deformation"), 0, 2000),
    Column("steep_share", "P", N_("Land steeper than 25°"), "%",
           ("斜坡分布特征", "坡度面积百分比", "25°以上陡坡面积比", "坡度大于25°",
            "share of land steeper than 25°", "陡坡面积比", "陡坡比例",
            "坡度", "steep land", "steep slope share", "share of steep land"), 0, 100),
)
_DEGREE = Column(
    "D", "D", N_("Hazard degree"), "",
    ("危险度", "地质灾害危险度", "地震地质灾害危险度", "危险性指数", "hazard index"), 0, 1,
)
_GRADE = Column(
    "grade", "grade", N_("Hazard grade"), "",
    ("危险度等级", "危险性等级", "危险等级", "等级", "级别", "hazard level", "hazard class"),
    levels=(
        Level(N_("low"), ("低",)), Level(N_("moderate"), ("medium", "中", "中等")),
        Level(N_("high"), ("高",)), Level(N_("very high"), ("extreme", "极高")),
    ),
    is_class=True,
)
_COUNTS = (
    Column("T5", "T5", N_("Magnitude 5 epicentres"), "", ("5级地震次数",), 0, 1000),
    Column("T6", "T6", N_("Magnitude 6 epicentres"), "", ("6级地震次数",), 0, 1000),
    Column("T7", "T7", N_("Magnitude 7 epicentres"), "", ("7级地震次数",), 0, 1000),
    Column("T8", "T8", N_("Magnitude 8 epicentres"), "", ("8级地震次数",), 0, 1000),
)
_WEIGHTS = ThresholdTable(
    "seismic_weights", N_("Weighting"),
    N_("The paper gives no weights, so set your own. They are scaled to add up to 1."),
    (N_("Weight"),), tuple(column.label for column in _INPUTS), WEIGHTS,
)
_CUTS = ThresholdTable(
    "seismic_grades", N_("Grades"),
    N_("These match the paper, which drew them from its own townships. They are not a standard's."),
    (_INPUTS[0].label, _INPUTS[1].label, _DEGREE.label),
    (N_("moderate from"), N_("high from"), N_("very high from")), RISING,
)
# fmt: on


def _earthquake_index(values: Values) -> Floats:
    counts = np.array([values[column.key] for column in _COUNTS])
    return np.where(np.isnan(counts).all(axis=0), np.nan, (1, 2, 4, 8) @ np.nan_to_num(counts))


def _grade(degree: Floats, edits: Thresholds) -> Floats:
    return band(degree, _CUTS.figures(edits)[-1])


def _scaled(values: Floats, known: Floats) -> Floats:
    known = known[np.isfinite(known)]
    if len(known) < 2:
        return np.full(len(values), np.nan)
    return np.clip((values - known.min()) / (np.ptp(known) or 1), 0, 1)


def _weighted_sum(values: Values, known: Values, edits: Thresholds) -> list[Finding]:
    weights = _WEIGHTS.figures(edits)[0]
    degree = np.sum(
        [
            weight / weights.sum() * _scaled(values[column.key], known[column.key])
            for column, weight in zip(_INPUTS, weights, strict=True)
            if weight
        ],
        axis=0,
    )
    words = level_words(_GRADE)
    quake_cuts, slope_cuts, _degree_cuts = _CUTS.figures(edits)
    slope_class = band(values["slope_hazards"], slope_cuts)
    return [
        Finding("weighted_D", _("Weighted sum D"), degree, target="D", decimals=3),
        Finding("weighted_grade", _("Its grade"), _grade(degree, edits), "", "grade", words=words),
        Finding("E_class", _("Earthquake class"), band(values["E"], quake_cuts), words=words),
        Finding("slope_hazard_class", _("Slope hazard class"), slope_class, words=words),
    ]


def _draw(random: np.random.Generator) -> Values:
    rows = 148
    values: dict[str, Floats] = {
        "E": random.gamma(0.9, 5, rows).round(),
        "slope_hazards": random.poisson(2.2, rows).astype(float),
        "fault_length": random.gamma(1.3, 7, rows).round(1),
        "steep_share": (100 * random.beta(1.6, 2.4, rows)).round(1),
    }
    degree = random.normal(_weighted_sum(values, values, {})[0].values, 0.01).clip(0, 1).round(3)
    return values | {"D": degree, "grade": 1 + _grade(degree, {})}


SEISMIC = Study(
    "seismic",
    N_("Seismic geohazard"),
    N_("Predict a township's hazard degree and grade from four indicators."),
    _INPUTS,
    (_DEGREE,),
    _COUNTS,
    derivations=(
        Derivation("E", ("T5",), _earthquake_index, _E_DEFINITION, optional=("T6", "T7", "T8")),
        Derivation(
            "grade",
            ("D",),
            lambda values: 1 + _grade(values["D"], {}),
            N_("It runs from 1 (low) to 4 (very high), by the paper's cuts of D."),
        ),
    ),
    follow_up=FollowUp(_GRADE, "D", _grade, "seismic_grades"),
    published_method="pso",
    published={"hidden": 10, "joint": True, "holdout_last": 10},
    expectations=dict.fromkeys(("D", "grade"), Expectation(tuple(it.key for it in _INPUTS))),
    check=Check(
        N_("Weighted sum of the indicators"),
        N_(
            "Each indicator is scaled from 0 to 1 over the known cases, and held within that. "
            "The weights are equal until you set them."
        ),
        N_("The sum needs every weighted indicator, and at least two known cases to scale them."),
        _weighted_sum,
        (_WEIGHTS, _CUTS),
    ),
    sample=Sample(
        N_("The equally weighted sum, with normal noise (standard deviation 0.01 in D)."), _draw
    ),
    advice=N_("The grade follows from D, so it can be left empty."),
)
