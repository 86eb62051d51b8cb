"""Tests for the effect of user settings on battle rendering."""

import numpy as np
import pytest

from game.content.records.settings import Settings
from game.sim.state.events import Events
from game.sim.state.pools import Loot
from game.view.resources.quality import QUALITY_PRESETS
from game.view.resources.signals import HERO_BODY_ID, Signal


def test_damage_numbers_follow_font_scale(view_harness):
    widths, events = [], Events()
    events.hero_damage = 888
    for scale in (0.5, 1.5):
        view_harness.app_context.settings.apply_settings(Settings(font_scale=scale))
        view_harness.scene.view.advance_time(1)
        view_harness.scene.view.handle_events(events, view_harness.battle_harness.battle, view_harness.camera)
        left, _, right, _ = view_harness.measure_effect_bounds()
        widths.append(right - left)
    assert widths[1] / widths[0] == pytest.approx(3, abs=0.2)


@pytest.mark.parametrize("look", ["death", "victory"])
def test_run_end_looks_are_graded_at_every_quality(view_harness, look):
    view_harness.effect_player.screen_effects.look_id = look
    view_harness.effect_player.screen_effects.advance_time(1)
    saturations = []
    for quality in QUALITY_PRESETS:
        view_harness.app_context.settings.apply_settings(Settings(quality=quality))
        saturations.append(np.ptp(view_harness.render_frame(is_graded=True)[330:390, 620:660], axis=2).mean())
    assert saturations == pytest.approx([saturations[-1]] * len(QUALITY_PRESETS), rel=0.08)


def measure_signal_intensity(view_harness, settings, name, subject):
    """Return the total pixel difference that one signal causes under `settings`."""
    view_harness.app_context.settings.apply_settings(settings)
    view_harness.scene.view.advance_time(20)
    before = view_harness.render_frame()
    signal = Signal(name, subject, np.array([2300.0]), 2000, from_x=2100, from_y=2000)
    view_harness.effect_player.handle_signal(signal, view_harness.battle_harness.battle, view_harness.camera)
    return abs(view_harness.render_frame() - before).sum()


@pytest.mark.parametrize(
    ("name", "subject", "is_friendly"),
    [
        ("beam", "fire", True),
        ("beam", "lightning", True),
        ("blast", "fire", True),
        ("catalyst_link", "conduction", True),
        ("slam", "", False),
    ],
)
def test_shot_opacity_affects_only_hero_effects(view_harness, name, subject, is_friendly):
    full_intensity, reduced_intensity = (
        measure_signal_intensity(view_harness, Settings(shot_opacity=opacity), name, subject)
        for opacity in (1, 0.1)
    )
    assert reduced_intensity / full_intensity == pytest.approx(0.15 if is_friendly else 1, abs=0.15)


def test_shot_opacity_affects_zones(view_harness):
    background, pixel_differences = view_harness.render_region(300, 0, 60), []
    view_harness.battle_harness.battle.zones.add(
        1, x=2300, y=2000, radius=50, spawn_tick=-60, expiry_tick=600
    )
    for opacity in (1, 0.2):
        view_harness.app_context.settings.apply_settings(Settings(quality="high", shot_opacity=opacity))
        pixel_differences.append(abs(view_harness.render_region(300, 0, 60) - background).sum())
    assert pixel_differences[1] / pixel_differences[0] == pytest.approx(0.2, abs=0.05)


def sample_brightness(view_harness, x, ticks):
    brightness_values = []
    for view_harness.battle_harness.battle.tick in ticks:
        brightness_values.append(view_harness.render_region(x, 0, 8).mean())
    return np.array(brightness_values)


def test_reduced_flashing_dims_hit_flash_and_disables_blink(view_harness):
    hero, (baseline,) = view_harness.battle_harness.hero, sample_brightness(view_harness, 0, [100])
    hero.last_hit_tick, hero.invulnerable_end_tick = 100, 160
    default_deltas = sample_brightness(view_harness, 0, [100, 120, 124]) - baseline
    view_harness.app_context.settings.apply_settings(Settings(quality="high", reduced_flashing=True))
    reduced_deltas = sample_brightness(view_harness, 0, [100, 120, 124]) - baseline
    assert reduced_deltas[0] < default_deltas[0] / 3
    assert abs(default_deltas[1] - default_deltas[2]) > 10 > 1 > abs(reduced_deltas[1] - reduced_deltas[2])
    assert abs(reduced_deltas[1]) > 10, "invulnerability must remain visible"


@pytest.mark.parametrize("is_reduced", [False, True])
def test_reduced_flashing_fades_expiring_loot_without_blink(view_harness, is_reduced):
    view_harness.app_context.settings.apply_settings(Settings(reduced_flashing=is_reduced))
    view_harness.battle_harness.battle.pickups.add(
        1, x=2300, y=2000, loot=Loot.GOLD, value=1, spawn_tick=-99, expiry_tick=100
    )
    assert (abs(np.diff(sample_brightness(view_harness, 300, range(0, 20, 2)))).max() < 15) == is_reduced


def test_reduced_flashing_weakens_sprite_tints(view_harness):
    def measure_tint(is_reduced):
        view_harness.app_context.settings.apply_settings(Settings(reduced_flashing=is_reduced))
        view_harness.scene.view.advance_time(20)
        before = view_harness.render_region(0, 0, 16)
        view_harness.play_effect("gilded", 0, 0, HERO_BODY_ID)
        return abs((view_harness.render_region(0, 0, 16) - before).mean(axis=(0, 1))).sum()

    assert measure_tint(is_reduced=True) < 0.6 * measure_tint(is_reduced=False)
