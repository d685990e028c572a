"""The columns of a table of panels, and the words by which mines call them."""

import re

from geoopt_gui.ground.imports.matched import EAST, NORTH, name_column
from geoopt_gui.ground.panel import DECLARATIONS, Extraction
from geoopt_gui.i18n import N_
from geoopt_gui.tables.columns import Column
from geoopt_gui.tables.spelling import folded

# fmt: off
PANEL_NAME = name_column("panel", "panel name", "panel no", "panel id", "face", "face name",
                         "working face", "longwall", "工作面", "工作面名称", "工作面编号",
                         "工作面号", "采空区", "采空区名称", "采空区编号")
_ALIASES = {
    "strike_length": ("L", "D3", "length", "panel length", "走向长", "走向长度", "推进长度",
                      "可采长度", "走向"),
    "dip_length": ("D", "D1", "width", "panel width", "face width", "face length", "void width",
                   "切眼长度", "工作面斜长", "倾向长",
                   "倾向长度", "倾斜长", "倾斜长度", "斜长", "采宽", "工作面宽度", "倾向宽",
                   "倾向宽度", "倾斜宽度", "面宽", "面长", "倾向"),
    "depth": ("H", "H0", "mining depth", "cover", "cover depth", "depth of cover", "seam depth",
              "depth below surface", "overburden depth", "采深", "开采深度", "埋深", "煤层埋深",
              "煤层平均埋深", "埋藏深度", "深度"),
    "thickness": ("M", "m", "mining thickness", "mining height", "extraction height",
                  "extracted thickness", "cutting height", "cut height", "seam thickness",
                  "采放高度", "采厚", "采高", "开采厚度", "煤厚", "煤层厚度", "煤层平均厚度"),
    "dip": ("α", "dip angle", "seam dip", "inclination", "seam inclination", "gradient",
            "seam gradient", "倾角", "煤层倾角", "倾斜角", "煤层倾斜角", "坡度", "煤层坡度",
            "煤层平均倾角"),
    "strike_azimuth": ("strike", "azimuth", "bearing", "strike direction", "strike bearing", "走向",
                       "煤层走向", "方位角", "走向方位", "走向方位角"),
    "q": ("η", "subsidence factor", "subsidence coefficient", "下沉系数"),
    "b": ("horizontal movement factor", "horizontal movement coefficient", "水平移动系数"),
    "tan_beta": ("tgβ", "tanb", "主要影响角正切"),
    "s_over_H": ("S/H", "s0/H", "offset ratio", "拐点偏移距", "拐点偏移系数", "拐点偏距",
                 "拐点移动距"),
    "theta": ("θ0", "propagation angle", "开采影响传播角", "影响传播角", "传播角"),
    "s_start": ("开切眼侧偏移距", "开切眼拐点偏移距"),
    "s_end": ("停采线侧偏移距", "停采线拐点偏移距"),
    "s_lower": ("下山偏移距", "下山拐点偏移距"),
    "s_upper": ("上山偏移距", "上山拐点偏移距"),
    "advance": ("advance direction", "推进方向"),
    "advance_rate": ("v", "retreat rate", "推进速度", "日推进度", "日进尺", "月推进度", "月进尺",
                     "年推进度"),
    "time_factor": ("c", "时间系数", "时间影响系数"),
    "crushed_pillar": ("压垮煤柱", "压垮煤柱宽度", "按失稳计的煤柱宽度"),
    "method": ("roof control", "开采方法", "顶板管理", "顶板管理方法", "采空区处理", "采煤方法",
               "开采方式"),
    "equivalent_height": ("Me", "equivalent mining height", "等价采高", "等效采高", "等价采厚",
                          "等效采厚"),
    "recovery": ("条带采出率",),
    "undermining": ("repeated mining", "repeated", "重复采动", "是否重复采动", "采动性质",
                    "采动次数", "初次或重复采动"),
    "parameters_for": ("参数适用于",),
}
# By key, a pattern for each choice. The first that fits decides: 条带充填 is backfill.
CHOICE_WORDS = {
    "advance": {
        "back": "逆走向|against", "strike": "顺走向|沿走向|^走向|strike",
        "rise": "仰斜|仰采|rise|updip", "dip": "俯斜|俯采|dip$", "unknown": "未定|either|unknown",
    },
    "method": {
        "backfill": "(?<![不无未非])充填|(?<!no)(?<!noback)fill|stow", "strips": "条带|strip",
        "caving": "[垮冒陷跨]落|充填|综[采放]|[炮普]采|放顶煤|长壁|全高|caving|caved|wall|fill",
    },
    "undermining": {
        "first": "初次|首次|初采|^(?:否|非重复.*|first.*|initial|no?|false|0)$",
        "repeated": "重复|复采|[二三]次|^(?:是|repeat.*|second.*|y|yes|true|[23])$",
    },
    "parameters_for": {"caving": "初次|垮落|caving", "face": "本|face"},
}
_DECLARED = {
    key: Column(key, it.label, it.label, it.unit, _ALIASES.get(key, ()), it.low, it.high, it.help)
    for key, it in DECLARATIONS.items()
} | {"north": NORTH, "east": EAST}
SEAM_NAME = Column("seam_name", "seam", N_("Seam"), "",
                   ("seam name", "coal seam", "煤层", "煤层名称", "煤层编号", "开采煤层", "煤层号"),
                   help=N_("Faces of one seam and slice that overlap are mined once."))
