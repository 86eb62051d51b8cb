"""Tests terrain. In the "yard" arena a wall spans x = 224 to 288 and y = -160 to 160 from the hero."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.core.clock import NEVER_TICK
from game.core.terrain import CELL_SIZE
from game.sim.queries.terrain import find_open_positions
from tests.support import GAME_CATALOG, TEST_CATALOG, BattleHarness


@pytest.fixture
def yard_harness():
    return BattleHarness(arena_or_size=TEST_CATALOG.arenas["yard"])


@pytest.mark.parametrize(
    "arena_record", GAME_CATALOG.arenas.records, ids=lambda arena_record: arena_record.id
)
def test_walkers_reach_hero_in_corners_and_dead_ends(arena_record):
    """Each walker starts opposite the hero. `dead_end` is the open tile with the most adjacent walls."""
    solid = np.pad(arena_record.terrain.solid_mask, 1)
    adjacent_wall_counts = (
        solid[:-2, 1:-1] * 1 + solid[2:, 1:-1] + solid[1:-1, :-2] + solid[1:-1, 2:]
    ) * ~solid[1:-1, 1:-1]
    dead_end = (np.argwhere(adjacent_wall_counts == adjacent_wall_counts.max())[0, ::-1] + 0.5) * 64
    for x, y in [*product((0, arena_record.size[0]), (0, arena_record.size[1])), dead_end]:
        harness = BattleHarness(arena_or_size=arena_record)
        hero_position = find_open_positions(harness.battle, arena_record, np.array([x]), np.array([y]))
        harness.hero.x, harness.hero.y = np.concatenate(hero_position).tolist()
        start = find_open_positions(
            harness.battle,
            arena_record,
            np.array([arena_record.size[0] - x]),
            np.array([arena_record.size[1] - y]),
        )
        harness.spawn_enemies(start[0] - harness.origin[0], start[1] - harness.origin[1], kind="walker")
        harness.enemies.speed = 12
        while not harness.run_ticks(10).events.hero_damage:
            assert harness.battle.tick < 900, f"not reached at {x}, {y}"


def test_walkers_avoid_walls_and_flyers_cross_them(yard_harness):
    yard_harness.hero.invulnerable_end_tick = NEVER_TICK
    walker, bat = (
        yard_harness.spawn_enemies(400, kind="walker"),
        yard_harness.spawn_enemies(400, kind="ghost_onion"),
    )
    yard_harness.enemies.state_end_tick = NEVER_TICK
    paths = np.array(
        [
            (yard_harness.run_ticks(5).get_enemy_position(walker), yard_harness.get_enemy_position(bat))
            for _ in range(150)
        ]
    )
    assert (abs(paths[:, 0, 1]).max() > 160, abs(paths[:, 1, 1]).max() < 30) == (True, True)
    assert np.hypot(*paths[-1].T).max() < 60


@given(st.lists(st.tuples(st.floats(-1, 1), st.floats(-1, 1)), min_size=6, max_size=6), st.integers(200, 600))
def test_hero_never_overlaps_wall(directions, speed):
    yard_harness = BattleHarness(arena_or_size=TEST_CATALOG.arenas["yard"], move_speed=speed)
    for x, y in [(1, 0), *directions]:
        yard_harness.run_ticks(24, x=x, y=y)
        assert (
            TEST_CATALOG.arenas["yard"].terrain.sample_point(yard_harness.hero.x, yard_harness.hero.y)[1]
            > 16 - CELL_SIZE
        )


@pytest.mark.parametrize("speed", [200, 600, 5000, 20_000])
def test_wall_stops_shot_at_any_speed(yard_harness, speed):
    front_enemy, rear_enemy = yard_harness.spawn_enemies([150, 330])
    yard_harness.fire_deck("dart", speed=speed, pierce=5)
    assert (
        len(yard_harness.run_ticks(150).get_hit_damages(front_enemy)),
        yard_harness.get_hit_damages(rear_enemy),
        len(yard_harness.events.wall_hits),
    ) == (1, [], 1)


def test_bouncing_shot_reflects_off_wall(yard_harness):
    enemy = yard_harness.spawn_enemies(-100)
    yard_harness.fire_deck("dart", x=50, bounce=1)
    assert len(yard_harness.run_ticks(80).get_hit_damages(enemy)) == 1


def test_wall_blocks_hostile_shots_and_line_of_sight(yard_harness):
    yard_harness.spawn_hostile_shot(400, vx=-8)
    yard_harness.spawn_enemies(400, kind="gunner")
    assert (yard_harness.run_ticks(300).events.windups, yard_harness.events.hero_damage) == ([], 0)
    yard_harness.spawn_enemies(0, 300, kind="gunner")
    assert yard_harness.run_ticks(200).events.hero_damage == 7


def test_shell_passes_over_wall(yard_harness):
    yard_harness.spawn_enemies(400, kind="acorn_mortar")
    yard_harness.enemies.speed = 0
    assert yard_harness.run_ticks(260).events.hero_damage == 12


def test_wands_prefer_visible_enemy(yard_harness):
    _, visible_enemy = yard_harness.spawn_enemies([310, 0], [0, 420])
    yard_harness.equip_wand("dart")
    assert (
        len(yard_harness.run_ticks(90).get_hit_damages(visible_enemy))
        == len(yard_harness.get_hit_damages())
        > 0
    )


def test_water_slows_walkers_and_applies_wet(yard_harness):
    wet_enemy, dry_enemy = yard_harness.spawn_enemies([0, -150], [380, -400], kind="walker")
    yard_harness.run_ticks(40)
    assert 380 - yard_harness.get_enemy_position(wet_enemy)[1] < 0.7 * (
        400 + yard_harness.get_enemy_position(dry_enemy)[1]
    )
    assert yard_harness.enemies.status_mask.tolist() == [TEST_CATALOG.statuses.compute_mask(["wet"]), 0]
