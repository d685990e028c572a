"""From a text file's bytes to its text, and what the user needs to judge the encoding."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import chardet

from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.tables.limits import not_a_table

# A table has too few words to tell more apart: σθ in GBK passes for Big5, and ° for Thai.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "cp1252", "cp1251"),
)
PREVIEW_BYTES = 65_536


def decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text and its encoding."""
    detect = partial(chardet.detect, include_encodings=ENCODINGS, prefer_superset=False)
    encoding = encoding or detect(data, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise not_a_table()
    try:
        return data.decode(encoding), encoding
    except LookupError:
        message = _("There is no encoding called {encoding}. Try utf-8, gb18030 or cp1252.")
    except UnicodeError:
        message = _(
            "The file is not {encoding} text. Choose another encoding, or save it as .xlsx."
        )
    raise ProblemError("wrong-encoding", message.format(encoding=encoding))


def is_unicode(encoding: str) -> bool:
    return encoding.lower().startswith(("ascii", "utf"))


def encoding_notices(text: str, detected: str) -> Iterator[Problem]:
    """Only Unicode can be told for sure, so the user is shown what any other encoding gave."""
    if not is_unicode(detected):
        message = _("The file is read as {encoding}, which gives “{words}”.")
        advice = _("If that is garbled, choose another encoding.")
        statement = message.format(encoding=detected, words=_first_words(text))
        yield Problem("encoding", statement, "notice", advice=advice)


def previews(path: str | Path, encodings: Iterable[str]) -> dict[str, str]:
    """The file's first words in each encoding; "" once the file cannot be read."""
    data = b""
    with suppress(OSError), Path(path).open("rb") as file:
        data = file.read(PREVIEW_BYTES)
    return {name: _first_words(data.decode(name, "replace").lstrip("\ufeff")) for name in encodings}


def _first_words(text: str) -> str:
    """The first words that another encoding would change; "" if there are none."""
    words = dict.fromkeys(
        re.findall(r"[A-Za-z]{0,12}[^\0-\x7f][^\0-\x2f;|]*", text[:PREVIEW_BYTES])
    )
    shown = " ".join(islice(words, 20))
    return shown if len(shown) <= 24 else shown[:23] + "…"
