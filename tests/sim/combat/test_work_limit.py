"""Tests that the work limit bounds the number of hit rows, and conserves damage, weight and payloads."""

import numpy as np
import pytest

from game.sim.combat.statuses import apply_status
from game.sim.combat.work_limit import CONTACT_WORK, HIT_WORK, MIN_WORK_LIMIT, group_sources
from game.sim.queries.density import DensityGrid
from game.sim.shots.overload import BEAM_WORK
from tests.support import BattleHarness

UNLIMITED_SHOT_COUNT = 10**9
CROWD_RADIUS = 500


def create_crowd(is_limited, seed=0):
    harness, rng = BattleHarness(), np.random.default_rng(seed)
    distance, angle = CROWD_RADIUS * np.sqrt(rng.uniform(size=2000)), rng.uniform(0, 2 * np.pi, 2000)
    harness.spawn_enemies(distance * np.cos(angle), distance * np.sin(angle), health=1e12)
    harness.hero.invulnerable_end_tick = 10**6
    if not is_limited:
        harness.battle.max_shots = UNLIMITED_SHOT_COUNT
    return harness


def fire_scattered(harness, deck_text, count, **shot_overrides):
    """Fire `count` casts from seeded positions in the crowd."""
    first_row = len(harness.shots)
    harness.fire_deck(deck_text, copy_count=count, **shot_overrides)
    offsets = np.random.default_rng(first_row).uniform(-300, 300, (2, len(harness.shots) - first_row))
    harness.shots.x[first_row:] += offsets[0]
    harness.shots.y[first_row:] += offsets[1]


def count_hit_rows(harness):
    return sum(len(hits.damage) for hits in harness.events.hits)


def sum_weights_by_card(harness):
    return np.bincount(harness.battle.specs.card[harness.shots.spec], harness.shots.weight).tolist()


def run_both(deck_text, count, tick_count, **shot_overrides):
    """Return the harness of a run with the work limit, and that of the same run without it."""
    harnesses = create_crowd(is_limited=True), create_crowd(is_limited=False)
    for harness in harnesses:
        fire_scattered(harness, deck_text, count, **shot_overrides)
        harness.run_ticks(tick_count)
    return harnesses


BLAST = {"blast": 300.0, "ghost": 1.0, "lifetime": 0.02}


@pytest.mark.parametrize(
    ("deck_text", "count", "shot_overrides"),
    [
        ("dart", 3000, {"radius": 60.0, "pierce": 999.0}),
        ("dart", 1500, {"beam": 300.0, "radius": 20.0, "pierce": 999.0, "spread": 360.0}),
        ("dart", 100, BLAST),
        ("dart on_kill dart", 200, BLAST),
        ("rain_cloud", 60, {"area": 3.5, "blink": 0.0, "lifetime": 0.02}),
    ],
    ids=["shots", "beams", "blasts", "armed_blasts", "zones"],
)
def test_limited_pass_has_fewer_hit_rows_and_equal_damage(deck_text, count, shot_overrides):
    limited, unlimited = run_both(deck_text, count, 1, **shot_overrides)
    assert (
        count_hit_rows(limited) <= MIN_WORK_LIMIT / (CONTACT_WORK + HIT_WORK) < count_hit_rows(unlimited) / 2
    )
    assert sum(limited.get_hit_damages()) == pytest.approx(sum(unlimited.get_hit_damages()), rel=0.08)


def test_beams_merge_without_enemies(harness):
    harness.fire_deck("dart on_expire slow_dart", copy_count=10_000, beam=300.0, spread=360.0)
    harness.run_ticks()
    assert len(harness.events.beams[0].radius) <= MIN_WORK_LIMIT / BEAM_WORK
    assert harness.shots.weight.sum() == 10_000


def test_pass_below_limit_is_unchanged():
    limited, unlimited = run_both("dart", 2000, 3, pierce=3.0)
    assert limited.get_hit_damages() == unlimited.get_hit_damages()
    assert limited.battle.rng == unlimited.battle.rng


