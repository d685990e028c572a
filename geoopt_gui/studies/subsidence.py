"""The five parameters of the probability integral method, from a working face's geology."""

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.i18n import N_, _
from geoopt_gui.studies.overburden import CLASSES, OVERBURDEN, RANGES, TABLES
from geoopt_gui.studies.study import (
    Check,
    Derivation,
    Expectation,
    Finding,
    Option,
    Sample,
    Study,
    Values,
)
from geoopt_gui.studies.thresholds import Thresholds, look_up
from geoopt_gui.tables.columns import DEPTH, DIP, Column, Level

APPARENT_Q = "apparent_q"

_N_DEFINITION = N_(
    "n = √(n1·n3), with n1 = 0.8·width/H and n3 = 0.8·length/H, each at most 1. "
    "With no length, n3 is 1."
)

# fmt: off
_INPUTS = (
    Column("f", "f", N_("Overburden firmness"), "",
           ("坚固性系数", "覆岩坚固性系数", "覆岩平均坚固性系数", "普氏系数", "普氏硬度",
            "覆岩硬度", "坚固系数", "坚硬系数", "岩性系数", "硬度系数", "覆岩岩性",
            "firmness", "firmness coefficient", "Protodyakonov coefficient",
            "hardness", "overburden hardness"), 0.1, 25,
           N_("The mean Protodyakonov coefficient: uniaxial strength in MPa divided by 10.")),
    Column("M", "M", N_("Mining thickness"), "m",
           ("m", "采厚", "开采厚度", "采高", "煤厚", "煤层厚度", "煤层采厚", "mining height",
            "extraction height", "extracted thickness", "extraction thickness", "seam thickness",
            "coal thickness", "thickness"), 0.1, 50),
    DEPTH,
    Column("loose_layer", "h", N_("Loose layer thickness"), "m",
           ("Hs", "w", "松散层", "松散层厚", "松散层厚度", "表土层厚度", "表土厚度", "冲积层厚度",
            "表土层", "表土厚", "冲积层",
            "alluvium", "alluvium thickness", "unconsolidated layer",
            "unconsolidated layer thickness", "topsoil thickness", "soil thickness"), 0, 1500),
    DIP,
    Column("n", "n", N_("Mining degree"), "",
           ("采动程度", "采动系数", "采动程度系数", "充分采动程度", "宽深比", "degree of mining",
            "mining degree coefficient", "degree of extraction", "W/H", "D/H",
            "width to depth ratio", "width depth ratio"), 0, 10, _N_DEFINITION),
)
_TARGETS = (
    Column("q", "q", N_("Subsidence factor"), "",
           ("η", "下沉系数", "地表下沉系数", "下沉率", "subsidence coefficient", "subsidence ratio",
            "Wmax/(M cos α)"), 0, 1.5),
    Column("b", "b", N_("Horizontal movement factor"), "",
           ("水平移动系数", "horizontal movement coefficient",
            "horizontal displacement coefficient",
            "horizontal displacement factor"), 0, 1),
    Column("tan_beta", "tanβ", N_("Tangent of the main influence angle"), "",
           ("tgβ", "tanb", "tgb", "主要影响角正切", "影响角正切", "影响正切角", "影响正切",
            "tangent of main influence angle",
            "tangent of major influence angle", "influence angle tangent"), 0.3, 6),
    Column("s_over_H", "s/H", N_("Inflection offset ratio"), "",
           ("S/H", "s0/H", "S/H0", "s0/H0", "拐点偏移距", "拐点偏距", "拐点偏移系数", "拐点移动距",
            "inflection offset", "inflection point offset", "offset ratio"), -0.5, 0.8),
    Column("theta", "θ", N_("Propagation angle"), "°",
           ("θ0", "开采影响传播角", "影响传播角", "传播角", "influence propagation angle",
            "mining influence propagation angle", "influence transfer angle"), 30, 90),
)
_SOURCES = (
    Column("width", "D1", N_("Panel width"), "m",
           ("D", "W", "采宽", "开采宽度", "工作面宽度", "倾向长度", "倾向长", "倾斜长度", "倾斜长",
            "斜长", "width", "face width", "dip length"), 1, 10_000),
    Column("length", "D3", N_("Panel length"), "m",
           ("L", "走向长度", "走向长", "推进长度", "推进距离", "length", "strike length"),
           1, 20_000),
    Column("offset", "s", N_("Inflection offset"), "m",
           ("S", "s0", "拐点偏移距", "拐点偏距", "inflection point offset"), -500, 500),
)
_STAND_INS = (
    Column("overburden", "overburden", N_("Overburden"), "",
           ("覆岩岩性", "覆岩类型", "覆岩性质", "覆岩类别", "覆岩硬度", "岩性", "overburden class",
            "overburden type", "overburden lithology", "overburden hardness", "lithology"),
           help=N_("Weak, medium or hard. It stands in where f is not given."),
           levels=(
               Level(OVERBURDEN[0], ("soft", "软弱", "软", "软岩", "较软", "软弱岩层")),
               Level(OVERBURDEN[1], ("medium hard", "moderate", "中硬", "中等", "中硬岩",
                                      "中等坚硬", "中硬岩层")),
               Level(OVERBURDEN[2], ("strong", "坚硬", "硬", "硬岩", "坚硬岩层")))),
    Column("P", "P", N_("Overburden rating"), "",
           ("覆岩综合评价系数", "覆岩评价系数", "综合评价系数", "岩性综合评价系数"), 0, 1.1),
    Column("repeated", "repeated", N_("First or repeated mining"), "",
           ("采动性质", "采动类型", "repeated mining"),
           levels=(
               Level(N_("first"), ("initial", "primary", "first mining", "no", "初次采动", "初采",
                                   "初次", "否")),
               Level(N_("repeated"), ("repeat", "repeated mining", "yes", "重复采动", "复采",
                                      "重复", "是")))),
)
# fmt: on


