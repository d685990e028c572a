"""What a model still reveals of its cases once they are dropped."""

from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.model.steps import Ranks
from geoopt_gui.learning.model.trained import TrainedModel


def case_values_held(model: TrainedModel) -> list[str]:
    """Plain sentences about `model.without_cases()`, the most revealing first."""
    kinds = {committee.kind for committee in model.committees}
    members = [member for committee in model.committees for member in committee.members]
    spreads = [head.spread for head in model.heads if head.spread]
    held = {
        _(
            "Its Gaussian processes keep the inputs of the training cases, and weights from which "
            "each case's measured value can be closely worked out."
        ): "processes" in kinds,
        _(
            "Its trees keep measured values or classes of single cases, with cuts that show "
            "roughly which inputs belong to each."
        ): bool(kinds & {"trees", "boosted"}),
        _(
            "To mark unusual cases, it keeps the numeric inputs of {count} cases. They are "
            "rescaled, but can be recovered."
        ).format(count=len(model.coverage.landmarks)): True,
        _(
            "To widen its intervals, it keeps the rescaled inputs of up to {count} cases for each "
            "target."
        ).format(count=max((len(it.anchors) for it in spreads), default=0)): any(
            spread.anchors.any() for spread in spreads
        ),
        _("For its intervals, it keeps each case's prediction error, in the table's order."): bool(
            spreads
        ),
        _(
            "It keeps each column's name, smallest, largest, mean and median value, the labels of "
            "categories and classes, and the scores."
        ): True,
        _("It keeps a few more values of each input, from which it works out ranks."): any(
            isinstance(step, Ranks) for member in members for step in member.input_steps
        ),
        _("It keeps the names of the sites: {names}.").format(names=name_list(model.sites)): bool(
            model.sites
        ),
        _("It does not keep the cases' names or row numbers."): True,
    }
    return [sentence for sentence, is_true in held.items() if is_true]
