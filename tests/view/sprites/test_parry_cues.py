from itertools import combinations

import numpy as np
import pytest

from game.sim.state.pools import AttackState
from game.view.sprites.telegraphs import Telegraphs
from tests.support import TEST_CATALOG


def find_attack_index(parry, field_name):
    return next(
        index
        for index, record in enumerate(TEST_CATALOG.attack_columns.records)
        if record.parry == parry and getattr(record, field_name)
    )


def spawn_winding_up_enemy(harness, x, attack_index):
    row, enemies = harness.get_enemy_row(harness.spawn_enemies(x, kind="gunner")), harness.enemies
    enemies.attack[row], enemies.attack_state[row], enemies.state_end_tick[row] = (
        attack_index,
        AttackState.WINDING_UP.value,
        60,
    )
    enemies.heading_x[row], enemies.aim_x[row], enemies.aim_y[row] = -1, harness.hero.x, harness.hero.y


def get_badge_names(view_harness):
    sprite_tables = view_harness.app_context.resources.sprite_tables
    badge_batches = Telegraphs(
        view_harness.battle_harness.battle, TEST_CATALOG, view_harness.camera
    ).build_badge_sprites(sprite_tables, 1)
    return [
        list(sprite_tables.sprite_ids)[sprite] for frames in badge_batches[:1] for sprite in frames.sprite
    ]


def test_hostile_shot_outline_differs_by_parry_type(view_harness):
    sprite_tables, outlines = view_harness.app_context.resources.sprite_tables, []
    sprite_tables.attack_sprite[:] = sprite_tables.sprite_ids["shot_enemy_dart"]
    background = view_harness.render_region(300, 0, 30)
    view_harness.battle_harness.spawn_hostile_shot(300)
    for parry in ("any", "perfect", "none"):
        view_harness.battle_harness.battle.hostile_shots.attack[0] = find_attack_index(parry, "shots")
        outlines.append(abs(view_harness.render_region(300, 0, 30) - background).max(axis=2) > 6)
    assert min((first != second).sum() for first, second in combinations(outlines, 2)) > 150


@pytest.mark.parametrize(
    ("parry", "field_name", "expected_badges"),
    [
        ("any", "shots", []),
        ("any", "dash_speed", []),
        ("perfect", "shots", ["parry_perfect"]),
        ("perfect", "slam_radius", ["parry_perfect"]),
        ("none", "shots", ["parry_none"]),
        ("none", "shockwave_radius", ["parry_none"]),
    ],
)
def test_attacker_shows_badge_only_for_restricted_parry(view_harness, parry, field_name, expected_badges):
    for x in (-300, 300):
        spawn_winding_up_enemy(view_harness.battle_harness, x, find_attack_index(parry, field_name))
    assert get_badge_names(view_harness) == 2 * expected_badges


def test_shockwave_badge_faces_hero(view_harness):
    shockwave_fields = {
        "x": 2400,
        "y": 2000,
        "radius": 200,
        "attack": find_attack_index("none", "shockwave_radius"),
    }
    background = view_harness.render_region(180, 0, 4)
    view_harness.battle_harness.battle.shockwaves.add(1, **shockwave_fields)
    assert np.max(view_harness.render_region(180, 0, 4) - background) > 100
    assert get_badge_names(view_harness) == ["parry_none"]
