"""A wave that an invulnerable bot plays in a loop."""

from game.app.scenes.arena_scene import ArenaScene
from game.app.services.hot_reload import migrate_game
from game.app.studio.scenes.scene import PreviewScene
from game.campaign.game import Game, RunConfig
from game.campaign.state import BATTLE_PHASES
from game.core.clock import seconds_to_ticks
from game.lab.bots.policies import SkilledBot, play_until
from game.sim.state.battle import Battle
from game.sim.state.events import Events

MIN_ENEMY_COUNT, MAX_SKIPPED_SECONDS = 30, 12
"""The start of a wave is fast-forwarded until either limit is reached, since it has few enemies."""


class BattleScene(PreviewScene):
    def _create_battle(self) -> Battle:
        self._game, self._bot = (
            Game.start(self.app_context.resources.catalog, RunConfig(0, wave=self.wave)),
            SkilledBot(0),
        )
        run = self._game.run
        run.god_mode = True
        play_until(self._game, self._bot, lambda _: run.phase == "wave")
        battle, max_skipped_ticks = run.battle, seconds_to_ticks(MAX_SKIPPED_SECONDS)
        assert battle
        while (
            run.phase == "wave"
            and run.phase_ticks < max_skipped_ticks
            and len(battle.enemies) < MIN_ENEMY_COUNT
            and not battle.ring
        ):
            self._game.apply(self._bot.select_command(self._game))
        return battle

    def _run_tick(self, arena: ArenaScene) -> Events | None:
        if self._game.run.phase not in BATTLE_PHASES:
            self.restart_battle()
            return None
        return self._game.apply(self._bot.select_command(self._game))

    def _sync_content(self, arena: ArenaScene, is_full_reload: bool) -> None:
        catalog = self.app_context.resources.catalog
        # Cancel the current clip, which the edit may have shortened.
        arena.battle.player.hero.clip_playback = None
        self._game = (
            migrate_game(self._game, catalog).game if is_full_reload else Game(catalog, self._game.run)
        )
        if self._game.run.battle is not arena.battle:
            self.restart_battle()
