from random import Random

import numpy as np
import pytest

from game.core.frame_profile import FrameProfile
from game.lab.profiling.load import MAX_BULLET_COUNT, MAX_ENEMY_COUNT, Load
from game.lab.profiling.scaling import SEARCH_TOLERANCE, find_max_load
from game.lab.timing import Measurement


@pytest.mark.parametrize("max_bullet_count", [150, 7_777, 99_999, 100_000, 333_333, 1_900_000])
def test_search_finds_largest_load_within_tolerance(max_bullet_count):
    loads = []

    def measure_ms(load):
        loads.append(load)
        return 4 + 12 * load.bullet_count / max_bullet_count

    load = find_max_load(Load(100_000, 10_000), 16, measure_ms)
    assert max_bullet_count / (1 + SEARCH_TOLERANCE) <= load.bullet_count <= max_bullet_count
    assert load.enemy_count == pytest.approx(load.bullet_count / 10, abs=1)
    assert len(loads) <= 12


@pytest.mark.parametrize(
    ("initial_load", "elapsed_ms", "expected_load"),
    [
        (Load(1000, 10), 1, Load(MAX_BULLET_COUNT, 20_000)),
        (Load(0, 10), 1, Load(0, MAX_ENEMY_COUNT)),
        (Load(100_000, 10_000), 17, None),
        (Load(0, 1), 17, None),
    ],
)
def test_search_ends_at_count_limits(initial_load, elapsed_ms, expected_load):
    assert find_max_load(initial_load, 16, lambda _: elapsed_ms) == expected_load


def test_trial_stops_early_only_if_percentile_must_exceed_budget():
    rng, outcomes = Random(0), set()
    for _ in range(100):
        measurement = Measurement(budget_ms=10)
        frames_ms = [10.01 if rng.random() < 0.02 else 1 for _ in range(rng.randint(1, 250))]
        for frame_ms in frames_ms:
            measurement.add_frame(FrameProfile(0, frame_ms / 1e3))
        outcomes.add((measurement.has_missed_budget(len(frames_ms)), np.percentile(frames_ms, 99) > 10))
    assert (True, True) in outcomes
    assert (True, False) not in outcomes
