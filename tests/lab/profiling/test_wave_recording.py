from game.campaign.game import RunConfig
from game.campaign.persistence.snapshot import compute_digest
from game.core.frame_profile import FrameProfile
from game.lab.profiling.waves import ScriptedBot, WaveRecording, record_wave, start_invulnerable_wave
from game.lab.timing import WARM_UP_TICKS
from game.sim.state.tick_context import TickInput
from tests.support import GAME_CATALOG


def test_recorded_commands_reproduce_wave_without_bot():
    config = RunConfig(3, build=GAME_CATALOG.get_preset_build("proc_machine"))
    recorded_game, game = (start_invulnerable_wave(GAME_CATALOG, config) for _ in range(2))
    recording = record_wave(recorded_game)
    bot = ScriptedBot(recording.commands)
    for _ in recording.commands:
        game.apply(bot.select_command(game))
    assert game.run.statistics.kill_count > 10
    assert compute_digest(game.run) == compute_digest(recorded_game.run)


def test_timed_ticks_are_busiest_after_warm_up():
    enemy_counts = [99] * WARM_UP_TICKS + [1, 9, 1, 6, 7, 1]
    profiles = [FrameProfile(0, counters={"enemies": count, "bullets": 0}) for count in enemy_counts]
    recording = WaveRecording([TickInput()] * len(profiles), profiles)
    assert recording.select_timed_ticks(2) == range(WARM_UP_TICKS + 3, WARM_UP_TICKS + 5)
    assert recording.select_timed_ticks(None) == range(WARM_UP_TICKS, len(profiles))
    assert recording.select_timed_ticks(1000) == range(WARM_UP_TICKS, len(profiles))
