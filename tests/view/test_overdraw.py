from dataclasses import replace

import numpy as np
import pytest

from game.gfx.camera import Camera
from game.gfx.colour import Colour
from game.lab.sandbox.firing_range import FiringRange
from game.sim.state.battle import Loadout
from game.view.resources.quality import QUALITY_PRESETS
from game.view.resources.sprite_tables import SpriteTables
from game.view.sprites.shots import HeroShotLayer, compute_glow_opacity
from game.view.sprites.zones import build_zone_sprites
from game.wands.casting import CastContext, cast_standalone_deck
from tests.support import GAME_CATALOG, parse_test_deck

CAMERA = Camera(450, 300, 1, (0, 0, 400, 100))


def test_glow_fades_with_shot_coverage_of_view():
    def compute_test_glow(count, camera=CAMERA):
        return compute_glow_opacity(count * 20**2, camera)

    assert [round(compute_test_glow(count), 2) for count in (0, 30, 45, 60)] == [1, 1, 0.5, 0]
    assert compute_test_glow(60, replace(CAMERA, scale=0.5)) == 1


def test_oldest_overlapping_zones_render_only_at_high_quality(offscreen):
    battle, sprite_tables = (
        FiringRange(GAME_CATALOG, Loadout(), 1).battle,
        SpriteTables(GAME_CATALOG, offscreen.device.atlas),
    )
    battle.zones.add(10, x=450 + np.arange(10), y=300, radius=200, spawn_tick=np.arange(10), expiry_tick=999)
    battle.zones.add(1, x=2000, y=300, radius=200, spawn_tick=10, expiry_tick=999)

    def get_drawn_zone_indices(level):
        return (
            build_zone_sprites(battle, sprite_tables, 100, 0, CAMERA, QUALITY_PRESETS[level], 1).x - 450
        ).tolist()

    # With no limit on overdraw, the off-screen zone is left for the GPU to cull.
    assert get_drawn_zone_indices("high") == [*range(10), 1550]
    assert get_drawn_zone_indices("medium") == [7, 8, 9]


def test_firing_range_merges_excess_shots_and_preserves_weight():
    loadout = Loadout(
        decks=(parse_test_deck("loop_3 loop_3 halo halo potato_mine", "old_oak", GAME_CATALOG),)
    )
    limited_range, unlimited_range = (
        FiringRange(GAME_CATALOG, loadout, 1e9),
        FiringRange(GAME_CATALOG, loadout, 1e9),
    )
    unlimited_range.battle.max_shots = 20_000
    for _ in range(300):
        limited_range.advance_tick()
        unlimited_range.advance_tick()
    assert (
        2 * len(limited_range.battle.shots)
        < len(unlimited_range.battle.shots)
        == limited_range.battle.shots.weight.sum()
    )


@pytest.mark.parametrize("max_examined_shots", [4096, 1024])
def test_low_quality_samples_shots_stably_and_keeps_rare_cards(offscreen, monkeypatch, max_examined_shots):
    monkeypatch.setattr("game.view.sprites.shots.MAX_EXAMINED_SHOTS", max_examined_shots)
    device, camera = offscreen.device, Camera(640, 360, 1, (0, 0, 1280, 720))
    battle, sprite_tables = (
        FiringRange(GAME_CATALOG, Loadout(), 1).battle,
        SpriteTables(GAME_CATALOG, device.atlas),
    )
    sprite_tables.card_sprite[:] = sprite_tables.sprite_ids["fx_dot"]
    y, x = 10 + 12 * np.array(np.divmod(np.arange(3020), 100))
    for card, rows in (("pebble", slice(3000)), ("nuke", slice(3000, None))):
        spec = battle.specs.intern_volley(
            cast_standalone_deck(CastContext(GAME_CATALOG, battle.player.stats), card)
        )[0]
        count = len(x[rows])
        battle.shots.add(count, id=battle.shots.allocate_ids(count), spec=spec, x=x[rows], y=y[rows])
    layer = HeroShotLayer(device)

    def get_drawn_mask(level):
        device.set_camera(camera)
        device.clear(Colour(0, 0, 0))
        layer.update(battle, sprite_tables, camera, QUALITY_PRESETS[level])
        layer.draw(1, 0, 1)
        return np.array(device.capture_screenshot())[y, x, 0] > 60

    before = get_drawn_mask("lowest")
    battle.shots.remove(np.arange(5))
    assert (before[3000:].sum(), round(before.sum(), -2)) == (20, 600)
    assert (before ^ get_drawn_mask("lowest")).sum() < 6
    assert get_drawn_mask("medium").sum() == 3015
