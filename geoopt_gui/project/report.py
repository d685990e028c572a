"""What the user has decided about the Word report: its cover, and its chapters."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from geoopt_gui.i18n import N_
from geoopt_gui.settings import Settings, check_choice, setting

# In the order of the report. The findings are in every report, and so are no choice.
CHAPTERS = {
    "estimate": N_("Estimate of the parameters"),
    "conditions": N_("Mining conditions"),
    "parameters": N_("Parameters and their sources"),
    "method": N_("Method of prediction"),
    "maps": N_("Movement and deformation"),
    "sections": N_("Sections of the trough"),
    "time": N_("Course in time"),
    "objects": N_("Protected objects"),
    "scenarios": N_("Mining scenarios"),
    "buildings": N_("Every building"),
    "lines": N_("Observation lines"),
    "curves": N_("Measured curves"),
    "angles": N_("Angles and speeds"),
    "fit": N_("Fit to the survey"),
    "predictions": N_("Predictions"),
    "questions": N_("Further questions"),
    "paper": N_("The paper's comparison"),
    "reliability": N_("Reliability of the model"),
    "conclusions": N_("Conclusions"),
    "cases": N_("Every case"),
    "pegs": N_("Every peg"),
    "remarks": N_("Further remarks"),
    "training": N_("Training of the model"),
    "comparison": N_("Comparison of methods"),
    "data": N_("The data and its checks"),
    "settings": N_("Settings"),
}


class Cover(Settings):
    """What a report's cover says. An empty line is left to be filled in by hand."""

    project: str = setting("", N_("Project"), N_("The name of the job, mine or site."))
    client: str = setting("", N_("Client"), N_("Who the report is for."))
    author: str = setting("", N_("Prepared by"), N_("The report's author."))
    checker: str = setting("", N_("Checked by"), N_("Who checks the report."))
    date: str = setting("", N_("Date"), N_("Left empty, the day on which the report is written."))


@dataclass(frozen=True)
class ReportChoices:
    """The cover, and the keys of the chapters that are left out."""

    cover: Cover = field(default_factory=Cover)
    left_out: tuple[str, ...] = ()

    def changed(
        self, cover: Mapping[str, object], leave_out: Iterable[str] | None = None
    ) -> "ReportChoices":
        """What is not given stays as it is."""
        if leave_out is None:
            leave_out = self.left_out
        keys = (leave_out,) if isinstance(leave_out, str) else tuple(leave_out)
        for key in keys:
            check_choice(key, CHAPTERS)
        for name in cover:
            check_choice(name, Cover.model_fields)
        texts = {name: "" if it is None else str(it).strip() for name, it in cover.items()}
        return ReportChoices(self.cover.changed(**texts), keys)
