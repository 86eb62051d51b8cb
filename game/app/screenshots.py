"""Drives the game to a given screen with a bot and captures a screenshot or animation."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image

from game.app.application import Application
from game.app.menus import MENU_FACTORIES
from game.app.platform.controls import Controls
from game.app.platform.offscreen import OffscreenTarget
from game.app.scenes.lab_scene import LabScene
from game.app.scenes.replay_scene import ReplayScene
from game.app.services.context import AppContext, create_app_context
from game.campaign.game import Game, RunConfig
from game.campaign.waves.setup import check_wave, get_current_wave
from game.content.catalog import Catalog
from game.content.records.settings import Settings
from game.core.clock import NEVER_TICK, TICK_SECONDS, seconds_to_ticks
from game.core.errors import UserError
from game.lab.bots.fast_forward import FastForward
from game.lab.bots.policies import Bot, SkilledBot, play_until, play_waves
from game.lab.replay.playback import ReplayPlayback
from game.lab.replay.recording import ReplayRecorder
from game.lab.sandbox.dummies import DummyConfig
from game.lab.sandbox.room import LabRoom
from game.sim.state.tick_context import TickInput
from game.ui.screen_id import ScreenId

ANIMATION_SUFFIXES = ".png", ".gif", ".webp"
MAX_TOTAL_PIXELS = 700_000_000
FRAMES_PER_SECOND = 25
WARM_UP_SECONDS = 2
SPAWN_APPROACH_SECONDS = 4
MAX_FULLY_PLAYED_WAVE = 2
LEAD_IN_SECONDS = 6
"""The simulated time before a late wave's peak, in which enemies, shots and loot accumulate."""
LAB_WARM_UP_SECONDS = 18.5
"""Long enough to fill the damage graph and to end while the dummy's speech bubble is visible."""
CONSOLE_LINES = "/help add_perk", "/armour 5", "/spawn_enemy slime", "/spawn_enemy slime_basic 12"


def validate_output_path(output_path: Path, size: tuple[int, int], seconds: float) -> None:
    """Raise `UserError` for an invalid `output_path` or an oversized animation, before rendering."""
    allowed_suffixes = ANIMATION_SUFFIXES if seconds else (*ANIMATION_SUFFIXES, ".jpg", ".jpeg")
    if output_path.suffix.lower() not in allowed_suffixes:
        raise UserError(f"{output_path}: the name must end in one of {', '.join(allowed_suffixes)}")
    if not output_path.parent.is_dir():
        raise UserError(f"{output_path}: there is no folder {output_path.parent}")
    if not size[0] * size[1] * seconds * FRAMES_PER_SECOND <= MAX_TOTAL_PIXELS:
        raise UserError(
            f"an animation may hold {MAX_TOTAL_PIXELS:,} pixels in all: make it shorter or smaller"
        )


def save_images(images: list[Image.Image], output_path: Path) -> None:
    first_image, *remaining_images = images
    try:
        if remaining_images:
            first_image.save(
                output_path,
                save_all=True,
                append_images=remaining_images,
                duration=1000 // FRAMES_PER_SECOND,
                loop=0,
            )
        else:
            first_image.save(output_path)
    except OSError as error:
        raise UserError(f"{output_path} cannot be written: {error.strerror or error}") from None


def capture_screenshot(
    offscreen: OffscreenTarget,
    catalog: Catalog,
    screen: ScreenId,
    setup: RunConfig,
    seconds: float = 0,
    mods: Sequence[Path] = (),
    language: str = "en",
) -> list[Image.Image]:
    """Return one image of `screen`, or the frames of an animation lasting `seconds`."""
    app_context = create_app_context(offscreen.device, catalog, Controls(), mods, language)
    app = Application(app_context, setup, "skilled" if screen == ScreenId.WAVE else None)
    app_context.settings.apply_settings(Settings(quality="high"))
    if screen in (ScreenId.LAB, ScreenId.WORKBENCH, ScreenId.CONSOLE):
        app.scene = _prepare_lab_scene(app_context, screen)
    elif screen == ScreenId.REPLAY:
        app.scene = _prepare_replay_scene(app_context, setup, seconds)
    elif screen not in MENU_FACTORIES or screen == ScreenId.PAUSE:
        app.open_scene(_prepare_game(catalog, screen, setup))
    if screen in MENU_FACTORIES and screen != ScreenId.TITLE:
        app.menu_stack.append(screen)

    for _ in range(WARM_UP_SECONDS * 10):
        offscreen.begin_frame()
        offscreen.device.discard_frame()
        app.run_frame(0.1)
    if screen == ScreenId.SHOP and app.run_scene and (shop := app.run_scene.shop):
        # A constant clock never reaches the frame's deadline, so every DPS estimate completes.
        shop.screen.advance_search(lambda: 0.0)
    images: list[Image.Image] = []
    for _ in range(max(round(seconds * FRAMES_PER_SECOND), 1)):
        offscreen.begin_frame()
        app.run_frame(1 / FRAMES_PER_SECOND if images else TICK_SECONDS)
        images.append(offscreen.device.capture_screenshot())
    return images


