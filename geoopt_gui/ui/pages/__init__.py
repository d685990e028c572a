"""The window's pages, in the order of the rail. Each is imported and built on its first visit."""

from typing import NamedTuple

from geoopt_gui.i18n import N_


class PageEntry(NamedTuple):
    """A page's button on the rail, and its heading."""

    title: str
    purpose: str


PAGES = {
    "start": PageEntry(N_("Start"), N_("Choose a study, then open its sample or your own table")),
    "data": PageEntry(N_("Data"), N_("Check how the table was read and what each column is for")),
    "train": PageEntry(N_("Train"), N_("Fit the networks to your cases")),
    "results": PageEntry(N_("Results"), N_("How well the model predicts rows that it did not see")),
    "predict": PageEntry(N_("Predict"), N_("Type a new case, or load a sheet of them")),
    "compare": PageEntry(N_("Compare"), N_("Run methods and baselines on the same folds")),
    "models": PageEntry(N_("Models"), N_("Every model of this project, side by side")),
    "estimate": PageEntry(N_("Estimate"), N_("The five parameters, from few stations or none")),
    "ground": PageEntry(N_("Ground movement"), N_("What the panels will do to the surface")),
    "station": PageEntry(N_("Stations"), N_("From a surveyor's records to angles and parameters")),
}
