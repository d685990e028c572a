"""The chance of an event."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from geoopt_gui.i18n import _, name_list, prose
from geoopt_gui.learning.cases import Variable
from geoopt_gui.problems import Problem
from geoopt_gui.project.questions.chance import BishopChance, Chance
from geoopt_gui.views import physics
from geoopt_gui.views.numbers import number
from geoopt_gui.views.questions.case import Headline, amount, case_problems, percent

# Smaller shares of the samples are not worth a message.
LEAST_SHARE = 0.01
_SIGNS = {"above": ">", "below": "<", None: ""}


def event_text(chance: Chance) -> str:
    event, target = chance.event, chance.case.targets[chance.target]
    if target.levels:
        return _("The model's confidence in {levels}").format(levels=" / ".join(event.labels))
    passing = f"{target.title} {_SIGNS[event.side]} {amount(target, event.limit or 0)}"
    return _("Chance of {event}, by the model").format(event=passing)


def class_events(target: Variable) -> dict[tuple[str, ...], str]:
    """What can be asked of a class: each one, and each grade with all that are worse."""
    labels = tuple(map(str, target.levels))
    events: dict[tuple[str, ...], str] = {(label,): label for label in labels}
    for place in range(1, len(labels) - 1) if target.graded else ():
        events[labels[place:]] = _("{level} or worse").format(level=labels[place])
    return events


def headlines(chance: Chance) -> list[Headline]:
    """The larger chance first."""
    low, high = map(percent, chance.bounds)
    is_unsure = chance.trials.far.mean() >= LEAST_SHARE
    caveat = _("Anything from {low} to {high}").format(low=low, high=high) if is_unsure else ""
    if chance.case.targets[chance.target].levels and not caveat:
        caveat = _("Not a probability of failure")
    lines = [Headline(event_text(chance), percent(chance.chance), caveat)]
    if bishop := chance.bishop:
        share = bishop.chance(bishop.limit)
        fixed = "" if np.ptp(bishop.factors) else _("No input is uncertain yet")
        passing = f"F {_SIGNS[bishop.side]} {number(bishop.limit)}"
        title = _("Chance of {event}, by Bishop").format(event=passing)
        lines.insert(int(chance.chance > share), Headline(title, percent(share), fixed))
    return lines


def chance_frame(chance: Chance) -> pd.DataFrame:
    """One row, under the names that programs use."""
    cells = {"chance": chance.chance, "least": chance.bounds[0], "most": chance.bounds[1]}
    cells["share_outside"] = chance.trials.outside.mean()
    if bishop := chance.bishop:
        circle = bishop.circle
        cells |= {"bishop_limit": bishop.limit, "bishop_chance": bishop.chance(bishop.limit)}
        cells |= {"bishop_mean": bishop.factors.mean(), "bishop_sd": bishop.factors.std()}
        cells |= {
            "centre_x": circle.centre[0],
            "centre_y": circle.centre[1],
            "radius": circle.radius,
        }
    return pd.DataFrame([cells])


def chance_table(chance: Chance) -> pd.DataFrame:
    rows = [
        (it.title, f"{it.text} ({it.caveat})" if it.caveat else it.text) for it in headlines(chance)
    ]
    for each in chance.event.uncertain:
        varied = chance.case.adjustable(each.name)
        text = _("Normal: mean {first}, deviation {second}")
        text = text if each.kind == "normal" else _("Uniform: from {first} to {second}")
        first = varied.value if each.first is None else each.first
        rows.append(
            (varied.variable.caption, text.format(first=number(first), second=number(each.second)))
        )
    if bishop := chance.bishop:
        spread = f"{bishop.factors.mean():.2f} ± {bishop.factors.std():.2f}"
        rows.append((_("Bishop's F, mean and deviation"), spread))
        rows.append((_("Critical circle at the mean inputs"), circle_text(bishop)))
    return pd.DataFrame(rows, columns=[_("Result"), _("Value")])


def curve_table(chance: Chance) -> pd.DataFrame:
    """The chance at other limits, or the confidence in each class."""
    target, bishop = chance.case.targets[chance.target], chance.bishop
    if target.levels:
        levels = list(map(str, target.levels))
        return pd.DataFrame({target.title: levels, _("Confidence (%)"): 100 * chance.curve})
    limit = _("Limit of {target}").format(target=target.caption)
    columns = {limit: chance.limits, _("Model"): 100 * chance.curve}
    if bishop and target.name == chance.trials.findings[0].target:
        columns[_("Bishop's F")] = np.array([100 * bishop.chance(it) for it in chance.limits])
    return pd.DataFrame(columns)


def curve_label(chance: Chance) -> str:
    if chance.case.targets[chance.target].levels:
        return _("Confidence (%)")
    return _("Chance above (%)") if chance.event.side == "above" else _("Chance below (%)")


def circle_text(bishop: BishopChance) -> str:
    circle = bishop.circle
    text = _("F = {factor:.2f}, radius {radius:.1f} m, centre ({x:z.1f}, {y:z.1f}) m from the toe")
    return text.format(
        factor=circle.factor, radius=circle.radius, x=circle.centre[0], y=circle.centre[1]
    )


def chance_problems(chance: Chance) -> Iterator[Problem]:
    case, trials = chance.case, chance.trials
    if np.isnan(chance.chance):
        text = _("The model gives no chance: most samples are far outside the training range.")
        yield Problem("far-outside", text)
    elif (far := trials.far.mean()) >= LEAST_SHARE:
        text = _(
            "{share} of the samples are far outside the training range, so the model's figure "
            "could be anything from {low} to {high}."
        )
        low, high = map(percent, chance.bounds)
        yield Problem("far-outside", text.format(share=percent(far), low=low, high=high))
    elif LEAST_SHARE * 10 <= (outside := trials.outside.mean()) < 1:
        text = _("{share} of the samples are unlike the known cases.")
        yield Problem("outside", text.format(share=percent(outside)))
    yield from case_problems(case, chance.target, trials)
    opinion = trials.opinion(chance.target)
    if opinion and (overruled := opinion.overrules.mean()) >= LEAST_SHARE * 10:
        text = _("The classical check is more cautious than the model in {share} of the samples.")
        yield Problem("check-disagrees", text.format(share=percent(overruled)))
    if not chance.has_error:
        yield Problem("no-error", _("The model has no folds, so its own error is not included."))
    clipped = [name for name, share in chance.clipped.items() if share >= LEAST_SHARE]
    if names := name_list(case.adjustable(name).variable.title for name in clipped):
        text = _("Impossible samples were moved to the nearest possible value: {names}.")
        yield Problem("samples-clipped", text.format(names=names), "notice")
    if case.targets[chance.target].levels:
        yield Problem("confidence", physics.confidence_note(), "notice")


def method_note(chance: Chance) -> str:
    text = _("The inputs are taken as independent, and the model's own error is included.")
    if chance.case.targets[chance.target].levels or not chance.has_error:
        text = _("The inputs are taken as independent.")
    bishop = _("Bishop's chance comes from the uncertain inputs alone.")
    return prose([text, *[bishop] * bool(chance.bishop)])
