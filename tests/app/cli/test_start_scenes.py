"""Tests for the scenes that the CLI opens in a fake window: snapshots, builds, crashes and mods."""

import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from game.app import launch
from game.app.platform.controls import Controls
from game.app.services.mods import list_mod_directories
from game.campaign.builds.builds import extract_build, fit_build
from game.campaign.builds.codes import decode_build, encode_build
from game.campaign.commands import SlotAddress
from game.campaign.persistence.snapshot import compute_digest
from game.campaign.persistence.snapshot_file import open_snapshot
from game.storage.user_data import UserDataStore
from tests.app.cli.test_cli import run_cli
from tests.app.driver import AppDriver
from tests.support import GAME_CATALOG, create_game

EXAMPLE_MOD = Path(__file__).parents[3] / "examples" / "angry_radish"
TANK_BUILD = fit_build(GAME_CATALOG, GAME_CATALOG.get_preset_build("tank"))


class FakeWindow(AppDriver):
    def __init__(self, offscreen, create_application):
        self.offscreen, self.controls = offscreen, Controls()
        self.app = create_application(offscreen.device, self)
        self.app_context, self.ui = self.app.app_context, self.app.app_context.ui


@pytest.fixture
def cli_runner(offscreen, monkeypatch):
    """A function that runs the CLI and passes its `FakeWindow` to `run_actions`."""
    offscreen.size = 320, 180

    def run_cli_with_actions(run_actions, *arguments):
        def run_in_window(_title, _size, create_application):
            run_actions(window := FakeWindow(offscreen, create_application).run_frames())
            return window.app

        monkeypatch.setattr(launch, "run_in_window", run_in_window)
        return run_cli(*arguments)

    return run_cli_with_actions


def test_snapshot_key_writes_three_files_that_reopen_without_saving(offscreen, home_directory, cli_runner):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        driver = AppDriver(offscreen, user_data=user_data).click_control("heroes").click_control("begin")
        shop_digest = compute_digest(driver.run)
        driver.press_keys("G").run_frames(30, 0.1).press_keys("Escape", "F5")
        tick_digest, run = compute_digest(driver.run), driver.run
        driver.app.leave_scene()
    (directory,) = (home_directory / "snapshots").iterdir()
    assert str(directory) in driver.app_context.ui_host.toasts.pending_messages[-1][0].replace("/ ", "/")
    assert compute_digest(open_snapshot(directory / "tick.snapshot", GAME_CATALOG).game.run) == tick_digest
    assert compute_digest(open_snapshot(directory / "wave.snapshot", GAME_CATALOG).game.run) == shop_digest
    assert extract_build(open_snapshot(directory / "build.snapshot", GAME_CATALOG).game.run) == extract_build(
        run
    )
    saved_files = {file: file.read_bytes() for file in home_directory.glob("run_*")}

    def run_actions(window):
        assert (window.app.screen_id, window.run.statistics.elapsed_ticks) == (
            "pause",
            run.statistics.elapsed_ticks,
        )
        assert not window.run.is_ranked
        window.press_keys("Escape").run.battle.player.hero.health = 0
        assert (
            window.run_frames(40, 0.1).click_control("begin").click_control("begin").app.screen_id == "heroes"
        )

    assert cli_runner(run_actions, "play", "--snapshot", directory / "tick.snapshot").exit_code == 0
    assert saved_files == {file: file.read_bytes() for file in home_directory.glob("run_*")}


def test_snapshot_write_failure_shows_toast(offscreen, home_directory):
    home_directory.write_text("a file, and no folder")
    driver = AppDriver(offscreen, create_game()).press_keys("F5")
    assert driver.app_context.ui_host.toasts.pending_messages[-1][0] == GAME_CATALOG.text(
        "TOAST_NO_SNAPSHOT", folder=home_directory
    )


