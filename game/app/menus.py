"""The registry of menus: a factory for each screen that no scene draws.

A factory is called when its menu becomes the top screen, and again after a content reload.
"""

from collections.abc import Callable
from typing import Protocol

from game.app.services.context import AppContext
from game.app.snapshot_export import Scene
from game.campaign.game import Game, RunConfig
from game.content.loading.paths import list_languages
from game.storage.user_data import UserDataStore
from game.ui.lab.wave_list import WaveListScreen
from game.ui.screen_id import ScreenId
from game.ui.screens.codex import CodexScreen
from game.ui.screens.ending import draw_ending_screen
from game.ui.screens.help import HelpScreen
from game.ui.screens.hero_select import draw_hero_select_screen
from game.ui.screens.pause import draw_pause_screen
from game.ui.screens.records import RecordsScreen
from game.ui.screens.screen import Screen, StatelessScreen
from game.ui.screens.settings import SettingsScreen
from game.ui.screens.title import draw_title_screen


class MenuHost(Protocol):
    """The application state that a menu may read. It can change while the menu is open."""

    app_context: AppContext
    user_data: UserDataStore
    setup: RunConfig
    scene: Scene | None
    wave_list: WaveListScreen | None


def _create_title_screen(host: MenuHost) -> Screen:
    mod_names = [mod.absolute().name for mod in host.app_context.mods]
    return StatelessScreen(lambda ui: draw_title_screen(ui, host.user_data.has_saved_run, mod_names))


def _create_hero_select_screen(host: MenuHost) -> Screen:
    catalog, user_data = host.app_context.resources.catalog, host.user_data
    return StatelessScreen(
        lambda ui: draw_hero_select_screen(
            ui, catalog, host.setup, user_data.profile, user_data.has_saved_run
        )
    )


def _create_codex_screen(host: MenuHost) -> Screen:
    return CodexScreen(host.app_context.resources.catalog, host.user_data.profile.recipes)


def _create_help_screen(host: MenuHost) -> Screen:
    return HelpScreen(host.app_context.resources.catalog)


def _create_records_screen(host: MenuHost) -> Screen:
    catalog, user_data, saved_run = (
        host.app_context.resources.catalog,
        host.user_data,
        host.user_data.peek_saved_run(),
    )
    progress = user_data.get_achievement_progress(saved_run)
    return RecordsScreen(
        catalog, progress, user_data.profile.history, user_data.records, saved_run, user_data.find_replay_path
    )


def _create_settings_screen(host: MenuHost) -> Screen:
    return SettingsScreen(lambda: host.app_context.settings.current, list_languages(host.app_context.mods))


def _create_pause_screen(host: MenuHost) -> Screen:
    return StatelessScreen(lambda ui: draw_pause_screen(ui, _get_game(host)))


def _create_given_up_screen(host: MenuHost) -> Screen:
    return StatelessScreen(
        lambda ui: draw_ending_screen(
            ui, _get_game(host), host.user_data.get_record_rank(_get_game(host).run)
        )
    )


def _get_wave_list_screen(host: MenuHost) -> Screen:
    """Reuse `host.wave_list`, so that its selection persists while one of its waves is played."""
    assert host.wave_list, "ScreenId.REPLAY_WAVES requires host.wave_list"
    host.wave_list.catalog = host.app_context.resources.catalog
    return host.wave_list


def _get_game(host: MenuHost) -> Game:
    assert host.scene, "this menu requires host.scene"
    return host.scene.game


MENU_FACTORIES: dict[ScreenId, Callable[[MenuHost], Screen]] = {
    ScreenId.TITLE: _create_title_screen,
    ScreenId.HEROES: _create_hero_select_screen,
    ScreenId.CODEX: _create_codex_screen,
    ScreenId.HELP: _create_help_screen,
    ScreenId.RECORDS: _create_records_screen,
    ScreenId.SETTINGS: _create_settings_screen,
    ScreenId.PAUSE: _create_pause_screen,
    ScreenId.GIVEN_UP: _create_given_up_screen,
    ScreenId.REPLAY_WAVES: _get_wave_list_screen,
}
