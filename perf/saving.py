"""Measures the main-thread time of each kind of save, with a late run and a full profile."""

import gc
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import click
import numpy as np

from game.campaign.commands import PickUpgrade, StartWave, ToggleOfferLock
from game.campaign.game import Game, RunConfig
from game.campaign.meta.profile import MAX_HISTORY_LENGTH
from game.campaign.shop.undo import MAX_UNDO_DEPTH
from game.content.catalog import Catalog
from game.content.loading.loader import load_catalog
from game.content.records.settings import Settings
from game.core.paths import DATA_DIRECTORY
from game.core.random import RandomStream
from game.lab.stress import StressSimulation
from game.storage.user_data import UserDataStore
from game.wands.deck import Deck, create_card

REPLAY = bytes(300_000)
ENTITY_COUNTS = ((2_000, 1_500), (100_000, 10_000))
"""Shot and enemy counts at the end of the campaign, and at the limits of endless mode."""


def create_late_game(catalog: Catalog, seed: int) -> Game:
    """Return a game with three full wands, a full backpack and a full undo history."""
    game, rng = Game.start(catalog, RunConfig(seed, wave=25)), RandomStream(seed, "saving")
    run, names = game.run, [card.id for card in catalog.cards if card.offered]
    while run.phase == "upgrade":
        game.apply(PickUpgrade(0))
    run.decks = [
        Deck(
            core,
            tuple(create_card(catalog, rng.choose_item(names)) for _ in range(catalog.cores[core].slots)),
        )
        for core in ("old_oak", "trellis", "greenhouse")
    ]
    run.backpack = [create_card(catalog, rng.choose_item(names)) for _ in run.backpack]
    run.passives = {passive.id: 1 for passive in catalog.passives.records[:25]}
    run.is_assisted, run.statistics.elapsed_ticks, run.statistics.damage_by_card = (
        False,
        70_000,
        dict.fromkeys(names[:40], 1e5),
    )
    for _ in range(MAX_UNDO_DEPTH):
        game.apply(ToggleOfferLock(0))
    return game


class SaveTimer:
    def __init__(self, user_data: UserDataStore) -> None:
        self.user_data = user_data
        self.samples: dict[str, list[tuple[float, float]]] = {}

    def time_call(self, name: str, operation: Callable[[], object]) -> None:
        self.user_data.flush()
        start_time, cpu_start_time = perf_counter(), process_time()
        operation()
        blocked_seconds = perf_counter() - start_time
        self.user_data.flush()
        self.samples.setdefault(name, []).append((blocked_seconds, process_time() - cpu_start_time))

    def print_report(self) -> None:
        click.echo(f"{'ms':<44}{'median':>8}{'worst':>8}   CPU with the writer's")
        for name, samples in self.samples.items():
            blocked_ms, cpu_ms = np.array(samples).T * 1e3
            click.echo(
                f"{name:<44}{np.median(blocked_ms):8.2f}{blocked_ms.max():8.2f}{np.median(cpu_ms):8.2f}"
            )


def time_run(timer: SaveTimer, game: Game) -> None:
    user_data, run = timer.user_data, game.run
    timer.time_call("new run", partial(user_data.begin_run, run, REPLAY))
    game.apply(ToggleOfferLock(0))
    timer.time_call("shop action", partial(user_data.save_run, run, REPLAY))
    timer.time_call("note", partial(user_data.record_progress, run))
    timer.time_call("settings", partial(user_data.save_settings, Settings(shake=run.seed % 2)))
    timer.time_call("continue from the shop", user_data.load_run)
    game.apply(StartWave())
    timer.time_call("start of a wave", partial(user_data.save_run, run, REPLAY))
    run.phase = "died"
    timer.time_call("death, with a record", partial(user_data.save_run, run, REPLAY))
    timer.time_call("end of a run", partial(user_data.end_run, run, REPLAY))


def time_quitting(timer: SaveTimer, game: Game, shot_count: int, enemy_count: int) -> None:
    timer.user_data.begin_run(game.run)
    game.apply(StartWave())
    timer.user_data.save_run(game.run)
    stress = StressSimulation(game.catalog, "horde", shot_count, enemy_count)
    game.run.battle, game.run.phase = stress.battle, "wave"
    for _ in range(5):
        stress.run_tick()
        label = f"{shot_count:,} shots, {enemy_count:,} enemies"
        timer.time_call(f"quit, {label}", partial(timer.user_data.save_on_quit, game.run, REPLAY))
        timer.time_call(f"continue, {label}", timer.user_data.load_run)


@click.command(help=__doc__)
@click.option(
    "--folder", type=click.Path(exists=True, file_okay=False), help="A directory on the disk to measure."
)
@click.option("--freeze/--no-freeze", default=True, help="Call gc.freeze() once the content has loaded.")
def main(folder: str | None, freeze: bool) -> None:
    catalog = load_catalog([DATA_DIRECTORY / "stress"])
    game = create_late_game(catalog, 0)
    if freeze:
        # Otherwise any allocation may trigger a collection that traverses every module and definition.
        gc.freeze()
    with TemporaryDirectory(dir=folder) as temporary_directory:
        with UserDataStore(Path(temporary_directory), catalog) as user_data:
            timer = SaveTimer(user_data)
            for seed in range(2 * MAX_HISTORY_LENGTH):
                time_run(timer, Game(catalog, replace(deepcopy(game.run), seed=seed)))
            for entity_counts in ENTITY_COUNTS:
                time_quitting(timer, Game(catalog, deepcopy(game.run)), *entity_counts)
            user_data.begin_run(game.run)
        start_time = perf_counter()
        UserDataStore(Path(temporary_directory), catalog).close()
        open_seconds = perf_counter() - start_time
    timer.print_report()
    click.echo(f"{'opening the folder':<44}{open_seconds * 1e3:8.2f}")


if __name__ == "__main__":
    main()
