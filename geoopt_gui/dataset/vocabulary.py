"""What the words of a header say about its column, in English and Chinese."""

import re
from functools import lru_cache

from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.spelling import simplified

_WORD_BREAK = re.compile(
    r"[^\w?#]+|_+|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?=[?#])"
    r"|(?<=[\u4e00-\u9fff])(?=[A-Za-z\d])|(?<=[A-Za-z\d])(?=[\u4e00-\u9fff])"
)

_QUANTITIES = {
    spelling: name
    for name, *spellings in map(
        str.split,
        (
            "depth 深度 埋深 深", "height 高度 高", "thickness 厚度 厚", "width 宽度 宽",
            "length 长度 长", "distance 距离 爆心距 range", "spacing 间距 孔距", "angle 角度 角",
            "diameter 直径 孔径", "burden 抵抗线", "stemming 堵塞 填塞", "charge 药量 explosive",
            "dip 倾角", "strength 强度", "modulus 模量", "density 密度", "porosity 孔隙率",
            "velocity 速度 波速 speed", "stress 应力", "pressure 压力", "water 水 moisture",
            "cement 水泥", "lime 石灰", "age 龄期", "temperature 温度", "magnitude 震级",
            "cover 覆盖层 overburden", "ratio 比",
        ),
    )
    for spelling in spellings
}  # fmt: skip
_QUANTITY = re.compile("|".join(sorted(_QUANTITIES, key=len, reverse=True)))


@lru_cache(maxsize=4096)
def words_of(text: str) -> str:
    """In lower case, one space apart and without the unit: `FlyrockDist_m` is `flyrock dist`."""
    name = simplified(split_unit(text)[0])
    return " ".join(_WORD_BREAK.sub(" ", name).casefold().split())


def in_english(words: str) -> str:
    """With the commonest quantities under one English name each, to compare two headers."""
    return _QUANTITY.sub(lambda found: f" {_QUANTITIES[found[0]]} ", words)


class Synonyms:
    """Words of one meaning, as patterns. English ones match whole words, and their plurals."""

    def __init__(self, english: str, chinese: str) -> None:
        self._pattern = re.compile(rf"(?<![a-z])(?:{english})s?(?![a-z])|{chinese}")

    def occurs_in(self, text: str) -> bool:
        return bool(self._pattern.search(words_of(text)))

    def found_in(self, text: str) -> set[str]:
        return set(self._pattern.findall(words_of(text)))

    def is_most_of(self, text: str) -> bool:
        """Whether no more than a symbol or a number is left without these words."""
        return len(re.sub(r"[\W\d]", "", self._pattern.sub("", words_of(text)))) < 2

    def is_all_of(self, text: str) -> bool:
        return bool(self._pattern.fullmatch(words_of(text)))


