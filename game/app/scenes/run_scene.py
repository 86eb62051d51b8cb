"""The run scene: shows the battle, shop, upgrade or ending screen for the current phase."""

from collections import Counter
from collections.abc import Callable

from game.app.platform import gc_control
from game.app.scenes.arena_scene import ArenaScene
from game.app.scenes.console import ConsoleOverlay
from game.app.scenes.input_mapping import read_tick_input
from game.app.scenes.shop_scene import ShopScene
from game.app.services.battle_theme import build_battle_theme
from game.app.services.command_sounds import get_sound_subject
from game.app.services.context import AppContext
from game.app.services.hot_reload import migrate_game
from game.campaign.commands import Command, CommandRejectedError, PickUpgrade
from game.campaign.game import Game
from game.campaign.state import BATTLE_PHASES, Run
from game.campaign.wave_loop import compute_remaining_ticks
from game.content.fingerprint import compute_fingerprint
from game.core.clock import TICKS_PER_SECOND
from game.lab.bots.policies import Bot
from game.lab.bots.shopping import select_best_purchase
from game.lab.replay.recording import ReplayRecorder
from game.sim.state.events import Events
from game.ui.hud.screen import Hud
from game.ui.requests import Request
from game.ui.screen_id import ScreenId
from game.ui.screens.ending import draw_ending_screen
from game.ui.screens.upgrade import draw_upgrade_screen, format_picked_upgrades
from game.ui.toolkit import theme

BOT_DELAY_SECONDS = 0.6
AUTO_PICK_BUDGET_SECONDS = 0.05
COUNTDOWN_TICKS = range(TICKS_PER_SECOND, 4 * TICKS_PER_SECOND, TICKS_PER_SECOND)
PHASE_SIGNALS = {"wave": "wave_began", "result": "wave_cleared"}


