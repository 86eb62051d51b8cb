import subprocess
import sys

from game.app.cli.main import main
from game.app.menus import MENU_FACTORIES
from game.app.screenshots import capture_screenshot
from game.campaign.game import RunConfig
from game.content.loading.loader import load_catalog
from game.ui.screen_id import ScreenId
from game.ui.screens.screen import StatelessScreen
from tests.app.driver import AppDriver
from tests.support import GAME_CATALOG

RELEASED_SHOT_NAMES = {
    *("title", "heroes", "codex", "help", "records", "settings", "shop", "wave", "upgrade", "pause"),
    *("died", "cleared", "lab", "workbench", "console", "replay"),
}
SCENE_SCREENS = {"shop", "wave", "upgrade", "died", "cleared", "lab", "workbench", "console", "replay"}


def test_shot_lists_released_names_and_standalone_menus():
    choices = set(main.commands["shot"].params[0].type.choices)
    assert choices >= RELEASED_SHOT_NAMES
    assert set(ScreenId) - choices == {"given_up", "replay_waves"}


def test_every_screen_id_has_scene_or_menu_factory():
    assert set(ScreenId) - MENU_FACTORIES.keys() == SCENE_SCREENS


def test_registered_menu_opens_closes_and_is_recreated_on_reload(offscreen, monkeypatch):
    catalogs = []

    def create_screen(host):
        catalogs.append(host.app_context.resources.catalog)
        return StatelessScreen(lambda ui: "back" if ui.is_action_pressed("back") else None)

    monkeypatch.setitem(MENU_FACTORIES, ScreenId.CODEX, create_screen)
    driver = AppDriver(offscreen).click_control(ScreenId.CODEX)
    assert (driver.app.screen_id, len(catalogs)) == (ScreenId.CODEX, 1)
    driver.app_context.resources.set_catalog(reloaded_catalog := load_catalog())
    driver.run_frames()
    assert len(catalogs) == 2
    assert catalogs[-1] is reloaded_catalog
    assert driver.press_keys("Escape").app.screen_id is ScreenId.TITLE


def test_shot_draws_menu_with_only_registry_entry(offscreen, monkeypatch):
    frame_times = []
    screen = StatelessScreen(lambda ui: frame_times.append(ui.time))
    monkeypatch.setitem(MENU_FACTORIES, "credits", lambda _: screen)
    offscreen.size = 128, 72
    capture_screenshot(offscreen, GAME_CATALOG, "credits", RunConfig(1))
    assert frame_times[-1] > frame_times[0]


def test_help_option_imports_no_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "game", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True, timeout=100)
    assert "game.ui.screen_id" in result.stderr
    assert "numpy" not in result.stderr