# What is to be predicted.
TARGET = Synonyms(
    r"target(?! (?:depth|distance|layer|seam))|label|output|outcome|response|result|dependent"
    r"|ground truth|y true|to predict",
    "标签|目标(?!层|深)|输出|结果|因变量|待预测",
)
MEASURED = Synonyms(
    "measured|meas|observed|obs|actual|true|monitored", "实测|实际|观测值|真实|监测值"
)
EVENT = Synonyms(
    r"liq|liq[a-z]*f[a-z]*|fail|failed|failure|collapsed?|rock ?burst|burst|outburst|bump|damaged?"
    r"|hazard|hazardous|risk|danger|landslide|slide|presence|occurrence|occurred|event|squeez[a-z]*"
    r"|inrush|roof ?fall|caved|unstable|instability|severity|vulnerability|susceptibility",
    "液化|破坏|失稳|岩爆|冲击(?!倾向)|突出|突水|损坏|损害|危险|风险|滑坡|塌方|坍塌|垮塌|冒顶|发生|易发",
)
STATE = Synonyms(
    "stable|stability|status|state|safe|performance|(?:pillar|slope|roof|stope|wall) condition",
    "稳定|状态|安全|效果",
)
CLASS = Synonyms(
    r"class|classe|classification|grade|level|category|categorie|cat|rank|rating|mode|code|flag"
    r"|type|kind|intensity|degree|zone|pattern",
    "等级|级别|类别|分类|分级|类型|种类|模式|形式|烈度|程度|规模|倾向性$|级$",
)
# How a thing failed is as often given, to predict what came of it.
MANNER = Synonyms("mode|type|kind|pattern|mechanism|cause", "模式|形式|类型|方式|机[制理]|原因")
RESPONSE = Synonyms(
    r"ppv|particle velocity|vibration|fly ?rock|air ?blast|aop|air overpressure|back ?break"
    r"|over ?break|fragmentation|fragment size|x50|x80|p80|fos|fs|sf|factor of safety|safety factor"
    r"|settlement|subsidence|displacement|deformation|deflection|convergence|heave|closure|wmax|smax"
    r"|(?:penetration|drilling|wear|erosion) rate|rate of penetration|rop|pr|fpi"
    r"|capacity|qult|(?:in|out)flow|emission|dilution|elos|run ?out|lateral spread|wear|recovery"
    r"|fractured? zone|zone height|wcfz|caving height|specific energy|nitrate|no3|cost"
    r"|(?:ultimate|failure|peak|buckling) load|penetration|sag|life|loss|scour|travel distance|take"
    r"|(?:failure|damage|crack|plastic zone|edz) (?:depth|width|radius)|rebound rate|squeeze"
    r"|discharge",
    "振速|振动速度|峰值速度|飞石|块度|大块率|超挖|安全系数|稳定性?系数|沉降|下沉|沉陷|位移|变形(?!模量)"
    "|收敛|隆起|钻速|贯入度|承载力|涌水量|涌出量|[裂冒垮][隙缝落]带|导高|破坏深度|松动圈"
    "|贫化|磨损|滑动距离|回收率|来压步距|冲刷|损失|寿命|裂缝|(?:极限|破坏)荷载",
)
# As often measured to predict something else as predicted themselves.
PROPERTY = Synonyms(
    r"ucs|strength|qu|su|bts|modulus|cbr|cc|compression index|permeability|conductivity|slump|flow"
    r"|swell|swelling|cai|abrasivity|brittleness|toughness|mdd|omc|strain|rate|yield|index"
    r"|concentration|ocr|resistance",
    "强度|模量|压缩指数|压缩系数|渗透系数|渗透率|坍落度|扩展度|膨胀|湿陷系数|瓦斯含量|应变|阻力|掘进速[度率]",
)

# What it is predicted from.
CONDITION = Synonyms(
    r"feature|input|param|parameter|var|variable|x\d+|depth|height|length|width|thickness|spacing"
    r"|burden|stemming|diameter|dia|radius|span|distance|dist|angle|dip|slope|aspect|elevation|cover"
    r"|charge|explosive|powder|age|time|day|curing|content|ratio|density|weight|porosity|moisture"
    r"|water|temperature|rainfall|magnitude|mw|pga|amax|csr|stress|pressure|load|thrust|torque|rpm"
    r"|velocity|vp|vs|rqd|rmr|gsi|spt|cement|lime|sand|silt|clay|ash|slag|aggr"
    r"|aggregate|ll|pl|pi|limit|area|volume|size|year|longitude|latitude|easting|northing|chainage"
    r"|indicator|blow count",
    "特征|输入|参数|因素|深|厚|[高长宽角温密速]度|采高|坡[高角]|距|直径|孔径|跨度|倾角|药量|单耗|抵抗线"
    "|龄期|时间|[含掺用]量|比$|[重容]度|容重|孔隙|含水|降雨|震级|应力|压力|荷载|推力|扭矩|斜长|里程"
    "|波速|水压|指标",
)
DESCRIPTION = Synonyms(
    r"rock(?! ?burst)|soil|lithology|litho|formation|material|geology|geological|description|method"
    r"|support|weathering|cement|concrete|steel|explosive|machine|equipment|land ?use|land ?cover"
    r"|aquifer|ore|coal|seam|pile|foundation|shift|season|colou?r|uscs|facies|seismic|water"
    r"|groundwater|operator|crew|contractor|technician",
    "岩[性石层土体]|围岩|土[类质层的]|地层|地质|材料|描述|方法|工艺|支护|风化|水泥|混凝土|炸药|设备"
    "|土地利用|煤[层种]|桩型|基础|地震|场地|地下水|班组|人员",
)
# Kinds with no order among them, so that their codes cannot be interpolated.
NOMINAL = Synonyms(
    "type|kind|lithology|litho|method|formation|facies|land ?use|land ?cover",
    "类型|种类|岩性$|方法|工艺|方式|土地利用",
)
COUNT = Synonyms(
    r"(?:number|no|nos|num|nr|#) of|^(?:n|num|no|nb|#) [a-z]+|count|nos|qty|quantity|frequency"
    r"|total|times|per|blow|tally",
    "[个次条数层根孔击天人台块处起点]数|数量|数目|频[次数率]",
)
AMOUNT = Synonyms(
    "score|value|hardness|number|amount|factor|coefficient|ph|noise", "硬度|得分|评分"
)
# Mixed in or not, so that a blank may mean none.
ADDITIVE = Synonyms(
    r"cement|lime|ash|slag|ggbf?s|silica fume|fibre|fiber|plastici[sz]er|superplastici[sz]er|gypsum"
    r"|bentonite|polymer|additive|admixture|binder|dosage|dose|rubber|decking|surcharge",
    "水泥|石灰|粉煤灰|矿[渣粉]|硅灰|纤维|石膏|膨润土|剂|掺",
)

