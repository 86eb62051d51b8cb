"""Runs an invulnerable bot through endless waves and reports memory, GC pauses and tick times.

Times are CPU times, so that other processes are not mistaken for a pause.
"""

import ctypes
import gc
from pathlib import Path
from time import thread_time
from typing import Any

import click
import numpy as np
from waves import BUILD_CODES

from game.campaign.builds.codes import decode_build
from game.campaign.game import RunConfig
from game.campaign.state import BATTLE_PHASES
from game.content.loading.loader import load_catalog
from game.core.clock import NEVER_TICK, seconds_to_ticks
from game.core.pool import Pool
from game.lab.bots.policies import SkilledBot
from game.lab.profiling.waves import start_invulnerable_wave
from game.lab.replay.recording import ReplayRecorder

REPORT_TICKS = seconds_to_ticks(300)


def get_resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 2**20


def measure_trimmed_rss_mb() -> float:
    """Return the resident memory in MB, after the C library releases its freed pages."""
    ctypes.CDLL(None).malloc_trim(0)
    return get_resident_mb()


def time_pool_growth() -> list[float]:
    seconds, resize = list[float](), Pool._set_row_count

    def resize_with_timing(self: Pool, count: int) -> None:
        is_growing, start_time = count > self._capacity, thread_time()
        resize(self, count)
        if is_growing:
            seconds.append(thread_time() - start_time)

    Pool._set_row_count = resize_with_timing  # type: ignore[method-assign]
    return seconds


@click.command(help=__doc__)
@click.option("--minutes", default=60, type=click.IntRange(min=5), help="Duration in minutes of game time.")
def main(minutes: int) -> None:
    catalog = load_catalog()
    config = RunConfig(0, difficulty="hard", wave=20, build=decode_build(catalog, BUILD_CODES["20"]))
    game, bot = start_invulnerable_wave(catalog, config), SkilledBot(0)
    run, gc_timestamps, tick_ms = game.run, list[float](), list[float]()
    run.wave = len(catalog.waves) + 1
    recorder, growth_durations, shop_memory_mb = ReplayRecorder(game), time_pool_growth(), 0.0

    def record_gc_time(*_: Any) -> None:
        gc_timestamps.append(thread_time())

    gc.freeze()
    gc.callbacks.append(record_gc_time)
    while run.statistics.elapsed_ticks < seconds_to_ticks(60 * minutes):
        if run.phase == "shop":
            shop_memory_mb = measure_trimmed_rss_mb()
        command, start_time = bot.select_command(game), thread_time()
        recorder.apply(command)
        if run.phase in BATTLE_PHASES and run.battle:
            tick_ms.append(1e3 * (thread_time() - start_time))
            run.battle.player.hero.invulnerable_end_tick = NEVER_TICK
        if len(tick_ms) == REPORT_TICKS:
            median_ms, p99_ms, max_ms = np.percentile(tick_ms, (50, 99, 100))
            minute = run.statistics.elapsed_ticks // seconds_to_ticks(60)
            gc_pause_ms = 1e3 * np.diff(gc_timestamps)[::2].max(initial=0)
            click.echo(
                f"minute {minute:2}  wave {run.wave:2}  peak {run.statistics.peak_enemy_count:5}  "
                f"{get_resident_mb():4.0f} MB, {shop_memory_mb:4.0f} in the shop  "
                f"tick {median_ms:4.1f}, 99% {p99_ms:4.1f}, worst {max_ms:4.1f} ms  "
                f"longest collection {gc_pause_ms:.1f}, growth "
                f"{1e3 * max(growth_durations, default=0):.1f} ms"
            )
            for samples in (tick_ms, gc_timestamps, growth_durations):
                samples.clear()


if __name__ == "__main__":
    main()
