"""Times a real wave through the game's own frame loop, with recorded input and one tick per frame."""

from game.app.application import Application
from game.app.scenes.run_scene import RunScene
from game.app.scenes.timed_scene import TimedScene
from game.app.services.context import AppContext
from game.campaign.commands import Command
from game.campaign.game import Game, RunConfig
from game.content.records.settings import Quality
from game.core.clock import TICK_SECONDS
from game.lab.profiling.waves import ScriptedBot
from game.lab.replay.recording import ReplayRecorder
from game.lab.timing import WARM_UP_TICKS, Measurement
from game.ui.screen_id import ScreenId

DRAWN_WARM_UP_TICKS = 3 * WARM_UP_TICKS
"""Long enough for particles and decals to accumulate, and for automatic quality to settle."""


class TimedWaveScene(TimedScene):
    def __init__(
        self,
        app_context: AppContext,
        measurement: Measurement,
        quality: Quality,
        game: Game,
        commands: list[Command],
        timed_ticks: range,
        *,
        is_interactive: bool = False,
    ) -> None:
        """`game` is at the first tick of its wave, and `timed_ticks` are indices into `commands`."""
        # With a bot's name, the application does not pause when the window loses focus.
        self._app = Application(app_context, RunConfig(game.run.seed), "idle")
        super().__init__(app_context, measurement, quality)
        skipped_count = max(timed_ticks.start - DRAWN_WARM_UP_TICKS, 0)
        for command in commands[:skipped_count]:
            game.apply(command)
        self._app.scene = RunScene(app_context, ReplayRecorder(game), ScriptedBot(commands[skipped_count:]))
        self._run_statistics, self._timed_ticks = game.run.statistics, timed_ticks
        self._is_interactive = app_context.ui_host.overlay.is_visible = is_interactive

    @property
    def _is_warming_up(self) -> bool:
        return self._run_statistics.elapsed_ticks < self._timed_ticks.start

    @property
    def _has_ended(self) -> bool:
        has_left_wave = self._app.screen_id != ScreenId.WAVE
        return has_left_wave or self._run_statistics.elapsed_ticks >= self._timed_ticks.stop

    def _advance_frame(self, seconds: float) -> None:
        if self._is_interactive:
            self.app_context.ui_host.stress_controls = self._list_common_controls()
        self._app.run_frame(TICK_SECONDS)
        if self._is_interactive and self._handle_common_key(self.app_context.ui.input.input_name):
            self._restart_measurement()