# Where a case comes from.
PLACE = Synonyms(
    r"site|location|locality|mine|colliery|quarry|pit|project|tunnel|dam|coalfield|field|region"
    r"|district|earthquake|quake|eq|event|borehole|bore ?hole|boring|bh|drill ?hole|well|station"
    r"|area|face|panel|hole|city|country|province|county|stn|sta|peg",
    "矿[区井山名]?|煤矿|采石场|场地|场址|工点|地点|位置|地区|工程|项目|隧[道洞]|地震(?:事件)?|钻孔"
    "|[采盘]区|观测站|测站|[观监]?测点|工作面|乡镇|县|城市|省份",
)
SOURCE = Synonyms(
    r"source|reference|ref|citation|reporter|author|paper|publication|study|literature|database"
    r"|dataset|lab|laboratory",
    "来源|文献|出处|作者",
)
WATER_ORIGIN = Synonyms(
    r"water|aquifer|inrush|alluvium|alluvial|sandstone|limestone|karst|goaf|gob|ordovician"
    r"|quaternary|surface|river|spring|roof|floor",
    "水|砂岩|灰岩|奥灰|太灰|第四系|老空|采空",
)

# The values of a class, from the least hazardous to the most.
HAZARD_SCALE = (
    Synonyms(
        r"(?:none|no|non|not|nil|un) ?(?:liq[a-z]*|fail[a-z]*|damaged?|rock ?burst|burst|hazard"
        r"|hazardous|risk|squeezing|landslide|collapse)|none|nil|stable|safe|intact",
        "[无未不非](?:发生)?(?:液化|破坏|岩爆|损坏|危险|滑坡|突出|冲击|塌方)|无|稳定|安全|完好",
    ),
    Synonyms("very (?:low|slight|light)|negligible", "极低|很低|极轻微|基本稳定"),
    Synonyms("low|slight|light|minor|mild|weak", "较?低|轻[微度]?|微?弱"),
    Synonyms("moderate|medium|marginal", "中[等度]?|欠稳定"),
    Synonyms(
        "high|strong|major|heavy|severe|serious|intense|unstable", "较?高|强烈?|严重|重度|不稳定"
    ),
    Synonyms(
        r"very (?:high|strong|severe)|extreme|violent|fail|failed|failure|unsafe|damaged|hazardous"
        r"|liq[a-z]*f[a-z]*|squeezing|burst|landslide",
        "极高|很高|极强|极严重|剧烈|破坏|失稳|液化|危险|滑坡|突出",
    ),
    Synonyms("collapsed?|caved|destroyed", "坍塌|垮塌|塌方|倒塌"),
)
NO_AND_YES = Synonyms("no|n|false|0", "否|无"), Synonyms("yes|y|true|1", "是|有")
