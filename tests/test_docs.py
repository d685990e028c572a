import re
from pathlib import Path

import pytest

from scripts.make_project_schema import SCHEMA, schema
from scripts.make_settings_reference import PAGE, reference

ROOT = Path(__file__).parents[1]


def test_the_settings_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference()


def test_a_project_is_saved_in_its_declared_format():
    """Before renewing the schema, read "Versions" in docs/project-format.md."""
    assert SCHEMA.read_text(encoding="utf-8").splitlines() == schema().splitlines()


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
