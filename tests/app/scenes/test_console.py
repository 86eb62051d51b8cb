import pytest

from game.campaign.persistence.snapshot import compute_digest
from game.lab.replay.playback import ReplayPlayback
from tests.app.driver import AppDriver
from tests.support import GAME_CATALOG, create_game


@pytest.fixture
def driver(offscreen):
    offscreen.size = 320, 180
    return AppDriver(offscreen, create_game())


@pytest.mark.parametrize("is_in_wave", [False, True])
def test_open_console_captures_keys_and_pauses_run(driver, is_in_wave):
    screen = driver.press_keys(*["G"] * is_in_wave).press_keys("`").app.screen_id
    initial_digest = compute_digest(driver.run)
    driver.type_text("rgz wd1").run_frames(3, 0.1)
    assert driver.ui.is_text_input_active
    assert (driver.app.run_scene.console.panel.input_line, compute_digest(driver.run)) == (
        "rgz wd1",
        initial_digest,
    )
    assert driver.press_keys("Escape").app.screen_id == screen
    assert not driver.ui.is_text_input_active
    assert driver.run.is_ranked
    assert not is_in_wave or driver.run.battle.player.hero.step_x == 0


def test_console_supports_completion_editing_and_history(driver):
    console_panel = driver.press_keys("`").app.run_scene.console.panel
    assert driver.type_text("gol").press_keys("Tab").app.run_scene.console.panel.input_line == "/gold "
    driver.type_text("57").press_keys("Left", "Backspace").type_text("9").press_keys("Return")
    assert (driver.run.gold, driver.run.is_ranked, console_panel.input_line) == (97, False, "")
    driver.press_keys("Up")
    assert console_panel.input_line == "/gold 97"
    driver.press_keys("Down").submit_line("help").press_keys("PageUp").submit_line("x" * 9000)
    assert console_panel.console.log[-1].kind == "error"


def test_console_commands_update_scene_and_replay(driver):
    driver.press_keys("G", "`").submit_line("/preset proc_machine").submit_line("/speed 4").press_keys("`")
    ticks = driver.run.statistics.elapsed_ticks
    assert driver.run_frames(10).run.statistics.elapsed_ticks - ticks == pytest.approx(40, abs=2)
    assert driver.press_keys("`").submit_line("/wave 7").press_keys("`").app.screen_id == "shop"
    assert driver.press_keys("G").run.wave == 7
    assert ReplayPlayback(driver.app.run_scene.recorder.to_bytes(), GAME_CATALOG).find_divergence() is None


@pytest.mark.parametrize("menus", [["pause"], ["pause", "settings"], ["pause", "codex"]])
def test_console_opens_over_run_menus(driver, menus):
    driver.press_keys("G").app.menu_stack += menus
    driver.run_frames().press_keys("`").type_text("gold 77").press_keys("Return", "Escape")
    assert (driver.run.gold, driver.app.menu_stack, driver.app.run_scene.console.is_open) == (
        77,
        menus,
        False,
    )


def test_console_consumes_buffered_keys_until_closed(driver):
    controls = driver.press_keys("`").controls
    for key in [*"gold 129", "Backspace", "Return", *"wave", "Escape", "G"]:
        controls.handle_key(key, is_down=True)
        if key in "gold 129 wave":
            controls.handle_text(key)
    assert (driver.run_frames(1).run.gold, driver.app.run_scene.console.panel.input_line) == (12, "wave")
    assert driver.run_frames(2).app.screen_id == "wave"
