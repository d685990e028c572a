"""What a model still reveals of its cases once they are dropped."""

from collections.abc import Iterator

from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.model.steps import Ranks
from geoopt_gui.learning.model.trained import TrainedModel


def case_values_held(model: TrainedModel) -> list[str]:
    """Plain sentences about `model.without_cases()`, the most revealing first."""
    return list(_sentences(model))


def _sentences(model: TrainedModel) -> Iterator[str]:
    kinds = {committee.kind for committee in model.committees}
    members = [member for committee in model.committees for member in committee.members]
    spreads = [head.spread for head in model.heads if head.spread]
    if "processes" in kinds:
        yield _(
            "Its Gaussian processes keep the inputs of the training cases, and weights from which "
            "each case's measured value can be closely worked out."
        )
    if kinds & {"trees", "boosted"}:
        yield _(
            "Its trees keep measured values or classes of single cases, with cuts that show "
            "roughly which inputs belong to each."
        )
    yield _(
        "To mark unusual cases, it keeps the numeric inputs of {count} cases. They are "
        "rescaled, but can be recovered."
    ).format(count=len(model.coverage.landmarks))
    if any(spread.anchors.any() for spread in spreads):
        yield _(
            "To widen its intervals, it keeps the rescaled inputs of up to {count} cases for each "
            "target."
        ).format(count=max(len(spread.anchors) for spread in spreads))
    if spreads:
        yield _("For its intervals, it keeps each case's prediction error, in the table's order.")
    yield _(
        "It keeps each column's name, smallest, largest, mean and median value, the labels of "
        "categories and classes, and the scores."
    )
    if any(isinstance(step, Ranks) for member in members for step in member.input_steps):
        yield _("It keeps a few more values of each input, from which it works out ranks.")
    if model.sites:
        yield _("It keeps the names of the sites: {names}.").format(names=name_list(model.sites))
    yield _("It does not keep the cases' names or row numbers.")
