"""Tests that the hero takes no damage after a wave is won."""

import numpy as np
import pytest

from game.campaign.commands import StartWave
from game.campaign.state import BATTLE_PHASES
from game.content.loading.loader import load_catalog
from game.sim.enemies.spawning import spawn_enemies
from game.sim.state.hero import ActiveEffect
from game.sim.state.tick_context import TickInput
from tests.support import GAME_CATALOG, SCHEDULED_CATALOG, create_game, write_mod

BURNING_SLAM = {
    "range": 900, "cooldown_sec": 30, "damage": 157, "slam_radius": 200, "parry": "none",
    "inflicts": "burning",
}  # fmt: skip
BURNING_SLIME = {
    "id": "slime_basic", "sprite": "slime", "size": 48, "colour": "#6DBB6C", "radius": 18, "health": 9999,
    "speed": 0, "damage": 0, "attacks": [BURNING_SLAM],
}  # fmt: skip
SHORT_WAVE = {
    "wave_num": 1,
    "duration_sec": 3,
    "spawn_groups": [{"enemy_id": "slime_basic", "count": 1, "spawn_mode": "instant"}],
}


def advance_to_phase(game, phase):
    while game.run.phase != phase:
        assert game.run.phase in BATTLE_PHASES
        game.apply(TickInput())
    return game.run.battle


def start_wave(catalog=SCHEDULED_CATALOG):
    game = create_game(catalog=catalog)
    game.apply(StartWave())
    advance_to_phase(game, "wave")
    return game


def assert_result_is_harmless(game):
    hero = game.run.battle.player.hero
    assert game.run.phase == "result"
    while game.run.phase == "result":
        health, shield = hero.health, hero.shield
        assert game.apply(TickInput()).hero_damage == 0
        assert hero.health >= health > 0
        assert hero.shield >= shield
    assert game.run.phase == "upgrade"


def prepare_last_tick(game):
    """Make the next tick remove the last enemy, and make any damage lethal to the hero."""
    battle = game.run.battle
    while not battle.enemies:
        game.apply(TickInput())
    battle.spawn_schedule.clear()
    battle.spawn_warnings.clear()
    battle.enemies.health, battle.player.hero.health, battle.player.hero.shield = 0, 0.01, 0
    return battle


def test_burning_does_not_kill_after_victory(tmp_path):
    files = {
        "enemies.json": [BURNING_SLIME],
        "waves/wave_01.json": SHORT_WAVE,
        "rules.json": {"waves": {"enemy_damage": {"base": 1}}},
        "difficulties.json": [{"id": "normal", "sprite": "slime", "changes": []}],
    }
    mod_directory = write_mod(tmp_path / "mod", files)
    game = start_wave(load_catalog([mod_directory]))
    hero = advance_to_phase(game, "result").player.hero
    assert [active_effect.effect for active_effect in hero.effects] == ["burning"]
    assert_result_is_harmless(game)


def test_hostile_shot_in_winning_tick_does_not_kill():
    game = start_wave()
    battle = prepare_last_tick(game)
    attack = next(index for index, attack in enumerate(GAME_CATALOG.attack_columns.records) if attack.shots)
    battle.hostile_shots.add(
        1, x=battle.player.hero.x, y=battle.player.hero.y, vx=1, attack=attack, expiry_tick=battle.tick + 9
    )
    game.apply(TickInput())
    assert_result_is_harmless(game)


def test_death_before_last_enemy_removal_is_loss():
    game = start_wave()
    battle = prepare_last_tick(game)
    battle.player.hero.effects.append(ActiveEffect("burning", ["test"], battle.tick + 1, battle.tick + 99))
    game.apply(TickInput())
    assert game.run.phase == "died"


@pytest.mark.parametrize("source", ["effect", "contact", "regeneration", "shield_recharge"])
def test_damage_after_victory_is_ignored(source):
    game = start_wave()
    battle = prepare_last_tick(game)
    game.apply(TickInput())
    if source == "effect":
        battle.player.hero.effects.append(
            ActiveEffect("burning", ["test"], battle.tick + 1, battle.tick + 99)
        )
    elif source == "contact":
        position = np.array([[battle.player.hero.x], [battle.player.hero.y]], np.float32)
        spawn_enemies(battle, GAME_CATALOG, np.array([GAME_CATALOG.enemies.index("slime_basic")]), *position)
        battle.enemies.health = 1e9
    else:
        battle.player.stats, battle.player.hero.shield_recharge_tick = battle.player.stats | {source: -100}, 0
    assert_result_is_harmless(game)