@pytest.mark.parametrize("corrupts_state", [False, True])
def test_crash_message_command_reopens_scene(cli_runner, corrupts_state):
    observed = []

    def raise_crash(window):
        observed.append(window.press_keys("G").run_frames(30, 0.1).run.statistics.elapsed_ticks)
        if corrupts_state:
            window.run.battle.player.hero.x = float("nan")
        raise ZeroDivisionError("a bug")

    message = cli_runner(raise_crash, "play", "--wave", 1, "--mod", EXAMPLE_MOD).stderr
    assert "the game crashed (ZeroDivisionError: a bug)" in message
    command = shlex.split(message.partition("Reopen the scene with: potato ")[2])
    result = cli_runner(
        lambda window: observed.extend((window.app.screen_id, window.run.statistics.elapsed_ticks)), *command
    )
    assert (result.exit_code, observed[1:]) == (0, ["shop", 0] if corrupts_state else ["pause", observed[0]])


@pytest.mark.parametrize(
    ("arguments", "screen"),
    [
        (("play", "--build", encode_build(TANK_BUILD)), "shop"),
        (("lab", "--build", encode_build(TANK_BUILD)), "lab"),
        (("lab", "--preset", "Tank"), "lab"),
    ],
)
def test_build_option_opens_run_or_lab(cli_runner, arguments, screen):
    observed = []
    cli_runner(
        lambda window: observed.extend((window.app.screen_id, extract_build(window.app.scene.game.run))),
        *arguments,
    )
    assert observed == [screen, TANK_BUILD]


def test_replay_command_opens_viewer(cli_runner, tmp_path):
    run_cli("sim", "--waves", 1, "--bot", "idle", "--record", file := tmp_path / "run.replay")
    observed = []
    cli_runner(lambda window: observed.append(window.app.screen_id), "replay", file)
    assert observed == ["replay"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("lab", "--preset", "tnak"), "did you mean 'tank'"),
        (("lab", "--preset", "tank", "--build", "x"), "either"),
        (("play", "--build", ""), "mistyped"),
        (("play", "--snapshot", __file__), "not a snapshot"),
        (("play", "--snapshot", __file__, "--wave", 3), "has its own wave"),
        (("replay", __file__), "not a replay"),
    ],
)
def test_invalid_arguments_are_rejected_before_window_opens(cli_runner, arguments, message):
    assert message in cli_runner(lambda _: pytest.fail("a window was opened"), *arguments).stderr


def test_pause_and_ending_screens_copy_build_code(offscreen):
    driver = AppDriver(offscreen, create_game()).press_keys("G", "Escape").click_control("copy_code")
    assert decode_build(GAME_CATALOG, driver.clipboard) == extract_build(driver.run)
    driver.clipboard, driver.press_keys("Escape").run.battle.player.hero.health = "", 0
    assert driver.run_frames(40, 0.1).click_control("copy_code").app.screen_id == "died"
    assert decode_build(GAME_CATALOG, driver.clipboard) == extract_build(driver.run)


def test_installed_mods_sort_by_name_before_explicit_mods(home_directory, tmp_path):
    for name in ("b", "a", "c", ".git"):
        (home_directory / "mods" / name).mkdir(parents=True)
    (home_directory / "mods" / "notes.txt").touch()
    assert [mod.name for mod in list_mod_directories([home_directory / "mods" / "a", tmp_path])] == [
        "b",
        "c",
        "a",
        tmp_path.name,
    ]


def test_installed_example_mod_is_simulated_and_rendered(home_directory, cli_runner, offscreen):
    shutil.copytree(EXAMPLE_MOD, home_directory / "mods" / EXAMPLE_MOD.name)

    def run_actions(window):
        window.press_keys("`").submit_line("/wand 1 sprout radish_toss").press_keys("`").hover_control(
            SlotAddress(0, 0)
        )
        window.press_keys("G").run_frames(90, 0.1)
        run, catalog = window.run, window.app_context.resources.catalog
        assert set(run.battle.enemies.kind.tolist()) == {catalog.enemies.index("radish")}
        assert run.statistics.damage_by_card["radish_toss"] > 0
        run.battle.enemies.x[:], run.battle.enemies.y[:] = (
            run.battle.player.hero.x + 200,
            run.battle.player.hero.y,
        )
        offscreen.size = 1280, 720
        pixels = np.asarray(window.run_frames(1).app_context.device.capture_screenshot().convert("RGB"), int)[
            320:400, 800:880
        ]
        red, green, _ = pixels.transpose(2, 0, 1)
        assert ((red > 1.5 * green) & (red > 170)).sum() > 100

    assert cli_runner(run_actions, "play", "--wave", 1, "--seed", 1).stderr == ""
