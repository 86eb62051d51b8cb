"""Poison and freeze on the hero, and the items that cure them."""

import pytest

from game.campaign.commands import SetPerk, StartWave
from game.campaign.persistence.snapshot import decode_run, encode_state
from game.campaign.progression import list_available_perks
from game.sim.hero.timed_effects import apply_effect
from game.sim.state.hero import ActiveEffect
from game.sim.state.tick_context import TickInput
from tests.support import GAME_CATALOG, BattleHarness, create_game


def apply_poison(harness, count=1):
    for _ in range(count):
        apply_effect(harness.battle, harness.battle.player, harness.create_context(), "poisoned", "attack")


def list_effect_ids(hero):
    return [effect.effect for effect in hero.effects]


@pytest.mark.parametrize(
    ("enemy", "effect"), [("mushroom_spitter", "poisoned"), ("wasp", "poisoned"), ("eye_stalk", "frozen")]
)
def test_enemy_attack_inflicts_effect(enemy, effect):
    harness = BattleHarness()
    harness.spawn_enemies(250, kind=enemy)
    assert effect in harness.run_ticks(280).get_cue_subjects("effect_applied")


@pytest.mark.parametrize(("hit_count", "expected_damage"), [(1, 5), (2, 10), (3, 15), (7, 15)])
def test_poison_ignores_armour_and_shield_for_five_seconds(hit_count, expected_damage):
    harness = BattleHarness(armour=50, enemy_damage=3)
    apply_poison(harness, hit_count)
    assert harness.run_ticks(60).hero.health == 100 - expected_damage / 5
    hero = harness.run_ticks(300).hero
    assert (hero.health, hero.shield, hero.effects) == (100 - expected_damage, 60, [])


def test_lethal_poison_emits_one_death():
    harness = BattleHarness(max_health=2)
    apply_poison(harness, 3)
    assert harness.run_ticks(200).events.count_cues("hero_died") == 1


def test_spring_cures_poison():
    harness = BattleHarness()
    apply_poison(harness)
    assert list_effect_ids(harness.run_ticks(60).press_move("spring").run_ticks(30).hero) == []


def test_freeze_stops_movement_until_it_expires():
    harness = BattleHarness()
    apply_effect(harness.battle, harness.battle.player, harness.create_context(), "frozen", "attack")
    assert harness.run_ticks(35, x=1).hero.x == harness.CENTRE_PX
    assert harness.run_ticks(5, x=1).hero.x > harness.CENTRE_PX


def test_antidote_cures_and_prevents_poison():
    antidote = GAME_CATALOG.passives["antidote_charm"]
    assert antidote in list_available_perks(GAME_CATALOG.passives, {})
    game = create_game()
    game.apply(StartWave())
    game.run.battle.player.hero.effects.append(ActiveEffect("poisoned", ["attack"], 60, 300))
    game.apply(SetPerk("passive", antidote.id, 1))
    game.apply(TickInput())
    assert list_effect_ids(game.run.battle.player.hero) == []
    harness = BattleHarness()
    harness.battle = decode_run(encode_state(game.run)).battle
    apply_poison(harness)
    assert list_effect_ids(harness.battle.player.hero) == []
