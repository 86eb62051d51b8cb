import json
import shutil

import pytest

from game.campaign.commands import SetWand, StartWave
from game.campaign.persistence.archive import decompress_bytes
from game.campaign.persistence.snapshot import compute_digest
from game.content.loading.loader import load_catalog
from game.lab.bots.policies import NoviceBot, play_waves
from game.lab.replay.playback import ReplayPlayback
from game.lab.replay.recording import ReplayRecorder
from game.sim.state.tick_context import TickInput
from game.storage.user_data import UserDataStore
from tests.app.cli.test_cli import run_cli
from tests.app.cli.test_start_scenes import EXAMPLE_MOD
from tests.app.driver import AppDriver
from tests.support import GAME_CATALOG, create_game, write_mod
from tests.test_released_files import RELEASE_DIRECTORY
from tests.ui.test_languages import LANGUAGES, TextRecorder


@pytest.fixture(autouse=True)
def _small_window(offscreen):
    offscreen.size = 160, 90


@pytest.fixture(scope="module")
def two_wave_replay():
    recorder = ReplayRecorder(create_game())
    play_waves(recorder.game, NoviceBot(1), 2, apply_command=recorder.apply)
    return recorder.to_bytes()


def start_run(offscreen, user_data):
    return AppDriver(offscreen, user_data=user_data).click_control("heroes").click_control("begin")


def wait_for_seek(driver):
    while driver.app.scene.transport.seek_target_tick is not None:
        driver.run_frames(1, 0)
    return driver.app.scene.playback.tick


@pytest.mark.parametrize("interruption", ["quit in the wave", "killed in the wave", "quit in the shop"])
def test_resumed_run_produces_complete_replay(offscreen, home_directory, interruption):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        driver = start_run(offscreen, user_data)
        start_digest = compute_digest(driver.run)
        driver.click_control(("offer", 0))
        if "wave" in interruption:
            driver.press_keys("G").controls.handle_key("D", is_down=True)
            driver.run_frames(30, 0.1)
        if "quit" in interruption:
            driver.app.leave_scene()
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        driver = AppDriver(offscreen, user_data=user_data).click_control("continue")
        driver.press_keys("G" if driver.app.screen_id == "shop" else "Escape").press_keys("W").run_frames(
            10, 0.1
        ).press_keys("Escape")
        end_digest = compute_digest(driver.run)
        driver.click_control("give_up").click_control("give_up").click_control("to_title")
        user_data.flush()
        playback = ReplayPlayback.open_file(
            user_data.find_replay_path(user_data.profile.history[0]), GAME_CATALOG
        )
        assert compute_digest(playback.game.run) == start_digest
        assert (playback.find_divergence(), compute_digest(playback.game.run)) == (None, end_digest)

        driver.click_control("records").click_control("RECORDS_HISTORY").click_control("watch")
        assert driver.app.screen_id == "replay"
        assert "watch" in driver.press_keys("Escape").ui.control_rects
        user_data.find_replay_path(user_data.profile.history[0]).write_bytes(b"corrupt")
        assert driver.click_control("watch").app.screen_id == "records"
        assert driver.app_context.ui_host.toasts.pending_messages[-1][0] == GAME_CATALOG.text(
            "REPLAY_UNREADABLE"
        )


def test_records_screen_reports_newer_replay_version(offscreen, home_directory):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        driver = start_run(offscreen, user_data).press_keys("G").run_frames(5, 0.1).press_keys("Escape")
        driver.click_control("give_up").click_control("give_up").click_control("to_title")
        user_data.flush()
        file = user_data.find_replay_path(user_data.profile.history[0])
        header, body = decompress_bytes(file.read_bytes()).split(b"\n", 1)
        file.write_bytes(json.dumps(json.loads(header) | {"version": 99}).encode() + b"\n" + body)
        driver.click_control("records").click_control("RECORDS_HISTORY").click_control("watch")
        assert driver.app_context.ui_host.toasts.pending_messages[-1][0] == GAME_CATALOG.text(
            "REPLAY_NEWER_VERSION"
        )


