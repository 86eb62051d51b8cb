from itertools import count

import numpy as np
import pytest

from game.content.loading.loader import load_catalog
from game.core import timing
from game.lab.stress import STRESS_CONTENT, StressSimulation
from game.lab.timing import Measurement, time_ticks
from game.sim.tick import SYSTEMS

CATALOG = load_catalog([STRESS_CONTENT])
C_PEER_HITS_PER_TICK = 520.6
"""Hits per tick of perf/peers/horde.c at 20,000 bullets and 2,000 enemies."""


def run_timed_scene(scene, bullet_count, enemy_count, tick_count):
    simulation, measurement = StressSimulation(CATALOG, scene, bullet_count, enemy_count), Measurement()
    time_ticks(simulation, tick_count, measurement)
    return simulation.battle, measurement.build_tick_report()


def test_horde_scene_hit_rate_matches_c_peer():
    battle, report = run_timed_scene("horde", 20_000, 2_000, 120)
    assert report["hits_per_tick"] == pytest.approx(C_PEER_HITS_PER_TICK, rel=0.1)
    assert (battle.shots.turn_rate > 0).mean() == pytest.approx(0.25, abs=0.02)
    assert battle.width == pytest.approx(128 * 2_000**0.5)


@pytest.mark.parametrize("scene", [scene.id for scene in CATALOG.scenes if not scene.particles])
def test_every_scene_maintains_entity_counts(scene):
    _, report = run_timed_scene(scene, 3_000, 500, 30)
    assert (report["bullets"], report["enemies"]) == (pytest.approx(3_000, rel=0.02), 500)
    has_player_hits = not (CATALOG.scenes[scene].frozen or CATALOG.scenes[scene].hostile)
    assert (report["hits_per_tick"] > 30) == has_player_hits


def test_pileup_scene_starts_overlapping_and_separates():
    before = StressSimulation(CATALOG, "pileup", 0, 500).battle.enemies.x.std()
    after = run_timed_scene("pileup", 0, 500, 60)[0].enemies.x
    assert before < 30
    assert after.std() > 2 * before
    assert np.isfinite(after).all()


def test_report_includes_tick_and_system_scopes(monkeypatch):
    # Each read advances the fake clock by one second.
    read_clock = count().__next__
    monkeypatch.setattr(timing, "perf_counter", read_clock)
    monkeypatch.setattr("game.lab.timing.perf_counter", read_clock)
    _, report = run_timed_scene("horde", 10, 10, 3)
    system_names = [system.__name__ for system in (*SYSTEMS, StressSimulation.replenish_entities)]
    assert report["systems"] == dict.fromkeys(system_names, 1000)
    assert report["tick_ms"] == 1000 * (len(system_names) + 2)
