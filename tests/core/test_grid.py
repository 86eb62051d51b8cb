import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.core.spatial.coarse_grid import CoarseGrid
from game.core.spatial.grid import Segments, SpatialGrid
from game.core.spatial.search import NeighbourQuery

SEEDS = st.integers(0, 2**32)


def find_close_pairs(points, queries, radius):
    distance = np.hypot(*(points[:, None, :].astype(float) - queries[:, :, None]))
    return set(zip(*np.nonzero(distance < radius[:, None]), strict=True))


@pytest.mark.parametrize(("prepared_count", "query_count"), [(10**6, 300), (300, 300), (20, 20)])
@given(SEEDS, st.integers(1, 200), st.sampled_from([0, 30, 900, 40_000]), st.sampled_from([5, 24, 700]))
def test_grid_finds_every_close_pair_once(prepared_count, query_count, seed, count, spread, max_radius):
    rng = np.random.default_rng(seed)
    points = rng.uniform(0, spread, (2, count)).astype(np.float32)
    queries = (
        points[:, rng.integers(count, size=query_count)] + rng.normal(0, max_radius, (2, query_count))
    ).astype(np.float32)
    radius = rng.uniform(0, max_radius, query_count).astype(np.float32)
    search = NeighbourQuery(*points, query_radius=24).prepare_queries(prepared_count)
    pairs = search.find_pairs(*queries, radius, max_radius)
    assert (np.diff(pairs.query_index) >= 0).all()
    found = list(zip(pairs.query_index, pairs.point_index, strict=True))
    assert len(found) == len(set(found))
    assert find_close_pairs(points, queries, radius) <= set(found)


@given(SEEDS, st.sampled_from([0, 200, 5000]), st.sampled_from([5, 24]))
def test_band_masks_change_no_result(seed, spread, max_radius):
    rng = np.random.default_rng(seed)
    points = rng.uniform(-spread, spread, (2, 150)).astype(np.float32)
    near_queries = points[:, rng.integers(150, size=900)] + rng.normal(0, max_radius, (2, 900))
    queries = np.hstack((near_queries, rng.uniform(-3 * spread - 500, 3 * spread + 500, (2, 900))))
    arguments = *queries.astype(np.float32), np.full(1800, max_radius, np.float32), max_radius
    grid = SpatialGrid(*points, query_radius=max_radius)
    expected = grid.find_pairs(*arguments)
    grid.build_band_masks()
    assert len(expected.dx)
    np.testing.assert_equal(tuple(grid.find_pairs(*arguments)), tuple(expected))


@given(SEEDS, st.sampled_from([None, 0, np.pi / 2, np.pi]))
def test_segment_queries_keep_order_and_read_only_points_along_path(seed, fixed_angle):
    rng = np.random.default_rng(seed)
    points, centres = (rng.uniform(0, 1200, (2, count)).astype(np.float32) for count in (2000, 12))
    angle = rng.uniform(0, 2 * np.pi, 12) if fixed_angle is None else np.full(12, fixed_angle)
    steps = (rng.uniform(0, 1500, 12) * np.array([np.cos(angle), np.sin(angle)])).astype(np.float32)
    half_width = rng.uniform(1, 30, 12).astype(np.float32)
    radius = np.hypot(*steps) / 2 + half_width
    grid = SpatialGrid(*points, query_radius=24)

    def find_pairs(segments):
        pairs = grid.find_pairs(*centres, radius, 800, segments)
        offset, step = pairs.dx + 1j * pairs.dy, (steps[0] + 1j * steps[1])[pairs.query_index]
        gap = abs(offset - (offset / step).real.clip(-0.5, 0.5) * step) - half_width[pairs.query_index]
        return np.array(pairs[:2])[:, gap <= 0].tolist(), gap.max(initial=0)

    touching_pairs, max_gap = find_pairs(Segments(*steps, half_width))
    assert touching_pairs == find_pairs(None)[0]
    assert max_gap < 6 * 24


@given(SEEDS)
def test_coarse_grid_finds_points_within_one_cell(seed):
    rng = np.random.default_rng(seed)
    points, queries = (rng.uniform(0, 2000, (2, count)).astype(np.float32) for count in (40, 200))
    found = CoarseGrid(*points, cell_size=100).find_nearest(*queries)
    distance = np.hypot(*(points[:, None, :] - queries[:, :, None]))
    assert (found[distance.min(axis=1) < 100] >= 0).all()
    assert (distance[found >= 0, found[found >= 0]] < 284).all()
