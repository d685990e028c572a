"""Rockburst grade from stress, brittleness and stored energy."""

import numpy as np

from geoopt_gui.i18n import N_, _
from geoopt_gui.studies.study import (
    Check,
    Derivation,
    Expectation,
    Finding,
    Sample,
    Study,
    Values,
    level_words,
)
from geoopt_gui.studies.thresholds import Rule, Thresholds, ThresholdTable, band
from geoopt_gui.tables.columns import Column, Level

# fmt: off
_INPUTS = (
    Column("stress_ratio", "σθ/σc", N_("Stress ratio"), "",
           ("SCF", "Ts", "应力系数", "应力比", "应力集中系数", "应力强度比", "stress coefficient",
            "stress concentration factor"), 0, 20),
    Column("brittleness", "σc/σt", N_("Brittleness"), "",
           ("B", "B1", "脆性系数", "脆性指数", "脆性指标", "压拉比", "brittleness coefficient",
            "brittleness index", "brittleness ratio"), 0, 200),
    Column("Wet", "Wet", N_("Elastic energy index"), "",
           ("EEI", "弹性能量指数", "弹性能指数", "弹性应变能指数", "弹性变形能指数",
            "冲击倾向性指数",
            "能量指数", "elastic strain energy index", "strain energy storage index",
            "energy index"), 0, 100),
)
_SOURCES = (
    Column("sigma_theta", "σθ", N_("Tangential stress"), "MPa",
           ("MTS", "切向应力", "切应力", "最大切向应力", "围岩最大切向应力", "最大切应力",
            "maximum tangential stress"), 0, 1000),
    Column("sigma_c", "σc", N_("Compressive strength"), "MPa",
           ("UCS", "Rc", "抗压强度", "单轴抗压强度", "uniaxial compressive strength"), 0.1, 1000),
    Column("sigma_t", "σt", N_("Tensile strength"), "MPa",
           ("UTS", "Rt", "抗拉强度", "单轴抗拉强度", "uniaxial tensile strength"), 0.01, 100),
)
_GRADE = Column(
    "grade", "grade", N_("Rockburst grade"), "",
    ("岩爆等级", "岩爆烈度", "岩爆级别", "岩爆分级", "烈度等级", "实际等级", "等级", "级别", "烈度",
     "岩爆", "rockburst", "intensity", "class", "level", "actual grade"),
    help=N_("None, light, moderate or strong; or 0–3, 1–4 or I–IV."),
    levels=(
        Level(N_("none"), ("no", "non", "nil", "N", "无", "没有")),
        Level(N_("light"), ("weak", "slight", "mild", "minor", "low", "L", "W", "弱", "微弱", "轻",
                            "轻微", "轻度")),
        Level(N_("moderate"), ("medium", "middle", "M", "中", "中等", "中度")),
        Level(N_("strong"), ("heavy", "high", "intense", "intensive", "severe", "violent", "H",
                             "强", "强烈", "严重")),
    ),
    is_class=True,
)
_CRITERIA = ThresholdTable(
    "rockburst_criteria", N_("Rockburst criteria"),
    N_("Unconfirmed. Lower brittleness counts as worse; for the rival scale, type rising figures. "
       "On 246 published cases, brittleness gave the right grade for 35 in 100, and always giving "
       "the commonest grade did for 33."),
    ("σθ/σc", "σc/σt", "Wet"), (N_("light from"), N_("moderate from"), N_("strong from")),
    Rule(N_("The figures in each row must all rise or all fall."),
         lambda cuts: (np.diff(cuts).prod(axis=1) > 0).all()),
)
# fmt: on
_TITLES = (N_("By stress (Russenes)"), N_("By brittleness"), N_("By energy"))


def _criteria(values: Values, known: Values, edits: Thresholds) -> list[Finding]:
    return [
        Finding(
            f"by_{column.key}",
            _(title),
            band(values[column.key], cuts),
            target=_GRADE.key,
            words=level_words(_GRADE),
        )
        for column, title, cuts in zip(_INPUTS, _TITLES, _CRITERIA.figures(edits), strict=True)
    ]


def _draw(random: np.random.Generator) -> Values:
    rows = 120
    severity = random.uniform(-0.4, 3.4, rows)
    typical = ((0.1, 0.25, 0.42, 0.8), (50, 33, 20, 10), (1.2, 2.7, 4.2, 7))
    values = {
        column.key: (np.interp(severity, range(4), steps) * random.lognormal(0, 0.2, rows)).round(2)
        for column, steps in zip(_INPUTS, typical, strict=True)
    }
    mean_grade = np.mean([finding.values for finding in _criteria(values, {}, {})], axis=0)
    return values | {"grade": 1 + random.normal(mean_grade, 0.2, rows).round().clip(0, 3)}


ROCKBURST = Study(
    "rockburst",
    N_("Rockburst"),
    N_("Predict the rockburst grade from stress, strength and the elastic energy index."),
    _INPUTS,
    (_GRADE,),
    _SOURCES,
    derivations=(
        Derivation(
            "stress_ratio",
            ("sigma_theta", "sigma_c"),
            lambda values: values["sigma_theta"] / values["sigma_c"],
            N_("It is the tangential stress divided by the compressive strength."),
        ),
        Derivation(
            "brittleness",
            ("sigma_c", "sigma_t"),
            lambda values: values["sigma_c"] / values["sigma_t"],
            N_("It is the compressive strength divided by the tensile strength."),
        ),
    ),
    published_method="mpso-bp",
    published={"hidden": 9},
    # The two scales of brittleness run opposite ways, so it has no trend.
    expectations={_GRADE.key: Expectation(("stress_ratio", "sigma_theta", "Wet"))},
    check=Check(
        N_("Single criteria"),
        N_(
            "The thresholds are unconfirmed. Each criterion looks at one input, so they may "
            "differ. Brittleness alone does little better than a guess."
        ),
        N_("The criteria need σθ/σc, σc/σt and Wet."),
        _criteria,
        (_CRITERIA,),
    ),
    sample=Sample(
        N_(
            "The mean grade of the three single criteria, with normal noise (standard deviation "
            "0.2 of a grade)."
        ),
        _draw,
    ),
    advice=N_("Give the two ratios, or σθ, σc and σt from which they are worked out."),
)
