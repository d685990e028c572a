"""The window's pages in the order of the rail, and their import.

Their libraries take a second or more to load, so a worker does that ahead of time.
"""

import threading
from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple

from geoopt_gui.i18n import N_
from geoopt_gui.progress import Job, Progress
from geoopt_gui.views.demonstration import Subject


class PageEntry(NamedTuple):
    """A page's button on the rail, its heading, and the part of the project that it shows."""

    title: str
    purpose: str
    subject: Subject = "cases"


PAGES = {
    "start": PageEntry(N_("Start"), N_("Choose a study, then open its sample or your own table")),
    "data": PageEntry(N_("Data"), N_("Check how the table was read and what each column is for")),
    "train": PageEntry(N_("Train"), N_("Fit the networks to your cases")),
    "results": PageEntry(N_("Results"), N_("How well the model predicts rows that it did not see")),
    "predict": PageEntry(N_("Predict"), N_("Type a new case, or load a sheet of them")),
    "compare": PageEntry(N_("Compare"), N_("Run methods and baselines on the same folds")),
    "models": PageEntry(N_("Models"), N_("Every model of this project, side by side")),
    "estimate": PageEntry(
        N_("Estimate"), N_("The five parameters, from few stations or none"), "estimate"
    ),
    "ground": PageEntry(
        N_("Ground movement"), N_("What the panels will do to the surface"), "plan"
    ),
    "station": PageEntry(
        N_("Stations"), N_("From a surveyor's records to angles and parameters"), "stations"
    ),
}

# Two threads inside one library's circular imports can see it half loaded.
_importing = threading.Lock()


def page_class(key: str) -> Any:
    """`ui.pages.<key>` holds `<Key>Page`, in a module `page` if it is a package."""
    with _importing:
        module = import_module(f"geoopt_gui.ui.pages.{key}")
        if hasattr(module, "__path__"):
            module = import_module(f"{module.__name__}.page")
    return getattr(module, f"{key.title()}Page")


def load_pages(text: str = "") -> Job[None]:
    for key in PAGES:
        yield Progress(0.0, text)
        with suppress(ImportError):  # it is reported on a visit, and the other pages still work
            page_class(key)