def test_replay_verifies_after_content_reload(offscreen, tmp_path):
    driver = AppDriver(offscreen, create_game()).press_keys("G").run_frames(5, 0.1)
    slime = GAME_CATALOG.enemies["slime_basic"].model_dump(mode="json", exclude_unset=True) | {"speed": 9}
    driver.app_context.resources.set_catalog(
        catalog := load_catalog([write_mod(tmp_path, {"enemies.json": [slime]})])
    )
    playback = ReplayPlayback(driver.run_frames(5, 0.1).app.run_scene.recorder.to_bytes(), catalog)
    assert (playback.find_divergence(), compute_digest(playback.game.run)) == (
        None,
        compute_digest(driver.run),
    )
    assert playback.duration_ticks == driver.run.statistics.elapsed_ticks


@pytest.mark.parametrize("language", LANGUAGES)
def test_incompatible_replay_lists_playable_waves(offscreen, home_directory, language):
    catalog = load_catalog(language=language)
    with UserDataStore(shutil.copytree(RELEASE_DIRECTORY / "shop", home_directory), catalog) as user_data:
        driver = TextRecorder(offscreen, user_data=user_data, catalog=catalog)
        driver.app_context.device.text_rasteriser.language = language
        driver.click_control("records").click_control("RECORDS_HISTORY").click_control(
            ("run", 2)
        ).click_control("watch")
        assert (driver.app.screen_id, driver.check_layout("replay_waves").layout_errors) == (
            "replay_waves",
            set(),
        )
        driver.click_control(("wave", 2)).click_control("play_wave")
        assert (driver.app.screen_id, driver.run.wave, driver.run.is_ranked) == ("pause", 3, False)
        assert driver.click_control("to_title").app.screen_id == "replay_waves"
        assert "watch" in driver.press_keys("Escape").ui.control_rects
        assert user_data.peek_saved_run().wave == 6


def test_replay_renders_without_its_mod(offscreen, tmp_path):
    region = GAME_CATALOG.regions.records[0].model_dump(mode="json") | {"ground": "lagoon"}
    svg = (EXAMPLE_MOD / "assets/sprites/radish.svg").read_text()
    mod = write_mod(tmp_path, {"regions.json": [region], "assets/pictures/lagoon.svg": svg})
    recorder = ReplayRecorder(create_game(catalog=load_catalog([EXAMPLE_MOD, mod])))
    for command in (SetWand(0, "sprout", ("radish_toss",)), StartWave(), *[TickInput()] * 400):
        recorder.apply(command)
    driver, playback = AppDriver(offscreen), ReplayPlayback(recorder.to_bytes(), GAME_CATALOG)
    driver.app.open_scene(playback)
    driver.run_frames(80, 0.1)
    assert (playback.is_finished, playback.divergence, driver.app.screen_id) == (True, None, "replay")
    assert playback.game.run.statistics.damage_by_card["radish_toss"] > 0


def test_viewer_pauses_changes_speed_and_seeks(offscreen, two_wave_replay):
    driver, playback = AppDriver(offscreen), ReplayPlayback(two_wave_replay, GAME_CATALOG)
    driver.app.open_scene(playback)
    assert driver.run_frames(3, 0.1).press_keys("Pad A").app.scene.transport.is_paused
    tick = playback.tick
    assert 0 < tick == wait_for_seek(driver.run_frames(3, 0.1))
    assert wait_for_seek(driver.click_control(("wave", 1))) == playback.wave_start_ticks[1]
    assert (playback.wave_numbers, playback.game.run.wave) == ([1, 2], 2)
    assert wait_for_seek(driver.click_control(("skip", -1))) == playback.wave_start_ticks[1] - 600
    assert wait_for_seek(driver.click_control("line")) == pytest.approx(playback.duration_ticks / 2, abs=1)
    assert wait_for_seek(driver.press_keys("Left")) == pytest.approx(playback.duration_ticks / 2 - 300, abs=1)
    for _ in range(4):
        driver.click_control(("speed", 1))
    driver.click_control("play").run_frames(60, 0.1)
    assert (playback.is_finished, playback.divergence) == (True, None)
    assert wait_for_seek(driver.click_control("play")) < playback.wave_start_ticks[1]
    assert driver.press_keys("Pad B").app.screen_id == "title"


def test_sim_recorded_replay_verifies(tmp_path):
    file = tmp_path / "run.replay"
    sim_report = json.loads(
        run_cli("sim", "--waves", 1, "--bot", "novice", "--record", file, "--json").stdout
    )
    assert json.loads(run_cli("replay", file, "--verify", "--json").stdout)["digest"] == sim_report["digest"]
