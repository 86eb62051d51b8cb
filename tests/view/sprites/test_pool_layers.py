"""The layers that draw enemies, shots and pickups from their pools' columns."""

import re
from pathlib import Path

import numpy as np
import pytest

from game.core.paths import SHADER_DIRECTORY
from game.gfx.data_texture import DATA_TEXTURE_WIDTH, RING_LENGTH, LookupTable
from game.gfx.shaders import PROGRAMS
from game.gfx.sprite_linking import ENEMY_SOURCE, INSTANCE_SOURCES
from game.sim.state.pools import AttackState, Loot
from game.view.sprites.enemy_layer import argsort_depths
from tests.support import write_mod

RELEASED_SHADER = Path(__file__).parents[2] / "fixtures/0.2.1/mods/shader/shaders/sprite.vert"
MINIMAL_SHADER = """#version 330 core
#include "atlas.glsl"
uniform mat4 u_camera;
layout(location = 0) in vec2 in_corner;
layout(location = 1) in float in_x; in highp float in_y, in_size;  /* in_tint is omitted */
in int in_sprite;
out vec2 v_point;
flat out vec4 v_colour, v_wash;
flat out float v_swap;
vec4 project(in vec2 point) { return u_camera * vec4(point, 0.0, 1.0); }
void main(void) {
    gl_Position = project(vec2(in_x, in_y) + local_point(in_sprite, in_corner) * in_size);
    v_point = atlas_point(in_sprite, in_corner);
    v_colour = vec4(1.0, 0.0, 1.0, 1.0);
    v_wash = vec4(0.0);
    v_swap = 0.0;
}
"""


@pytest.fixture
def override_sprite_shader(offscreen, tmp_path):
    shaders = offscreen.device.shaders

    def apply_override(source):
        shaders.directories = [SHADER_DIRECTORY, write_mod(tmp_path, {"sprite.vert": source})]
        shaders.set_defines((f"OVERRIDE_{shaders.version}",))

    yield apply_override
    shaders.directories = [SHADER_DIRECTORY]
    shaders.set_defines(())


def populate_battle(harness):
    """Add an enemy, a shot, a hostile shot and a pickup at x = 100, 200, 300 and 400."""
    harness.spawn_enemies(100)
    harness.enemies.spawn_tick = -99
    harness.fire_deck("pebble")
    harness.shots.x, harness.shots.y, harness.shots.radius = 2200, 2000, 10
    harness.spawn_hostile_shot(300)
    harness.battle.pickups.add(1, x=2400, y=2000, loot=Loot.HEART, value=1, spawn_tick=-99, expiry_tick=999)


def test_released_sprite_shader_mod_draws_same_frame(view_harness, override_sprite_shader):
    populate_battle(view_harness.battle_harness)
    expected_frame = view_harness.render_frame()
    override_sprite_shader(RELEASED_SHADER.read_text())
    assert (view_harness.render_frame() == expected_frame).all()


def test_sprite_shader_mod_applies_to_every_pool(view_harness, override_sprite_shader):
    populate_battle(view_harness.battle_harness)
    green_before = view_harness.render_frame()[360, 640:1140:100, 1]
    override_sprite_shader(MINIMAL_SHADER)
    green_after = view_harness.render_frame()[360, 640:1140:100, 1]
    assert green_after.max() < 3 < green_before.min()


def test_sprite_programs_leave_six_vertex_attributes_free(offscreen):
    for names in (pair for pair in PROGRAMS if pair[0] in INSTANCE_SOURCES):
        program = offscreen.device.shaders.get_program(*names)
        assert 1 <= sum(name.startswith("in_") for name in program) <= 16 - 6


def test_enemy_shader_uses_attack_state_values():
    constants = re.findall(r"\bATTACK_(\w+) = (\d+)", (SHADER_DIRECTORY / ENEMY_SOURCE).read_text())
    assert constants
    assert all(AttackState[name] == int(value) for name, value in constants)


def test_every_posed_attack_state_looks_distinct(view_harness):
    harness, regions = view_harness.battle_harness, set()
    harness.spawn_enemies(300, kind="gunner")
    enemies = harness.enemies
    enemies.spawn_tick, enemies.state_start_tick, enemies.state_end_tick = -99, -5, 10
    for state in AttackState:
        enemies.attack_state = state.value
        regions.add(view_harness.render_region(300, 0, 60).tobytes())
    assert len(regions) == len(AttackState)


def test_enemy_is_drawn_identically_from_any_row(view_harness):
    harness = view_harness.battle_harness
    harness.spawn_enemies(np.full(DATA_TEXTURE_WIDTH // 8, 1500))
    harness.spawn_enemies(300, kind="knight")
    harness.enemies.spawn_tick, harness.enemies.status_mask, harness.enemies.ward = -99, 0b101, 1
    expected_region = view_harness.render_region(300, 0, 80)
    harness.enemies.remove(np.arange(len(harness.enemies) - 1))
    assert (view_harness.render_region(300, 0, 80) == expected_region).all()
    harness.enemies.ward = 0
    assert (view_harness.render_region(300, 0, 80) != expected_region).any()


@pytest.mark.parametrize("bit", [0, 24, 30, 31, 32, 50])
def test_status_tint_follows_highest_bit(view_harness, bit):
    harness, sprite_tables = view_harness.battle_harness, view_harness.app_context.resources.sprite_tables
    sprite_tables.status_tint = np.zeros(64, np.uint32)
    sprite_tables.status_tint[bit + 1] = 0xFFFF00FF
    harness.spawn_enemies(300)
    harness.enemies.spawn_tick, harness.enemies.status_mask = -99, (2 << bit) - 1
    assert (abs(view_harness.render_region(300, 0, 10) - (255, 0, 255)).max(axis=2) < 10).any()


@pytest.mark.parametrize(
    ("count", "extent"), [(0, 1), (1, 1), (900, 3000), (5000, 4000), (70_000, 50_000), (9, 1e9)]
)
def test_depth_order_is_sorted_and_stable(count, extent):
    depths = np.random.default_rng(count).uniform(-extent / 4, extent, count).round().astype(np.float32)
    order = argsort_depths(depths)
    assert (np.sort(order) == np.arange(count)).all()
    if extent <= 4000:
        assert (order == depths.argsort(kind="stable")).all()
    assert (np.maximum.accumulate(depths[order]) - depths[order] <= extent / 20_000).all()


def test_lookup_table_uploads_only_changes_and_rotates_textures(offscreen, monkeypatch):
    written_textures, table = [], LookupTable(offscreen.device)
    monkeypatch.setattr(
        "moderngl.Texture.write", lambda texture, *_, **__: written_textures.append(texture.glo)
    )
    for value in range(RING_LENGTH + 1):
        table.set_columns(np.array([value]))
        table.set_columns(np.array([value]))
    assert (len(written_textures), len(set(written_textures))) == (RING_LENGTH + 1, RING_LENGTH)
    assert written_textures[0] == written_textures[-1]


def test_shot_columns_are_uploaded_without_copies(view_harness, monkeypatch):
    harness, uploads = view_harness.battle_harness, []
    populate_battle(harness)
    device = view_harness.offscreen.device
    monkeypatch.setattr(device, "upload_buffer", lambda _, data: uploads.append(id(data)))
    device.discard_frame()
    view_harness.scene.view.draw(harness.battle, view_harness.camera, 1)
    for pool in (harness.shots, harness.battle.hostile_shots):
        assert {id(pool.x), id(pool.y), id(pool.vx), id(pool.vy)} <= set(uploads)
