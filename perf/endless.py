"""Times the ticks of one endless wave on Hard with a saved build, relative to LuaJIT's `horde`.

Wave 40 uses three wands of beams, and wave 60 a build of mines. The hero is invulnerable.
The exit status is 1 if a 99th percentile exceeds the limit.
"""

import json
from pathlib import Path

import click
import numpy as np
from luajit_peer import limit_option, measure_limit_ms

from game.campaign.builds import codes
from game.campaign.commands import StartWave
from game.campaign.game import Game, RunConfig
from game.content.catalog import Catalog
from game.content.loading.loader import load_catalog
from game.core.clock import NEVER_TICK, seconds_to_ticks
from game.core.timing import ScopeAverages
from game.lab.bots.policies import SkilledBot

BUILD_CODES: dict[str, str] = json.loads(Path(__file__).with_name("endless_builds.json").read_bytes())
"""Build codes by wave. Both extend a wave 20 build of mines with 19 more shops by the skilled bot.

The result keeps tens of thousands of mines alive. In wave 40 the beam wands of `wands.py` replace its wands.
"""


def time_wave(catalog: Catalog, wave: int, build_code: str, tick_count: int, limit_ms: float) -> float:
    """Print the tick times of up to `tick_count` ticks of `wave`, and return their 99th percentile in ms."""
    config = RunConfig(0, difficulty="hard", build=codes.decode_build(catalog, build_code))
    game, bot, samples = Game.start(catalog, config), SkilledBot(0), []
    game.run.wave = wave
    game.apply(StartWave())
    battle = game.run.battle
    assert battle
    while battle.tick < tick_count and game.run.phase in ("intro", "wave"):
        battle.player.hero.invulnerable_end_tick = NEVER_TICK
        scopes = game.apply(bot.select_command(game)).timings
        samples.append((1e3 * (scopes[-1][2] - scopes[0][1]), len(battle.enemies), len(battle.shots), scopes))
    tick_ms, enemy_counts, shot_counts, _ = zip(*samples, strict=True)
    median_ms, p99_ms, max_ms = np.percentile(tick_ms, (50, 99, 100))
    averages = ScopeAverages()
    for duration_ms, _, _, scopes in samples:
        if duration_ms >= p99_ms:
            averages.add_sample(scopes)
    slowest_systems = sorted(averages.get_means_ms().items(), key=lambda item: -item[1])[:5]
    click.echo(
        f"wave {wave}: {len(samples):,} ticks, "
        f"up to {max(enemy_counts):,} enemies and {max(shot_counts):,} shots"
    )
    click.echo(
        f"  median {median_ms:.1f}, 99% {p99_ms:.1f}, worst {max_ms:.1f} ms: "
        f"{p99_ms / limit_ms:.2f}x the limit of {limit_ms:.1f} ms"
    )
    click.echo("  slowest 1%: " + ", ".join(f"{name} {mean_ms:.1f}" for name, mean_ms in slowest_systems))
    return float(p99_ms)


@click.command(help=__doc__)
@click.option(
    "--wave", "waves", type=click.Choice(list(BUILD_CODES)), multiple=True, default=list(BUILD_CODES)
)
@click.option("--code", "build_code", help="Use this build code instead.")
@click.option(
    "--seconds", default=60.0, type=click.FloatRange(min=0.1), help="The maximum game time per wave."
)
@limit_option
def main(waves: tuple[str, ...], build_code: str | None, seconds: float, limit_ms: float | None) -> None:
    catalog, limit_ms = load_catalog(), limit_ms or measure_limit_ms()
    p99_ms = [
        time_wave(catalog, int(wave), build_code or BUILD_CODES[wave], seconds_to_ticks(seconds), limit_ms)
        for wave in waves
    ]
    raise SystemExit(max(p99_ms) > limit_ms)


if __name__ == "__main__":
    main()