SLICE_NAME = Column("slice_name", "slice", N_("Slice"), "", ("lift", "分层", "分层号", "分层名称"),
                    help=N_("For a thick seam that is mined in slices, whose troughs add."))
START = Column("start", "t0", N_("Start date"), "",
               ("start of mining", "开采日期", "开始日期", "开采时间", "开始时间", "始采日期",
                "始采时间", "回采时间", "回采日期", "开工日期", "commenced"),
               help=N_("The day on which the face starts, such as 2025-03-31."))
STAND_INS = Column("stand_ins", "stand_ins", N_("Stand-ins"), "", ("暂定值",))
SOLVED_Q = Column("solved_q", "solved_q", N_("q solved for Wmax"), "", ("按Wmax反算的q",))
_METHOD = [_DECLARED[key] for key in Extraction.model_fields]
COLUMNS = (PANEL_NAME, *(it for it in _DECLARED.values() if it not in _METHOD), START, SEAM_NAME,
           SLICE_NAME, *_METHOD)

DEPTH = _DECLARED["depth"]
FLOOR = Column("floor", "Z", N_("Floor elevation"), "m",
               ("seam elevation", "floor level", "seam level", "seam RL", "floor RL", "底板标高",
                "煤层底板标高", "底板高程", "煤层标高", "工作面标高", "井下标高"))
SURFACE = Column("surface", "Z0", N_("Surface elevation"), "m",
                 ("ground level", "ground elevation", "surface level", "surface RL", "地面标高",
                  "地表标高", "地面高程", "地表高程"))
# These give one of the panel's own values in another way.
OTHER_FORMS = (
    Column("offset", "s", N_("Offset s"), "m", ("S", "s0", "offset", "拐点偏移距", "拐点偏距",
                                                "拐点移动距")),
    Column("dip_direction", "dip dir", N_("Dip direction"), "°",
           ("dip azimuth", "azimuth of dip", "direction of dip", "dip bearing", "dip towards",
            "倾向", "煤层倾向", "倾向方位", "倾向方位角", "倾斜方向", "倾斜方位角",
            "下山方向", "下山方位角")),
    Column("attitude", "attitude", N_("Attitude"), "", ("产状", "煤层产状")),
    Column("least_depth", "Hmin", N_("Least depth"), "m",
           ("min depth", "minimum depth", "depth min", "upper depth", "最小采深", "最小埋深",
            "最小开采深度", "上山采深", "上边界采深", "H2")),
    Column("greatest_depth", "Hmax", N_("Greatest depth"), "m",
           ("max depth", "maximum depth", "depth max", "lower depth", "最大采深", "最大埋深",
            "最大开采深度", "下山采深", "下边界采深", "H1")),
    FLOOR, SURFACE,
    Column("end", "t1", N_("End date"), "",
           ("finish", "finish date", "end of mining", "停采日期", "停采时间", "结束日期",
            "结束时间", "终采日期", "终采时间")),
    STAND_INS, SOLVED_Q,
)
# fmt: on
BY_KEY = {column.key: column for column in (*COLUMNS, *OTHER_FORMS)}
NAME_KEYS = ("name", "seam_name", "slice_name")


def name_key(name: str) -> str:
    """What two spellings of a panel's name share, as 3301 and 3301工作面 do."""
    return re.sub(r"(?:综采|综放|回采)?工作面|panel|face|\s", "", folded(name)) or folded(name)


def seam_key(name: str) -> str:
    """The same for 3煤, 3#煤层 and Seam 3."""
    return re.sub(r"seam|no\.?(?=\d)|[#号煤层]|\.$", "", name_key(name)) or name
