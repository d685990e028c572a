"""Choosing the worst class, where labels such as 0 and 1 do not say."""

from geoopt_gui.i18n import _
from geoopt_gui.learning.cases import Variable
from geoopt_gui.project.models import NamedModel
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.controls import Choice


class WorstClassChoice(Choice):
    """A list of one target's classes. The choice is kept with the model."""

    def __init__(self, session: Session) -> None:
        super().__init__(name=_("The worst"))
        self._session, self._target = session, ""
        self.chosen.connect(self._keep)

    def show_target(self, model: NamedModel, target: Variable) -> None:
        self._target, text = target.name, _("Worst: {level}")
        classes = {str(level): text.format(level=level) for level in target.levels}
        self.set_options({"": _("Worst: not chosen")} | classes)
        self.set_key(model.worst_classes.get(target.name, ""))

    def _keep(self, label: str) -> None:
        self._session.edit(lambda project: project.with_worst_class(self._target, label))
