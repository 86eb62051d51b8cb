import gc
from collections import Counter

import moderngl
import numpy as np
import pytest

from game.audio.commands import Ambience, Layers, Music
from game.audio.mixer import Mixer
from game.campaign.commands import StartWave
from game.campaign.persistence.snapshot import compute_digest
from game.content.records.settings import Settings
from game.content.records.signals import SIGNALS
from game.gfx.camera import Camera
from game.lab.bots.policies import SkilledBot, play_until
from game.view.resources.quality import QUALITY_PRESETS
from game.view.resources.signals import HERO_BODY_ID
from tests.app.driver import AppDriver
from tests.campaign.persistence.test_snapshots import create_complex_game
from tests.support import GAME_CATALOG, TEST_CATALOG, create_game


def get_centre(bounds):
    return (bounds[0] + bounds[2]) / 2, (bounds[1] + bounds[3]) / 2


def test_world_effect_stays_in_position_and_expires(view_harness):
    view_harness.play_effect("blast", 300, -100)
    view_harness.battle_harness.run_ticks(20, x=-1)
    assert get_centre(view_harness.measure_effect_bounds()) == pytest.approx((300, -100), abs=4)
    view_harness.scene.view.advance_time(1)
    assert (view_harness.measure_effect_bounds(), len(view_harness.effect_player.air_particles)) == (None, 0)


@pytest.mark.parametrize(("socket", "offset_y"), [("head", -0.46 * 72 - 8), ("feet", 0.42 * 72 - 8)])
def test_socket_effect_follows_sprite_socket(view_harness, socket, offset_y):
    view_harness.play_effect("bubble", 0, 0, HERO_BODY_ID, socket)
    assert get_centre(view_harness.measure_effect_bounds()) == pytest.approx((0, offset_y), abs=3)
    view_harness.battle_harness.run_ticks(30, x=1)
    assert get_centre(view_harness.measure_effect_bounds()) == pytest.approx((100, offset_y), abs=3)


def test_target_effect_changes_only_target_sprite(view_harness):
    target_id, _ = view_harness.battle_harness.spawn_enemies([200, 260])
    view_harness.battle_harness.run_ticks(20)
    view_harness.play_effect("bruised", 0, 0, target_id)
    left, top, right, bottom = view_harness.measure_effect_bounds()
    assert 175 < left < right < 225
    assert -25 < top < bottom < 25


def test_link_effect_tracks_endpoints_and_survives_removal(view_harness):
    harness = view_harness.battle_harness
    first, second = harness.spawn_enemies([200, 400], [100, 100])
    harness.run_ticks(20)
    view_harness.play_effect("tether", 400, 100, second, from_body=first)
    assert view_harness.measure_effect_bounds() == pytest.approx((200, 100, 400, 100), abs=12)
    harness.enemies.y[1] -= 300
    assert view_harness.measure_effect_bounds() == pytest.approx((200, -200, 400, 100), abs=12)
    harness.enemies.remove(np.array([1]))
    assert view_harness.measure_effect_bounds() == pytest.approx((200, -200, 400, 100), abs=12)


@pytest.mark.parametrize("quality", QUALITY_PRESETS)
def test_screen_effect_tints_edges_at_every_quality(view_harness, quality):
    view_harness.app_context.settings.apply_settings(Settings(quality=quality))
    before = view_harness.render_frame(is_graded=True)
    view_harness.play_effect("pain", 0, 0)
    red_delta = (view_harness.render_frame(is_graded=True) - before)[..., 0]
    assert red_delta[:20, :20].mean() > 50
    assert abs(red_delta[400:440, 700:740]).mean() < 5


