"""Numbers as text."""

import math

from geoopt_gui.i18n import _


def number(value: float, digits: int = 4) -> str:
    """Rounded to significant digits, but never within the whole part. Missing is empty."""
    if math.isnan(value):
        return ""
    if 10 ** (digits - 1) <= abs(value) < 1e12:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def span(low: str, high: str) -> str:
    """A dash beside a minus sign would be misread."""
    return _("{low} to {high}").format(low=low, high=high) if "-" in low else f"{low} – {high}"


def with_unit(text: str, unit: str) -> str:
    return f"{text}{unit}" if unit in ("", "°") else f"{text} {unit}"
