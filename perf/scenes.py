"""Times the tick of every stress scene, as a multiple of `horde` at the same counts."""

from statistics import median

import click

from game.content.catalog import Catalog
from game.content.loading.loader import load_catalog
from game.lab.stress import STRESS_CONTENT, StressSimulation
from game.lab.timing import DEFAULT_TICKS, Measurement, time_ticks

SIZES = (2_000, 1_000), (10_000, 1_000), (100_000, 10_000), (250_000, 25_000)


def measure_tick_ms(catalog: Catalog, scene: str, bullet_count: int, enemy_count: int) -> float:
    measurement = Measurement()
    time_ticks(StressSimulation(catalog, scene, bullet_count, enemy_count), DEFAULT_TICKS, measurement)
    return median(measurement.statistics.tick_ms)


@click.command(help=__doc__)
@click.option(
    "--rounds", default=3, type=click.IntRange(min=1), help="Repetitions; the median time is reported."
)
@click.option("--size", "sizes", type=(int, int), multiple=True, metavar="BULLETS ENEMIES")
def main(rounds: int, sizes: tuple[tuple[int, int], ...]) -> None:
    catalog = load_catalog([STRESS_CONTENT])
    scenes = [scene.id for scene in catalog.scenes if not scene.frozen]
    for bullet_count, enemy_count in sizes or SIZES:
        runs = [
            {scene: measure_tick_ms(catalog, scene, bullet_count, enemy_count) for scene in scenes}
            for _ in range(rounds)
        ]
        median_ms = {scene: median(run[scene] for run in runs) for scene in scenes}
        click.echo(f"\n{bullet_count:,} bullets, {enemy_count:,} enemies")
        for scene in scenes:
            click.echo(
                f"  {scene:<9}{median_ms[scene]:8.3f} ms {median_ms[scene] / median_ms['horde']:6.2f}x"
            )


if __name__ == "__main__":
    main()
