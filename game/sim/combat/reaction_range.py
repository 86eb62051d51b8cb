"""Finds the enemies that a batch of catalyst reactions reaches."""

from math import sqrt

import numpy as np

from game.core.arrays import Array, Rows, argsort_stable, find_rows, gather, mark_run_starts
from game.core.spatial.search import NeighbourQuery
from game.core.vectors import compute_squared_length
from game.sim.combat.merging import compute_morton_codes
from game.sim.combat.work_limit import estimate_excess_circle_work
from game.sim.state.battle import Battle
from game.sim.state.enemy_index import EnemySpatialIndex

PAIR_WORK = 1
"""The work of one pair, which is less than a hit's because each enemy is hit only once."""


def find_reaction_pairs(
    battle: Battle, index: EnemySpatialIndex, x: Array, y: Array, potency: Array, radius: float
) -> tuple[Rows, Rows]:
    """Return pairs of the index of a reaction at (`x`, `y`) and the row of an enemy within `radius` of it.

    Above the work limit, the reaction with the highest `potency` in each cell represents that cell. Pairs are
    then omitted, but every enemy in range of any reaction still occurs in one.
    """
    query_radius = np.full(len(x), radius, np.float32)
    if estimate_excess_circle_work(battle, x, y, query_radius, PAIR_WORK) is None:
        return index.prepare_queries(query_radius).find_overlapping(x, y, query_radius)[:2]
    representatives = _select_representatives(x, y, potency, radius / sqrt(2))
    query_radius = query_radius[: len(representatives)]
    pairs = index.prepare_queries(query_radius).find_overlapping(
        x[representatives], y[representatives], query_radius
    )
    is_unreached = np.ones(len(battle.enemies), np.bool_)
    is_unreached[pairs.point_index] = False
    fringe_sources, fringe_rows = _find_reactions_in_range(battle, find_rows(is_unreached), x, y, radius)
    return (
        np.concatenate((gather(representatives, pairs.query_index), fringe_sources)),
        np.concatenate((pairs.point_index, fringe_rows)),
    )


def _select_representatives(x: Array, y: Array, potency: Array, cell_size: float) -> Rows:
    """Return the index of the highest `potency` in each occupied cell."""
    order = (-potency).argsort(kind="stable")
    cells = compute_morton_codes(gather(x, order) / cell_size, gather(y, order) / cell_size)
    cell_order = argsort_stable(cells)
    return order[cell_order.compress(mark_run_starts(gather(cells, cell_order)))]


def _find_reactions_in_range(
    battle: Battle, rows: Rows, x: Array, y: Array, radius: float
) -> tuple[Rows, Rows]:
    """Return all pairs of the enemy `rows`, by querying the reactions from each enemy."""
    enemies = battle.enemies
    distance = gather(enemies.radius, rows) + np.float32(radius)
    search = NeighbourQuery(x, y, radius / 2).prepare_queries(len(rows))
    pairs = search.find_pairs(
        gather(enemies.x, rows), gather(enemies.y, rows), distance, float(distance.max(initial=0))
    )
    limit = gather(distance, pairs.query_index)
    indices = find_rows(compute_squared_length(pairs.dx, pairs.dy) < limit * limit)
    return gather(pairs.point_index, indices), gather(rows, gather(pairs.query_index, indices))
