"""Block sizes and the thread count affect speed alone."""

import pytest

from game.campaign.persistence.snapshot import compute_digest
from game.content.loading.loader import load_catalog
from game.lab.stress import STRESS_CONTENT, StressSimulation

CATALOG = load_catalog([STRESS_CONTENT])


def compute_scene_digest(scene):
    simulation = StressSimulation(CATALOG, scene, 700, 230)
    for _ in range(12):
        simulation.run_tick()
    return compute_digest(simulation.battle)


@pytest.mark.parametrize("scene", ["horde", "pileup", "triggers", "statuses"])
def test_digest_is_independent_of_blocks_and_threads(use_small_blocks, scene):
    expected = compute_scene_digest(scene)
    for thread_count in (1, 2, 8):
        use_small_blocks(thread_count)
        assert compute_scene_digest(scene) == expected
