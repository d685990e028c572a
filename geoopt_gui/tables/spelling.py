"""The forms in which texts are compared, whatever their width, case, script or punctuation."""

import re
import unicodedata
from functools import lru_cache

INVISIBLE = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\x1a"
_PLAIN_FORMS = str.maketrans(
    dict.fromkeys("−‐‑‒–—―", "-")
    | dict.fromkeys("º˚", "°")
    | dict.fromkeys(INVISIBLE, "")
    | {chr(ord("①") + place): f"({place + 1})" for place in range(20)}
    | {fraction: f" {fraction}" for fraction in "¼½¾⅛⅜⅝⅞"}
    | {"’": "'", "〜": "~", "。": "."}
)
_RAISED = re.compile(r"(?<=\d)[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹₀-₉]+")
_GREEK = {
    "alpha": "α",
    "beta": "β",
    "gamma": "γ",
    "delta": "δ",
    "theta": "θ",
    "sigma": "σ",
    "phi": "φ",
}
LOOKALIKES = str.maketrans("ɑßøØƟ∅〔〕【】[]{}", "αβφφθφ()()()()")
_SIMPLIFIED = str.maketrans(
    "堅係數採開鬆層傾動點響傳內壓穩邊應彈變強輕無級單軸圍實際態狀壞險災質斷長帶積補給淨滲導"
    "氣評價寬進離衝擊標結巖體測極較鹽礫頁風綜佈類脹縮漿塊磧號編稱備註樣礦區來獻說時間預計誤於"
    "籤輸別損沈飛鑽場種組個條頻擾許湧縫隊驗試徑藥齡溫載樁規圓濃",
    "坚系数采开松层倾动点响传内压稳边应弹变强轻无级单轴围实际态状坏险灾质断长带积补给净渗导"
    "气评价宽进离冲击标结岩体测极较盐砾页风综布类胀缩浆块碛号编称备注样矿区来献说时间预计误于"
    "签输别损沉飞钻场种组个条频扰许涌缝队验试径药龄温载桩规圆浓",
)


def normalised(text: str) -> str:
    """Without full-width forms, odd spaces and dashes. `10²` becomes `10^2`, never `102`."""
    if not text.isascii():
        text = _RAISED.sub(r"^\g<0>", text).translate(_PLAIN_FORMS)
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN_FORMS)
    return " ".join(text.split())


def folded(text: str) -> str:
    """`normalised`, and without case: the form in which two labels are the same."""
    return normalised(text).casefold()


def simplified(text: str) -> str:
    """With the Traditional Chinese characters of this field's terms in their Simplified forms."""
    return text.translate(_SIMPLIFIED)


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Text without what spellings differ in: case, spaces, punctuation and styled letters."""
    return letters_of(unicodedata.normalize("NFKC", text).casefold())


@lru_cache(maxsize=4096)
def letters_of(text: str) -> str:
    """`plain`, but with its case, which tells the symbols H and h apart."""
    text = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).translate(LOOKALIKES))
    text = simplified(text)
    return re.sub("|".join(_GREEK), lambda name: _GREEK[name[0].lower()], text, flags=re.I | re.A)