def test_merged_shots_conserve_weight_of_each_card():
    harness = create_crowd(is_limited=True)
    for deck_text, count in (("dart", 3000), ("slow_dart", 700), ("poison_dart", 1)):
        fire_scattered(harness, deck_text, count, radius=60.0, pierce=999.0)
    expected_weights = sum_weights_by_card(harness)
    harness.run_ticks(2)
    assert len(harness.shots) < 1000
    assert sum_weights_by_card(harness) == expected_weights


@pytest.mark.parametrize(
    ("deck_text", "count", "shot_overrides"),
    [
        ("dart on_hit slow_dart", 200, BLAST),
        ("dart on_expire slow_dart", 200, BLAST),
        ("dart on_near slow_dart", 2000, {"ghost": 1.0}),
    ],
)
def test_every_merged_source_releases_its_payload(deck_text, count, shot_overrides):
    limited, unlimited = run_both(deck_text, count, 1, **shot_overrides)
    assert limited.battle.rng != unlimited.battle.rng
    assert sum_weights_by_card(limited) == sum_weights_by_card(unlimited)
    assert sum_weights_by_card(limited)[limited.catalog.cards.index("slow_dart")] == count


@pytest.mark.parametrize(("deck_text", "pool_name"), [("rain_cloud", "zones"), ("pea_turret", "minions")])
def test_mass_spawn_conserves_emitter_weight(deck_text, pool_name):
    limited, unlimited = (
        getattr(harness.battle, pool_name).weight.sum()
        for harness in run_both(deck_text, 3000, 1, blink=0.0, lifetime=0.02)
    )
    assert limited == pytest.approx(unlimited, rel=1e-5)
    assert limited > 0


@pytest.mark.parametrize(
    ("max_reacting_x", "max_potency", "tolerance"), [(500, 1, 0), (0, 1, 0), (0, 2, 0.02)]
)
def test_limited_catalyst_hits_same_enemies(max_reacting_x, max_potency, tolerance):
    results = []
    for harness in create_crowd(is_limited=True), create_crowd(is_limited=False):
        for axis, centre in zip((harness.enemies.x, harness.enemies.y), harness.origin, strict=True):
            axis += (centre - axis) / 2
        rows = np.flatnonzero(harness.enemies.x < harness.origin[0] + max_reacting_x)
        potency = np.random.default_rng(0).uniform(1, max_potency, len(rows))
        for name in ("wet", "shock"):
            kind = harness.catalog.statuses.index(name)
            apply_status(harness.battle, harness.catalog, kind, rows, potency, np.zeros(len(rows), np.int32))
        results.append(harness.run_ticks().events)
    limited, unlimited = (events.status_damage[0] for events in results)
    limited_sources, unlimited_sources = (
        events.catalyst_reactions[0].links.from_enemy_id for events in results
    )
    assert limited_sources.tolist() != unlimited_sources.tolist()
    assert limited.enemy_id.tolist() == unlimited.enemy_id.tolist()
    assert limited.damage.sum() == pytest.approx(unlimited.damage.sum(), rel=tolerance)


@pytest.mark.parametrize("seed", range(5))
def test_group_sources_partitions_by_key_and_skips_cheap_sources(harness, seed):
    rng = np.random.default_rng(seed)
    keys, (x, y, weight) = rng.integers(0, 5, 4000), rng.uniform(1, 2000, (3, 4000))
    work = np.where(rng.uniform(size=4000) < 0.3, 1, rng.uniform(50, 150, 4000))
    representatives, group_ids = group_sources(harness.battle, keys, x, y, weight, work)
    assert group_ids[representatives].tolist() == list(range(len(representatives)))
    assert (keys[representatives][group_ids] == keys).all()
    assert (np.bincount(group_ids)[group_ids[work == 1]] == 1).all()
    assert work[representatives].sum() <= MIN_WORK_LIMIT


@pytest.mark.parametrize("radius", [20, 100, 900])
def test_density_estimate_is_close_to_exact_count(radius):
    enemies = create_crowd(is_limited=True).enemies
    x, y = np.random.default_rng(radius).uniform(1200, 2800, (2, 400))
    exact_count = (np.hypot(enemies.x - x[:, None], enemies.y - y[:, None]) < radius).sum()
    reach = np.full(400, float(radius))
    estimates = DensityGrid(enemies).estimate_counts(x, y, reach, reach, np.pi * reach * reach)
    assert estimates.sum() == pytest.approx(exact_count, rel=0.25)
