"""The sequence form's linear program in floats, sparse, by HiGHS."""

from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csr_array, hstack

from zerosum.matrix.payoffs import Floats
from zerosum.tree.sequence_form import SequenceForm, Sequences

_OPTIONS = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


class Side(NamedTuple):
    """One player's half of a solution: x, q and the slack Aᵀ x - Fᵀ q, in that player's program."""

    plan: Floats
    values: Floats
    slack: Floats


def _constraints(player: Sequences) -> Any:
    rows, columns, entries = player.constraints()
    return csr_array((entries.astype(np.float64), (rows, columns)))


def solve_with_highs(form: SequenceForm) -> tuple[Side, Side] | None:
    """MAX's program; its dual solution solves MIN's. None if HiGHS gives up."""
    own, other = _constraints(form.maximiser), _constraints(form.minimiser)
    sequences, values = form.maximiser.size, other.shape[0]
    payoffs = csr_array(
        (form.entries, (form.rows, form.columns)), shape=(sequences, form.minimiser.size)
    )
    # Chance makes every entry small, and HiGHS's tolerances are absolute.
    unit = float(np.abs(form.entries).max(initial=0)) or 1.0
    cost, total = np.zeros(sequences + values), np.zeros(own.shape[0])
    cost[sequences], total[0] = -1, 1
    result = linprog(
        cost,
        A_ub=hstack([-payoffs.T / unit, other.T]),
        b_ub=np.zeros(form.minimiser.size),
        A_eq=hstack([own, csr_array((own.shape[0], values))]),
        b_eq=total,
        bounds=np.repeat([[0, np.inf], [-np.inf, np.inf]], [sequences, values], axis=0),
        method="highs-ds",
        options=_OPTIONS,
    )
    if result.status != 0:
        return None
    x, q = result.x[:sequences], result.x[sequences:] * unit
    y, p = -result.ineqlin.marginals, result.eqlin.marginals * unit
    return (
        Side(x, q, (payoffs.T @ x - other.T @ q) / unit),
        Side(y, p, (-payoffs @ y - own.T @ p) / unit),
    )
