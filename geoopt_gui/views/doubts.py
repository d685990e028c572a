"""What must stand beside one answer, for someone who is about to believe it."""

from collections.abc import Iterator

import numpy as np

from geoopt_gui.i18n import _, name_list
from geoopt_gui.learning.evaluation.verdict import verdict
from geoopt_gui.learning.model.prediction import Prediction, far_remark
from geoopt_gui.problems import Severity


def doubts(prediction: Prediction, index: int, row: int) -> Iterator[tuple[str, Severity]]:
    estimate, model = prediction.estimates[index], prediction.model
    target, value = estimate.target, estimate.values[row]
    if np.isnan(value):
        return
    if prediction.marks.far[row].any():
        yield far_remark(), "error"
    elif estimate.unreliable is not None and estimate.unreliable[row]:
        yield _("Do not rely on it: no better than a plain guess."), "error"
    if estimate.cautious is not None and estimate.cautious[row] != value:
        level = target.levels[int(estimate.cautious[row])]
        yield _("Cautious reading: {level}").format(level=level), "warning"
    if target.levels:
        excluded = target.levels[int(value) + 1 :] if target.graded else target.levels
        names = {str(level) for level in excluded} - {str(target.levels[int(value)])}
        if missed := [name for name in verdict(model, index).missed if name in names]:
            yield _("Often misses {classes}").format(classes=name_list(missed)), "warning"
    elif model.scorecards[index].at_known_sites and not prediction.marks.far[row].any():
        is_known = prediction.at_known_site[row]
        yield _("For a known site") if is_known else _("For a new site"), "notice"
