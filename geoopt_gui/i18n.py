"""Translation. Declarations mark their text with `N_`; whatever shows it calls `_`."""

import gettext
import locale
import os
from collections.abc import Iterable
from pathlib import Path

from geoopt_gui.paths import RESOURCES, SAMPLES

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
_MOST_NAMED = 6

_language = "en"
_catalogue = gettext.NullTranslations()


def set_language(locale_name: str) -> None:
    """Use the nearest language to a locale name such as `zh_CN`, `zh-TW` or `de_DE.UTF-8`."""
    global _language, _catalogue
    _language = "zh_CN" if locale_name.lower().startswith(("zh", "chinese")) else "en"
    _catalogue = gettext.translation("geoopt", RESOURCES / "locale", [_language], fallback=True)


def system_locale() -> str:
    """What the environment asks for, in gettext's order, or else the operating system."""
    asked = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return next(filter(None, asked), locale.setlocale(locale.LC_CTYPE))


def current_language() -> str:
    return _language


def _(message: str) -> str:
    # gettext answers the empty string with the catalogue's header.
    return _catalogue.gettext(message) if message else ""


def N_(message: str) -> str:
    return message


def name_list(names: Iterable[str]) -> str:
    """The names with the language's own comma between them."""
    return ("、" if _language == "zh_CN" else ", ").join(names)


def some_of(names: Iterable[str]) -> str:
    """The first few names and a count of the rest, for a sentence."""
    distinct = [f"“{it}”" if "," in it else it for it in dict.fromkeys(names)]
    if len(distinct) <= _MOST_NAMED + 1:
        return name_list(distinct)
    text = _("{names} and {count:,} more")
    return text.format(names=name_list(distinct[:_MOST_NAMED]), count=len(distinct) - _MOST_NAMED)


def prose(sentences: Iterable[str]) -> str:
    """Chinese leaves no space between sentences."""
    return ("" if _language == "zh_CN" else " ").join(sentences)


def unit_caption(name: str, unit: str) -> str:
    """Such as `Depth (m)`, or the name alone if there is no unit."""
    return f"{name} ({unit})" if unit else name


def about(name: str, meaning: str) -> str:
    return _("{name}: {meaning}").format(name=name, meaning=meaning)


def result_sentence(name: str, result: str) -> str:
    return _("{name}: {result}.").format(name=name, result=result)


def sample_file(name: str) -> Path:
    """A sample whose headers and notes are in the current language."""
    return SAMPLES / name if _language == "en" else SAMPLES / _language / name
