import inspect
from dataclasses import replace
from typing import get_args

import pytest

from game.campaign import wave_loop
from game.campaign.waves.objectives import OBJECTIVES, WaveObjective, get_objective
from game.campaign.waves.scheduler import SpawnScheduler
from game.content.records.waves import SpawnGroup, Wave
from game.core.clock import seconds_to_ticks
from game.sim.state.tick_context import TickInput
from tests.campaign.waves.test_victory import start_wave
from tests.support import GAME_CATALOG

DURATION_SECONDS = 5
SPAWN_GROUPS = (
    SpawnGroup(enemy_id="bat_fast", count=3, delay_sec=60, interval_sec=1),
    SpawnGroup(enemy_id="boss_spider", count=1, delay_sec=60),
)


def start_test_wave(clear_condition):
    wave = Wave(wave_num=1, duration_sec=DURATION_SECONDS, spawn_groups=SPAWN_GROUPS)
    wave = wave.model_copy(update={"clear_condition": clear_condition})
    return start_wave(replace(GAME_CATALOG, waves=(wave, *GAME_CATALOG.waves[1:]))), wave


def test_each_clear_condition_has_one_objective():
    assert OBJECTIVES.keys() == set(get_args(Wave.model_fields["clear_condition"].annotation))


def test_wave_loop_names_no_clear_condition():
    source = inspect.getsource(wave_loop)
    assert [name for name in ("clear_condition", *OBJECTIVES) if name in source] == []


@pytest.mark.parametrize(
    ("clear_condition", "is_won_by_timeout", "is_won_by_kills"),
    [("kill_all", True, True), ("survive_duration", True, False), ("kill_boss", False, True)],
)
def test_objective_completes_on_its_own_condition(clear_condition, is_won_by_timeout, is_won_by_kills):
    game, wave = start_test_wave(clear_condition)
    battle, objective, duration_ticks = (
        game.run.battle,
        get_objective(wave),
        seconds_to_ticks(DURATION_SECONDS),
    )
    assert not objective.is_complete(battle, GAME_CATALOG, wave, duration_ticks - 1)
    assert objective.is_complete(battle, GAME_CATALOG, wave, duration_ticks) == is_won_by_timeout
    battle.spawn_schedule.clear()
    assert objective.is_complete(battle, GAME_CATALOG, wave, 0) == is_won_by_kills


def test_registered_objective_drives_wave_loop(monkeypatch):
    calls = []

    class ThreeUpdatesObjective(WaveObjective):
        def is_goal_reached(self, battle, catalog):
            return len(calls) == 3

        def update(self, battle, catalog, wave, elapsed_ticks):
            calls.append(elapsed_ticks)

        def drop_rewards(self, battle, context):
            calls.append("rewards")

    monkeypatch.setitem(OBJECTIVES, "three_updates", ThreeUpdatesObjective())
    game, _ = start_test_wave("three_updates")
    for _ in range(5):
        game.apply(TickInput())
    assert (game.run.phase, calls) == ("result", [1, 2, 3, "rewards"])


def test_scheduler_refills_with_normal_enemies_without_loot():
    game, wave = start_test_wave("kill_boss")
    battle = game.run.battle
    scheduler, schedule = SpawnScheduler(battle, GAME_CATALOG, wave), battle.spawn_schedule
    scheduler.update(repeats_spawn_groups=True)
    assert len(schedule) == 4
    schedule.clear()
    scheduler.update(repeats_spawn_groups=False)
    assert len(schedule) == 0
    scheduler.update(repeats_spawn_groups=True)
    assert schedule.kind.tolist() == [GAME_CATALOG.enemies.index("bat_fast")] * 3
    assert (schedule.due_tick - battle.tick).tolist() == [
        seconds_to_ticks(60),
        seconds_to_ticks(61),
        seconds_to_ticks(62),
    ]
    assert schedule.gold.sum() == schedule.xp.sum() == 0
