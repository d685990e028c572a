"""A slope's factor of safety, or whether it stands."""

import numpy as np

from geoopt_gui.i18n import N_, _
from geoopt_gui.studies.bishop import factor_of_safety
from geoopt_gui.studies.study import Check, Expectation, Finding, Sample, Study, Values, level_words
from geoopt_gui.studies.thresholds import Rule, Thresholds, ThresholdTable
from geoopt_gui.tables.columns import Column, Level

# fmt: off
_INPUTS = (
    Column("unit_weight", "γ", N_("Unit weight"), "kN/m³",
           ("ρ", "r", "重度", "容重", "天然重度", "密度", "density", "bulk density",
            "bulk unit weight"), 5, 52),
    Column("cohesion", "c", N_("Cohesion"), "kPa",
           ("C", "黏聚力", "粘聚力", "内聚力", "凝聚力", "粘结力", "黏结力"), 0, 20_000),
    Column("friction_angle", "φ", N_("Friction angle"), "°",
           ("Φ", "内摩擦角", "摩擦角", "friction", "internal friction angle",
            "angle of internal friction"), 0, 80),
    Column("slope_angle", "β", N_("Slope angle"), "°",
           ("α", "ψ", "φf", "坡角", "边坡角", "边坡坡角", "边坡倾角", "坡度", "slope inclination",
            "inclination", "face angle"), 0.5, 90),
    Column("height", "H", N_("Slope height"), "m", ("坡高", "边坡高度", "高度"), 0.5, 3000),
    Column("ru", "ru", N_("Pore pressure ratio"), "",
           ("γu", "孔隙水压力比", "孔隙压力比", "孔压比", "孔隙水压力系数", "孔隙压力系数",
            "pore water pressure ratio", "pore pressure coefficient", "pressure ratio",
            "water pressure ratio", "PWP ratio"), 0, 1),
)
_FACTOR = Column(
    "factor_of_safety", "F", N_("Factor of safety"), "",
    ("FoS", "FS", "Fs", "SF", "K", "安全系数", "稳定系数", "稳定性系数", "safety factor"), 0, 100,
)
_STATUS = Column(
    "status", "status", N_("Slope status"), "",
    ("边坡状态", "稳定状态", "实际状态", "状态", "稳定性", "边坡稳定性", "stability", "state",
     "slope stability"),
    help=N_("Stable or failed."),
    levels=(
        Level(N_("stable"), ("S", "safe", "stability", "稳定", "稳", "安全")),
        Level(N_("failed"), ("F", "failure", "fail", "unstable", "instability", "collapsed",
                             "破坏", "失稳", "不稳定", "不稳", "滑坡", "滑动")),
    ),
    is_class=True,
)
# fmt: on
_RESISTING = ("cohesion", "friction_angle")
_DRIVING = ("unit_weight", "slope_angle", "height", "ru")
_GEOMETRY = ("slope_angle", "height")
REQUIRED_FACTOR = ThresholdTable(
    "slope_required",
    N_("Required factor of safety"),
    N_("Type the factor that your design requires. Model and check are compared at 1 and at it."),
    (N_("Required F"),),
    (N_("Value"),),
    Rule(N_("The factor must be above 0."), lambda figures: (figures > 0).all()),
)


def required_factor(edits: Thresholds) -> float:
    return float(REQUIRED_FACTOR.figures(edits)[0, 0])


def with_required_factor(edits: Thresholds, factor: float) -> Thresholds:
    REQUIRED_FACTOR.checked(((factor,),))
    return edits | {REQUIRED_FACTOR.key: ((factor,),)}


def _bishop(values: Values, known: Values, edits: Thresholds) -> list[Finding]:
    slopes = np.array([values[column.key] for column in _INPUTS])
    is_dry = np.isnan(slopes[-1])
    slopes[-1, is_dry] = 0
    complete = np.isfinite(slopes).all(axis=0)
    factor = np.full(len(complete), np.nan)
    factor[complete] = factor_of_safety(*slopes[:, complete])
    status = np.where(complete, factor < 1, np.nan)
    return [
        Finding("bishop_factor", _("Bishop's F"), factor, target=_FACTOR.key),
        Finding(
            "bishop_status", _("By F ≥ 1"), status, target=_STATUS.key, words=level_words(_STATUS)
        ),
    ]


def _draw(random: np.random.Generator) -> Values:
    rows = 83
    spans = ((17, 24, 1), (8, 50, 1), (18, 38, 1), (18, 45, 0), (8, 50, 0), (0, 0.4, 2))
    values = {
        column.key: random.uniform(low, high, rows).round(decimals)
        for column, (low, high, decimals) in zip(_INPUTS, spans, strict=True)
    }
    factor = factor_of_safety(**values) * random.lognormal(0, 0.03, rows)
    return values | {_FACTOR.key: factor.round(2)}


SLOPE = Study(
    "slope",
    N_("Slope stability"),
    N_("Predict a slope's factor of safety, or whether it is stable."),
    _INPUTS,
    (_FACTOR, _STATUS),
    published_method="pca-pso-bp",
    published={"hidden": 6, "holdout_last": 5},
    expectations={
        _FACTOR.key: Expectation(
            _RESISTING, _DRIVING, -1, lambda edits: (required_factor(edits), 1.0), _GEOMETRY
        ),
        _STATUS.key: Expectation(_DRIVING, _RESISTING, designed=_GEOMETRY),
    },
    check=Check(
        N_("Bishop's simplified method"),
        N_(
            "The critical circle in a uniform slope, taken as dry where ru is not given. "
            "It does not cover planar or wedge sliding in rock."
        ),
        N_("Bishop's method needs γ, c, φ, the slope angle and the height."),
        _bishop,
        (REQUIRED_FACTOR,),
        rows_per_step=20_000,
        optional=("ru",),
        tells_of_optional=(
            r"(?i)pore|water.?(table|level|pressure|head|depth)|ground.?water|phreatic|piezo"
            r"|(?<![a-z])(gw[lt]|pwp)(?![a-z])|孔隙水|孔压|水压|水位|水头|地下水|浸润线"
        ),
    ),
    sample=Sample(N_("Bishop's simplified method, with 3 % noise."), _draw),
    advice=N_("Give the factor of safety, the status, or both."),
    any_target=True,
)
