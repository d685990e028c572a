"""A mine's stations, and how far they pull the prior toward their own level."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from geoopt_gui.arrays import Flags, Floats
from geoopt_gui.dataset.dataset import Dataset
from geoopt_gui.ground.limits import refuse_over
from geoopt_gui.i18n import _
from geoopt_gui.learning import pooling
from geoopt_gui.learning.near_copies import identical_rows
from geoopt_gui.problems import ProblemError
from geoopt_gui.studies.overburden import Prior, hardness, prior
from geoopt_gui.studies.study import Values
from geoopt_gui.studies.subsidence import APPARENT_Q, SUBSIDENCE
from geoopt_gui.studies.thresholds import Thresholds

MOST_STATIONS = 500


def _blank_values(rows: int) -> dict[str, Floats]:
    return dict.fromkeys(SUBSIDENCE.columns, np.full(rows, np.nan))


def check_study(dataset: Dataset) -> None:
    if dataset.study != SUBSIDENCE.key:
        message = _("The open table belongs to another study. Open a table of subsidence cases.")
        raise ProblemError("other-study", message)


def one_face(given: Mapping[str, float]) -> Values:
    """The values of one face, with its mining degree worked out where its size is given."""
    face = _blank_values(1) | {key: np.array([value], float) for key, value in given.items()}
    degree = next(it for it in SUBSIDENCE.derivations if it.key == "n")
    return face if "n" in given else face | {"n": degree.formula(face)}


class Distribution(NamedTuple):
    """What one parameter may be, for each of some faces."""

    key: str
    prior: Prior
    deviation: pooling.Mixture

    def quantile(self, share: float | Floats) -> Floats:
        column = SUBSIDENCE.columns[self.key]
        return np.clip(self.prior.value_at(self.deviation.quantile(share)), column.low, column.high)


@dataclass(frozen=True, eq=False)
class Stations:
    """The stations on record, by the subsidence study's keys.

    With `apparent_q`, their q is Wmax/(M·cos α), and so is the q that they give.
    """

    values: Values = field(default_factory=lambda: _blank_values(0))
    thresholds: Thresholds = field(default_factory=dict)
    apparent_q: bool = False
    synthetic: bool = False
    names: tuple[str, ...] = ()

    @classmethod
    def of(cls, dataset: Dataset | None, thresholds: Thresholds) -> "Stations":
        """Rows marked as wrong and impossible values are left out. A repeated row counts once."""
        if dataset is None:
            return cls(thresholds=thresholds)
        check_study(dataset)
        assembly = dataset.assembly
        given = assembly.trusted_values
        values = {
            key: np.where(column.impossible(given[key]), np.nan, given[key])
            for key, column in SUBSIDENCE.columns.items()
        }
        repeats = identical_rows(np.column_stack(list(values.values())))
        rows = np.sort(np.unique(repeats, return_index=True)[1])
        refuse_over(len(rows), MOST_STATIONS, _("stations"))
        values = {key: column[rows] for key, column in values.items()}
        names = np.array(assembly.values.names, object)[~(assembly.wrong | assembly.kept_out)][rows]
        apparent_q = APPARENT_Q in dataset.options
        return cls(values, thresholds, apparent_q, dataset.table.synthetic, tuple(names))

    def measuring(self, key: str) -> Flags:
        """The stations that tell something of a parameter."""
        return np.isfinite(self._deviations(key, self._hardness()))

    def distribution(self, key: str, faces: Values) -> Distribution:
        """A face or a station of unknown overburden is taken to be like the others."""
        used, theirs = self.measuring(key), self._hardness()
        given = hardness(faces, self.thresholds)
        if np.isfinite(theirs).any():
            own = np.nan_to_num(given, nan=np.median(theirs))
            others = self._prior(key, np.quantile(theirs, np.linspace(0, 1, 9))[:, None], faces)
            doubt = np.where(np.isnan(given), others.mean.std(axis=0), 0)
        else:
            own, theirs, doubt = given, given[:, None], np.zeros(len(given))
        deviation = pooling.pooled(
            self._features(self.values)[used],
            self._deviations(key, theirs)[..., used],
            self._features(faces),
        )
        expected = self._prior(key, own, faces)
        return Distribution(key, expected, deviation.widened(doubt / np.fmax(expected.sd, 1e-9)))

    def left_out(self, key: str) -> Floats:
        """Each station's value as the other stations give it."""
        used, hard = self.measuring(key), self._hardness()
        scores = np.full(len(used), np.nan)
        features, deviations = self._features(self.values)[used], self._deviations(key, hard)[used]
        scores[used] = pooling.left_out(features, deviations).quantile(0.5)
        return self._prior(key, hard, self.values).value_at(scores)

    def _hardness(self) -> Floats:
        hard = hardness(self.values, self.thresholds)
        return np.nan_to_num(hard, nan=np.nanmedian(hard)) if np.isfinite(hard).any() else hard

    def _deviations(self, key: str, hard: Floats) -> Floats:
        return self._prior(key, hard, self.values).standardised(self.values[key])

    def _prior(self, key: str, hard: Floats, values: Values) -> Prior:
        found = prior(key, hard, values, self.thresholds)
        if key != "q" or not self.apparent_q:
            return found
        degree = np.clip(np.nan_to_num(values["n"], nan=1), 0.1, 1)
        return Prior(found.mean * degree, found.sd * degree)

    def _features(self, values: Values) -> Floats:
        """A difference of 1 in any of these leaves two faces 60 % alike."""
        return np.column_stack(
            [
                hardness(values, self.thresholds) / 0.7,
                np.log(values["H"]) / 0.7,
                np.log(values["M"]),
                values["loose_layer"] / values["H"] / 0.3,
                values["alpha"] / 20,
                np.minimum(values["n"], 1) / 0.35,
                values["repeated"] / 1.5,
            ]
        )
