import numpy as np
import pytest

from game.content.records.conditions import Condition
from game.content.records.perks import Reaction
from game.content.records.stats import StatChange
from game.sim.state.pools import Loot
from tests.support import GAME_CATALOG, BattleHarness

SPEED_BOOST = (StatChange(stat="move_speed", add=100),)


def test_turret_stays_guard_follows_and_hunter_chases(harness):
    harness.fire_deck("pea_turret guard_bee hedgehog", lifetime=0.02)
    harness.spawn_enemies(-400, -400, health=1e9)
    minions = harness.run_ticks(120, y=-1).run_ticks(120).battle.minions
    turret, guard, hunter = minions.x - harness.CENTRE_PX + 1j * (minions.y - harness.CENTRE_PX)
    assert abs(turret) < 10
    assert abs(guard + 400j) == pytest.approx(GAME_CATALOG.minions["bee"].post, abs=10)
    assert abs(hunter + 400 + 400j) < 80


def test_minions_fire_modified_shots_until_expiry_or_hero_death(harness):
    harness.spawn_enemies(200, health=1e9)
    harness.fire_deck("damage_double pea_turret@2", lifetime=0.02)
    assert set(harness.run_ticks(29 * 60).get_hit_damages()) == {
        GAME_CATALOG.cards["pebble"].shot.damage * 2 * 1.5
    }
    assert not harness.run_ticks(62).battle.minions
    harness.fire_deck("pea_turret", lifetime=0.02)
    harness.run_ticks(2).hero.health = 0
    assert not harness.run_ticks().battle.minions


def test_pulling_zone_attracts_enemies(harness):
    enemy = harness.spawn_enemies(300, 120, kind="walker")
    harness.enemies.speed = 0
    harness.fire_deck("sinkhole")
    assert abs(harness.run_ticks(110).get_enemy_position(enemy)[1]) < 20


def test_orbiting_shots_follow_moving_hero(harness):
    harness.fire_deck("leaf_guard")
    shots = harness.run_ticks(100, x=1).shots
    assert np.hypot(shots.x - harness.hero.x, shots.y - harness.hero.y) == pytest.approx([105] * 3, abs=0.5)


def test_reaction_counts_events_across_ticks():
    harness = BattleHarness(reactions=[Reaction(on="kill", every=4, cast="slow_dart")])
    for expected in (0, 1, 2, 3):
        harness.spawn_enemies([500, 600, 700])
        harness.enemies.health = 0
        assert harness.run_ticks().count_shots("slow_dart") + len(harness.get_hit_damages()) == expected


def test_timed_boost_expires_and_restores_stats():
    harness = BattleHarness(reactions=[Reaction(on="hurt", boost=SPEED_BOOST, boost_sec=1)])
    before = dict(harness.battle.player.stats)
    harness.spawn_hostile_shot()
    assert harness.run_ticks(60).battle.player.stats["move_speed"] == 300
    assert harness.run_ticks().battle.player.stats == before


def test_conditional_boost_follows_condition():
    low_health_condition = Condition(sensor="hp_percent", test="lt", value=50)
    harness = BattleHarness(reactions=[Reaction(on="while", only_if=low_health_condition, boost=SPEED_BOOST)])
    for health, speed in ((100, 200), (20, 300), (20, 300), (90, 200)):
        harness.hero.health = health
        assert harness.run_ticks(14).battle.player.stats["move_speed"] == speed


@pytest.mark.parametrize(("priority", "expected"), [("nearest", 0), ("weakest", 1), ("strongest", 2)])
def test_target_priority_selects_enemy(harness, priority, expected):
    enemies = (
        harness.spawn_enemies(150),
        harness.spawn_enemies(0, 300, health=500),
        harness.spawn_enemies(0, -400),
    )
    harness.enemies.max_health[2] = 5000
    harness.battle.player.target_priority = priority
    harness.equip_wand("dart")
    assert [bool(harness.run_ticks(50).get_hit_damages(enemy)) for enemy in enemies].index(True) == expected


def test_active_wand_follows_manual_aim(harness):
    near, aimed_enemy = harness.spawn_enemies(150), harness.spawn_enemies(0, 700)
    harness.equip_wand("dart")
    assert (
        harness.run_ticks(90, aim=(0, 700)).get_hit_damages(near),
        bool(harness.get_hit_damages(aimed_enemy)),
    ) == ([], True)


REACTIONS = {
    f"{record.id}": reaction
    for record in (*GAME_CATALOG.passives, *GAME_CATALOG.heroes, *GAME_CATALOG.consumables)
    for reaction in getattr(record, "reactions", None) or filter(None, [getattr(record, "use", None)])
}


@pytest.mark.parametrize("name", REACTIONS)
def test_every_reaction_triggers_and_applies_outcome(name):
    reaction = REACTIONS[name]
    harness = BattleHarness(reactions=[reaction], crit=0.5, max_health=1000)
    battle, condition = harness.battle, reaction.only_if
    harness.hero.health = (
        1000 if condition and condition.sensor == "hp_percent" and condition.test == "gt" else 300
    )
    battle.pickups.add(1, loot=Loot.GOLD, value=1, expiry_tick=10**6)
    move_x = 1 if condition and condition.sensor == "speed" and condition.test == "gt" else 0
    health, observed_outcomes = harness.hero.health, set()
    for _ in range(12):
        harness.spawn_enemies(np.linspace(80, 150, 12), health=1)
        harness.fire_deck("dart", pierce=99.0, speed=9000.0)
        harness.spawn_enemies(np.full(12, -100), health=1e9)
        battle.pickups.add(
            3,
            loot=[Loot.GOLD, Loot.XP, Loot.HEART * (reaction.on == "heart")],
            value=1,
            x=harness.hero.x,
            y=harness.hero.y,
            expiry_tick=99,
        )
        if reaction.on in ("hurt", "dodge", "parry") and battle.tick > 3:
            harness.spawn_hostile_shot()
        harness.run_ticks(x=move_x, presses={"dodge": ("dash",), "parry": ("parry",)}.get(reaction.on, ()))
        observed_outcomes |= {"boost"} if battle.player.boost_indices else set()
    observed_outcomes |= {"cast"} if set(battle.specs.card) - {harness.catalog.cards.index("dart")} else set()
    observed_outcomes |= {"heal"} if reaction.on != "heart" and harness.hero.health > health + 0.5 else set()
    observed_outcomes |= {"shield_sec"} if harness.hero.invulnerable_end_tick > 100 else set()
    observed_outcomes |= {"gathers"} if battle.pickups.speed[battle.pickups.x < 500].all() else set()
    assert observed_outcomes == {
        outcome
        for outcome in ("boost", "cast", "heal", "shield_sec", "gathers")
        if getattr(reaction, outcome)
    }


def test_minion_hits_and_statuses_are_credited_to_summoning_card():
    harness = BattleHarness(enemy_damage=0)
    harness.spawn_enemies(150, health=1e9)
    harness.fire_deck("ignite pea_turret")
    harness.run_ticks(120)
    for event_kind in ("hits", "status_damage"):
        assert harness.get_hit_damages(card="pea_turret", event_kind=event_kind)
        assert not harness.get_hit_damages(card="pebble", event_kind=event_kind)
    harness.fire_deck("ignite pebble", spread=0.0)
    assert len(harness.run_ticks(30).get_hit_damages(card="pebble")) == 1
