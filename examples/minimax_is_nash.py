"""Minimax is Nash, and a tree is a matrix: the same answers by independent routes."""

import zerosum as zs
from zerosum import bridge
from zerosum.tree import backward_induction, max_node, min_node

print("1. The minimax strategies are the Nash equilibria that nashpy finds.")
verification = zs.verify(zs.load("weighted-rock-paper-scissors"))
print(f"   minimax: {', '.join(map(str, verification.solution.row))}")
for check in verification.checks:
    print(f"   {check.algorithm}: {check.status}")
print(f"   They agree: {verification.agrees}")

print("2. Backward induction on a tree finds a saddle point of the tree's matrix.")
tree = zs.GameTree(
    max_node({"left": min_node({"a": 3, "b": 12}), "right": min_node({"c": 2, "d": 14})})
)
matrix = bridge.to_matrix(tree)
row, column = zs.pure_analysis(matrix).saddle_points[0]
print(f"   The tree is worth {backward_induction(tree).value}.")
print(f"   Its {matrix.shape[0]} x {matrix.shape[1]} matrix has {matrix.fractions[row, column]} at")
print(f"   the saddle point ({matrix.row_names[row]}; {matrix.column_names[column]}).")

print("3. With hidden cards there is no backward induction, but the other routes still meet.")
confirmation = bridge.confirm(zs.load("kuhn"))
for route, value in confirmation.values.items():
    print(f"   {route.replace('_', ' ')}: {'does not apply' if value is None else value}")
print(f"   They agree: {confirmation.agrees}")
