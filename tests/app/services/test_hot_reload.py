"""Tests for hot reload. They write to a mod directory, so the checkout is never modified."""

import json
import time
from copy import copy
from types import SimpleNamespace

import numpy as np
import pytest

from game.app.platform.controls import Controls
from game.app.services.context import create_app_context
from game.app.services.hot_reload import FileWatcher
from game.audio.commands import ModSounds, Play
from game.campaign.commands import SetWand, StartWave
from game.campaign.waves.setup import compute_health_multiplier
from game.content.loading.loader import load_catalog
from game.core.paths import DATA_DIRECTORY, SHADER_DIRECTORY
from game.gfx.device import Device
from game.lab.bots.policies import Bot, play_until
from tests.app.driver import AppDriver
from tests.support import GAME_CATALOG, create_game, write_mod

GROUND_SHADER = (SHADER_DIRECTORY / "ground.frag").read_text()
SLIME = json.loads((DATA_DIRECTORY / "enemies" / "common.json").read_bytes())[0]
HOT_PEA = {
    "id": "hot_pea",
    "kind": "action",
    "sprite": "card_bouncing_pea",
    "element": "fire",
    "shot_sprite": "shot_pea",
    "shot": {"damage": 6},
}
HOT_PEA_NAME = 'msgid "SPELL_HOT_PEA_NAME"\nmsgstr "Hot Pea"\n'
SQUARE_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{0}">'
    '<rect width="{0}" height="{0}" fill="#00f"/></svg>'
)


class HotReloadDriver(AppDriver):
    def __init__(self, offscreen, mod_directory):
        game = create_game()
        game.apply(StartWave())
        play_until(game, Bot(0), lambda game: len(game.run.battle.enemies) > 0)
        super().__init__(offscreen, game, mods=[mod_directory])
        self.mod_directory = mod_directory

    def write_and_reload(self, name, content):
        self.app_context.assets.reload_files([write_mod(self.mod_directory, {name: content}) / name])
        return self.run_frames(2, 0)

    def get_pixel(self, x, y):
        return np.array(self.offscreen.device.capture_screenshot().getpixel((x, y)))


@pytest.fixture
def driver(offscreen, tmp_path):
    yield HotReloadDriver(offscreen, tmp_path)
    offscreen.device.shaders.directories = [SHADER_DIRECTORY]
    offscreen.device.shaders.reload_programs()


def test_shader_reload_applies_or_reports_line_and_keeps_program(driver):
    magenta_source = GROUND_SHADER.replace(
        "    f_colour =", "    ground = vec3(1.0, 0.0, 1.0);\n    f_colour ="
    )
    driver.run_frames(5, 0.1).write_and_reload("shaders/ground.frag", magenta_source)
    assert driver.get_pixel(500, 440).tolist() == [255, 0, 255]

    invalid_source = magenta_source.replace("1.0, 0.0, 1.0", "1.0, 0.0, oops")
    line = invalid_source[: invalid_source.index("oops")].count("\n") + 1
    (error,) = driver.write_and_reload(
        "shaders/ground.frag", invalid_source
    ).app_context.assets.errors.values()
    assert error.startswith(f"{driver.mod_directory / 'shaders' / 'ground.frag'}, line {line}: ")
    assert "oops" in error
    assert driver.get_pixel(500, 440).tolist() == [255, 0, 255]
    assert not driver.write_and_reload(
        "shaders/ground.frag", GROUND_SHADER.replace("\n", "\r\n").encode("utf-8-sig")
    ).app_context.assets.errors


def test_shader_include_error_names_included_file(driver):
    (error,) = driver.write_and_reload(
        "shaders/atlas.glsl", "\n\nnonsense here"
    ).app_context.assets.errors.values()
    assert "atlas.glsl, line 3" in error


@pytest.mark.parametrize("size_px", [16, 900])
def test_sprite_reload_applies_at_any_size(offscreen, tmp_path, size_px):
    isolated_offscreen = copy(offscreen)
    isolated_offscreen.device = Device(offscreen.device.context)
    driver = (
        HotReloadDriver(isolated_offscreen, tmp_path)
        .run_frames(5, 0.1)
        .write_and_reload("assets/sprites/hero.svg", SQUARE_SVG.format(size_px))
    )
    assert driver.get_pixel(640, 350).argmax() == 2
    assert driver.get_pixel(640, 350).tolist() == driver.get_pixel(625, 335).tolist()
    (error,) = driver.write_and_reload(
        "assets/sprites/hero.svg", "<svg>\n<oops"
    ).app_context.assets.errors.values()
    assert "hero.svg" in error
    assert "line 2" in error


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (SQUARE_SVG.format(99999), "its width must be"),
        (SQUARE_SVG.format(9).replace("<rect", '<image href="a.png"'), "links to"),
    ],
)
def test_oversized_or_linking_sprite_is_rejected(driver, source, expected):
    assert expected in str(
        driver.write_and_reload("assets/sprites/hero.svg", source).app_context.assets.errors
    )


def test_stat_reload_applies_to_battle_and_unranks_run(driver):
    battle = driver.run.battle
    driver.write_and_reload("looks.json", [{"id": "default", "saturation": 0}])
    assert driver.run.is_ranked
    driver.write_and_reload("enemies.json", [SLIME | {"health": 77}]).run_frames(20, 0.1)
    assert (driver.run.battle, driver.run.is_ranked) == (battle, False)
    assert battle.enemies.max_health.max() == 77 * compute_health_multiplier(GAME_CATALOG, 1)

    assert "enemies.json: line 2" in str(
        driver.write_and_reload("enemies.json", "[\n{,]").app_context.assets.errors
    )
    assert driver.app_context.resources.catalog.enemies["slime_basic"].health == 77


