"""Tests that caps and merging do not change a wand's total damage."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from game.campaign.builds import codes
from game.campaign.progression import build_caster
from game.content.records.perks import Reaction
from game.content.records.record import Table
from game.core.clock import NEVER_TICK
from game.core.random import RandomStream
from game.lab.sandbox.dummies import DummyConfig
from game.lab.sandbox.room import LabRoom, measure_damage
from game.sim.combat.merging import sample_groups
from game.sim.combat.statuses import apply_status
from game.sim.shots.launching import Muzzles, launch_specs
from game.sim.state.pools import AttackState
from game.wands.rating import rate_deck
from tests.support import GAME_CATALOG, TEST_CATALOG, BattleHarness, cast_deck_text

UNLIMITED_CAPS = {"max_zones": 10**6, "max_minions": 10**6, "shot_ceiling": 10**9}
TURRETS, FASTER_TURRETS = "POTHtPmP8im1fjjWX3f", "POTBqJjFpydJukY6hXf"
STRONG_TURRETS, STRONG_AND_WEAK_TURRETS = "POTFQnYcKnya88Av8", "POTXLSZFx1LFfeE52HXpxYJ2"
RAIN_CLOUDS, POISON_FLOOD = "POT10VNOYEeqE4Zw", "POTPhFprBJVUMndEpEbTZPG"


def create_crowding_catalog(catalog):
    """Return `catalog` without energy limits and with 30 s minions, so that wands far exceed the caps."""
    cores = Table("core", (core.model_copy(update={"energy": None}) for core in catalog.cores))
    minions = Table(
        "minion",
        (minion.model_copy(update={"duration_sec": 30, "interval_sec": 1.1}) for minion in catalog.minions),
    )
    return replace(catalog, cores=cores, minions=minions)


CROWDING_CATALOG = create_crowding_catalog(GAME_CATALOG)


@cache
def replace_caps(catalog, **caps):
    battle_rules = catalog.rules.battle.model_copy(update=caps)
    return replace(catalog, rules=catalog.rules.model_copy(update={"battle": battle_rules}))


@cache
def measure_dps(code, seconds=2, aspect=None, **caps):
    meter = measure_damage(
        replace_caps(CROWDING_CATALOG, **caps), codes.decode_build(GAME_CATALOG, code), DummyConfig(), seconds
    )
    return (
        {part.id: part.damage / seconds for part in meter.compute_breakdown(aspect)}
        if aspect
        else meter.total_damage / seconds
    )


def count_hits(harness):
    return sum(float(hits.weight.sum()) for hits in harness.events.hits)


def fire_copies(harness, deck_text, count, is_merged, **shot_overrides):
    """Fire `count` shots along one path, as separate rows or as one row of weight `count`."""
    first_row = len(harness.shots)
    harness.fire_deck(deck_text, copy_count=1 if is_merged else count, **shot_overrides)
    harness.shots.weight[first_row:] = count if is_merged else 1
    return harness


parametrize_is_merged = pytest.mark.parametrize("is_merged", [False, True], ids=["separate", "merged"])


def test_faster_summoning_build_deals_more_and_matches_uncapped():
    assert measure_dps(FASTER_TURRETS) > measure_dps(TURRETS)
    assert measure_dps(FASTER_TURRETS) == pytest.approx(
        measure_dps(FASTER_TURRETS, **UNLIMITED_CAPS), rel=0.1
    )


def test_weak_minions_do_not_displace_strong_ones():
    def sum_strong_damage(decks):
        harness = BattleHarness(create_crowding_catalog(TEST_CATALOG))
        harness.spawn_enemies(200, health=1e12)
        for deck_text, core in decks:
            harness.equip_wand(deck_text, core)
        harness.run_ticks(360)
        return sum(
            float(hits.damage[hits.damage / hits.weight > 20].sum()) for hits in harness.events.hits
        ), harness.battle.minions.weight.sum()

    decks = [
        (" ".join(wand.cards), wand.core)
        for wand in codes.decode_build(GAME_CATALOG, STRONG_AND_WEAK_TURRETS).wands
    ]
    (strong_only_damage, _), (combined_damage, minion_count) = (
        sum_strong_damage(decks[:1]),
        sum_strong_damage(decks),
    )
    assert minion_count > 5 * GAME_CATALOG.rules.battle.max_minions
    assert combined_damage == pytest.approx(strong_only_damage, rel=0.15)
    assert measure_dps(STRONG_AND_WEAK_TURRETS) > measure_dps(STRONG_TURRETS)


def test_zones_above_cap_match_shop_estimate():
    run = LabRoom(GAME_CATALOG, codes.decode_build(GAME_CATALOG, RAIN_CLOUDS)).game.run
    estimate = rate_deck(build_caster(run, GAME_CATALOG), run.decks[0]).dps
    assert estimate == pytest.approx(143, abs=1)
    assert measure_dps(RAIN_CLOUDS, seconds=10) == pytest.approx(estimate, rel=0.05)


def test_merged_shots_deal_same_poison_damage():
    assert measure_dps(POISON_FLOOD, 1, "status", shot_ceiling=2000) == {"poison": pytest.approx(2.1)}


def test_minion_estimate_matches_steady_state_damage():
    run = LabRoom(GAME_CATALOG, codes.decode_build(GAME_CATALOG, TURRETS)).game.run
    estimates = [
        rate_deck(build_caster(run, catalog), run.decks[0]).dps
        for catalog in (CROWDING_CATALOG, replace_caps(CROWDING_CATALOG, **UNLIMITED_CAPS))
    ]
    assert estimates[0] == estimates[1]
    # Minions last 30 s, so the steady state is six times the rate at 5 s, the middle of the measurement.
    assert estimates[0] == pytest.approx(6 * measure_dps(TURRETS), rel=0.2)


SHORT_MINION_CATALOG = replace(
    TEST_CATALOG,
    minions=Table(
        "minion", (minion.model_copy(update={"duration_sec": 2.5}) for minion in TEST_CATALOG.minions)
    ),
)


def run_emitters(seed, cards, **caps):
    """Cast `cards` at random for one second, then run until all zones, minions and shots expire."""
    harness, rng = BattleHarness(replace_caps(SHORT_MINION_CATALOG, **caps)), np.random.default_rng(seed)
    harness.spawn_enemies(300, kind="giant", health=1e12)
    harness.enemies.inverse_mass, max_rows = 0, 0
    for _ in range(12):
        x, y = rng.uniform(-20, 20, 2)
        copies = int(rng.integers(1, 30))
        harness.fire_deck(
            rng.choice(cards), 300 + x, y, copy_count=copies, lifetime=0.02, ghost=1.0, blink=0.0
        )
        battle = harness.run_ticks(5).battle
        max_rows = max(max_rows, len(battle.zones), len(battle.minions))
    while battle.zones or battle.minions or battle.shots:
        harness.run_ticks()
    return sum(harness.get_hit_damages()), count_hits(harness), max_rows


@pytest.mark.parametrize(
    ("seed", "cards", "limit"),
    [
        (1, ["rain_cloud"], 8),
        (2, ["rain_cloud", "damage_double rain_cloud", "sinkhole"], 12),
        (3, ["pea_turret"], 8),
        (4, ["pea_turret", "damage_double pea_turret@3", "twin pea_turret"], 12),
    ],
)
def test_capped_emitters_conserve_damage_and_hits(seed, cards, limit):
    *capped, max_rows = run_emitters(seed, cards, max_zones=limit, max_minions=limit)
    *uncapped, uncapped_rows = run_emitters(seed, cards, **UNLIMITED_CAPS)
    assert max_rows == limit < uncapped_rows / 5
    assert capped == pytest.approx(uncapped, rel=0.1)


def test_more_kinds_than_rows_conserve_damage():
    cards = [f"{'damage_plus ' * count}rain_cloud" for count in range(6)]
    damage, _, max_rows = run_emitters(5, cards, max_zones=2)
    assert max_rows == 2
    assert damage == pytest.approx(run_emitters(5, cards, **UNLIMITED_CAPS)[0], rel=0.15)


def test_merged_zones_keep_damage_distribution():
    harness = BattleHarness(replace_caps(TEST_CATALOG, max_zones=4))
    positions, copies = [-900, 0, 900], [5, 50, 200]
    enemies = harness.spawn_enemies(positions, 500, health=1e9)
    for x, count in zip(positions, copies, strict=True):
        harness.fire_deck("rain_cloud", x, 500, copy_count=count, lifetime=0.02, blink=0.0)
    harness.run_ticks(200)
    damage = np.array([sum(harness.get_hit_damages(enemy)) for enemy in enemies])
    assert damage[0] > 0
    assert damage / damage[0] == pytest.approx(np.divide(copies, copies[0]))


@pytest.mark.parametrize("deck_text", ["loop_3 loop_3 pea_turret", "halo rain_cloud", "halo halo venom_spit"])
def test_higher_attack_speed_never_lowers_damage(deck_text):
    totals = []
    for attack_speed in (1, 2, 4):
        harness = BattleHarness(
            replace_caps(TEST_CATALOG, max_zones=8, max_minions=4, shot_ceiling=1), attack_speed=attack_speed
        )
        harness.spawn_enemies(150, kind="giant", health=1e12)
        harness.equip_wand(deck_text)
        harness.run_ticks(150)
        totals.append(
            sum(harness.get_hit_damages()) + sum(harness.get_hit_damages(event_kind="status_damage"))
        )
    assert 0 < totals[0] <= totals[1] <= totals[2]


def test_shot_ceiling_conserves_hits_and_damage_over_time():
    def run_ring(shot_ceiling):
        """Fire rings of shots, of which only those moving along +y hit the enemy."""
        harness = BattleHarness(replace_caps(TEST_CATALOG, shot_ceiling=shot_ceiling))
        harness.spawn_enemies(0, 150, kind="giant", health=1e12)
        for _ in range(30):
            harness.fire_deck("poison_dart", copy_count=100, number=12.0, arc=360.0, lifetime=0.3)
            harness.run_ticks()
        harness.run_ticks(120)
        return (
            sum(harness.get_hit_damages()),
            count_hits(harness),
            sum(harness.get_hit_damages(event_kind="status_damage")),
        )

    (*capped, capped_poison), (*uncapped, poison) = run_ring(1), run_ring(10**9)
    assert capped == pytest.approx(uncapped, rel=0.15)
    assert capped_poison == poison > 0


def test_sample_groups_draws_in_proportion_to_weight():
    weight = np.tile([1e25, 3e25, 1, 1, 2], 4000)
    drawn, totals = sample_groups(RandomStream(1), np.tile([True, False, True, False, False], 4000), weight)
    assert np.bincount(drawn % 5) / 4000 == pytest.approx([0.25, 0.75, 0.25, 0.25, 0.5], abs=0.03)
    assert totals[:2] == pytest.approx([4e25, 4])


def test_empty_volleys_do_not_merge_with_first_volley(harness):
    harness.battle.max_shots = 1
    assert harness.battle.specs.intern_volley(cast_deck_text("dart")[0].shots) == (0, 1)
    muzzles = Muzzles.from_targets(*np.zeros((2, 400)), *np.ones((2, 400)))
    launch_specs(harness.battle, np.zeros(400, int), np.arange(400) % 2, muzzles, 0)
    assert harness.shots.weight.sum() == 200


@parametrize_is_merged
@pytest.mark.parametrize(("count", "stacks"), [(2, 2), (500, 3)])
def test_each_shot_adds_one_stack_at_single_shot_potency(harness, is_merged, count, stacks):
    harness.spawn_enemies(100, health=1e9)
    fire_copies(harness, "poison_dart", count, is_merged).run_ticks(75)
    assert harness.get_hit_damages(event_kind="status_damage") == pytest.approx(
        [stacks * 10 * TEST_CATALOG.statuses["poison"].damage_share]
    )


@parametrize_is_merged
@pytest.mark.parametrize(("ward", "damage", "remaining_ward"), [(3, 70, 0), (10, 0, 0), (14, 0, 4)])
def test_ward_cancels_one_shot_per_point(harness, is_merged, ward, damage, remaining_ward):
    harness.spawn_enemies(100)
    harness.enemies.ward = ward
    fire_copies(harness, "dart", 4, is_merged)
    fire_copies(harness, "dart", 6, is_merged).run_ticks(12)
    assert (sum(harness.get_hit_damages()), harness.enemies.ward[0]) == (
        pytest.approx(damage),
        remaining_ward,
    )


def test_roar_cancels_any_weight(harness):
    harness.spawn_enemies(100)
    harness.enemies.ward, harness.enemies.attack_state = NEVER_TICK, AttackState.ROARING
    fire_copies(harness, "dart", 1e20, is_merged=True).run_ticks(12)
    assert (harness.get_hit_damages(), harness.enemies.ward[0]) == ([0], NEVER_TICK)


@parametrize_is_merged
def test_reactions_count_every_shot(is_merged):
    harness = BattleHarness(reactions=[Reaction(on="hit", every=4, cast="slow_dart")])
    harness.spawn_enemies(300, health=1e9)
    fire_copies(harness, "dart", 22, is_merged, x=300).run_ticks()
    assert (harness.count_shots("slow_dart"), harness.battle.player.reaction_states[0].trigger_count) == (
        5,
        2,
    )


@parametrize_is_merged
def test_knockback_and_leech_add_up_over_shots(harness, is_merged):
    harness.spawn_enemies(300, kind="walker")
    harness.enemies.speed, harness.hero.health = 0, 1
    fire_copies(harness, "dart", 5, is_merged, x=280, knockback=60.0, leech=0.02).run_ticks()
    assert harness.enemies.drift_x[0] == pytest.approx(5, rel=1e-4)
    assert harness.hero.pending_life_steal + harness.hero.health - 1 == pytest.approx(5 * 10 * 0.02)


@parametrize_is_merged
def test_one_kill_releases_one_payload(harness, is_merged):
    harness.spawn_enemies(100, health=1)
    fire_copies(harness, "dart on_kill slow_dart", 50, is_merged).run_ticks(12)
    assert harness.shots.weight.tolist() == [1]


@parametrize_is_merged
def test_catalyst_power_matches_single_shot(harness, is_merged):
    harness.spawn_enemies(100, health=1e9)
    wet, shock = (TEST_CATALOG.statuses.compute_mask([name]) for name in ("wet", "shock"))
    fire_copies(harness, "dart", 3, is_merged, statuses=wet | shock).run_ticks(12)
    assert harness.get_hit_damages(event_kind="status_damage") == pytest.approx(
        [10 * TEST_CATALOG.catalysts["conduction"].damage_share]
    )


@pytest.mark.parametrize("count", [100, 300])
def test_merged_blasts_keep_potency_and_growth(harness, count):
    adjacent_enemy = harness.spawn_enemies(300, 50, health=1e9)
    harness.fire_deck(
        "burning_dart", x=300, copy_count=count, blast=60.0, speed=3.0, lifetime=0.1, growth=10.0
    )
    harness.run_ticks(40)
    assert sum(harness.get_hit_damages(adjacent_enemy)) == pytest.approx(count * 20)
    assert harness.get_hit_damages(event_kind="status_damage") == pytest.approx(
        [20 * TEST_CATALOG.statuses["burn"].damage_share]
    )


def test_catalyst_hits_each_enemy_once_in_large_crowd(harness):
    positions = np.random.default_rng(0).uniform(200, 1200, (2, 1500))
    rows = np.arange(len(harness.spawn_enemies(*positions)))
    for name in ("freeze", "stagger"):
        apply_status(
            harness.battle,
            TEST_CATALOG,
            TEST_CATALOG.statuses.index(name),
            rows,
            np.ones(1500),
            np.zeros(1500, int),
        )
    hit_enemy_ids = np.concatenate([batch.enemy_id for batch in harness.run_ticks(4).events.status_damage])
    assert sorted(hit_enemy_ids) == sorted(harness.enemies.id)
