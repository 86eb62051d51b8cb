import numpy as np
import pytest

from game.core.clock import NEVER_TICK
from game.sim.enemies.attack_cycle import start_attack_cooldown
from game.sim.enemies.spawning import MAX_SPAWNS_PER_TICK, add_spawn_warnings
from game.sim.enemies.threats import compute_threats
from game.sim.state.events import EnemyBatch
from game.sim.state.pools import AttackState
from tests.support import GAME_CATALOG, BattleHarness

HOSTILE_ENEMY_IDS = [enemy.id for enemy in GAME_CATALOG.enemies if enemy.id != "dummy"]
ATTACK_CASES = [
    (enemy.id, attack_index)
    for enemy in GAME_CATALOG.enemies
    for attack_index in range(len(enemy.all_attacks))
]


def test_reused_row_equals_fresh_spawn():
    reused_harness, fresh_harness = BattleHarness(), BattleHarness()
    reused_harness.spawn_enemies(100, kind="beetle_charger", health=1e6, gold=5, xp=5, prize=3)
    reused_harness.fire_deck("poison_dart chilling_dart", knockback=900)
    reused_harness.run_ticks(200).enemies.health = 0
    fresh_harness.battle.tick = reused_harness.run_ticks().battle.tick
    reused_harness.spawn_enemies(50, kind="slime_basic")
    fresh_harness.spawn_enemies(50, kind="slime_basic")
    reused, new = (harness.enemies.copy_rows(np.array([0])) for harness in (reused_harness, fresh_harness))
    assert [name for name in new if not np.array_equal(reused[name], new[name])] == ["id"]


def test_spawn_on_hero_is_harmless_until_warning_ends(harness, catalog):
    centre = np.array([harness.CENTRE_PX], np.float32)
    add_spawn_warnings(
        harness.battle, catalog, EnemyBatch(np.array([catalog.enemies.index("post")]), centre, centre)
    )
    warning_ticks = round(catalog.rules.battle.warning_sec * 60)
    assert warning_ticks >= 30
    assert harness.run_ticks(warning_ticks - 1).events.hero_damage == 0
    assert harness.run_ticks().events.hero_damage == 10


def test_crowd_surrounds_hero_and_keeps_separation(harness):
    harness.hero.invulnerable_end_tick = 10**6
    harness.spawn_enemies(np.zeros(400), kind="walker")
    x, y = harness.run_ticks(900).enemies.x, harness.enemies.y
    distance = np.hypot(x - x[:, None], y - y[:, None]) + np.eye(400) * 999
    assert np.median(distance.min(axis=1)) > 0.6 * 28
    assert x.std() == pytest.approx(y.std(), rel=0.2)
    assert np.hypot(x - harness.hero.x, y - harness.hero.y).min() < 30


@pytest.mark.parametrize("kind", HOSTILE_ENEMY_IDS)
def test_every_enemy_attacks_stationary_hero(kind):
    harness, enemy = BattleHarness(max_health=1e6), GAME_CATALOG.enemies[kind]
    harness.spawn_enemies(800, kind=kind)
    while not (harness.events.hero_damage or harness.events.strikes) and harness.battle.tick < 1500:
        harness.run_ticks(10)
    assert harness.events.strikes if enemy.attacks else harness.events.hero_damage


@pytest.mark.parametrize(("kind", "attack_index"), ATTACK_CASES)
def test_every_attack_is_telegraphed_and_matches_record(kind, attack_index):
    harness, attack = (
        BattleHarness(max_health=1e6, enemy_windup=0.2),
        GAME_CATALOG.enemies[kind].all_attacks[attack_index],
    )
    attacker = harness.spawn_enemies(min(attack.range - 10, 230), kind=kind)
    ally = harness.spawn_enemies(260, 60, health=100)
    enemies = harness.enemies
    enemies.speed, enemies.ward = 0, 0
    enemies.attack[0] += attack_index
    while harness.run_ticks().enemies.attack_state[0] != AttackState.WINDING_UP:
        pass
    telegraph_count = len(compute_threats(harness.battle, harness.catalog).x)
    assert (harness.run_ticks(29).events.strikes, harness.events.hero_damage) == ([], 0)
    while not harness.events.strikes:
        harness.run_ticks()
    if not attack.self_destructs:
        enemies.state_end_tick[0], enemies.remaining_repeats[0] = NEVER_TICK, 0
    harness.run_ticks(150)

    deals_damage = bool(attack.damage or attack.dash_speed)
    assert bool(telegraph_count) == bool(attack.blink_distance or (deals_damage and not attack.shells))
    # A ring of shots may have a gap where the hero stands.
    assert bool(harness.events.hero_damage) == deals_damage or attack.shots > 1 or attack.summon
    assert (attacker not in enemies.id) == attack.self_destructs
    assert len(enemies) - 2 + attack.self_destructs == (attack.summon.count if attack.summon else 0)
    assert (enemies.health[harness.get_enemy_row(ally)] > 100) == bool(attack.heal)
    assert enemies.ward.max() >= attack.ward


def test_slam_misses_hero_outside_telegraph(harness):
    harness.spawn_enemies(300, kind="mole_brute")
    while harness.run_ticks().enemies.attack_state[0] != AttackState.WINDING_UP:
        pass
    assert harness.run_ticks(80, x=-1).events.slams
    assert harness.events.hero_damage == 0


