"""Times compiling and casting random 16-slot wands, and shop frames while hovering over controls."""

from time import perf_counter, thread_time

import click
import numpy as np
from surface import BenchmarkSurface, size_option, window_option

from game.app.application import Application
from game.app.platform import gc_control
from game.app.platform.controls import Controls
from game.app.services.context import create_app_context
from game.campaign.commands import RerollOffers
from game.campaign.game import Game, RunConfig
from game.content.catalog import Catalog
from game.content.loading.loader import load_catalog
from game.content.records.stats import compute_stats
from game.core.clock import TICK_SECONDS
from game.core.random import RandomStream
from game.wands.casting import CastContext, WandMemory, cast_program
from game.wands.compiler import compile_deck
from game.wands.deck import Deck, create_card

WAND_COUNT, SHOP_COUNT, FRAMES_PER_CONTROL = 2000, 4, 6


def create_random_deck(catalog: Catalog, rng: RandomStream, core: str) -> Deck:
    names = [card.id for card in catalog.cards if card.offered]
    return Deck(
        core, tuple(create_card(catalog, rng.choose_item(names)) for _ in range(catalog.cores[core].slots))
    )


def print_timings(name: str, seconds: list[float]) -> None:
    median_ms, p99_ms, max_ms = np.percentile(seconds, (50, 99, 100)) * 1e3
    click.echo(
        f"{name:<34}median {median_ms:6.2f}   99% {p99_ms:6.2f}   worst {max_ms:6.2f} ms   of {len(seconds)}"
    )


def time_wands(catalog: Catalog, rng: RandomStream) -> None:
    caster, seconds = CastContext(catalog, compute_stats(catalog.stats)), []
    for _ in range(WAND_COUNT):
        deck = create_random_deck(catalog, rng, "lab_linear")
        start_time = perf_counter()
        cast_program(caster, compile_deck(catalog, deck), WandMemory())
        seconds.append(perf_counter() - start_time)
    print_timings("compile and cast", seconds)


def time_hovering(catalog: Catalog, rng: RandomStream, surface: BenchmarkSurface) -> None:
    """Time shop frames with three full wands, hovering over each control from the first frame."""
    controls = Controls()
    app = Application(create_app_context(surface.device, catalog, controls), RunConfig(0))
    cpu_durations, frame_durations = [], []
    gc_control.freeze_loaded_objects()
    for seed in range(SHOP_COUNT):
        game = Game.start(catalog, RunConfig(seed))
        game.run.gold, game.run.wave = 999, 12
        game.run.decks = [
            create_random_deck(catalog, rng, core) for core in ("old_oak", "trellis", "greenhouse")
        ]
        game.apply(RerollOffers())
        app.open_scene(game)
        surface.time_frame(app)
        for rect in list(app.app_context.ui.control_rects.values()):
            for frame_index in range(FRAMES_PER_CONTROL):
                controls.move_pointer(
                    *(
                        app.app_context.ui_host.scale * coordinate
                        for coordinate in (rect.cx + frame_index, rect.cy)
                    )
                )
                cpu_start_time = thread_time()
                frame_durations.append(surface.time_frame(app))
                cpu_durations.append(thread_time() - cpu_start_time)
    print_timings("shop frame, the game's thread", cpu_durations)
    print_timings("shop frame, drawn", frame_durations)
    click.echo(f"{sum(seconds > TICK_SECONDS for seconds in frame_durations)} frames were late")
    click.echo(surface.device.renderer_name)


@click.command(help=__doc__)
@click.option("--seed", default=0)
@size_option
@window_option
def main(seed: int, size: tuple[int, int], window: bool) -> None:
    catalog = load_catalog()
    time_wands(catalog, RandomStream(seed, "wands"))
    time_hovering(catalog, RandomStream(seed, "shops"), BenchmarkSurface(size, window))


if __name__ == "__main__":
    main()
