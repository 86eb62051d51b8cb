import pickle
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import numpy as np
import pytest

from game.core.parallel import set_thread_count
from game.core.spatial.coarse_grid import CoarseGrid
from game.core.spatial.grid import SpatialGrid
from game.sim.state.enemy_index import LARGE_RADIUS, EnemySpatialIndex


def spawn_enemies(harness, enemy_count):
    harness.spawn_enemies(*np.random.default_rng(0).uniform(-400, 400, (2, enemy_count)))
    harness.enemies.radius[:3] = 2 * LARGE_RADIUS


@pytest.mark.parametrize("query_count", [5, 400], ids=["brute_force", "grid"])
@pytest.mark.parametrize("radius", [10, 90])
def test_prepared_queries_mutate_nothing_and_agree_across_threads(harness, query_count, radius):
    spawn_enemies(harness, 300)
    x, y = np.random.default_rng(1).uniform(1700, 2300, (2, query_count)).astype(np.float32)
    query_radii = np.full(query_count, radius, np.float32)
    enemy_index = EnemySpatialIndex(harness.enemies)
    ranges = enemy_index.prepare_queries(query_radii)
    nearest, neighbours = enemy_index.prepare_nearest_queries(), enemy_index.prepare_neighbour_queries()

    def run_queries():
        pairs = *ranges.find_nearby(x, y, query_radii), *ranges.find_overlapping(x, y, query_radii)
        return [
            rows.tolist() for rows in (*pairs, nearest.find_nearest(x, y), neighbours.find_neighbours(x, y))
        ]

    state_before = pickle.dumps((enemy_index, ranges, nearest, neighbours))
    expected = run_queries()
    with ThreadPoolExecutor(4) as executor:
        futures = [executor.submit(run_queries) for _ in range(4)]
    assert all(expected)
    assert all(future.result() == expected for future in futures)
    assert pickle.dumps((enemy_index, ranges, nearest, neighbours)) == state_before


def test_grids_are_built_only_on_demand_and_once_per_tick(harness):
    spawn_enemies(harness, 300)
    harness.enemies.radius = 10
    with (
        patch("game.core.spatial.search.SpatialGrid", wraps=SpatialGrid) as grid_class,
        patch("game.sim.state.enemy_index.CoarseGrid", wraps=CoarseGrid) as coarse_grid_class,
    ):
        harness.run_ticks()
        enemy_index = EnemySpatialIndex(harness.enemies)
        enemy_index.prepare_queries(np.ones(5, np.float32))
        assert (grid_class.call_count, coarse_grid_class.call_count) == (0, 0)
        for _ in range(2):
            enemy_index.prepare_queries(np.ones(400, np.float32))
            enemy_index.prepare_nearest_queries()
        assert (grid_class.call_count, coarse_grid_class.call_count) == (1, 1)


@pytest.mark.parametrize("predicted_radius", [3, 10], ids=["wrong", "right"])
@pytest.mark.usefixtures("restore_thread_count")
def test_prefetched_grids_give_same_pairs(harness, predicted_radius):
    set_thread_count(2)
    spawn_enemies(harness, 300)
    x, y = np.random.default_rng(1).uniform(1700, 2300, (2, 400)).astype(np.float32)
    radii = np.full(400, 10, np.float32)
    expected = EnemySpatialIndex(harness.enemies).prepare_queries(radii).find_nearby(x, y, radii)
    enemy_index = EnemySpatialIndex(harness.enemies)
    enemy_index.prefetch_grids(lambda: np.full(400, predicted_radius, np.float32))
    np.testing.assert_equal(
        tuple(enemy_index.prepare_queries(radii).find_nearby(x, y, radii)), tuple(expected)
    )
