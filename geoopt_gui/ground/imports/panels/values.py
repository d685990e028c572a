"""From what a table gives for a panel to the panel's own values."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from geoopt_gui.arrays import Floats
from geoopt_gui.ground.azimuths import heading
from geoopt_gui.ground.imports.panels.cells import PanelCells, Values
from geoopt_gui.ground.imports.panels.columns import NAME_KEYS
from geoopt_gui.ground.limits import usual_theta
from geoopt_gui.ground.panel import PARAMETERS, PART_OF, Offsets, Panel, Rectangle
from geoopt_gui.ground.seam import Plane, frame_of, plane_through
from geoopt_gui.i18n import N_, _, name_list, prose, some_of
from geoopt_gui.problems import Problem, ProblemError, Severity

BY_CORNER = ("depth", "floor", "surface")
_OWN_KEYS = (*PART_OF, *NAME_KEYS, "start", "solved_q")
_DIP_SLACK, _DIRECTION_SLACK = 3.0, 30.0
_NOTES: dict[str, tuple[Severity, str]] = {
    "assumed-dip": ("warning", N_("No dip is given for {names}, so the seam is taken as flat.")),
    "assumed-theta": ("warning", N_("No θ is given for {names}, so it is estimated from the dip.")),
    "dip-direction": ("notice", N_("The strike of {names} is the dip direction less 90°.")),
    "dip-from-corners": (
        "notice",
        N_("The mean depth of {names}, and any dip that is not given, come from the corners."),
    ),
    "corners-disagree": (
        "warning",
        N_("The corners of {names} do not fit the dip or the strike that is given, which is used."),
    ),
    "uneven-corners": (
        "warning",
        N_("The corners of {names} do not lie in one plane. Check their depths, or split it."),
    ),
    "mean-thickness": ("notice", N_("The thickness of {names} is the mean of its corners.")),
}
# The cell to name when a value that came from another column is refused.
_SOURCES = {"s_over_H": "offset", "strike_azimuth": "dip_direction", "depth": "floor"}


class PanelValues:
    """Gives panels the values of a table's rows, and remembers what it had to work out."""

    def __init__(self, cells: PanelCells) -> None:
        self.cells, self.matched = cells, cells.matched
        self._noted: dict[str, list[str]] = defaultdict(list)

    def problems(self) -> Iterator[Problem]:
        for code, names in self._noted.items():
            severity, message = _NOTES[code]
            text = _(message).format(names=some_of(names))
            key = code.removeprefix("assumed-")
            if key != code and (candidates := self.cells.candidates(key)):
                hint = _("If one of these columns holds it, rename that: {headers}.")
                text = prose([text, hint.format(headers=some_of(candidates))])
            yield Problem(code, text, severity)

    def mean_thickness(self, corner_rows: Sequence[Values]) -> float:
        self._noted["mean-thickness"].append(corner_rows[0].get("name", "P1"))
        return float(np.mean([row["thickness"] for row in corner_rows]))

    def from_corners(
        self,
        panel: Panel,
        values: Values,
        corners: Floats,
        levels: Mapping[str, Floats],
        place: int,
    ) -> Values:
        """The depth under the centroid, and any dip and strike that `values` lack."""
        levels = {key: it for key, it in levels.items() if np.isfinite(it).any()}
        means = {key: float(np.nanmean(it)) for key, it in levels.items()}
        key = "floor" if "floor" in levels and np.nanstd(levels["floor"]) else "depth"
        if key not in levels or np.nanstd(levels[key]) < 1e-9:
            is_level = key in levels and np.isfinite(levels[key]).all() and self.cells.wide.corners
            return means | ({"dip": 0} if is_level and "dip" not in values else {})
        known, downward = np.isfinite(levels[key]), -1 if key == "floor" else 1
        depths = levels[key][known] * downward
        if key == "depth" and depths.min() <= 0:
            message = _("A depth at a corner of panel {name} is not positive. Is it an elevation?")
            raise self.matched.refusal("bad-value", message.format(name=panel.name), place, key)
        if (plane := plane_through(corners[known], depths)) is None:
            message = _("Panel {name} needs one depth, or depths at three or more of its corners.")
            raise self.matched.refusal("corner-values", message.format(name=panel.name), place, key)
        self._noted["dip-from-corners"].append(panel.name)
        if plane.misfit > max(5, 0.1 * np.ptp(depths)):
            self._noted["uneven-corners"].append(panel.name)
        level = round(plane.mean_depth_of(corners) * downward, 6)
        return means | {key: level} | self._dip_and_strike(panel, values, plane)

    def _dip_and_strike(self, panel: Panel, values: Values, plane: Plane) -> Values:
        """Those that are given, or else the plane's. A dip direction gives the strike later."""
        dip, strike = round(plane.dip, 4), round(plane.strike_azimuth, 4) % 360
        found = {"dip": values.get("dip", dip)}
        if "dip_direction" in values:
            given = values["dip_direction"] - 90
        else:
            given = values.get("strike_azimuth", strike)
            if _turn(given, strike + 180) < _DIRECTION_SLACK:
                # A geologist's strike runs both ways, and the corners show which side is lower.
                given = (given + 180) % 360
            found["strike_azimuth"] = given
        is_turned = dip > _DIP_SLACK and _turn(given, strike) > _DIRECTION_SLACK
        if is_turned or abs(found["dip"] - dip) > _DIP_SLACK:
            self._noted["corners-disagree"].append(panel.name)
        return found

    def completed(
        self, panel: Panel, values: Values, place: int, needed: list[str], need_parameters: bool
    ) -> Panel:
        """The panel with `values`, which must hold all that is `needed` to calculate with it."""
        panel, values = self._in_own_terms(panel, values, place)
        if "dip" not in values:
            self.cells.refuse_hidden_dip(place)
            self._noted["assumed-dip"].append(panel.name)
        elif values["dip"] and "strike_azimuth" in panel.stand_ins:
            needed = [*needed, "strike_azimuth"]
        if need_parameters and values.get("stand_ins"):
            message = _("Panel {name} has stand-ins for {keys}. Give its own, and empty this cell.")
            text = message.format(name=panel.name, keys=name_list(values["stand_ins"]))
            raise self.matched.refusal("missing-value", text, place, "stand_ins")
        missing = [key for key in PARAMETERS if key != "theta" and key not in values]
        self._require(panel, needed + missing * need_parameters, values, place)
        if "theta" not in values and not missing:
            values["theta"] = usual_theta(values.get("dip", 0))
            if values.get("dip"):
                self._noted["assumed-theta"].append(panel.name)
        panel = self._given(panel, {"dip": 0} | values, place)
        kept = (key for key in panel.stand_ins if key != "strike_azimuth" or panel.seam.dip)
        return replace(panel, stand_ins=tuple(kept))

    def changed(self, panel: Panel, values: Values, place: int) -> Panel:
        """The panel with whatever `values` hold, and the rest as it was."""
        return self._given(*self._in_own_terms(panel, values, place), place)

    def _in_own_terms(self, panel: Panel, values: Values, place: int) -> tuple[Panel, Values]:
        values = dict(values)
        if {"least_depth", "greatest_depth"} <= values.keys():
            values.setdefault("depth", (values["least_depth"] + values["greatest_depth"]) / 2)
        if {"surface", "floor"} <= values.keys():
            values.setdefault("depth", values["surface"] - values["floor"])
        if "offset" in values and "s_over_H" not in values:
            if "depth" in panel.stand_ins:
                self._require(panel, ["depth"], values, place)
            values["s_over_H"] = values["offset"] / max(values.get("depth", panel.seam.depth), 1)
        if panel.extraction.method == "caving" and "method" not in values:
            if values.get("recovery"):
                values["method"] = "strips"
            elif values.get("equivalent_height"):
                values["method"] = "backfill"
        if all(side in values for side in Offsets.model_fields):
            values.setdefault("s_over_H", 0)
        if "dip_direction" in values:
            panel = self._turned_to_dip(panel, values, place)
        return panel, values

    def _turned_to_dip(self, panel: Panel, values: Values, place: int) -> Panel:
        """A strike that is given too keeps its line, and the dip direction tells its sense."""
        strike = (values["dip_direction"] - 90) % 360
        if "strike_azimuth" not in values:
            self._noted["dip-direction"].append(panel.name)
        given = values["strike_azimuth"] = values.get("strike_azimuth", strike)
        if _turn(given, strike) <= _DIRECTION_SLACK or values.get("dip") == 0:
            return panel
        if _turn(given + 180, strike) > _DIRECTION_SLACK:
            message = _("The dip direction of panel {name} is not at right angles to its strike.")
            text = message.format(name=panel.name)
            raise self.matched.refusal("bad-value", text, place, "dip_direction")
        # The same panel, told from the other end of its lower edge.
        values["strike_azimuth"] = (given + 180) % 360
        sides = {"s_start": "s_end", "s_end": "s_start"}
        values |= {sides[key]: values.pop(key) for key in sides if key in values}
        if way := {"strike": "back", "back": "strike"}.get(values.get("advance", "")):
            values["advance"] = way
        if isinstance(panel.shape, Rectangle):
            length = values.get("strike_length", panel.shape.strike_length)
            east, north = np.round(heading(given) * length, 6)
            return panel.given(east=panel.shape.east + east, north=panel.shape.north + north)
        return panel

    def _require(self, panel: Panel, keys: list[str], values: Values, place: int) -> None:
        missing = [key for key in dict.fromkeys(keys) if key not in values]
        columns = [self._source_of(key) for key in missing]
        self.matched.require(*columns)
        for key in columns:
            message = _("Panel {name} needs a number for {column}.")
            text = message.format(name=panel.name, column=self.matched.header(key))
            raise self.matched.refusal("missing-value", text, place, key)

    def _source_of(self, key: str) -> str:
        other = _SOURCES.get(key, key)
        is_enough = key != "depth" or "surface" in self.matched
        return other if key not in self.matched and other in self.matched and is_enough else key

    def _given(self, panel: Panel, values: Values, place: int) -> Panel:
        own = {key: values[key] for key in _OWN_KEYS if key in values}
        if not isinstance(panel.shape, Rectangle):
            own = {key: value for key, value in own.items() if PART_OF.get(key) != "shape"}
        try:
            panel = panel.given(**own)
        except ProblemError:
            # One by one, to find the cell.
            for key, value in own.items():
                try:
                    panel.given(**{key: value})
                except ProblemError as error:
                    message, source = error.problem.message, self._source_of(key)
                    raise self.matched.refusal("bad-value", message, place, source) from None
        marked = dict.fromkeys((*panel.stand_ins, *values.get("stand_ins", ())))
        panel = replace(panel.with_usual_theta(), stand_ins=tuple(marked))
        try:
            outline = frame_of(panel).outline
        except ProblemError as error:
            raise self.matched.refusal(error.problem.code, error.problem.message, place) from None
        if "end" not in values or not panel.start or "advance_rate" in values:
            return panel
        sides = np.ptp(np.reshape(outline.bounds, (2, 2)), axis=0)
        length = {"unknown": sides.max(), "rise": sides[1], "dip": sides[1]}.get(
            panel.mining.advance, sides[0]
        )
        days = (values["end"] - panel.start).days
        if not 0.01 * days <= length <= 100 * days:
            message = _("No face can cross panel {name} between its start and this date.")
            raise self.matched.refusal("bad-date", message.format(name=panel.name), place, "end")
        return panel.given(advance_rate=float(length / days))


def _turn(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)
