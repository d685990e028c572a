"""A basin in one sample of its parameters or in many: settled, on a day, and at its worst."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import shapely

from geoopt_gui.arrays import Floats, Ints, Singles
from geoopt_gui.ground.panel import Rectangle
from geoopt_gui.ground.trough import fields
from geoopt_gui.ground.trough.basin import Basin, Strips
from geoopt_gui.ground.trough.pieces import REACH, Piece, depth_acting_at, piece_of
from geoopt_gui.ground.trough.sources import Source, Terms, sources_by_stage

_AHEAD = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.05)
_LAGS = np.array([*_AHEAD, 0, *(-it for it in _AHEAD), -1e6], np.float32)[:, None, None]
"""How far the face is short of a point, in radii. Tilt peaks at 0, and strain and curvature at
0.4 to either side. At the last one, the face has finished."""

_PAIRS_AT_A_TIME = 2000
_POINTS_AT_A_TIME = 400

Read = Callable[[Singles, Ints], Sequence[Singles]]
"""From the fields of the points at these places to the values whose largest is wanted."""


class OffsetLevels(NamedTuple):
    """One panel's few levels of offsets, the least first, and the level that each sample takes."""

    levels: list[Terms]
    level: Ints


def read_peaks(found: Singles, _places: Ints) -> Sequence[Singles]:
    return fields.peaks(found)


