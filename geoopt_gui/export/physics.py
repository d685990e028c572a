"""A model against physics, for workbooks and reports."""

from collections.abc import Iterator

from geoopt_gui.export.table import ExportTable
from geoopt_gui.i18n import _
from geoopt_gui.project.physics.known_cases import PhysicsReview
from geoopt_gui.views import physics


def physics_tables(review: PhysicsReview | None) -> Iterator[ExportTable]:
    if review and review.trends:
        frame = physics.trends_table(review).dropna(axis=1, how="all")
        yield ExportTable(_("Expected trends"), frame, (physics.trends_note(),))
    if review and review.scored:
        frame = physics.check_scores_table(review.scored)
        yield ExportTable(_("Model and check"), frame, tuple(physics.check_notes(review)))
