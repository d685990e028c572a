"""Text that stays text when a spreadsheet opens it or has it pasted."""

import re

# What a spreadsheet would run as a formula. Numbers and bare signs are safe.
_FORMULA = re.compile(r"(?![+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?%?\Z|[+-]+\Z)\s*[=+@-]")


def inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
