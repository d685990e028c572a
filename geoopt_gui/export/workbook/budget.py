"""How much of a model a calculator holds, and what it says of the rest."""

from dataclasses import dataclass

from geoopt_gui.export.workbook.members import size_of, width_of
from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.model.committee import Committee
from geoopt_gui.learning.model.trained import TrainedModel
from geoopt_gui.learning.settings import KINDS

MOST_WEIGHTS = 200_000
MOST_CELLS = 400_000
MOST_COLUMNS = 16_000
ALWAYS_WHOLE_ROWS = 300


@dataclass(frozen=True, eq=False)
class Budget:
    """The committees that the calculator computes, if any, and `notes` for all but the `whole`."""

    committees: list[Committee]
    whole: bool
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, model: TrainedModel) -> "Budget":
        committees = list(model.committees)
        networks = [committee for committee in committees if committee.kind == "networks"]
        weights, cells = (sum(map(size_of, each)) for each in (networks, committees))
        if weights > MOST_WEIGHTS or max(map(width_of, committees)) > MOST_COLUMNS:
            return cls([], False, (_too_large(weights),))
        if cells <= MOST_CELLS or 0 < model.cases.trains.sum() <= ALWAYS_WHOLE_ROWS:
            return cls(committees, True)
        if not networks:
            return cls([], False, (_too_large(cells),))
        others = dict.fromkeys(_(KINDS[it.kind]) for it in committees if it not in networks)
        notes = (
            _("The whole model is too large for formulas, so this computes its BP networks alone."),
            _("It leaves out: {kinds}.").format(kinds=name_list(others)),
            _("Its answers differ from the model's, and have no interval."),
            _("The sheet “{sheet}” gives the networks' own score.").format(
                sheet=_("Kinds of member")
            ),
        )
        return cls(networks, False, notes)


def _too_large(count: int) -> str:
    note = _(
        "This model has {count:,} weights, which is too large for a calculator of formulas. Use "
        "the Predict page, or train fewer or smaller networks."
    )
    return note.format(count=count)
