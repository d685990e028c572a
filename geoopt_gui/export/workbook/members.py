"""A formula writer for each kind of member. Each mirrors its file in learning/model/members/."""

from typing import assert_never

from geoopt_gui.export.workbook.formulas import Formula, Vector, Working, span
from geoopt_gui.i18n import _
from geoopt_gui.learning.model.committee import Committee
from geoopt_gui.learning.model.members import AnyMember
from geoopt_gui.learning.model.members.boosted import BoostedTrees
from geoopt_gui.learning.model.members.network import Network
from geoopt_gui.learning.model.members.process import SOFTENING, Process
from geoopt_gui.learning.model.members.trees import LEAF, Trees
from geoopt_gui.learning.settings import KINDS
from geoopt_gui.network.topology import Activation

ACTIVATIONS: dict[Activation, str] = {
    "tanh": "TANH({0})",
    "logsig": "(TANH({0}/2)+1)/2",
    "relu": "MAX({0},0)",
    "squareplus": "({0}+SQRT({0}*{0}+1)-1)/2",
}
LEVELS_IN_A_CELL = 4


def committee_outputs(working: Working, committee: Committee, coded: Vector) -> Vector:
    total: Vector = ["0"] * sum(committee.widths)
    for number, (member, share) in enumerate(zip(committee.members, committee.shares, strict=True)):
        working.values(f"{_(KINDS[member.kind])} {number + 1}")
        scaled = _scaled_outputs(working, member, working.applied(member.input_steps, coded))
        total = working.added(total, share, working.undone(member.target_steps, scaled))
    return total


def size_of(committee: Committee) -> int:
    """Roughly how many cells the committee takes."""
    return sum(map(_size, committee.members))


def width_of(committee: Committee) -> int:
    """The most cells that one of its vectors takes."""
    widths = (max(it.topology.widths) for it in committee.members if isinstance(it, Network))
    return max(widths, default=0)


def _size(member: AnyMember) -> int:
    match member:
        case Network():
            return member.weights.size
        case Process():
            return member.centres.size + 3 * member.weights.size
        case Trees():
            return len(member.leaves)
        case BoostedTrees():
            return member.values.size
    assert_never(member)


def _scaled_outputs(working: Working, member: AnyMember, x: Vector) -> Vector:
    match member:
        case Network():
            return _network(working, member, x)
        case Process():
            return _process(working, member, x)
        case Trees():
            return _trees(working, member, x)
        case BoostedTrees():
            return _boosted_trees(working, member, x)
    assert_never(member)


def _network(working: Working, network: Network, x: Vector) -> Vector:
    for depth, matrix in enumerate(network.layers):
        x = working.affine(x, matrix)
        if depth < len(network.topology.hidden):
            x = working.each(_("Activation"), ACTIVATIONS[network.topology.activation], x)
    return x


def _process(working: Working, process: Process, x: Vector) -> Vector:
    centres = [span(working.values(_("Centre"), centre)) for centre in process.centres.tolist()]
    distances = working.each(_("Distance"), f"SQRT(SUMXMY2({span(x)},{{}})+{SOFTENING})", centres)
    kernel = "(1+{0}+{0}*{0}/3)*EXP(-{0})" if process.smooth else "EXP(-{0})"
    kernels = working.each(_("Kernel"), kernel, distances)
    sums = working.products(_("Weights"), kernels, process.weights)
    return working.each(_("Sum"), "{}+{}", sums, working.affine(x, process.plane))


def _trees(working: Working, trees: Trees, x: Vector) -> Vector:
    """A tree is a row of nested IFs. Its first cell gives the place of its leaf's values."""
    columns = trees.columns.tolist()
    children, cuts, places = (each.tolist() for each in trees.links)

    def test(node: int, levels: int, later: list[int]) -> str:
        if columns[node] == LEAF:
            return str(places[node] + 1)
        if not levels:
            later.append(node)
            return working.next_address(len(later) - 1)
        below, above = (test(children[node] + side, levels - 1, later) for side in (0, 1))
        return f"IF({x[columns[node]]}>{_literal(cuts[node])},{above},{below})"

    leaves = []
    for root in range(trees.count):
        nodes = [root]  # grows as branches are handed on to further cells
        cells = [test(node, LEVELS_IN_A_CELL, nodes) for node in nodes]
        leaves.append(working.formulas(_("Tree"), cells)[0])
    table = [working.values(_("Leaf"), row) for row in trees.values.tolist()]
    means = []
    for first, last in zip(table[0], table[-1], strict=True):
        reached = working.each(_("Leaves reached"), f"INDEX({first}:{last},{{}},1)", leaves)
        means.append(f"SUM({span(reached)})/{trees.count}")
    return working.formulas(_("Mean"), means)


def _boosted_trees(working: Working, trees: BoostedTrees, x: Vector) -> Vector:
    """A tree has a row for each output: the value that it reaches, and then those of its leaves."""
    sums, count = [], trees.values.shape[1]
    for output in range(trees.values.shape[2]):
        reached = []
        for columns, cuts, values in zip(trees.columns, trees.cuts, trees.values, strict=True):
            digits = (
                f"IF({x[column]}>{_literal(cut)},{count >> level},0)"
                for level, (column, cut) in enumerate(zip(columns, cuts, strict=True), 1)
            )
            leaves = f"{working.next_address(1)}:{working.next_address(count)}"
            formula = Formula(f"INDEX({leaves},1,1+{'+'.join(digits)})")
            reached.append(working.values(_("Tree"), [formula, *values[:, output].tolist()])[0])
        sums.append(f"SUM({span(reached)})")
    return working.formulas(_("Sum"), sums)


def _literal(number: float) -> str:
    """Excel keeps 15 digits of a number in a formula."""
    return f"{number:.15G}"
