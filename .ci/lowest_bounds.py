"""Prints pip constraints that hold each dependency at its lower bound."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
for needed in map(Requirement, project["dependencies"]):
    (lowest,) = (bound.version for bound in needed.specifier if bound.operator == ">=")
    print(f"{needed.name}=={lowest}")
