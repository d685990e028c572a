"""The first page, the conclusions, and the remarks that neither of them has made."""

from collections.abc import Iterator

from geoopt_gui.export.contents import Contents
from geoopt_gui.export.report import case_findings, estimate, station
from geoopt_gui.export.report.blocks import (
    Blocks,
    Findings,
    Signatures,
    Subheading,
    Text,
    bullets,
    in_brief,
    statement,
)
from geoopt_gui.export.report.ground import findings as ground
from geoopt_gui.i18n import _
from geoopt_gui.problems import Problem
from geoopt_gui.views.problems import ranked


def first_page(contents: Contents) -> Blocks:
    parts = list(_findings(contents))
    yield from (Text(it, "Warning") for it in (*contents.warnings, *contents.omissions))
    yield from (Text(text, "Warning") for part in parts for text in part.warnings)
    yield from (Text(text) for part in parts for text in part.results)
    for lead, texts in (
        (_("Uncertainty"), [text for part in parts for text in part.uncertainty]),
        (_("What limits these results"), [text for part in parts for text in part.limits]),
    ):
        if texts:
            yield Text(lead, "Lead")
            yield from bullets(dict.fromkeys(texts))


def conclusions(contents: Contents) -> Blocks:
    parts = list(_findings(contents))
    texts = [text for part in parts for text in part.conclusions]
    if texts and any(part.limits for part in parts):
        texts.append(_("These conclusions hold within the limits that chapter 1 states."))
    yield from (Text(text, "List Number") for text in dict.fromkeys(texts))
    yield Signatures()


def remarks(contents: Contents) -> Blocks:
    for title, problems in _problems(contents):
        said = list(in_brief(problems))
        texts = dict.fromkeys(map(statement, ranked(problems)))
        if unsaid := [text for text in texts if not any(text in it for it in said)]:
            yield Subheading(title)
            yield from bullets(unsaid)


def _findings(contents: Contents) -> Iterator[Findings]:
    if contents.ground:
        yield ground.findings(contents.ground, contents)
    for account in contents.stations:
        yield station.findings(account, is_evidence=contents.ground is not None)
    if contents.estimation:
        yield estimate.findings(contents)
    yield case_findings.findings(contents)


def _problems(contents: Contents) -> Iterator[tuple[str, list[Problem]]]:
    if contents.ground:
        yield _("The mine plan"), ground.problems_of(contents.ground)
    for account in contents.stations:
        yield account.title, station.problems_of(account)
