"""The faces to estimate, from a table."""

from collections.abc import Mapping

import numpy as np

from geoopt_gui.dataset.audit.units import unit_problems
from geoopt_gui.dataset.new_cases import read_like
from geoopt_gui.ground.limits import refuse_over
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import Problem, ProblemError
from geoopt_gui.studies.study import Values, full_name
from geoopt_gui.studies.subsidence import SUBSIDENCE
from geoopt_gui.tables.matching import match_columns
from geoopt_gui.tables.sheet import Table

MOST_FACES = 5000
DESCRIBING = (*SUBSIDENCE.inputs, *SUBSIDENCE.stand_ins, *SUBSIDENCE.sources[:2])


def faces_in(
    table: Table, matches: Mapping[str, str] | None = None
) -> tuple[Values, list[Problem]]:
    """A value that is given and cannot be used is refused, or the face would count as typical."""
    refuse_over(len(table.frame), MOST_FACES, _("faces"))
    read = read_like(table, SUBSIDENCE, (), (), matches)
    for declared in DESCRIBING:
        key, values = declared.key, read.values[declared.key]
        for row in np.flatnonzero(read.unread(key) | declared.impossible(values))[:1].tolist():
            typed = table.typed(read.by_name[key].header)[row] if key in read.by_name else ""
            message = _("{name} cannot be “{text}”.").format(name=full_name(declared), text=typed)
            at = read.problem("bad-face", message, "error", key, row)
            raise ProblemError.of(at)
    texts = [it.header for it in read.roles if it.role == "ignored" and not it.key]
    absent = [it for it in SUBSIDENCE.inputs if it.key not in {role.key for role in read.roles}]
    for key, header in match_columns(texts, absent).items():
        if table.frame[header].dtype != float and table.frame[header].count():
            name, typed = full_name(SUBSIDENCE.columns[key]), max(table.typed(header))
            message = _("{name} cannot be “{text}”.").format(name=name, text=typed)
            column = table.sheet_column(header)
            raise ProblemError("bad-face", message, table.sheet.name, None, column)
    if not any(np.isfinite(read.values[column.key]).any() for column in DESCRIBING):
        message = _("No column describes a face. Give some of these: {names}.")
        names = name_list(column.key for column in DESCRIBING)
        raise ProblemError("missing-input", message.format(names=names), table.sheet.name)
    return read.values, list(unit_problems(read))
