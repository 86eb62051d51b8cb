"""Opens the user data and the window, runs the game, and closes both on any exit."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from game.app.application import Application, StartTarget
from game.app.platform.quit_signals import catch_quit_signals
from game.app.platform.sdl import detect_system_language
from game.app.services.context import create_app_context
from game.app.services.mods import SkippedMod, load_mods
from game.app.snapshot_export import create_crash_snapshot
from game.app.window import GameWindow, run_in_window
from game.campaign.game import RunConfig
from game.campaign.notices import Notice
from game.content.catalog import Catalog
from game.content.loading.loader import load_strings
from game.content.loading.paths import list_languages
from game.content.translations import DEFAULT_LANGUAGE
from game.core.errors import UserError
from game.gfx.device import Device
from game.storage.crash import write_crash_report
from game.storage.save_directory import get_user_data_directory
from game.storage.user_data import UserDataStore, peek_settings

MAX_REASON_LENGTH = 240
"""Limits the reason in a skipped mod's notice. Standard error has the full text."""


class LaunchOptions(NamedTuple):
    setup: RunConfig
    mods: Sequence[Path]
    """Loaded after the installed mods, which they override."""
    window_size: tuple[int, int] | None
    language: str | None = None
    bot_name: str | None = None
    start_factory: Callable[[Catalog], StartTarget] | None = None
    """Creates the scene that replaces the title screen. It is not saved and does not affect the saved run."""
    is_paused: bool = False


def launch_game(options: LaunchOptions) -> None:
    catalog, mods, skipped_mods = load_mods(options.mods, should_warn=True)
    options = options._replace(mods=mods)
    available_languages, preferred_language = (
        list_languages(options.mods),
        peek_settings(get_user_data_directory()).language,
    )
    default_language = detect_system_language(available_languages)
    language = options.language or (
        preferred_language
        if preferred_language and preferred_language in available_languages
        else default_language
    )
    if language not in available_languages and language in list_languages(
        [mod.directory for mod in skipped_mods]
    ):
        language = default_language
    if language != DEFAULT_LANGUAGE:
        catalog.text.strings = load_strings(mods, language)
    # Reject invalid options before the window opens.
    options.setup.validate_fields(catalog)
    start_target = options.start_factory(catalog) if options.start_factory else None
    apps: list[Application] = []

    def create_application(device: Device, window: GameWindow) -> Application:
        window.is_quit_requested = is_quit_requested
        app_context = create_app_context(device, catalog, window.controls, options.mods, language)
        apps.append(
            app := Application(app_context, options.setup, options.bot_name, user_data, default_language)
        )
        if start_target:
            app.open_scene(start_target, is_paused=options.is_paused)
        return app

    # The handlers outlive `user_data`, so that a second signal cannot interrupt the last save.
    with (
        catch_quit_signals() as is_quit_requested,
        UserDataStore(get_user_data_directory(), catalog) as user_data,
    ):
        user_data.notices.extend(map(build_skip_notice, skipped_mods))
        try:
            run_in_window(catalog.text("GAME_TITLE"), options.window_size, create_application).leave_scene()
        except UserError:
            raise
        except Exception as error:
            raise UserError(_report_crash(error, apps[0] if apps else None)) from error


def build_skip_notice(mod: SkippedMod) -> Notice:
    reason = mod.reason if len(mod.reason) <= MAX_REASON_LENGTH else f"{mod.reason[:MAX_REASON_LENGTH]}..."
    values = {"name": mod.directory.name, "reason": reason}
    # A path may contain surrogate escapes, which no font can draw.
    return Notice(
        "NOTICE_MOD_SKIPPED", {key: text.encode(errors="replace").decode() for key, text in values.items()}
    )


def _report_crash(error: Exception, app: Application | None) -> str:
    snapshot = create_crash_snapshot(app.scene) if app and app.scene else None
    mod_arguments = "".join(f' --mod "{mod.resolve()}"' for mod in app.app_context.mods) if app else ""
    crash_files = write_crash_report(
        get_user_data_directory(),
        error,
        app.app_context.device.renderer_name if app else "",
        snapshot,
        mod_arguments,
    )
    location_text = (
        f"The report is in {crash_files.report_path}" if crash_files else "No report could be written"
    )
    if crash_files and crash_files.snapshot_path:
        location_text += (
            f'. Reopen the scene with: potato play --snapshot "{crash_files.snapshot_path}"{mod_arguments}'
        )
    return (
        f"the game crashed ({type(error).__name__}: {error}). Your run is safe as last saved. {location_text}"
    )
