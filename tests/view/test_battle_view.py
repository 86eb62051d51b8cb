import numpy as np
import pytest

from game.app.platform.controls import Controls
from game.app.services.battle_theme import build_battle_theme
from game.app.services.context import create_app_context
from game.gfx.camera import Camera
from game.view.battle_view import BattleView
from game.view.camera_controller import CameraController
from tests.support import TEST_CATALOG

VIEWPORT = 0, 0, 1280, 720


def render_battle(offscreen, harness):
    app_context = create_app_context(offscreen.device, harness.catalog, Controls())
    view = BattleView(app_context.resources, build_battle_theme(app_context.resources.catalog))
    view.draw(harness.battle, Camera(harness.CENTRE_PX, harness.CENTRE_PX, 1, VIEWPORT), 1)
    return offscreen.device.capture_screenshot()


def test_hostile_shot_is_distinct_above_2000_friendly_shots(offscreen, harness):
    crop_bounds = 840 - 7, 360 - 7, 840 + 7, 360 + 7
    harness.spawn_hostile_shot(200)
    baseline = np.array(render_battle(offscreen, harness).crop(crop_bounds), int)

    rng = np.random.default_rng(0)
    for card in ("pebble", "fireball", "ice_shard", "spark_bolt", "venom_spit"):
        harness.fire_deck(card, copy_count=400)
    harness.shots.x, harness.shots.y = rng.normal([[2200], [2000]], 120, (2, 2000))
    crowded_image = render_battle(offscreen, harness)
    assert abs(np.array(crowded_image.crop(crop_bounds), int) - baseline).mean() < 2

    # In greyscale, no other region of the image is similar to the hostile shot's pattern.
    greyscale = np.array(crowded_image.convert("L"), float)[200:520, 700:980]
    patches = np.lib.stride_tricks.sliding_window_view(greyscale, (18, 18))
    differences = abs(patches - patches[151, 131]).mean(axis=(2, 3))
    differences[141:162, 121:142] = np.inf
    assert differences.min() > 25


def test_camera_zooms_out_with_enemy_count_down_to_limit(harness):
    def compute_zoom(count):
        harness.spawn_enemies(np.zeros(count - len(harness.enemies)))
        return CameraController(harness.battle, TEST_CATALOG).build_camera(harness.battle, VIEWPORT).scale

    assert (
        compute_zoom(30)
        == 1
        > compute_zoom(300)
        > compute_zoom(TEST_CATALOG.rules.battle.enemy_ceiling)
        == 0.6
    )


@pytest.mark.parametrize(
    ("enemy", "affix", "has_ring"),
    [("boss_colossus", "", True), ("mole_brute", "colossal", True), ("pumpkin", "", False)],
)
def test_elite_and_boss_spawn_warning_matches_body_width(view_harness, enemy, affix, has_ring):
    harness, affixes = view_harness.battle_harness, 1 << TEST_CATALOG.affixes.index(affix) if affix else 0
    background = view_harness.render_region(300, 0, 120)
    harness.battle.spawn_warnings.add(
        1, kind=TEST_CATALOG.enemies.index(enemy), affixes=affixes, x=2300, y=2000
    )
    width = (abs(view_harness.render_region(300, 0, 120) - background).max(axis=(0, 2)) > 6).sum()
    assert (width == pytest.approx(2 * harness.run_ticks().enemies.radius[0], abs=3)) == has_ring


def test_minions_fade_out_after_hero_death(view_harness):
    harness, view = view_harness.battle_harness, view_harness.scene.view
    background = view_harness.render_region(300, 0, 50)
    harness.fire_deck("pea_turret", x=300, lifetime=0.02)
    harness.run_ticks(20)
    pixel_differences = [abs(view_harness.render_region(300, 0, 50) - background).sum()]
    harness.hero.health = 0
    assert not harness.run_ticks().battle.minions
    for seconds in (0.02, 0.4, 0.6):
        view.advance_time(seconds)
        pixel_differences.append(abs(view_harness.render_region(300, 0, 50) - background).sum())
    assert np.array(pixel_differences) / pixel_differences[0] == pytest.approx([1, 1, 0.55, 0], abs=0.15)


def test_boss_renders_above_hero_shots(view_harness):
    harness = view_harness.battle_harness
    harness.spawn_enemies(300, kind="boss_colossus")
    harness.enemies.spawn_tick = -99
    baseline = view_harness.render_region(300, 0, 20)
    harness.fire_deck("venom_spit", copy_count=2000)
    harness.shots.x, harness.shots.y = np.random.default_rng(0).normal([[2300], [2000]], 40, (2, 2000))
    assert abs(view_harness.render_region(300, 0, 20) - baseline).mean() < 2
