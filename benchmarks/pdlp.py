"""The row player's linear program, solved by PDLP from OR-Tools on every core."""

import os
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.harness import Timing, best_time


def solve(matrix: Any, accuracy: float, limit: float) -> Timing:
    from ortools.pdlp import solve_log_pb2, solvers_pb2
    from ortools.pdlp.python import pdlp

    rows, columns = matrix.shape
    program = pdlp.QuadraticProgram()
    program.objective_vector = np.append(np.zeros(rows), -1.0)
    program.constraint_matrix = sparse.csc_matrix(
        sparse.bmat([[matrix.T, -np.ones((columns, 1))], [np.ones((1, rows)), None]])
    )
    program.constraint_lower_bounds = np.append(np.zeros(columns), 1.0)
    program.constraint_upper_bounds = np.append(np.full(columns, np.inf), 1.0)
    program.variable_lower_bounds = np.append(np.zeros(rows), -np.inf)
    program.variable_upper_bounds = np.full(rows + 1, np.inf)
    settings = solvers_pb2.PrimalDualHybridGradientParams(num_threads=os.cpu_count())
    settings.termination_criteria.time_sec_limit = limit
    criteria = settings.termination_criteria.simple_optimality_criteria
    criteria.eps_optimal_absolute = criteria.eps_optimal_relative = accuracy

    timing = best_time(lambda: pdlp.primal_dual_hybrid_gradient(program, settings), 0)
    result = timing.result
    if result.solve_log.termination_reason == solve_log_pb2.TERMINATION_REASON_TIME_LIMIT:
        return Timing(limit, stopped=True)
    strategies = np.array(result.primal_solution[:rows]), np.array(result.dual_solution[:columns])
    return Timing(timing.seconds, strategies)
