"""The formulas of the probability integral method, as equations that Word can edit."""

from geoopt_gui.export.report.blocks import Equation


def _symbols(text: str) -> str:
    return f'<m:r><m:t xml:space="preserve">{text}</m:t></m:r>'


def _upright(text: str) -> str:
    return f'<m:r><m:rPr><m:nor/></m:rPr><m:t xml:space="preserve">{text}</m:t></m:r>'


def _row(*parts: str) -> str:
    """A part that is no markup yet is symbols."""
    return "".join(part if part.startswith("<") else _symbols(part) for part in parts)


def _element(name: str, properties: str = "", **parts: str) -> str:
    inner = "".join(f"<m:{key}>{part and _row(part)}</m:{key}>" for key, part in parts.items())
    return f"<m:{name}><m:{name}Pr>{properties}</m:{name}Pr>{inner}</m:{name}>"


def _over(top: str, bottom: str) -> str:
    return _element("f", num=top, den=bottom)


def _indexed(base: str, index: str) -> str:
    return _element("sSub", e=base, sub=index)


def _raised(base: str, power: str = "2") -> str:
    return _element("sSup", e=base, sup=power)


def _bracketed(*parts: str) -> str:
    return _element("d", e=_row(*parts))


def _function(name: str, argument: str) -> str:
    return _element("func", fName=_upright(name), e=argument)


def _total(sign: str, over: str, *parts: str) -> str:
    properties = f'<m:chr m:val="{sign}"/><m:limLoc m:val="undOvr"/><m:supHide m:val="1"/>'
    return _element("nary", properties, sub=over, sup="", e=_row(*parts))


def _equation(*parts: str) -> Equation:
    return Equation(_row(*parts))


_W0, _R2 = _indexed("W", "0"), _raised("r")
_DISTANCE2 = _row(_raised(_bracketed("x−u")), "+", _raised(_bracketed("y−v")))
_DRIFT = _row(_function("cot", "θ"), _function("cos", "ψ"))
_AND = _upright("," + "\N{NO-BREAK SPACE}" * 8)
_W_AT = _row("W", _bracketed("x,y"))

DEPTH_AND_RADIUS = _equation(
    _W0, "=1000Mq", _function("cos", "α"), _AND, "r=", _over("H", _function("tan", "β"))
)
SUBSIDENCE = _equation(
    *(_W_AT, "=", _over(_W0, _R2)),
    _total(
        "∬",
        "D",
        _function("exp", _bracketed("−π", _over(_DISTANCE2, _R2))),
        *(_upright("d"), "u", _upright("d"), "v"),
    ),
)
TILT_AND_CURVATURE = _equation("i=", _over("∂W", "∂l"), _AND, "K=", _over("∂i", "∂l"))
MOVEMENT_AND_STRAIN = _equation("U=bri+W", _DRIFT, _AND, "ε=brK+i", _DRIFT)
KNOTHE = _equation(
    *("W", _bracketed("t"), "="),
    _total(
        "∑",
        "j",
        _indexed("W", "j"),
        _bracketed("1−", _raised("e", _row("−c", _bracketed("t−", _indexed("t", "j"))))),
    ),
)
