"""GeoOpt's Python names. Each is imported on first use, so that the package loads at once."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

_HOMES = {
    "read_table": "api.tables",
    "fit": "api.fit",
    "load": "api.fit",
    "Model": "api.model",
    "export_report": "word_report",
    "compare": "api.compare",
    "find_hidden_size": "api.compare",
    "reproduce_paper": "api.papers",
    "natural_breaks": "learning.comparison.natural_breaks",
    "classical_check": "api.check",
    "similar_cases": "api.check",
    "write_template": "api.check",
    "standard_cases": "api.check",
    "estimate_parameters": "api.estimate",
    "read_plan": "api.plans",
    "ground_movement": "api.basin",
    "along_line": "api.basin",
    "read_survey": "api.back_analysis",
    "back_analyse": "api.back_analysis",
    "movement_angles": "api.back_analysis",
    "ProblemError": "problems",
    "ProblemWarning": "problems",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
