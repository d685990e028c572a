"""From a DXF file to its layers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from io import BytesIO, TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import Any

import chardet
import ezdxf
import numpy as np
from ezdxf import path as curves
from ezdxf.document import Drawing as Document
from ezdxf.filemanagement import dxf_file_info
from ezdxf.lldxf.encoding import decode_dxf_unicode, decode_mif_to_unicode
from ezdxf.lldxf.validator import is_dxf_file
from ezdxf.math import Matrix44, Vec3
from ezdxf.protocols import SupportsVirtualEntities, virtual_entities
from ezdxf.xclip import XClip

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.imports.drawing.layers import (
    DRAWING_UNITS,
    Drawing,
    DrawnText,
    Layer,
    unit_of,
    use_by_name,
)
from geoopt_gui.ground.limits import MOST_DRAWING_BYTES, refuse_over
from geoopt_gui.ground.panel import FARTHEST
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.progress import Job, Progress
from geoopt_gui.settings import check_choice

CHORD_ERROR = 0.05
_MOST_ENTITIES = 500_000
_DAMAGE = (OSError, ezdxf.DXFError, ValueError, LookupError, StopIteration, ArithmeticError)

Curve = Floats | curves.Path


def read_drawing(path: Path, encoding: str | None = None, unit: str | None = None) -> Job[Drawing]:
    """x is east and y is north. `encoding` and `unit` override what the file says of itself."""
    text = _("Reading {file}").format(file=path.name)
    yield Progress(0.0, text)
    if unit:
        check_choice(unit, DRAWING_UNITS)
    document = _opened(path, encoding)
    walk, space = _Walk(), document.modelspace()
    for count, _entity in enumerate(walk.through(space, None, "0", ())):
        refuse_over(count, _MOST_ENTITIES, _("entities in the drawing"))
        if count % 200 == 0:
            yield Progress(0.7 * min(count / max(len(space), 1), 1), text)
    problems = [*walk.problems(), *_on_paper(document)]
    if not walk.curves:
        message = _("{file} has nothing drawn in its model space.").format(file=path.name)
        raise ProblemError("no-outlines", " ".join([message, *map(str, problems)]))
    if not unit:
        sizes = {name: map(_size, drawn) for name, drawn in walk.curves.items()}
        unit, remarks = unit_of(document.units, sizes)
        problems += remarks
    hidden = {
        _decoded(it.dxf.name).casefold() for it in document.layers if it.is_off() or it.is_frozen()
    }
    # Entities refer to themselves. Left to the collector, they would be freed in one long stall.
    for entity in space:
        entity.destroy()
    space.purge()
    document.entitydb.purge()
    scale = DRAWING_UNITS[unit]
    layers: list[Layer] = []
    for name in sorted({*walk.curves, *walk.texts}):
        strokes = []
        for count, curve in enumerate(walk.curves.get(name, ())):
            if count % 200 == 0:
                yield Progress(0.7 + 0.3 * len(layers) / (len(walk.curves) + len(walk.texts)), text)
            strokes.append(_chords(curve, CHORD_ERROR / scale) * scale)
        texts = (DrawnText((at.x * scale, at.y * scale), *rest) for at, *rest in walk.texts[name])
        layers.append(Layer(name, tuple(strokes), tuple(texts), name.casefold() in hidden))
    return Drawing(tuple(layers), unit, tuple(problems))


def _opened(path: Path, encoding: str | None) -> Document:
    try:
        refuse_over(path.stat().st_size, MOST_DRAWING_BYTES, _("bytes in the drawing"))
        if encoding:
            "".encode(encoding)
    except LookupError:
        message = _("There is no encoding called {encoding}. Try utf-8, gb18030 or cp1252.")
        raise ProblemError("bad-encoding", message.format(encoding=encoding)) from None
    except OSError as error:
        message = _("{file} cannot be opened: {reason}.").format(file=path, reason=error.strerror)
        raise ProblemError("not-readable", message) from None
    try:
        encoding = encoding or _detected_encoding(path)
        if is_dxf_file(str(path)):
            # Many small reads would keep the window's thread from getting the interpreter.
            data, code_page = BytesIO(path.read_bytes()), encoding or dxf_file_info(path).encoding
            return ezdxf.read(TextIOWrapper(data, code_page, errors="replace"))
        return ezdxf.readfile(path, encoding, errors="replace")
    except _DAMAGE:
        message = _("{file} cannot be read as a DXF drawing. In CAD, use Save as DXF.")
        raise ProblemError("not-a-drawing", message.format(file=path)) from None


def _detected_encoding(path: Path) -> str | None:
    """Converters leave a Western code page in the header of a drawing with Chinese names."""
    with path.open("rb") as file:
        if file.peek(18).startswith(b"AutoCAD Binary DXF"):
            return None
        words = b"".join(islice((line for line in file if not line.isascii()), 5000))
    if not words or (stated := dxf_file_info(path).encoding) not in ("cp1252", "utf-8", "gbk"):
        return None
    choices = ["utf-8", "gb18030", *(["cp1252"] if stated == "cp1252" else [])]
    return chardet.detect(words, include_encodings=choices)["encoding"]


def _on_paper(document: Document) -> Iterator[Problem]:
    """Paper space has no coordinates on the ground. Its viewports only show the model."""
    drawn = Counter(
        _decoded(getattr(entity.dxf, "layer", "0"))
        for layout in document.layouts
        if not layout.is_modelspace
        for entity in layout
        if entity.dxftype() != "VIEWPORT"
    )
    if drawn:
        message = _("Only the model space is read, so these in paper space are skipped: {layers}.")
        text = message.format(layers=name_list(f"{name} × {it}" for name, it in drawn.items()))
        matters = any(use_by_name(name) != "base" for name in drawn)
        yield Problem("paper-space", text, "warning" if matters else "notice")


def _decoded(text: str) -> str:
    return decode_mif_to_unicode(decode_dxf_unicode(text)) if "\\" in text else text


class _Walk:
    """Gathers the curves and texts of a layout by layer, in the drawing's own unit."""

    def __init__(self) -> None:
        self.curves: dict[str, list[Curve]] = defaultdict(list)
        self.texts: dict[str, list[tuple[Vec3, str, str]]] = defaultdict(list)
        self._skipped: Counter[tuple[str, str]] = Counter()
        self._clipped: dict[str, None] = {}
        self._spellings: dict[str, str] = {}

    def through(
        self, entities: Iterable[Any], matrix: Matrix44 | None, outer: str, blocks: tuple[str, ...]
    ) -> Iterator[Any]:
        """Take each entity, and yield it. In a block, layer 0 stands for the `outer` layer."""
        for entity in entities:
            yield entity
            kind, layer = entity.dxftype(), self._layer_of(entity, outer)
            try:
                if kind == "ATTDEF" and blocks:
                    continue
                if getattr(entity.dxf, "invisible", 0):
                    self._skipped[layer, _("invisible")] += 1
                elif kind == "INSERT":
                    yield from self._insert(entity, matrix, layer, blocks)
                elif kind in ("TEXT", "MTEXT", "ATTRIB", "ATTDEF"):
                    self._add_text(entity, matrix, layer)
                elif isinstance(entity, SupportsVirtualEntities):
                    parts = list(virtual_entities(entity))
                    self._skipped[layer, kind] += not parts
                    yield from self.through(parts, matrix, layer, blocks)
                else:
                    self.curves[layer] += [_moved(it, matrix) for it in _curves_of(entity)]
            except (TypeError, AttributeError, *_DAMAGE):
                self._skipped[layer, kind] += 1

    def problems(self) -> Iterator[Problem]:
        """What is skipped on a layer of faces or objects is a warning."""
        by_layer = defaultdict(list)
        for (layer, kind), count in (+self._skipped).items():
            by_layer[layer].append(f"{kind} × {count}")
        for layer, kinds in by_layer.items():
            message = _("On layer {layer}, these cannot be read and are skipped: {kinds}.")
            text = message.format(layer=layer, kinds=name_list(kinds))
            is_base = use_by_name(layer) == "base"
            yield Problem("skipped-entities", text, "notice" if is_base else "warning")
        if self._clipped:
            message = _("These blocks are clipped in CAD, but are read whole: {blocks}.")
            yield Problem("clipped-blocks", message.format(blocks=name_list(self._clipped)))

    def _layer_of(self, entity: Any, outer: str) -> str:
        name = _decoded(getattr(entity.dxf, "layer", "0"))
        return outer if name == "0" else self._spellings.setdefault(name.casefold(), name)

    def _insert(
        self, insert: Any, matrix: Matrix44 | None, layer: str, blocks: tuple[str, ...]
    ) -> Iterator[Any]:
        block, name = insert.block(), insert.dxf.name
        if block is None or name in blocks or (not len(block) and block.block.is_xref):
            self._skipped[layer, _("missing block {name}").format(name=_decoded(name))] += 1
            return
        if insert.has_extension_dict and XClip(insert).is_clipping_enabled:
            self._clipped[_decoded(name)] = None
        for each in insert.multi_insert() if insert.mcount > 1 else [insert]:
            yield each
            placed = each.matrix44() * matrix if matrix else each.matrix44()
            yield from self.through(each.attribs, matrix, layer, blocks)
            drawn = len(self.curves.get(layer, ()))
            yield from self.through(block, placed, layer, (*blocks, name))
            if len(self.curves.get(layer, ())) == drawn and use_by_name(layer) == "towers":
                # The symbol is drawn on other layers, but the tower stands on this one.
                self.curves[layer].append(np.array([placed.transform(block.base_point).xyz]))

    def _add_text(self, entity: Any, matrix: Matrix44 | None, layer: str) -> None:
        if entity.dxftype() == "MTEXT":
            entity.text, place = _decoded(entity.text), entity.dxf.insert
        else:
            entity.dxf.text = _decoded(entity.dxf.text)
            _alignment, first, second = entity.get_placement()
            place = entity.ocs().to_wcs(first.lerp(second) if second else first)
        tag = _decoded(entity.dxf.tag) if entity.dxftype() == "ATTRIB" else ""
        for line in filter(None, map(str.strip, entity.plain_text().splitlines())):
            self.texts[layer].append((matrix.transform(place) if matrix else place, line, tag))


