import pytest

from game.campaign.commands import StartWave
from game.campaign.game import Game, RunConfig
from game.content.loading.loader import load_catalog
from game.ui.panels.stat_sheet import get_visible_stats
from tests.support import GAME_CATALOG, create_game
from tests.ui.test_languages import LANGUAGES, TextRecorder


@pytest.mark.parametrize("language", LANGUAGES)
def test_stat_sheet_has_no_layout_errors_with_all_stats_changed(offscreen, language):
    offscreen.size = 128, 72
    catalog = GAME_CATALOG if language == "en" else load_catalog(language=language)
    game = Game.start(catalog, RunConfig(1, wave=3))
    game.run.stat_overrides = {stat.id: stat.base + 0.25 for stat in catalog.stats}
    driver, names = TextRecorder(offscreen, game), {catalog.text(stat.name_key) for stat in catalog.stats}
    driver.app_context.settings.language = language
    assert names <= driver.check_layout("upgrade").get_visible_text().keys()
    assert names <= driver.press_keys("Escape").check_layout("pause").get_visible_text().keys()
    assert sorted(driver.layout_errors) == []


def test_stat_sheet_omits_difficulty_only_enemy_stats():
    game = create_game(difficulty="easy")
    assert "prices" in get_visible_stats(game)
    assert not [name for name in get_visible_stats(game) if name.startswith("enemy_")]
    game.run.stat_overrides["enemy_health"] = 3
    assert get_visible_stats(game)["enemy_health"] == 3


def test_health_matches_on_hud_and_stat_sheet(offscreen):
    offscreen.size = 128, 72
    game = create_game()
    game.run.stat_overrides["max_health"] = 154.5
    game.apply(StartWave())
    driver = TextRecorder(offscreen, game)
    assert GAME_CATALOG.text("OUT_OF", part=155, whole=155) in driver.run_frames(1, 1).get_visible_text()
    assert "155" in driver.press_keys("Escape").run_frames(1, 1).get_visible_text()


def test_stat_tooltip_lists_sources_and_accepts_keyboard_focus(offscreen):
    offscreen.size = 128, 72
    game = create_game(difficulty="easy")
    game.run.passives["coupon"] = 2
    driver = TextRecorder(offscreen, game).press_keys("Escape").run_frames(1, 1)
    visible_text = list(driver.hover_control(("stat", "prices")).get_visible_text())
    assert "72%" in visible_text
    lines = visible_text[visible_text.index("Base: 100%") :][1:3]
    assert lines == ["Coupon (2): \u221220% Prices", "Easy: ×0.9 Prices"]
    game.run.passives["coupon"] = 9
    assert "It is at its limit." in driver.get_visible_text()
    assert driver.hover_control("back").press_keys("Left").ui.focus[0] == "stat"
    assert driver.press_keys("Right").ui.focus == "back"