@pytest.mark.parametrize(
    "boss", [enemy for enemy in GAME_CATALOG.enemies if enemy.rank == "boss"], ids=lambda e: e.id
)
def test_boss_enters_every_phase_regardless_of_damage(boss):
    harness = BattleHarness(max_health=1e9, enemy_cooldown=0.2, enemy_windup=0.2)
    harness.battle.max_enemies = 1
    harness.spawn_enemies(300, kind=boss.id)
    enemies, records = harness.enemies, harness.catalog.attack_columns.records
    assert [phase.below_health for phase in boss.phases] == [0.6, 0.3]
    for attacks, fraction in zip(
        (boss.attacks, *(p.attacks for p in boss.phases)), (1, 0.6, 0.3), strict=True
    ):
        assert enemies.health[0] == pytest.approx(fraction * enemies.max_health[0])
        harness.events.windups.clear()
        while len(harness.run_ticks(10).events.windups) < len(attacks):
            assert harness.battle.ring
        assert tuple(records[windup.attack[0]] for windup in harness.events.windups) == attacks
        enemies.health = -1e9
        if harness.run_ticks().enemies:
            harness.fire_deck("dart", *harness.get_enemy_position(enemies.id[0]), damage=1e6)
            assert harness.run_ticks(3).get_hit_damages()[-1] == 0
    assert (harness.death_count, harness.battle.ring) == (1, None)


def test_boss_ring_confines_hero(harness):
    harness.hero.invulnerable_end_tick = NEVER_TICK
    harness.spawn_enemies(300, kind="boss_colossus")
    ring = harness.run_ticks(400, x=-1).battle.ring
    assert np.hypot(harness.hero.x - ring.x, harness.hero.y - ring.y) == pytest.approx(ring.radius - 16)


def test_ward_blocks_fixed_hit_count_regardless_of_damage(harness):
    harness.spawn_enemies(200)
    harness.enemies.ward = 3
    harness.fire_deck("dart", copy_count=5, damage=50)
    assert sorted(harness.run_ticks(30).get_hit_damages()) == [0, 0, 0, 50, 50]


def test_homing_hostile_shot_tracks_moving_hero(harness):
    harness.spawn_enemies(400, kind="wisp")
    while not harness.run_ticks().battle.hostile_shots:
        pass
    assert harness.run_ticks(40, y=1).run_ticks(200).events.hero_damage == 9


@pytest.mark.parametrize("affix", GAME_CATALOG.affixes.records, ids=lambda affix: affix.id)
def test_every_affix_changes_elite(affix):
    def measure_elite(affixes):
        harness = BattleHarness(max_health=1e6)
        harness.spawn_enemies(700, kind="mole_brute", affixes=affixes)
        enemies = harness.enemies
        enemies.health /= 2
        harness.run_ticks(30)
        observed_values = [
            float(getattr(enemies, name)[0]) for name in ("health", "speed", "radius", "armour", "ward")
        ]
        start_attack_cooldown(harness.battle, harness.create_context(), np.array([0]))
        observed_values.append(int(enemies.state_end_tick[0]))
        enemies.health = 0
        return observed_values, len(harness.run_ticks().events.strikes)

    assert measure_elite(GAME_CATALOG.affixes.compute_mask([affix.id])) != measure_elite(0)


def test_split_enemies_drop_no_loot(harness, catalog):
    harness.spawn_enemies(500, kind="pumpkin", gold=4)
    harness.enemies.health = 0
    assert len(harness.run_ticks().enemies) == catalog.enemies["pumpkin"].splits_into.count
    assert (harness.enemies.gold.sum(), harness.battle.pickups.value.sum()) == (0, 4)


def test_split_enemies_are_harmless_for_warning_duration(harness, catalog):
    harness.spawn_enemies(0, kind="pumpkin", health=-1)
    harness.run_ticks()
    harness.enemies.x, harness.enemies.y = harness.hero.x, harness.hero.y
    assert harness.run_ticks(round(catalog.rules.battle.warning_sec * 60) - 1).events.hero_damage == 0
    assert harness.run_ticks(90).events.hero_damage > 0


def test_large_spawn_batch_spreads_over_several_ticks(harness, catalog):
    positions = np.full(1000, 500, np.float32)
    add_spawn_warnings(
        harness.battle,
        catalog,
        EnemyBatch(np.full(1000, catalog.enemies.index("post")), positions, positions),
    )
    assert len(harness.run_ticks(70).enemies) == 1000
    assert max(len(batch.x) for batch in harness.events.spawns) == MAX_SPAWNS_PER_TICK


@pytest.mark.parametrize(
    ("kind", "attack_index"),
    [
        (kind, attack_index)
        for kind, attack_index in ATTACK_CASES
        if GAME_CATALOG.enemies[kind].all_attacks[attack_index].repeats > 1
    ],
)
def test_every_attack_repeat_matches_telegraph(kind, attack_index):
    harness, attack = BattleHarness(enemy_damage=0), GAME_CATALOG.enemies[kind].all_attacks[attack_index]
    harness.spawn_enemies(min(attack.range - 10, 230), kind=kind)
    harness.enemies.speed = 0
    harness.enemies.attack[0] += attack_index
    for strike_count in range(attack.repeats):
        while len(harness.events.strikes) == strike_count:
            telegraphs = compute_threats(harness.battle, harness.catalog)
            harness.battle.hostile_shots.clear()
            harness.run_ticks()
        assert len(telegraphs.x) or harness.battle.shells
        if shots := harness.battle.hostile_shots:
            telegraph_directions = (telegraphs.dx + 1j * telegraphs.dy)[-attack.shots :]
            shot_velocities = shots.vx + 1j * shots.vy
            assert telegraph_directions / abs(telegraph_directions) == pytest.approx(
                shot_velocities / abs(shot_velocities), abs=0.05
            )
