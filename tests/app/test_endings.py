"""Tests for the run outcome text on the summary and Records screens."""

import pytest

from game.campaign.commands import StartWave
from tests.support import GAME_CATALOG, create_game, parse_test_deck
from tests.ui.test_languages import TextRecorder


def start_run_at_wave(offscreen, wave, *, is_in_wave=True, driver=None):
    offscreen.size = 128, 72
    driver, game = driver or TextRecorder(offscreen), create_game(wave)
    game.run.wave, game.run.statistics.elapsed_ticks = wave, 6000
    driver.app.open_scene(game, is_persistent=True)
    driver.app.user_data.begin_run(game.run)
    if is_in_wave:
        driver.app.run_scene.apply(StartWave())
    return driver.run_frames()


def abandon_run(driver):
    return (
        driver.press_keys("Escape")
        .run_frames(1, 1)
        .click_control("give_up")
        .click_control("give_up")
        .run_frames(1, 1)
    )


def read_records_tab(driver, name):
    return " ".join(
        driver.run_frames().click_control("records").run_frames(1, 1).click_control(name).get_visible_text()
    )


@pytest.mark.parametrize(
    ("wave", "is_in_wave", "outcome", "expected_labels"),
    [
        (20, True, "Gave up", set()),
        (21, False, "Won", {"Campaign won"}),
        (21, True, "Won, then retired", {"Campaign won", "New endless record!"}),
    ],
)
def test_give_up_shows_summary_and_preserves_win(offscreen, wave, is_in_wave, outcome, expected_labels):
    driver = abandon_run(start_run_at_wave(offscreen, wave, is_in_wave=is_in_wave))
    assert driver.get_visible_text().keys() & {"Called it a day", "Campaign won", "New endless record!"} == {
        "Called it a day",
        *expected_labels,
    }
    assert not driver.check_layout("given up").layout_errors
    read_records_tab(driver.click_control("to_title"), "RECORDS_HISTORY")
    assert outcome in driver.get_visible_text()
    assert (len(driver.app.user_data.profile.history), driver.app.user_data.has_saved_run) == (1, False)


def test_endless_death_shows_leaderboard_rank(offscreen):
    driver = start_run_at_wave(offscreen, 22, driver=abandon_run(start_run_at_wave(offscreen, 23)))
    driver.run.battle.player.hero.health = 0
    assert {"Campaign won", "No. 2 in the endless records"} <= driver.run_frames(
        3, 1
    ).get_visible_text().keys()
    assert "Won, then fell" in read_records_tab(
        driver.click_control("end_run").click_control("end_run"), "RECORDS_HISTORY"
    )


@pytest.mark.parametrize("name", ["RECORDS_HISTORY", "RECORDS_ENDLESS"])
def test_records_list_won_run_in_progress(offscreen, name):
    driver = start_run_at_wave(offscreen, 21, is_in_wave=False)
    driver.app.leave_scene()
    assert GAME_CATALOG.text("RECORDS_UNDER_WAY_WON", wave=21) in read_records_tab(driver, name)


def test_summary_and_records_show_tiers_and_label_weapons(offscreen):
    driver, sprites = start_run_at_wave(offscreen, 3), []
    driver.run.decks[0] = parse_test_deck("pebble@3 sickle", "sprout", GAME_CATALOG)
    driver.run.statistics.damage_by_card = {"death_scythe": 9.0, "riposte": 5.0, "pebble": 1.0}
    driver.ui.canvas.draw_sprite = lambda name, *_, **__: sprites.append(name)
    for open_screen in (
        abandon_run,
        lambda driver: read_records_tab(driver.click_control("to_title"), "RECORDS_HISTORY"),
    ):
        open_screen(driver)
        sprites.clear()
        assert {"War Scythe (weapon)", "Parried shots", "Pebble"} <= driver.get_visible_text().keys()
        assert sprites.count("ui_star") == 3


@pytest.mark.parametrize(("phase", "resume_button"), [("died", "retry"), ("cleared", "endless")])
def test_title_button_keeps_resumable_run(offscreen, phase, resume_button):
    driver = start_run_at_wave(offscreen, 20)
    if phase == "died":
        driver.run.battle.player.hero.health = 0
    else:
        driver.run.phase, driver.run.phase_ticks = "result", 10**4
    assert not driver.run_frames(3, 1).check_layout(phase).layout_errors
    for button in ("begin", "end_run"):
        assert driver.click_control(button).app.screen_id == phase
    assert (
        driver.click_control("to_title").app.user_data.has_saved_run,
        driver.app.user_data.profile.history,
    ) == (True, ())
    assert driver.click_control("continue").run_frames(3, 1).click_control(resume_button).app.screen_id in (
        "shop",
        "upgrade",
    )


def test_title_button_ends_non_resumable_run(offscreen):
    driver = start_run_at_wave(offscreen, 3)
    driver.run.difficulty, driver.run.battle.player.hero.health = "steel_soul", 0
    user_data = driver.run_frames(3, 1).click_control("to_title").app.user_data
    assert (user_data.has_saved_run, [run_record.outcome for run_record in user_data.profile.history]) == (
        False,
        ["died"],
    )
