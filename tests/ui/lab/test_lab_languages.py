"""Text layout checks for the lab screens, as tests/ui/test_languages.py does for the other screens."""

import pytest

from game.content.loading.loader import load_catalog
from game.lab.bots.policies import Bot, play_until
from game.lab.replay.playback import ReplayPlayback
from game.lab.replay.recording import ReplayRecorder
from game.lab.sandbox.room import LabRoom
from game.sim.state.tick_context import TickInput
from tests.support import GAME_CATALOG, create_game
from tests.ui.test_languages import LANGUAGES, TextRecorder


@pytest.mark.parametrize("language", LANGUAGES)
def test_lab_screens_have_no_text_layout_errors(offscreen, language):
    offscreen.size = 128, 72
    catalog = GAME_CATALOG if language == "en" else load_catalog(language=language)
    driver = TextRecorder(offscreen, catalog=catalog)
    driver.app_context.settings.language = language
    driver.app.open_scene(lab_room := LabRoom(catalog, catalog.get_preset_build("proc_machine")))
    for _ in range(60):
        lab_room.apply(TickInput())
    driver.check_layout("lab").press_keys("G").hover_control(("ware", "pebble")).check_layout("workbench")

    recorder = ReplayRecorder(create_game())
    play_until(recorder.game, Bot(0), lambda game: game.run.statistics.elapsed_ticks > 30, recorder.apply)
    driver.app.open_scene(ReplayPlayback(recorder.to_bytes(), catalog))
    driver.run_frames().check_layout("replay")
    assert sorted(driver.layout_errors) == []