def _prepare_lab_scene(app_context: AppContext, screen: ScreenId) -> LabScene:
    room = LabRoom(
        app_context.resources.catalog,
        app_context.resources.catalog.get_preset_build("proc_machine"),
        DummyConfig(count=5),
    )
    for _ in range(seconds_to_ticks(LAB_WARM_UP_SECONDS) if screen == ScreenId.LAB else 0):
        room.apply(TickInput())
    scene = LabScene(app_context, room)
    if screen == ScreenId.WORKBENCH:
        scene.open_workbench()
    elif screen == ScreenId.CONSOLE:
        app_context.controls.handle_key("`", is_down=True)
        for line in CONSOLE_LINES:
            app_context.controls.handle_text(line)
            app_context.controls.handle_key("Return", is_down=True)
        app_context.controls.handle_text("/add_card s")
    return scene


def _prepare_replay_scene(app_context: AppContext, setup: RunConfig, seconds: float) -> ReplayScene:
    """Record a bot's run to two waves past an early `setup.wave`, or the peak of a late one."""
    catalog, bot = app_context.resources.catalog, SkilledBot(setup.seed)
    if setup.wave > MAX_FULLY_PLAYED_WAVE:
        recorder = ReplayRecorder(_prepare_game(catalog, ScreenId.WAVE, setup))
        statistics = recorder.game.run.statistics
        end_tick = statistics.elapsed_ticks + seconds_to_ticks(2 * WARM_UP_SECONDS + seconds)
        play_until(recorder.game, bot, lambda _: statistics.elapsed_ticks >= end_tick, recorder.apply)
        return ReplayScene(app_context, ReplayPlayback(recorder.to_bytes(), catalog))
    check_wave(setup.wave)
    recorder = ReplayRecorder(Game.start(catalog, replace(setup, wave=1)))
    play_waves(recorder.game, bot, setup.wave + 2, apply_command=recorder.apply)
    playback = ReplayPlayback(recorder.to_bytes(), catalog)
    playback.seek(playback.wave_start_ticks[: setup.wave][-1] + seconds_to_ticks(3 * SPAWN_APPROACH_SECONDS))
    return ReplayScene(app_context, playback)


def _prepare_game(catalog: Catalog, screen: ScreenId, setup: RunConfig) -> Game:
    """Return a game that an invulnerable bot has played until `screen` is reached.

    Of a run to a late wave, only the seconds before that wave's peak are simulated.
    """
    last_wave = len(catalog.waves) if screen == ScreenId.CLEARED else setup.wave
    check_wave(last_wave)
    game, bot = Game.start(catalog, replace(setup, wave=1)), SkilledBot(setup.seed)
    run, fast_forward = game.run, FastForward(game, bot)

    def play_to_last_wave(should_stop: Callable[[], bool]) -> None:
        def protect_hero_and_check_stop(_: Game) -> bool:
            if run.battle:
                run.battle.player.hero.invulnerable_end_tick = NEVER_TICK
            return run.wave == last_wave and should_stop()

        play_waves(game, bot, last_wave, protect_hero_and_check_stop)

    if last_wave > MAX_FULLY_PLAYED_WAVE:
        fast_forward.skip_to_wave(last_wave)
        if screen != ScreenId.SHOP:
            play_to_last_wave(lambda: run.phase == "wave")
            fast_forward.skip_ticks(max(_compute_peak_ticks(game) - seconds_to_ticks(LEAD_IN_SECONDS), 0))
        if screen in (ScreenId.UPGRADE, ScreenId.CLEARED):
            play_to_last_wave(lambda: _is_at_peak(game))
            fast_forward.win_wave()
    stop_conditions: dict[ScreenId, Callable[[], bool]] = {
        ScreenId.SHOP: lambda: run.phase == "shop",
        ScreenId.UPGRADE: lambda: run.phase == "upgrade",
        ScreenId.CLEARED: lambda: False,
    }
    play_to_last_wave(stop_conditions.get(screen, lambda: _is_at_peak(game)))
    if screen == ScreenId.DIED and run.battle:
        run.battle.player.hero.health = 0
        play_until(game, Bot(setup.seed), lambda _: False)
    fast_forward.credit_skipped_damage()
    return game


def _compute_peak_ticks(game: Game) -> int:
    """Return the time into the wave just before its horde peaks, or its densest spawn group arrives."""
    wave = get_current_wave(game.run, game.catalog)
    if horde := wave.horde:
        peak_seconds = max(horde.peak_point[0], horde.refill_sec + SPAWN_APPROACH_SECONDS)
        return seconds_to_ticks(max(min(peak_seconds, wave.duration_sec - 1) - WARM_UP_SECONDS, 0))
    densest_group = max(
        wave.spawn_groups,
        key=lambda group: group.count / (1 + group.count * group.interval_sec),
    )
    return seconds_to_ticks(densest_group.delay_sec + SPAWN_APPROACH_SECONDS - WARM_UP_SECONDS)


def _is_at_peak(game: Game) -> bool:
    """Return whether the wave has reached its peak or been won, or a boss is below half health."""
    run = game.run
    if run.phase != "wave" or not run.battle:
        return run.phase == "result"
    enemies = run.battle.enemies
    boss_mask = game.catalog.enemy_columns.is_boss.take(enemies.kind)
    has_wounded_boss = bool((enemies.health < 0.5 * enemies.max_health)[boss_mask].any())
    return has_wounded_boss or run.phase_ticks >= _compute_peak_ticks(game)
