"""A basin in one sample of its parameters or in many: settled, on a day, and at its worst."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np
import shapely

from geoopt_gui.arrays import Flags, Floats, Ints, Singles
from geoopt_gui.ground.panel import PARAMETERS, Rectangle
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin
from geoopt_gui.ground.trough.pieces import QUICK_REACH, Piece, piece_of
from geoopt_gui.ground.trough.sources import (
    Source,
    Strips,
    Terms,
    full_subsidence,
    sources_by_stage,
)

_AHEAD = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.05)
_LAGS = np.array([*_AHEAD, 0, *(-it for it in _AHEAD), -1e6], np.float32)[:, None, None]
"""How far the face is short of a point, in radii. Tilt peaks at 0, and strain and curvature at
0.4 to either side. At the last one, the face has finished."""

_PASSING_REACH = 1.25
"""In radii. Further from a panel, the ground goes straight from one state to the next, to within
0.5 % of the peak of any quantity, so that it is at its worst before or after the face passes."""

_VALUES_AT_A_TIME = 36_000

Read = Callable[[Singles, Ints], Sequence[Singles]]
"""From the fields of the points at these places to the values whose largest is wanted."""
Cut = Callable[[Source], Strips]


class OffsetLevels(NamedTuple):
    """One panel's few levels of offsets, the least first, and the level that each sample takes."""

    levels: list[Terms]
    level: Ints


def read_peaks(components: Singles, _places: Ints) -> Sequence[Singles]:
    return fields.peaks(components)