class Ensemble:
    """Samples of one basin. Results end in (points, samples).

    `values` is (panels, samples, parameters). Cutting goafs is the slow part, so the offsets come
    in levels, and only panels that reach the points at hand are cut.
    """

    def __init__(
        self, basin: Basin, values: Floats, offsets_of: Callable[[int], OffsetLevels]
    ) -> None:
        self.basin, self.goafs, self.values = basin, basin.goafs, values
        self.count = values.shape[1]
        self._offsets_of = cache(offsets_of)
        self._sources, self._piece = cache(self._sources_of), cache(self._piece_of)

    @classmethod
    def of(cls, basin: Basin) -> "Ensemble":
        """The basin itself, as the only sample."""
        values = np.array([[(it.q, it.b, it.tan_beta, 0, it.theta)] for it in basin.terms])
        return cls(
            basin, values, lambda index: OffsetLevels([basin.terms[index]], np.zeros(1, int))
        )

    def final(self, points: Floats, stages: range | None = None) -> Singles:
        """The settled fields of all stages, or of some."""
        parts = self._parts_near(points)
        chosen = [
            (stage, k) for stage in parts if stages is None or stage in stages for k in parts[stage]
        ]
        return self._total([self._piece(stage, k, 0, False) for stage, k in chosen], points)

    def on_day(self, points: Floats, day: date | None) -> Singles:
        if day is None:
            return self.final(points)
        pieces = []
        for stage, panels in self._parts_near(points).items():
            face = self.goafs.faces[stage]
            if day.toordinal() >= face.settled_by:
                pieces += [self._piece(stage, k, 0, False) for k in panels]
            elif face.share_on(day.toordinal()):

                def cut(source: Source, stage: int = stage) -> Strips:
                    return self.basin.strips_on(day, stage, source)

                pieces += [self._cut(stage, k, cut) for k in panels]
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
        parts = self._parts_near(points)
        ways = {stage: self._ways(stage, panels, until) for stage, panels in parts.items()}
        final = None
        for stage, (first, *others) in ways.items():
            face = self.goafs.faces[stage]
            reverses = face.goes_either_way and (not until or face.share_on(until.toordinal()) == 1)
            # The first way comes last, since it carries the state forward.
            for pieces, direction in reversed(
                list(zip((first, *others), face.directions, strict=False))
            ):
                # Panels end to end are one long panel, whose reverse starts at its far end.
                in_line = reverses and self.goafs.order_along(stage, direction)
                if in_line and final is None:
                    final = self._total([it for way in ways.values() for it in way[0]], points)
                for batch, mined in self._passing(stage, direction, pieces, points):
                    states = [state[:, None, batch] + mined]
                    if final is not None and in_line:
                        states.append(final[:, None, batch] - states[0])
                    elif reverses:
                        states.append(states[0][:, -1:] - mined)
                    for each in states:
                        largest = [it.max(axis=0) for it in read(each, batch)]
                        worst[:, batch] = np.maximum(worst[:, batch], largest)
                    if pieces is first:
                        state[:, batch] = states[0][:, -1]
            yield stage, worst
        if not until:
            settled = np.array(read(self.final(points)[:, None], everywhere))[:, 0]
            np.maximum(worst, settled, out=worst)
        yield len(self.goafs.panels) - 1, worst

    def _ways(self, stage: int, panels: list[int], until: date | None) -> list[list[Piece | None]]:
        """The stage's pieces for each direction of its face, as far as they are mined by then."""
        face = self.goafs.faces[stage]
        share = float(face.share_on(until.toordinal())) if until else 1
        if share == 1:
            each = range(len(face.directions))
            return [[self._piece(stage, k, way, True) for k in panels] for way in each]
        first, length = face.travel(self.basin.terms[stage].cot_theta)
        place = first + share * length if share else -np.inf

        def cut(source: Source) -> Strips:
            blocks, places = source.at_own_depth().strips(face.directions[0], np.array([place]))
            return blocks, (places < place).astype(float)

        return [[self._cut(stage, k, cut) for k in panels]]

    def _passing(
        self, stage: int, direction: Floats, pieces: list[Piece | None], points: Floats
    ) -> Iterator[tuple[Ints, Singles]]:
        """Batches of points, with (components, faces, points, samples) of what is mined."""
        present = [piece for piece in pieces if piece]
        near = np.flatnonzero(np.any([piece.reaches(points) for piece in present], axis=0))
        tan_beta = self.values[stage, :, 2].astype(np.float32)
        for batch in self._batches(near, points, direction, _POINTS_AT_A_TIME):
            radii = self._depth_of_face(stage, direction, points[batch])[:, None] / tan_beta
            mined = np.zeros((len(_LAGS), fields.COMPONENTS, len(batch), self.count), np.float32)
            for piece in present:
                piece.add_behind(mined, points[batch], _LAGS * radii)
            yield batch, mined.swapaxes(0, 1)

    def _depth_of_face(self, stage: int, direction: Floats, points: Floats) -> Singles:
        """The depth that gives r where the face passes each point."""
        panel, frame = self.goafs.panels[stage], self.goafs.frames[stage]
        if isinstance(panel.shape, Rectangle) and abs(direction @ frame.axes[0]) > 0.5:
            return np.full(len(points), panel.seam.depth, np.float32)
        up_the_dip = (points - frame.origin) @ frame.axes[1]
        depths = depth_acting_at(frame, up_the_dip, self.basin.terms[stage].cot_theta)
        deepest, shallowest = (max(frame.depth(v), 1) for v in self.goafs.span(stage))
        return np.clip(depths, shallowest, deepest).astype(np.float32)

    def _total(self, pieces: Sequence[Piece | None], points: Floats) -> Singles:
        total = np.zeros((fields.COMPONENTS, len(points), self.count), np.float32)
        for piece in filter(None, pieces):
            near = np.flatnonzero(piece.reaches(points))
            for batch in self._batches(near, points, piece.axes[0], _PAIRS_AT_A_TIME):
                added = np.zeros((1, fields.COMPONENTS, len(batch), self.count), np.float32)
                piece.add_behind(added, points[batch])
                total[:, batch] += added[0]
        return total

    def _batches(self, near: Ints, points: Floats, direction: Floats, most: int) -> Iterator[Ints]:
        """In order along a direction, so that few rectangles reach any one batch."""
        near = near[np.argsort(points[near] @ direction)]
        size = min(max(_PAIRS_AT_A_TIME // self.count, 1), most)
        return (near[start : start + size] for start in range(0, len(near), size))

    @cached_property
    def _reaches(self) -> Floats:
        """How far beyond its outline each panel can move the ground."""
        _q, _b, tan_beta, _s_over_h, theta = np.moveaxis(self.values, -1, 0)
        spread = (REACH / tan_beta + abs(np.tan(np.radians(90 - theta)))).max(axis=1)
        outward = [max(-min(self._offsets_of(k).levels[0].sides), 0) for k in range(len(spread))]
        return spread * self.goafs.deepest + outward + self.goafs.widest_gap

    def _parts_near(self, points: Floats) -> dict[int, list[int]]:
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

    def _piece_of(self, stage: int, index: int, way: int, is_passing: bool) -> Piece | None:
        def cut(source: Source) -> Strips:
            source = source.at_own_depth() if is_passing else source
            blocks = source.strips(self.goafs.faces[stage].directions[way], np.empty(0))[0]
            return blocks, np.ones(len(blocks))

        if is_passing and self.basin.terms[index].depth == self.goafs.panels[index].seam.depth:
            return self._piece(stage, index, way, False)
        return self._cut(stage, index, cut)

    def _cut(self, stage: int, index: int, cut: Callable[[Source], Strips]) -> Piece | None:
        frame, panel = self.goafs.frames[index], self.goafs.panels[index]
        w0_over_q = 1000 * panel.seam.thickness * frame.cos_dip
        own, (terms, level) = self.basin.terms[index], self._offsets_of(index)
        # A level has a q of its own where that keeps a predicted Wmax.
        weights = [w0_over_q * (it.q / own.q if own.q else 1) for it in terms]
        levels = [
            [(blocks, shares * weight) for blocks, shares in map(cut, sources.get(stage, ()))]
            for sources, weight in zip(self._sources(index), weights, strict=True)
        ]
        return piece_of(frame, own, levels, level, self.values[index])