class RunScene:
    def __init__(
        self,
        app_context: AppContext,
        recorder: ReplayRecorder,
        bot: Bot | None,
        save_run: Callable[[], None] = lambda: None,
        get_record_rank: Callable[[Run], int | None] = lambda _: None,
    ) -> None:
        """`save_run` is called at each save point. `get_record_rank` looks up the endless records."""
        self.recorder = recorder
        self.console = ConsoleOverlay(app_context, recorder, self._handle_run_change)
        self._app_context, self._bot, self._save_run, self._get_record_rank = (
            app_context,
            bot,
            save_run,
            get_record_rank,
        )
        self.arena: ArenaScene | None = None
        self.shop: ShopScene | None = None
        self._prop_hint_counts = Counter[str]()
        self._hud = Hud(self._prop_hint_counts)
        self._upgrades_before_auto_pick: Counter[str] | None = None
        """The upgrade counts when automatic picking was requested, or None if it is inactive."""
        self._bot_idle_seconds, self._hero_id = 0.0, self.game.run.hero
        self._sync_phase()

    @property
    def game(self) -> Game:
        return self.recorder.game

    @property
    def screen_id(self) -> ScreenId:
        return ScreenId.WAVE if self.game.run.phase in BATTLE_PHASES else ScreenId(self.game.run.phase)

    def update(self, seconds: float) -> None:
        if self.console.is_open:
            return
        if self.arena and self.screen_id == ScreenId.WAVE:
            self.arena.update(seconds, self._run_tick, self.console.speed_multiplier)
            return
        if self.arena:
            self.arena.update_effects_only(seconds)
        self._app_context.controls.clear_pressed_actions()
        if self._upgrades_before_auto_pick is not None:
            self._auto_pick_upgrades()
        self._bot_idle_seconds += seconds
        if self._bot and self._bot_idle_seconds > BOT_DELAY_SECONDS and not self.game.is_over:
            self._bot_idle_seconds = 0
            self.apply(self._bot.select_command(self.game))

    def sync_content(self) -> None:
        old_catalog, new_catalog = self.game.catalog, self._app_context.resources.catalog
        if old_catalog is new_catalog:
            return
        (game, notices), self.shop = migrate_game(self.game, new_catalog), None
        if compute_fingerprint(old_catalog) == compute_fingerprint(new_catalog):
            self.recorder.game = game
        else:
            self.recorder.switch_game(game)
        self._app_context.ui_host.show_notices(notices)
        self.console.set_host(self.recorder)
        self._handle_run_change()

    def draw_backdrop(self) -> None:
        if self.arena:
            self.arena.draw()
        else:
            self._app_context.device.clear(theme.BACKGROUND_FILL)

    def run_frame(self, seconds: float) -> Request:
        self.console.handle_input()
        request = self._draw_phase(seconds)
        self.console.draw()
        return request

    def _draw_phase(self, seconds: float) -> Request:
        ui, controls = self._app_context.ui, self._app_context.controls
        if self.shop:
            return self.shop.run_frame(seconds)
        self.draw_backdrop()
        if self.game.is_over:
            return draw_ending_screen(ui, self.game, self._get_record_rank(self.game.run))
        if self.arena and self.screen_id == ScreenId.WAVE:
            controls.is_mouse_aim_enabled ^= ui.is_action_pressed("aim")
            self._hud.draw(
                ui,
                self.game,
                self.arena.battle,
                self.arena.camera.visible_bounds,
                controls.is_mouse_aim_enabled,
            )
            return ScreenId.PAUSE if ui.is_action_pressed("pause") else None
        request = draw_upgrade_screen(ui, self.game)
        if request == "pick_rest" and self._upgrades_before_auto_pick is None:
            self._upgrades_before_auto_pick = Counter(self.game.run.upgrades)
        return request if self._upgrades_before_auto_pick is None else None

    def apply(self, command: Command) -> None:
        ui, recipe_count = self._app_context.ui, len(self.game.run.recipes)
        try:
            self.recorder.apply(command)
        except CommandRejectedError as error:
            ui.sounds.append("refused")
            if self.shop:
                self.shop.screen.show_rejection(ui, error.key)
            return
        ui.sounds.append(
            "fusion" if len(self.game.run.recipes) > recipe_count else get_sound_subject(command)
        )
        if isinstance(command, PickUpgrade):
            ui.reset_screen_state()
        self._handle_run_change()

    def _auto_pick_upgrades(self) -> None:
        """Pick upgrades as the skilled bot does, within the frame's time budget.

        A run that starts at a late wave has hundreds of picks, which take several frames.
        """
        deadline = self._app_context.device.clock() + AUTO_PICK_BUDGET_SECONDS
        while self.screen_id == ScreenId.UPGRADE and self._app_context.device.clock() < deadline:
            self.recorder.apply(select_best_purchase(self.game))
        self._app_context.ui.sounds.append("pickupgrade")
        self._handle_run_change()

    def _handle_run_change(self) -> None:
        if self.shop:
            self.shop.handle_run_change()
        if self._hero_id != self.game.run.hero:
            self._hero_id, self.arena = self.game.run.hero, None
        self._sync_phase()
        self._save_run()

    def _run_tick(self) -> Events | None:
        if self.screen_id != ScreenId.WAVE or not (arena := self.arena):
            return None
        run = self.game.run
        previous_phase, previous_level, previous_consumable = run.phase, run.level, run.consumable
        events = self.recorder.apply(
            self._bot.select_command(self.game)
            if self._bot
            else read_tick_input(self._app_context.controls, arena)
        )
        self._hud.handle_events(events, arena.battle)
        for signal_name, is_triggered in (
            (PHASE_SIGNALS.get(run.phase), run.phase != previous_phase),
            ("level_up", run.level > previous_level),
            ("consumable_used", run.consumable != previous_consumable),
            (
                "countdown",
                run.phase == "wave"
                and not arena.battle.ring
                and compute_remaining_ticks(run, self.game.catalog) in COUNTDOWN_TICKS,
            ),
        ):
            if signal_name and is_triggered:
                arena.emit_hero_signal(signal_name)
        if run.phase != previous_phase:
            self._sync_phase()
            self._save_run()
        return events

    def _sync_phase(self) -> None:
        run = self.game.run
        if self._upgrades_before_auto_pick is not None and run.phase != "upgrade":
            picked_upgrades, self._upgrades_before_auto_pick = (
                Counter(run.upgrades) - self._upgrades_before_auto_pick,
                None,
            )
            self._app_context.ui_host.toasts.add(
                format_picked_upgrades(self.game.catalog, picked_upgrades), "ui_star"
            )
        if run.battle is None:
            self.arena = None
        elif self.arena is None or self.arena.battle is not run.battle:
            gc_control.collect_garbage_if_due()
            self._app_context.device.text_rasteriser.request_early_reset()
            self.arena, self._hud = (
                ArenaScene(
                    self._app_context,
                    run.battle,
                    build_battle_theme(self._app_context.resources.catalog, run.hero, run.wave),
                ),
                Hud(self._prop_hint_counts),
            )
        if self.arena:
            self.arena.is_won = run.phase == "cleared"
        self.shop = (self.shop or ShopScene(self._app_context, self.game)) if run.phase == "shop" else None
