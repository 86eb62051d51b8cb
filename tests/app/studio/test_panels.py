import shutil

import numpy as np

from game.app.cli.studio_commands import PANEL_NAMES
from game.app.studio.atlas_job import AtlasBuildJob
from game.app.studio.sources.edit_buffer import Notice
from game.app.studio.sources.field_reference import FieldReference
from game.audio.commands import BusGain, Reload
from game.core.paths import ASSET_DIRECTORY
from game.gfx.atlas_builder import GLYPH_FONT
from game.ui.toolkit import theme


def capture_pixels(studio_harness):
    return np.asarray(studio_harness.app_context.device.capture_screenshot()).astype(int)


def capture_scene_pixels(studio_harness):
    _, _, width, height = studio_harness.panels[studio_harness.studio.active_tab].scene.viewport
    return capture_pixels(studio_harness)[-height:, :width]


def test_every_panel_renders_beside_its_scene(studio_harness):
    assert tuple(studio_harness.panels) == PANEL_NAMES
    for tab in PANEL_NAMES:
        studio_harness.open_tab(tab)
        panel_pixels = capture_pixels(studio_harness)[30:, -190:]
        assert (panel_pixels == np.rint(np.array(theme.PANEL_FILL[:3]) * 255)).all(axis=2).mean() > 0.1
        assert panel_pixels.max() > 200
        assert capture_scene_pixels(studio_harness).std() > 5
    studio_harness.panels["shaders"].is_showing_looks = True
    studio_harness.open_tab("shaders")


def test_constant_edit_changes_image_and_recompiles_one_shader(studio_harness):
    studio_harness.studio.playback.is_paused = True
    studio_harness.open_tab("shaders")
    before, sprite_program = (
        capture_scene_pixels(studio_harness).mean(),
        studio_harness.app_context.shaders.get_program("sprite.vert", "sprite.frag"),
    )
    FieldReference(studio_harness.edit_buffer, "ground.vert", "LAMP_COLOUR").set_value((3, 3, 3))
    studio_harness.run_frames()
    assert capture_scene_pixels(studio_harness).mean() > before + 5
    assert studio_harness.app_context.shaders.get_program("sprite.vert", "sprite.frag") is sprite_program
    studio_harness.edit_buffer.revert_edits()
    studio_harness.edit_buffer.notice = Notice()
    studio_harness.run_frames()
    assert abs(capture_scene_pixels(studio_harness).mean() - before) < 1


def test_effect_preview_plays_every_placement(studio_harness):
    scene = studio_harness.open_tab("effects").scene
    probes = {
        "world": lambda effect_player: len(effect_player.air_particles) + len(effect_player.ground_particles),
        "socket": lambda effect_player: len(effect_player.attached_particles),
        "link": lambda effect_player: len(effect_player.attached_particles),
        "target": lambda effect_player: len(effect_player.tints),
        "screen": lambda effect_player: effect_player.screen_effects.build_uniforms()["u_vignette"][3],
    }
    for placement, probe in probes.items():
        scene.select_record(
            "effects",
            next(
                effect.id
                for effect in studio_harness.app_context.resources.catalog.effects
                if effect.placement == placement
            ),
        )
        studio_harness.run_frames(1, 0.03)
        assert probe(scene.arena.view.effect_player) > 0
    scene.select_record("feedback", "boss_death")
    studio_harness.run_frames(1, 0.03)
    assert scene.arena.view.effect_player.screen_effects.build_uniforms()["u_flash"] > 0


def test_socket_drag_updates_position(studio_harness):
    panel = studio_harness.open_tab("atlas")
    x, y = studio_harness.app_context.resources.catalog.get_socket(panel.scene.sprite, "hand")
    start = panel.rig_view.handle_positions["hand socket"]
    studio_harness.drag_mouse(start, start - 30j)
    new_x, new_y = studio_harness.app_context.resources.catalog.get_socket(panel.scene.sprite, "hand")
    assert abs(new_x - x) < 0.02
    assert new_y < y - 0.05


def test_atlas_rebuild_installs_files_only_on_success(studio_harness, tmp_path):
    assets_directory, output_directory = tmp_path / "assets", tmp_path / "built"
    for directory in (assets_directory / "sprites", assets_directory / "fonts", output_directory):
        directory.mkdir(parents=True)
    shutil.copy(ASSET_DIRECTORY / GLYPH_FONT, assets_directory / GLYPH_FONT)
    panel, before = studio_harness.open_tab("atlas"), studio_harness.app_context.device.atlas

    def rebuild_atlas(svg):
        (assets_directory / "sprites" / "dot.svg").write_text(svg)
        panel.build_job = AtlasBuildJob(assets_directory, output_directory)
        panel.build_job.process.wait()
        studio_harness.run_frames(2)

    rebuild_atlas("<svg")
    assert "dot.svg" in studio_harness.edit_buffer.notice.text
    assert not list(output_directory.iterdir())
    rebuild_atlas('<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><circle r="4"/></svg>')
    assert '"dot"' in (output_directory / "atlas.json").read_text()
    assert studio_harness.app_context.device.atlas is not before


def test_event_drag_snaps_to_ticks_and_updates_preview(studio_harness):
    panel = studio_harness.open_tab("clips")
    clip = panel.scene.clip
    index = [event.kind for event in clip.events].index("hitbox")
    span = clip.get_tick_range(clip.events[index])
    centre_tick = (span.start + span.stop) / 2
    studio_harness.drag_mouse(
        panel.timeline.compute_position(centre_tick, index + 2.5),
        panel.timeline.compute_position(centre_tick + 3.2, index + 2.5),
    )
    clip = panel.scene.clip
    assert clip.get_tick_range(clip.events[index]) == range(span.start + 3, span.stop + 3)
    assert panel.scene.age_ticks == span.start + 3


def test_clip_scrub_clamps_to_last_tick(studio_harness):
    scene = studio_harness.open_tab("clips").scene
    for clip in studio_harness.app_context.resources.catalog.clips:
        scene.select_clip(clip.id)
        scene.pause_at_tick(clip.duration_ticks)
        assert scene.age_ticks == clip.duration_ticks - 1
    FieldReference(studio_harness.edit_buffer, "clips", clip.id, ("duration_sec",)).set_value(0.05)
    studio_harness.run_frames()
    assert scene.age_ticks == 2


def test_gain_edit_applies_immediately_and_save_reloads_mix(studio_harness):
    panel, audio_commands = studio_harness.panels["buses"], studio_harness.app_context.audio.commands
    FieldReference(studio_harness.edit_buffer, "mix", "buses", ("ui", "db")).set_value(-10)
    FieldReference(
        studio_harness.edit_buffer, "mix", "snapshots", (panel.snapshot_name, "db", "ui")
    ).set_value(-2)
    panel.update()
    assert BusGain("ui", -12) in audio_commands
    studio_harness.edit_buffer.save_edits()
    panel.update()
    assert BusGain("ui", -10) in audio_commands[audio_commands.index(Reload()) :]