def _curves_of(entity: Any) -> list[Curve]:
    """Raises TypeError for an entity that is no curve. Straight ones take a quicker way."""
    kind = entity.dxftype()
    if kind == "LINE":
        return [np.array([entity.dxf.start.xyz, entity.dxf.end.xyz])]
    if kind == "POINT":
        return [np.array([entity.dxf.location.xyz])]
    if kind == "LWPOLYLINE" and not entity.has_arc:
        points = [point.xyz for point in entity.vertices_in_wcs()]
        return [np.array(points + points[: entity.closed])] if points else []
    if kind in ("HATCH", "MPOLYGON"):
        return [part for whole in curves.from_hatch(entity) for part in whole.sub_paths() if part]
    if kind in ("IMAGE", "WIPEOUT"):
        raise TypeError(kind)
    return [part for part in curves.make_path(entity, segments=8).sub_paths() if part]


def _moved(curve: Curve, matrix: Matrix44 | None) -> Curve:
    if matrix is not None and isinstance(curve, curves.Path):
        curve = curve.transform(matrix)
    elif matrix is not None:
        rows = np.array(list(matrix.rows()))
        curve = curve @ rows[:3, :3] + rows[3, :3]
    if not (abs(_control_points(curve)) <= FARTHEST / DRAWING_UNITS["mm"]).all():
        raise ValueError("no coordinates")
    return curve


def _control_points(curve: Curve) -> Floats:
    if isinstance(curve, curves.Path):
        return np.array([point.xyz for point in curve.control_vertices()])
    return curve


def _size(curve: Curve) -> float:
    return float(np.ptp(_control_points(curve)[:, :2], axis=0).max())


def _chords(curve: Curve, error: float) -> Floats:
    if not isinstance(curve, curves.Path):
        return curve
    error = max(error, 1e-6 * _size(curve))
    return np.array([point.xyz for point in curve.flattening(error, segments=2)])
