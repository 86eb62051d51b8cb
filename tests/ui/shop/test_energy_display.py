from game.app.screenshots import capture_screenshot
from game.campaign.builds.builds import extract_build
from game.campaign.commands import StartWave
from game.campaign.game import RunConfig
from game.core.number_format import format_decimal
from game.lab.sandbox.dummies import DummyConfig
from game.lab.sandbox.room import estimate_dps
from game.ui.hud.hint_bar import HINT_TICKS
from game.ui.screen_id import ScreenId
from game.ui.shop.dps_table import DpsFigure
from tests.support import GAME_CATALOG, create_game, parse_test_deck
from tests.ui.test_languages import TextRecorder

EXPENSIVE_DECK = "damage_double heavy loop_3 frost_needle"


def create_game_with_deck(deck_text):
    game = create_game()
    game.run.decks = [parse_test_deck(deck_text, "sprout", GAME_CATALOG)]
    return game


def test_starting_shop_does_not_show_energy(offscreen):
    visible_text = TextRecorder(offscreen, create_game()).run_frames(1, 1).get_visible_text()
    assert "DPS" in visible_text
    assert not {"Energy", "Sustained"} & visible_text.keys()


def test_shop_shows_measured_dps_burst_and_bottleneck(offscreen):
    game = create_game_with_deck(EXPENSIVE_DECK)
    driver = TextRecorder(offscreen, game).run_frames(1, 1)
    assert any(text.endswith("?") for text in driver.get_visible_text())
    # A constant clock never exhausts the time budget.
    driver.app.run_scene.shop.screen.advance_search(lambda: 0)
    visible_text = driver.get_visible_text()
    expected = {
        format_decimal(estimate_dps(GAME_CATALOG, extract_build(game.run), DummyConfig(count=count)))
        for count in (1, 25)
    }
    assert {"Energy", "Sustained", *expected} <= visible_text.keys()
    assert any(text.startswith("Burst") for text in visible_text)
    assert any("Double Damage takes 44%" in text for text in visible_text)


def test_unmeasured_wand_is_not_displayed_as_zero_dps(offscreen):
    game = create_game_with_deck(EXPENSIVE_DECK)
    game.run.decks.append(parse_test_deck("pebble", "sprout", GAME_CATALOG))
    visible_text = TextRecorder(offscreen, game).run_frames(1, 1).get_visible_text()
    assert "? DPS" in visible_text
    assert not {"0? DPS", "0?"} & visible_text.keys()


def test_shop_screenshot_has_no_provisional_figures(offscreen, monkeypatch):
    figures, format_dps = [], DpsFigure.format_dps
    monkeypatch.setattr(DpsFigure, "format_dps", lambda figure: figures.append(figure) or format_dps(figure))
    capture_screenshot(offscreen, GAME_CATALOG, ScreenId.SHOP, RunConfig(1))
    assert figures[-1].dps > 0
    assert not figures[-1].is_provisional


def test_hud_explains_first_debt_once(offscreen):
    game = create_game_with_deck(EXPENSIVE_DECK)
    game.run.wave = 9
    game.apply(StartWave())
    driver, battle = TextRecorder(offscreen, game).run_frames(1, 1), game.run.battle
    hint_text = GAME_CATALOG.text("HINT_ENERGY")
    assert hint_text not in driver.get_visible_text()
    battle.player.wands[0].spent_energy = 2000
    assert hint_text in driver.run_frames().get_visible_text()
    battle.tick += HINT_TICKS
    assert hint_text not in driver.run_frames().get_visible_text()
