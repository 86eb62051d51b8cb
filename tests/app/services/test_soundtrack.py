import pytest

from game.app.services.soundtrack import build_soundtrack_commands
from game.audio.commands import Layers, Music, Play
from game.campaign.commands import GoToWave, StartWave
from game.sim.state.tick_context import TickInput
from tests.app.driver import AppDriver
from tests.support import create_game


class RecordingSpeaker:
    def __init__(self, driver):
        self.sounds, driver.app_context.audio.speaker = [], self

    def send(self, commands):
        self.sounds += [command.sound for command in commands if isinstance(command, Play)]


def create_shop_game():
    game = create_game()
    game.apply(GoToWave(2))
    return game


@pytest.mark.parametrize(
    ("subjects", "expected_sounds"),
    [
        (["click", "buy"], ["ui_buy"]),
        (["click", "setdifficulty"], ["ui_click"]),
        (["selectwand"], ["ui_click"]),
        (["click", "goendless"], ["form"]),
        (["click", "retry"], ["form"]),
    ],
)
def test_click_sound_is_replaced_only_by_audible_subject(offscreen, subjects, expected_sounds):
    driver = AppDriver(offscreen)
    speaker = RecordingSpeaker(driver)
    driver.ui.sounds += subjects
    driver.run_frames(1)
    assert speaker.sounds == expected_sounds


def test_start_button_plays_dedicated_sound(offscreen):
    driver = AppDriver(offscreen, create_shop_game()).hover_control("start")
    speaker = RecordingSpeaker(driver)
    driver.click_control("start")
    assert (driver.run.phase, speaker.sounds[0]) == ("intro", "form")
    assert "ui_click" not in speaker.sounds


def test_boss_enables_all_music_layers():
    game = create_game()
    game.apply(GoToWave(5))
    game.apply(StartWave())
    battle = game.run.battle
    battle.spawn_schedule.due_tick //= 20
    for _ in range(600):
        game.apply(TickInput())
        if battle.ring:
            break
    assert {Music("boss"), Layers(3)} <= set(build_soundtrack_commands(game, is_paused=False))