class Ensemble:
    """Samples of one basin. Results end in (points, samples).

    `values` is (panels, samples, parameters). Cutting goafs is the slow part, so the offsets come
    in levels, and only panels that reach the points at hand are cut. A stage has a piece for its
    own panel, and one for each neighbour whose offset it takes away. A way is a place among the
    directions of its face. `samples` are the places of these samples among all that were drawn.
    """

    def __init__(
        self, basin: Basin, values: Floats, offsets_of: Callable[[int], OffsetLevels], samples: Ints
    ) -> None:
        self.basin, self.goafs, self.values = basin, basin.goafs, values
        self.samples, self.count = samples, len(samples)
        self._offsets_of = cache(offsets_of)
        self._sources, self._whole_piece = cache(self._sources_of), cache(self._whole_piece_of)

    @classmethod
    def of(cls, basin: Basin) -> "Ensemble":
        """The basin itself, as the only sample."""
        values = np.array([[(it.q, it.b, it.tan_beta, 0, it.theta)] for it in basin.terms])
        only = np.arange(1)
        return cls(basin, values, lambda index: OffsetLevels([basin.terms[index]], only), only)

    def on_day(self, points: Floats, day: date | None, stages: range | None = None) -> Singles:
        """As `Basin.on_day`, for all stages or some."""
        pieces, near = [], self._panels_near(points)
        for stage in (it for it in near if not stages or it in stages):
            face, panels = self.goafs.faces[stage], near[stage]
            if day is None or day.toordinal() >= face.settled_by:
                pieces += self._whole_pieces(stage, panels)
            elif face.share_on(day.toordinal()):
                pieces += self._cut_pieces(stage, panels, partial(self.basin.strips_on, day, stage))
        return self._total(pieces, points)

    def worst(self, points: Floats, read: Read = read_peaks, until: date | None = None) -> Singles:
        """The largest values on the way, and with no day also in the settled trough."""
        *_earlier, (_stage, worst) = self.worst_by_stage(points, read, until)
        return worst

    def worst_by_stage(
        self, points: Floats, read: Read = read_peaks, until: date | None = None
    ) -> Iterator[tuple[int, Singles]]:
        """After each stage that reaches the points, one array that holds the largest values so far.

        The ground is taken to follow the face at once, which is the worst case.
        """
        everywhere = np.arange(len(points))
        state = np.zeros((fields.COMPONENTS, len(points), self.count), np.float32)
        worst = np.array(read(state[:, None], everywhere))[:, 0]
        near = self._panels_near(points).items()
        pieces = {stage: self._pieces_by_way(stage, panels, until) for stage, panels in near}

        def note(states: Singles, batch: Ints) -> None:
            largest = [it.max(axis=0) for it in read(states, batch)]
            worst[:, batch] = np.maximum(worst[:, batch], largest)

        @cache
        def all_mined() -> Singles:
            return self._total([it for by_way in pieces.values() for it in by_way[0]], points)

        for stage, by_way in pieces.items():
            face = self.goafs.faces[stage]
            reverses = face.goes_either_way and (not until or face.share_on(until.toordinal()) == 1)
            # The first way comes last, since it carries the state forward.
            for way in reversed(range(len(by_way))):
                # Panels end to end are one long panel, whose reverse starts at its far end.
                in_line = reverses and self.goafs.order_along(stage, face.directions[way])
                for batch, mined in self._passing(stage, face.directions[way], by_way[way], points):
                    forward = state[:, None, batch] + mined
                    note(forward, batch)
                    if in_line:
                        note(all_mined()[:, None, batch] - forward, batch)
                    elif reverses:
                        note(forward[:, -1:] - mined, batch)
                    if way == 0:
                        state[:, batch] = forward[:, -1]
            yield stage, worst
        if not until:
            note(self.on_day(points, None)[:, None], everywhere)
        yield len(self.goafs.panels) - 1, worst

    def _pieces_by_way(
        self, stage: int, panels: list[int], until: date | None
    ) -> list[list[Piece]]:
        """The stage's pieces for each direction of its face, as far as they are mined by then."""
        face = self.goafs.faces[stage]
        share = float(face.share_on(until.toordinal())) if until else 1
        if share == 1:
            ways = range(len(face.directions))
            return [self._whole_pieces(stage, panels, way, at_own_depth=True) for way in ways]
        first, length = face.travel(self.basin.terms[stage].cot_theta)
        place = first + share * length if share else -np.inf

        def cut(source: Source) -> Strips:
            rectangles, places = source.at_own_depth().strips(face.directions[0], np.array([place]))
            return rectangles, (places < place).astype(float)

        return [self._cut_pieces(stage, panels, cut)]

    def _passing(
        self, stage: int, direction: Floats, pieces: list[Piece], points: Floats
    ) -> Iterator[tuple[Ints, Singles]]:
        """Batches of points, with (components, faces, points, samples) of what is mined."""
        if not pieces:
            return
        distances = np.min([piece.distances(points) for piece in pieces], axis=0)
        is_passed = distances < _PASSING_REACH
        is_beside = (distances < QUICK_REACH) & ~is_passed
        tan_beta = self.values[stage, :, PARAMETERS.index("tan_beta")].astype(np.float32)
        for is_taken, lags in ((is_passed, _LAGS), (is_beside, _LAGS[-1:])):
            for batch in self._batches(is_taken, points, direction, len(lags)):
                radii = self._depth_of_face(stage, direction, points[batch])[:, None] / tan_beta
                mined = sum(piece.mined(points[batch], lags * radii) for piece in pieces)
                yield batch, np.swapaxes(mined, 0, 1)

    def _depth_of_face(self, stage: int, direction: Floats, points: Floats) -> Singles:
        """The depth that gives r where the face passes each point."""
        panel, frame = self.goafs.panels[stage], self.goafs.frames[stage]
        if isinstance(panel.shape, Rectangle) and abs(direction @ frame.axes[0]) > 0.5:
            return np.full(len(points), panel.seam.depth, np.float32)
        up_the_dip = (points - frame.origin) @ frame.axes[1]
        depths = frame.depth_acting_at(up_the_dip, self.basin.terms[stage].cot_theta)
        deepest, shallowest = frame.edge_depths(self.goafs.spans[stage])
        return np.clip(depths, shallowest, deepest).astype(np.float32)

    def _total(self, pieces: Sequence[Piece], points: Floats) -> Singles:
        total = np.zeros((fields.COMPONENTS, len(points), self.count), np.float32)
        for piece in pieces:
            is_near = piece.distances(points) < QUICK_REACH
            for batch in self._batches(is_near, points, piece.axes[0], 1):
                total[:, batch] += piece.mined(points[batch])[0]
        return total

    def _batches(self, taken: Flags, points: Floats, way: Floats, faces: int) -> Iterator[Ints]:
        """In order along a direction, so that few rectangles reach any one batch."""
        near = np.flatnonzero(taken)[np.argsort(points[taken] @ way)]
        size = min(_VALUES_AT_A_TIME // (faces * self.count), 400 if faces > 1 else 2000)
        return (near[start : start + size] for start in range(0, len(near), size))

    @cached_property
    def _reaches(self) -> Floats:
        """How far beyond its outline each panel can move the ground."""
        _q, _b, tan_beta, _s_over_h, theta = np.moveaxis(self.values, -1, 0)
        spread = (QUICK_REACH / tan_beta + abs(np.tan(np.radians(90 - theta)))).max(axis=1)
        outward = [max(-min(self._offsets_of(k).levels[0].sides), 0) for k in range(len(spread))]
        return spread * self.goafs.deepest + outward + self.goafs.widest_gap

    def _panels_near(self, points: Floats) -> dict[int, list[int]]:
        """By stage, in order, the panels that add something within reach of the points."""
        if not len(points):
            return {}
        box = shapely.box(*points.min(axis=0) - 1, *points.max(axis=0) + 1)
        is_near = shapely.distance(self.goafs.outlines, box) < self._reaches
        parts = defaultdict(list)
        for index in np.flatnonzero(is_near).tolist():
            for stage in {stage for level in self._sources(index) for stage in level}:
                parts[stage].append(index)
        return dict(sorted(parts.items()))

    def _sources_of(self, index: int) -> list[dict[int, list[Source]]]:
        return [sources_by_stage(self.goafs, index, it) for it in self._offsets_of(index).levels]

    def _whole_pieces(
        self, stage: int, panels: list[int], way: int = 0, at_own_depth: bool = False
    ) -> list[Piece]:
        return [it for k in panels for it in self._whole_piece(stage, k, way, at_own_depth)]

    def _whole_piece_of(self, stage: int, index: int, way: int, at_own_depth: bool) -> list[Piece]:
        """One piece, or none."""
        if at_own_depth and self.basin.terms[index].depth == self.goafs.panels[index].seam.depth:
            return self._whole_piece(stage, index, way, False)
        direction = self.goafs.faces[stage].directions[way]
        return self._cut_pieces(
            stage, [index], lambda it: (it.at_own_depth() if at_own_depth else it).uncut(direction)
        )

    def _cut_pieces(self, stage: int, panels: list[int], cut: Cut) -> list[Piece]:
        pieces = []
        for index in panels:
            own, (terms, level) = self.basin.terms[index], self._offsets_of(index)
            levels = []
            for sources, its_terms in zip(self._sources(index), terms, strict=True):
                # A level has a q of its own where that keeps a predicted Wmax.
                w0 = full_subsidence(self.goafs, index, its_terms.q / own.q if own.q else 1)
                strips = map(cut, sources.get(stage, ()))
                levels.append([(rectangles, shares * w0) for rectangles, shares in strips])
            pieces.append(
                piece_of(self.goafs.frames[index], own, levels, level, self.values[index])
            )
        return [it for it in pieces if it]
