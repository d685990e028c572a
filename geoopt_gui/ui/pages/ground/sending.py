"""Sending a prediction from the Predict page to a panel."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from geoopt_gui.ground.panel import Panel
from geoopt_gui.ground.site import Site
from geoopt_gui.i18n import _, prose
from geoopt_gui.problems import Problem
from geoopt_gui.progress import Job, Progress
from geoopt_gui.project.predicted_face import PredictedFace
from geoopt_gui.ui.session import Session
from geoopt_gui.ui.widgets.text import caption


def send_prediction(session: Session, button: QWidget, face: PredictedFace) -> None:
    """If the plan has panels, a menu under `button` asks which."""
    panels = session.project.site.panels

    def work_out(site: Site, target: Panel | None) -> Job[tuple[Panel, list[Problem]]]:
        yield Progress(0.0, _("Sending the prediction"))
        from geoopt_gui.ground.predicted import new_panel, with_prediction

        panel, remarks = (target, []) if target else new_panel(site.panels, face.name, face.case)
        panel, problems = with_prediction(panel, face.case, face.residuals, face.apparent_q)
        return replace(panel, synthetic=panel.synthetic or face.synthetic), [*remarks, *problems]

    def take(target: Panel | None, result: tuple[Panel, list[Problem]]) -> None:
        (panel, problems), site = result, session.project.site
        if target and target not in site.panels:
            # It was edited meanwhile, and both the edit and the prediction must stay.
            return send(target.id)
        session.update(site=site.with_panels([panel]))
        session.show_page("ground")
        if problems:
            is_warning = any(it.severity == "warning" for it in problems)
            text = prose(map(str, problems))
            session.report(Problem("sent", text, "warning" if is_warning else "notice"))
        return None

    def send(panel_id: str | None) -> None:
        site = session.project.site
        target = next((it for it in site.panels if it.id == panel_id), None)
        if panel_id and not target:
            message = _("The panel was removed, so the prediction was not sent.")
            session.report(Problem("panel-removed", message))
        else:
            session.run(work_out(site, target), partial(take, target))

    if not panels:
        return send(None)
    menu = QMenu(button)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for panel in panels:
        text = caption(_("Panel {name}").format(name=panel.name))
        menu.addAction(text, partial(send, panel.id))
    menu.addSeparator()
    menu.addAction(_("A new panel"), lambda: send(None))
    return menu.popup(button.mapToGlobal(button.rect().bottomLeft()))