@pytest.mark.parametrize("effect", GAME_CATALOG.effects.records, ids=lambda effect: effect.id)
def test_every_effect_changes_pixels(view_harness, effect):
    view_harness.offscreen.size = 320, 180
    view_harness.camera = Camera(2000, 2000, 1, (0, 0, 320, 180))
    is_on_hero = effect.placement in ("socket", "target")
    view_harness.play_effect(
        effect.id,
        90,
        0,
        HERO_BODY_ID * is_on_hero,
        "head" * (effect.placement == "socket") or None,
        from_x=2000,
        from_y=1950,
    )
    assert view_harness.measure_effect_bounds(is_graded=effect.placement == "screen")


def test_every_signal_and_every_effect_is_bound():
    assert {binding.on for binding in GAME_CATALOG.bindings} == SIGNALS.keys()
    used_effects = {binding.effect for binding in GAME_CATALOG.bindings} | {
        recipe.vfx for recipe in GAME_CATALOG.recipes
    }
    assert used_effects - {None} == GAME_CATALOG.effects.indices.keys()
    assert len(GAME_CATALOG.effects) >= 40


def compute_saturation(frame):
    return np.ptp(frame, axis=2).mean()


LOOK_PREDICATES = {
    "underwater": lambda before, after: (after - before)[..., 2].mean() > 12,
    "boss": lambda before, after: after[:40, :40].mean() < 0.8 * before[:40, :40].mean(),
    "death": lambda before, after: compute_saturation(after) < 0.3 * compute_saturation(before),
    "victory": lambda before, after: (after - before)[..., 0].mean() > 6,
}


@pytest.mark.parametrize("look", LOOK_PREDICATES)
def test_look_transition_takes_400_ms(view_harness, look):
    screen, frames = view_harness.effect_player.screen_effects, [view_harness.render_frame(is_graded=True)]
    screen.look_id = look
    for _ in range(3):
        screen.advance_time(0.2)
        frames.append(view_harness.render_frame(is_graded=True))
    before, midpoint_mean, end_mean, settled_mean = (frame.mean(axis=(0, 1)) for frame in frames)
    assert LOOK_PREDICATES[look](frames[0], frames[2])
    assert (midpoint_mean, settled_mean) == (
        pytest.approx((before + end_mean) / 2, abs=1.5),
        pytest.approx(end_mean, abs=0.3),
    )


def test_bloom_brightens_pixels_near_highlights(view_harness):
    view_harness.play_effect("crit_star", 300, 0, scale=4)
    assert (view_harness.render_frame(is_graded=True) - view_harness.render_frame())[
        350:370, 950:965
    ].max() > 15


def test_form_swaps_hero_palette_except_skin(view_harness):
    def sample_helmet_and_cheek(form):
        view_harness.battle_harness.hero.form = form
        frame = view_harness.render_frame()
        return frame[322:338, 622:632].mean(axis=(0, 1)), frame[364:367, 622:625].mean(axis=(0, 1))

    (sky_helmet, sky_cheek), (earth_helmet, earth_cheek) = (
        sample_helmet_and_cheek(0),
        sample_helmet_and_cheek(1),
    )
    assert (sky_helmet[2] > sky_helmet[0], earth_helmet[0] > earth_helmet[2]) == (True, True)
    assert sky_cheek == pytest.approx(earth_cheek, abs=3)


@pytest.mark.parametrize("is_reduced", [False, True])
def test_large_flashes_stay_below_three_per_second(view_harness, is_reduced):
    view_harness.app_context.settings.apply_settings(Settings(reduced_flashing=is_reduced))
    screen, intensities = view_harness.effect_player.screen_effects, []
    for _ in range(600):
        screen.advance_time(1 / 60)
        view_harness.effect_player.play_feedback("boss_death")
        view_harness.play_effect("pain", 0, 0)
        intensities.append(screen.build_uniforms()["u_flash"] + screen.build_uniforms()["u_vignette"][3])
    assert 0 < (np.diff(intensities) > 0.02).sum() < 30
    assert (max(intensities) < 0.2) == is_reduced


