"""Finding the column that a user's option or argument names."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping

from geoopt_gui.dataset.roles import ColumnRole
from geoopt_gui.i18n import _, name_list
from geoopt_gui.problems import ProblemError
from geoopt_gui.tables.matching import split_unit
from geoopt_gui.tables.spelling import plain

_REMARK = re.compile(r"\s*[(（\[].*")


def role_named(name: str, roles: Collection[ColumnRole]) -> ColumnRole | None:
    """By its header, else by the study's key, else by its header without the unit or the case."""
    tests: tuple[Callable[[ColumnRole], object], ...] = (
        lambda role: role.header == name,
        lambda role: role.key and role.key == name,
        lambda role: name in _stems(role.header),
        # H and h are different symbols.
        lambda role: len(plain(name)) > 1 and plain(name) in map(plain, _stems(role.header)),
    )
    for test in tests:
        if len(matches := list(filter(test, roles))) == 1:
            return matches[0]
    return None


def no_column(name: str, headers: Iterable[str]) -> ProblemError:
    message = _("The table has no column {name}. Its columns are: {columns}.")
    return ProblemError("no-column", message.format(name=name, columns=name_list(headers)))


def checked_matches(
    columns: Mapping[str, str | None] | None, inputs: Iterable[str], headers: Iterable[str]
) -> dict[str, str]:
    """A user's mapping of inputs to headers, with both spelt in full. None means no column."""
    if not columns:
        return {}
    wanted, offered = [ColumnRole(it) for it in inputs], [ColumnRole(it) for it in headers]
    matches: dict[str, str] = {}
    for pair in columns.items():
        name, header = ("" if it is None else " ".join(str(it).split()) for it in pair)
        if not role_named(name, wanted) and role_named(header, wanted):
            name, header = header, name  # in the order that pandas renames
        variable, column = role_named(name, wanted), role_named(header, offered)
        if variable is None:
            message = _("{name} is not an input. The inputs are: {names}.")
            names = name_list(it.header for it in wanted)
            raise ProblemError("no-input-named", message.format(name=name, names=names))
        if header and column is None:
            raise no_column(header, (it.header for it in offered))
        if header and column and column.header in matches.values():
            message = _("“{header}” is matched to two inputs.")
            raise ProblemError("matched-twice", message.format(header=column.header))
        matches[variable.header] = column.header if header and column else ""
    return matches


def _stems(header: str) -> tuple[str, ...]:
    return header, split_unit(header)[0].strip(), _REMARK.sub("", header)