def _mining_degree(values: Values) -> Floats:
    across = np.minimum(0.8 * values["width"] / values["H"], 1)
    along = np.fmin(0.8 * values["length"] / values["H"], 1)
    return np.sqrt(across * along)


def _typical_ranges(values: Values, known: Values, edits: Thresholds) -> list[Finding]:
    f, named = values["f"], values["overburden"] - 1
    medium_from, hard_above = CLASSES.figures(edits)[0]
    overburden = np.where(np.isnan(f), named, (f >= medium_from) * 1.0 + (f > hard_above))
    ends = RANGES.figures(edits)
    # With no firmness the overburden could be of any class, so the range spans all three.
    is_any = np.isnan(overburden)
    lows = [np.where(is_any, row.min(), look_up(row, overburden)) for row in ends[::2]]
    highs = [np.where(is_any, row.max(), look_up(row, overburden)) for row in ends[1::2]]
    lows[-1], highs[-1] = 90 - highs[-1] * values["alpha"], 90 - lows[-1] * values["alpha"]

    words = (*map(_, OVERBURDEN), _("any, since f is not given"))
    findings = [
        Finding("overburden", _("Overburden"), np.nan_to_num(overburden, nan=3), words=words)
    ]
    for target, low, high in zip(_TARGETS, lows, highs, strict=True):
        title = _("Typical {symbol}").format(symbol=target.symbol)
        decimals = 1 if target.unit else 2
        findings.append(
            Finding(target.key, title, low, target.unit, target.key, high, decimals=decimals)
        )
    return findings


