"""Figures from codes and rules of thumb, and the largest job that we take."""

import csv
from collections.abc import Mapping
from functools import cache

from geoopt_gui.i18n import _
from geoopt_gui.paths import RESOURCES
from geoopt_gui.problems import ProblemError

Limits = Mapping[str, float]

MOST_PANELS = 500
MOST_CORNERS = 5000
MOST_POINTS = 4_000_000
MOST_BUILDINGS = 20_000
MOST_FOOTPRINT_CORNERS = 400_000
MOST_FOOTPRINT_POINTS = 1_000_000
MOST_LEVELS = 50
MOST_LINES = 500
MOST_LINE_VERTICES = 100_000
MOST_CHAINAGES = 200_000
MOST_TOWERS = 5000
MOST_BASE_POINTS = 1_000_000
MOST_BASE_LABELS = 5000
MOST_SCENARIOS = 20
MOST_SURVEY_POINTS = 5000
MOST_SURVEY_DATES = 200
MOST_SURVEY_READINGS = 50_000
MOST_SURVEY_SHEETS = 200
MOST_SURVEY_CELLS = 500_000
MOST_DRAWING_BYTES = 100_000_000


@cache
def shipped_limits() -> Limits:
    with (RESOURCES / "ground" / "limits.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["key"]: float(row["value"]) for row in csv.DictReader(file)}


def limits_with(changes: Limits) -> Limits:
    return {**shipped_limits(), **changes}


def usual_theta(dip: float, limits: Limits | None = None) -> float:
    return 90 - (limits or shipped_limits())["theta_slope"] * dip


def refuse_over(count: int, most: int, things: str) -> None:
    if count > most:
        message = _("Too many {things}: {count:,}. The limit is {most:,}. Split the job.")
        raise ProblemError("too-large", message.format(things=things, count=count, most=most))
