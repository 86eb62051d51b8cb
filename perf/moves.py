"""Measures the skilled bot's damage taken with and without moves, and an idle hero's tick time."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median

import click

from game.campaign.commands import Command, StartWave
from game.campaign.game import Game, RunConfig
from game.content.loading.loader import load_catalog
from game.lab.bots.policies import SkilledBot, play_waves
from game.sim.state.tick_context import TickInput
from game.sim.tick import SYSTEMS

HERO_SYSTEMS = {system.__name__ for system in SYSTEMS if system.__module__.startswith("game.sim.hero.")}


class BotWithoutMoves(SkilledBot):
    USES_MOVES = False


def measure_damage_taken(bot_class: type[SkilledBot], wave_count: int, seed: int) -> float:
    """Return the total damage taken. Health is refilled each tick, so both bots play the same waves."""
    game, damage_values = Game.start(load_catalog(), RunConfig(seed)), list[float]()

    def apply_with_full_health(command: Command) -> None:
        if battle := game.run.battle:
            battle.player.hero.health = battle.player.stats["max_health"]
        damage_values.append(game.apply(command).hero_damage)

    play_waves(game, bot_class(seed), wave_count, apply_command=apply_with_full_health)
    return sum(damage_values)


def measure_idle_ms() -> float:
    game = Game.start(load_catalog(), RunConfig(0))
    game.apply(StartWave())
    tick_timings = [game.apply(TickInput()).timings for _ in range(300)]
    return median(
        sum(end - start for name, start, end in scopes if name in HERO_SYSTEMS) * 1e3
        for scopes in tick_timings
    )


@click.command(help=__doc__)
@click.option("--runs", default=6, type=click.IntRange(min=1))
@click.option("--waves", default=10, type=click.IntRange(min=1))
def main(runs: int, waves: int) -> None:
    click.echo(f"idle hero      {measure_idle_ms():.3f} ms a tick")
    with ProcessPoolExecutor() as pool:
        for name, bot_class in (("with moves", SkilledBot), ("without", BotWithoutMoves)):
            damage_values = list(
                pool.map(partial(measure_damage_taken, bot_class, waves), range(2000, 2000 + runs))
            )
            click.echo(
                f"{name:<15}{sum(damage_values):.0f} damage in all: "
                f"{' '.join(f'{damage:.0f}' for damage in damage_values)}"
            )


if __name__ == "__main__":
    main()
