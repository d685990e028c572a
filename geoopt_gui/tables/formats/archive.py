"""Reading and rewriting the zip archives that workbooks are, a piece at a time."""

from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

PIECE_BYTES = 1 << 18


def pieces(archive: ZipFile, part: str, ending: bytes = b"") -> Iterator[bytes]:
    """A file of the archive in short pieces, cut after `ending`."""
    rest = b""
    with archive.open(part) as stream:
        while fresh := stream.read(PIECE_BYTES):
            piece = rest + fresh
            cut = piece.rfind(ending)
            cut = len(piece) if cut < 0 else cut + len(ending)
            yield piece[:cut]
            rest = piece[cut:]
    yield rest


def rewritten(archive: ZipFile, changes: Mapping[str, Iterable[bytes] | None]) -> BytesIO:
    """A copy in memory with some files replaced, or left out where the change is None."""
    copy = BytesIO()
    with ZipFile(copy, "w", ZIP_DEFLATED, compresslevel=1) as target:
        for part in archive.namelist():
            if (content := changes.get(part, pieces(archive, part))) is not None:
                with target.open(part, "w") as stream:
                    for piece in content:
                        stream.write(piece)
    copy.seek(0)
    return copy
