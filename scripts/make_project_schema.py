"""Writes the JSON Schema of a saved project: python -m scripts.make_project_schema"""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from geoopt_gui.project.document import SavedProject
from geoopt_gui.project.migration import FORMAT_VERSION

SCHEMA = Path(__file__).parents[1] / "docs" / "project.schema.json"


def schema() -> str:
    """One line for each record, so that a change to the format is easy to read in a diff."""
    whole = _without_prose(TypeAdapter(SavedProject).json_schema())
    records = ",\n".join(f'"{name}": {json.dumps(it)}' for name, it in whole.pop("$defs").items())
    project = json.dumps({"title": f"GeoOpt project, format {FORMAT_VERSION}", **whole})
    return f'{project[:-1]},\n"$defs": {{\n{records}\n}}}}\n'


def _without_prose(node: Any, are_fields: bool = False) -> Any:
    """Rewording a docstring or a label must not count as a change of format."""
    if isinstance(node, list):
        return [_without_prose(each) for each in node]
    if not isinstance(node, dict):
        return node
    return {
        key: _without_prose(value, key == "properties")
        for key, value in node.items()
        if are_fields or key not in ("title", "description")
    }


if __name__ == "__main__":
    SCHEMA.write_text(schema(), encoding="utf-8")