@pytest.mark.parametrize(("preset", "lost_ticks"), [("clash", 1), ("perfect_parry", 12 * 0.75), ("thud", 0)])
def test_feedback_stops_or_slows_time(view_harness, preset, lost_ticks):
    view_harness.effect_player.play_feedback(preset)
    simulated_seconds = sum(
        view_harness.effect_player.screen_effects.advance_time(1 / 144) for _ in range(144)
    )
    assert 60 * (1 - simulated_seconds) == pytest.approx(lost_ticks, abs=0.05)


def test_wand_hits_and_normal_kills_never_stop_time():
    for binding in GAME_CATALOG.bindings:
        if binding.feedback and binding.on in ("hit", "crit", "blast", "beam", "catalyst", "death", "slam"):
            assert not (
                GAME_CATALOG.feedback[binding.feedback].hit_stop_sec
                or GAME_CATALOG.feedback[binding.feedback].slow_sec
            )


class MixingSpeaker:
    def __init__(self):
        self.mixer, self.received_commands = Mixer(), set()

    def send(self, commands):
        for command in commands:
            self.mixer.apply(command)
        self.received_commands.update(commands)


def test_wave_20_with_view_and_audio_keeps_digest_without_clipping(offscreen):
    offscreen.size = 128, 72
    rendered_game, headless_game = create_complex_game(20), create_complex_game(20)
    for game in (rendered_game, headless_game):
        game.apply(StartWave())
        game.run.battle.spawn_schedule.due_tick //= 6
    driver = AppDriver(offscreen, rendered_game, bot="skilled")
    driver.app_context.audio.speaker = speaker = MixingSpeaker()
    driver.app_context.settings.apply_settings(Settings(master_volume=1.0))
    samples = np.concatenate([(driver.run_frames(1, 0.1), speaker.mixer.render(0.1))[1] for _ in range(70)])

    assert 0.3 < abs(samples).max() < 1
    assert {Music("battle"), Music("boss"), Layers(1), Ambience("core")} <= speaker.received_commands
    assert len({getattr(command, "sound", "") for command in speaker.received_commands}) > 12
    play_until(
        headless_game,
        SkilledBot(5),
        lambda game: game.run.statistics.elapsed_ticks == rendered_game.run.statistics.elapsed_ticks,
    )
    assert compute_digest(rendered_game.run) == compute_digest(headless_game.run)


def test_long_run_leaks_no_effects_or_gpu_objects(offscreen, monkeypatch):
    monkeypatch.setattr(AppDriver, "rasterises_every_frame", True)
    offscreen.size = 128, 72
    game = create_game(catalog=TEST_CATALOG)
    driver = AppDriver(offscreen, game, bot="novice")

    def count_gpu_objects_after_wave(wave):
        while game.run.wave <= wave:
            if battle := game.run.battle:
                battle.spawn_schedule.due_tick //= 2
                battle.enemies.health -= 2 * battle.player.stats["enemy_health"]
                game.run.phase_ticks += 120 * (game.run.phase == "wave")
                effect_player, last_battle = driver.app.run_scene.arena.view.effect_player, battle
            driver.run_frames(1, 0.7 if not battle else 0.25)
        effect_player.time += 60
        effect_player.attached_particles.draw(last_battle, 1, effect_player.time)
        for particle_buffer in (effect_player.air_particles, effect_player.ground_particles):
            particle_buffer.draw(effect_player.time)
        assert (
            len(effect_player.attached_particles),
            len(effect_player.air_particles),
            len(effect_player.ground_particles),
        ) == (0, 0, 0)
        del effect_player
        gc.collect()
        gpu_types = (
            moderngl.Buffer,
            moderngl.Texture,
            moderngl.VertexArray,
            moderngl.Framebuffer,
            moderngl.Program,
        )
        return Counter(type(instance) for instance in gc.get_objects() if type(instance) in gpu_types)

    assert count_gpu_objects_after_wave(1) >= count_gpu_objects_after_wave(6)
