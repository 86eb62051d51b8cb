"""Records a bot's input for a real wave, so that the wave can be timed without the bot's own work."""

from collections.abc import Iterable
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from game.campaign.commands import Command, StartWave
from game.campaign.game import Game, RunConfig
from game.campaign.waves.setup import get_current_wave
from game.content.catalog import Catalog
from game.core.clock import NEVER_TICK, seconds_to_ticks
from game.core.frame_profile import FrameProfile
from game.lab.bots.policies import Bot, SkilledBot
from game.lab.timing import WARM_UP_TICKS, create_tick_profile
from game.sim.state.tick_context import TickInput


class ScriptedBot(Bot):
    """Replays `commands`, and then stands still."""

    def __init__(self, commands: Iterable[Command]) -> None:
        super().__init__(0)
        self._commands = iter(commands)

    def select_command(self, game: Game) -> Command:
        return next(self._commands, TickInput())


@dataclass(frozen=True)
class WaveRecording:
    commands: list[Command]
    tick_profiles: list[FrameProfile]

    def select_timed_ticks(self, tick_count: int | None) -> range:
        """Return the indices of the `tick_count` consecutive ticks with the most enemies and bullets.

        None selects every tick after the warm-up.
        """
        total_count = len(self.commands)
        first_index = min(WARM_UP_TICKS, total_count - 1)
        if tick_count is None or tick_count >= total_count - first_index:
            return range(first_index, total_count)
        entity_counts = [tick.counters["enemies"] + tick.counters["bullets"] for tick in self.tick_profiles]
        window_sums = np.convolve(entity_counts[first_index:], np.ones(tick_count), "valid")
        start_index = first_index + int(window_sums.argmax())
        return range(start_index, start_index + tick_count)


def start_invulnerable_wave(catalog: Catalog, config: RunConfig) -> Game:
    """Return a game at the first tick of `config.wave`. `config.build` must be set."""
    game = Game.start(catalog, config)
    game.apply(StartWave())
    assert game.run.battle
    game.run.god_mode = True
    game.run.battle.player.hero.invulnerable_end_tick = NEVER_TICK
    return game


def record_wave(game: Game) -> WaveRecording:
    """Let the skilled bot play until the wave is won or its `duration_sec` has elapsed."""
    run, bot, recording = game.run, SkilledBot(game.run.seed), WaveRecording([], [])
    duration_ticks = seconds_to_ticks(get_current_wave(run, game.catalog).duration_sec)
    while run.battle and (run.phase == "intro" or (run.phase == "wave" and run.phase_ticks < duration_ticks)):
        recording.commands.append(command := bot.select_command(game))
        start_time = perf_counter()
        events = game.apply(command)
        recording.tick_profiles.append(create_tick_profile(start_time, run.battle, events))
    return recording
