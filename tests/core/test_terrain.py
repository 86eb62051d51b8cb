"""Compares the terrain and its flow field with direct implementations, on random maps."""

from heapq import heappop, heappush
from itertools import pairwise

import numpy as np
import pytest

from game.core import flow_field
from game.core.flow_field import BLOCKED_STEP_COST, MAX_RAYCAST_DISTANCE, NEIGHBOUR_OFFSETS, FlowField
from game.core.terrain import CELL_SIZE, MAX_FIELD_DISTANCE, RAYCAST_STEP, TILE_SIZE, Terrain

HEIGHT, WIDTH = 14, 19
TILE_X, TILE_Y = ((np.indices((HEIGHT, WIDTH)).reshape(2, -1)[::-1] + 0.5) * TILE_SIZE).astype(np.float32)


@pytest.fixture(params=[0, 0.03, 0.15, 0.4], ids="density {}".format)
def terrain(request):
    values = np.random.default_rng(1).random((HEIGHT, WIDTH))
    wall_mask = values < 0.7 * request.param
    return Terrain(wall_mask, (values < request.param) & ~wall_mask)


def sample_points(count, margin=0):
    low, high = -margin, np.array([[WIDTH], [HEIGHT]]) * TILE_SIZE + margin
    return np.random.default_rng(2).uniform(low, high, (2, count)).astype(np.float32)


def compute_step_cost(solid_mask, row, column, dx, dy):
    is_blocked = solid_mask[row + dy, column + dx] or (
        dx and dy and (solid_mask[row + dy, column] or solid_mask[row, column + dx])
    )
    return (14 if dx and dy else 10) + BLOCKED_STEP_COST * bool(is_blocked)


def run_dijkstra(solid_mask, goal):
    costs, heap = {}, [(0, *goal)]
    while heap:
        cost, row, column = heappop(heap)
        if (row, column) in costs:
            continue
        costs[row, column] = cost
        for dx, dy in NEIGHBOUR_OFFSETS.tolist():
            source = row - dy, column - dx
            if 0 <= source[0] < HEIGHT and 0 <= source[1] < WIDTH and source not in costs:
                heappush(heap, (cost + compute_step_cost(solid_mask, *source, dx, dy), *source))
    return costs


def test_array_lookups_match_sample_point(terrain):
    x, y = sample_points(200, margin=300)
    actual = zip(terrain.get_tile_index(x, y).tolist(), terrain.get_clearance(x, y).tolist(), strict=True)
    assert list(actual) == list(map(terrain.sample_point, x.tolist(), y.tolist(), strict=True))


def test_clearance_is_distance_to_nearest_wall():
    wall_mask = np.random.default_rng(3).random((HEIGHT, WIDTH)) < 0.1
    x, y = sample_points(300)
    dx, dy = (
        np.maximum(abs(axis[:, None] - centres[wall_mask.ravel()]) - TILE_SIZE / 2, 0)
        for axis, centres in ((x, TILE_X), (y, TILE_Y))
    )
    expected = np.minimum(np.hypot(dx, dy).min(axis=1), MAX_FIELD_DISTANCE)
    clearance = Terrain(wall_mask, np.zeros_like(wall_mask)).get_clearance(x, y)
    assert np.maximum(clearance, 0) == pytest.approx(expected, abs=CELL_SIZE)
    assert ((clearance < 0) == (expected == 0)).all()


def test_rays_stop_before_first_entry_into_obstacle(terrain):
    x, y = sample_points(100).astype(float)
    dx, dy = np.random.default_rng(4).uniform(-150, 150, (2, len(x)))
    expected = {}
    for ray in range(len(x)):
        step_count = int(np.hypot(dx[ray], dy[ray]) / RAYCAST_STEP) + 1
        fractions = np.arange(step_count + 1, dtype=np.float32) / step_count
        clearances = terrain.get_clearance(x[ray] + dx[ray] * fractions, y[ray] + dy[ray] * fractions)
        for fraction, (clearance, next_clearance) in zip(fractions, pairwise(clearances), strict=False):
            if clearance >= 0 > next_clearance:
                expected.setdefault(ray, fraction)
    assert list(zip(*terrain.cast_rays(x, y, dx, dy), strict=True)) == list(expected.items())


def test_has_obstacle_near_matches_tile_distances(terrain):
    is_solid, distance = terrain.solid_mask.ravel(), 100
    for x, y in sample_points(100).T.tolist():
        is_near = np.maximum(abs(TILE_X - x), abs(TILE_Y - y)) < distance + TILE_SIZE / 2
        assert terrain.has_obstacle_near(x, y, distance) == (is_near & is_solid).any()


def test_routes_follow_shortest_paths(terrain):
    field, solid_mask = FlowField(terrain), terrain.solid_mask
    for goal_tile in (0, 150, int(solid_mask.argmax())):
        costs = run_dijkstra(solid_mask, goal := divmod(goal_tile, WIDTH))
        offsets = NEIGHBOUR_OFFSETS[field.get_route(goal_tile).direction_index].tolist()
        for (row, column), (dx, dy) in zip(np.ndindex(HEIGHT, WIDTH), offsets, strict=True):
            if (row, column) != goal:
                step_cost = compute_step_cost(solid_mask, row, column, dx, dy)
                assert costs[row, column] == costs[row + dy, column + dx] + step_cost


def test_route_occlusion_matches_raycasts(terrain):
    field = FlowField(terrain)
    for goal_tile in range(0, HEIGHT * WIDTH, 23):
        dx, dy = TILE_X[goal_tile] - TILE_X, TILE_Y[goal_tile] - TILE_Y
        expected = np.isin(np.arange(len(dx)), terrain.cast_rays(TILE_X, TILE_Y, dx, dy)[0])
        is_near = np.hypot(dx, dy) < MAX_RAYCAST_DISTANCE
        assert (field.get_route(goal_tile).is_occluded == expected)[is_near].all()


def test_route_cache_evicts_oldest_route(terrain, monkeypatch):
    monkeypatch.setattr(flow_field, "ROUTE_CACHE_BYTES", 2 * 2 * HEIGHT * WIDTH)
    field = FlowField(terrain)
    routes = [field.get_route(goal_tile) for goal_tile in range(3)]
    assert field.get_route(1) is routes[1]
    assert field.get_route(0) is not routes[0]


def test_find_nearest_open_returns_closest_open_tile(terrain):
    field, is_open = FlowField(terrain), ~terrain.solid_mask.ravel()
    for tiles in np.random.default_rng(5).integers(HEIGHT * WIDTH, size=(2, 150)):
        x, y = field.find_nearest_open(tiles)
        distances = np.hypot(TILE_X[is_open] - TILE_X[tiles, None], TILE_Y[is_open] - TILE_Y[tiles, None])
        assert is_open[terrain.get_tile_index(x, y)].all()
        assert np.hypot(x - TILE_X[tiles], y - TILE_Y[tiles]) == pytest.approx(distances.min(axis=1))