def _draw(random: np.random.Generator) -> Values:
    rows = 40
    f = random.uniform(1.5, 8.5, rows).round(1)
    depth = random.uniform(120, 750, rows).round()
    loose = (depth * random.uniform(0.02, 0.45, rows)).round()
    dip = random.uniform(2, 32, rows).round()
    n = random.uniform(0.55, 1, rows).round(2)
    ends = RANGES.figures({})
    q, b, tan_beta, offset, k = (
        np.interp(f, (1.5, 4.5, 8.5), middles) for middles in (ends[::2] + ends[1::2]) / 2
    )
    soft = loose / depth - 0.2
    return {
        "f": f,
        "M": random.uniform(1.2, 6, rows).round(1),
        "H": depth,
        "loose_layer": loose,
        "alpha": dip,
        "n": n,
        "q": random.normal(q + 0.2 * soft + 0.15 * (n - 0.8), 0.02).round(2),
        "b": random.normal(b + 0.15 * soft + 0.002 * (dip - 15), 0.008).round(3),
        "tan_beta": random.normal(tan_beta + (depth - 400) / 1500, 0.07).round(2),
        "s_over_H": random.normal(offset * n, 0.012).round(3),
        "theta": np.minimum(random.normal(90 - k * dip, 0.5), 90).round(1),
    }


SUBSIDENCE = Study(
    "subsidence",
    N_("Mining subsidence"),
    N_("Predict q, b, tanβ, s/H and θ for a new working face from observed ones."),
    _INPUTS,
    _TARGETS,
    _SOURCES,
    _STAND_INS,
    alternatives={"f": "overburden"},
    derivations=(
        Derivation("n", ("width", "H"), _mining_degree, _N_DEFINITION, optional=("length",)),
        Derivation(
            "s_over_H",
            ("offset", "H"),
            lambda values: values["offset"] / values["H"],
            N_("It is the offset divided by the mining depth."),
        ),
    ),
    options=(
        Option(
            APPARENT_Q,
            N_("The table's q is Wmax/(M·cos α)"),
            N_(
                "Tick this if q was taken straight from the largest measured subsidence, so that "
                "it is already reduced for a narrow panel. Ground movement then solves for the q "
                "that gives that Wmax."
            ),
            ("wmax", "下沉率", "subsidence ratio"),
        ),
    ),
    wording={
        "Cases": N_("Station cases"),
        "New case": N_("New face"),
        "The new case": N_("The new face"),
        "Loaded case": N_("Loaded face"),
        "Load a sheet of cases…": N_("Load a sheet of faces…"),
        "Similar known cases": N_("Similar stations"),
        "Answer": N_("Predicted parameters"),
        "Classical check: {title}": N_("Against experience: {title}"),
        "Thresholds": N_("Typical ranges"),
    },
    published_method="igwo-bp",
    published={
        "hidden": {"q": 15, "b": 13, "tan_beta": 21, "s_over_H": 19, "theta": 7},
        "holdout_last": 5,
    },
    expectations={
        "q": Expectation(("loose_layer", "n"), ("f",)),
        "b": Expectation(("loose_layer",)),
        "tan_beta": Expectation(("H",), ("f",)),
        "s_over_H": Expectation(("f",), hazard=-1),
        "theta": Expectation(falls_with=("alpha",), hazard=0),
    },
    check=Check(
        N_("Typical ranges for the overburden"),
        N_(
            "The ranges are unconfirmed. They are typical, not limits: measured b reaches 0.42, "
            "q can exceed 1, and offsets can be negative."
        ),
        N_("The range of θ needs the seam dip α."),
        _typical_ranges,
        TABLES,
        optional=("f", "overburden"),
    ),
    sample=Sample(
        N_(
            "The middles of the typical ranges, interpolated in f, with invented trends in the "
            "other inputs and normal noise (standard deviation 0.02 in q, 0.008 in b, 0.07 in "
            "tanβ, 0.012 in s/H, 0.5° in θ)."
        ),
        _draw,
    ),
    # The angles of draw and of movement, and the largest movements.
    hindsight="^(β|γ|δ|w0|[wu]max)|边界角|移动角|裂缝角|最大下沉|最大水平|angleofdraw|limitangle",
    advice=N_(
        "Use your own observation stations, or a published compilation of working faces. "
        "A row that lacks one target still trains the others."
    ),
)