def test_reload_with_shifted_indices_keeps_battle_running(driver):
    tick, enemy_count = driver.run.battle.tick, len(driver.run.battle.enemies)
    driver.write_and_reload("enemies.json", [SLIME | {"attacks": [{"shots": 1}]}])
    assert (
        len(driver.app_context.resources.catalog.attack_columns.records)
        == len(GAME_CATALOG.attack_columns.records) + 1
    )
    assert (driver.run.battle.tick, len(driver.run.battle.enemies)) == (tick, enemy_count)
    assert driver.run_frames(5, 0.1).run.battle.tick > tick


def test_arena_reload_restarts_wave_with_notice(driver):
    arena_record = GAME_CATALOG.arenas[driver.run.battle.arena].model_dump(mode="json", exclude_unset=True)
    key = next(key for key, value in arena_record.items() if isinstance(value, list))
    arena_record[key][1] = arena_record[key][1].replace(".", "*", 1)
    assert driver.write_and_reload("arenas.json", [arena_record]).run.phase == "intro"
    assert driver.app_context.ui_host.toasts.pending_messages[-1][0] == GAME_CATALOG.text(
        "NOTICE_WAVE_RESTARTED", wave=1
    )


def test_removed_card_is_restored_with_its_file(driver):
    driver.write_and_reload("locale/en.po", HOT_PEA_NAME).write_and_reload("cards.json", [HOT_PEA])
    driver.app.run_scene.apply(SetWand(0, "sprout", ("pebble", "hot_pea@2")))
    decks = list(driver.run_frames(10, 0.1).run.decks)
    (driver.mod_directory / "cards.json").unlink()
    driver.app_context.assets.reload_files([driver.mod_directory / "cards.json"])
    assert driver.run_frames(2, 0.1).run.decks[0].slots[1] is None
    assert driver.write_and_reload("cards.json", [HOT_PEA]).run.decks == decks
    assert [wand.deck for wand in driver.run.battle.player.wands] == decks


@pytest.mark.parametrize("name", ["cards.json", "enemies.json"])
def test_retry_works_after_reload_on_death_screen(driver, name):
    driver.write_and_reload("locale/en.po", HOT_PEA_NAME).run.battle.player.hero.health = 0
    driver.run_frames(3, 1).write_and_reload(
        name, [HOT_PEA] if name == "cards.json" else [SLIME | {"attacks": [{"shots": 1}]}]
    )
    assert driver.click_control("retry").app.screen_id == "shop"


def test_watcher_detects_save_by_rename(tmp_path):
    changed_paths = set()
    with FileWatcher([tmp_path]) as watcher:
        for _ in range(400):
            (tmp_path / "draft").write_text("saved")
            (tmp_path / "draft").replace(tmp_path / "a.frag")
            time.sleep(0.1)
            if tmp_path / "a.frag" in (changed_paths := changed_paths | watcher.drain_changed_files()):
                break
    assert tmp_path / "a.frag" in changed_paths


def test_mod_sound_is_sent_to_mixer_and_played_by_binding(offscreen, tmp_path):
    sounds_path, binding = (
        "assets/audio/sounds/mine.json",
        {"id": "mine", "on": "interface", "sound": "quack"},
    )
    sound_record = {"bus": "ui", "layers": [{"hz": 700}]}
    mod_directory = write_mod(tmp_path, {sounds_path: {"quack": sound_record}, "bindings.json": [binding]})
    app_context, sent_commands = (
        create_app_context(offscreen.device, load_catalog([mod_directory]), Controls(), [mod_directory]),
        [],
    )
    app_context.audio.speaker = SimpleNamespace(send=sent_commands.extend)

    def save_and_run_frame(sound):
        sent_commands.clear()
        if sound:
            app_context.assets.reload_files(
                [write_mod(mod_directory, {sounds_path: {"quack": sound}}) / sounds_path]
            )
        app_context.ui_host.begin_frame(0).sounds.append("click")
        app_context.ui_host.end_frame(0)
        return sent_commands

    load_command = ModSounds((mod_directory / sounds_path,))
    assert save_and_run_frame(None).index(load_command) < sent_commands.index(Play("quack"))
    assert load_command in save_and_run_frame(sound_record | {"db": -3})
    assert load_command not in save_and_run_frame(sound_record | {"bus": "uii"})
    assert "mine.json: quack.bus: unknown bus" in app_context.assets.errors["sounds"]


def test_mod_ground_image_renders_and_reloads(offscreen, tmp_path):
    image_path, region = "assets/pictures/lagoon.svg", GAME_CATALOG.regions.records[0].model_dump(mode="json")
    mod_directory = write_mod(
        tmp_path, {image_path: SQUARE_SVG.format(64), "regions.json": [region | {"ground": "lagoon"}]}
    )
    game = create_game(catalog=load_catalog([mod_directory]))
    game.apply(StartWave())
    driver = AppDriver(offscreen, game, mods=[mod_directory])

    def get_dominant_channel():
        return np.median(
            driver.run_frames(5, 0.1).app_context.device.capture_screenshot(), axis=(0, 1)
        ).argmax()

    assert get_dominant_channel() == 2
    driver.app_context.assets.reload_files(
        [write_mod(mod_directory, {image_path: SQUARE_SVG.format(64).replace("#00f", "#f00")}) / image_path]
    )
    assert get_dominant_channel() == 0
