"""Watches for changed files, and migrates a run in progress to reloaded content."""

from collections.abc import Sequence
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread
from typing import Self

lazy from watchfiles import watch

from game.campaign.counters import mark_assisted
from game.campaign.game import Game
from game.campaign.persistence.adaptation import adapt_run
from game.campaign.persistence.id_tables import IdTables, build_id_tables
from game.campaign.persistence.snapshot import decode_run, encode_state
from game.campaign.persistence.snapshot_file import LoadedGame
from game.content.catalog import Catalog
from game.content.fingerprint import compute_fingerprint
from game.sim.state.battle import get_arena

DEBOUNCE_MS = 30


class FileWatcher:
    def __init__(self, directories: Sequence[Path]) -> None:
        self._changed_files: SimpleQueue[Path] = SimpleQueue()
        self._stop_event = Event()
        self._thread = Thread(
            target=self._watch_directories, args=(directories,), name="watcher", daemon=True
        )

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_event.set()
        self._thread.join()

    def drain_changed_files(self) -> set[Path]:
        """Return the files that were changed or deleted since the last call."""
        return {self._changed_files.get() for _ in range(self._changed_files.qsize())}

    def _watch_directories(self, directories: Sequence[Path]) -> None:

        try:
            for changes in watch(
                *directories, stop_event=self._stop_event, step=DEBOUNCE_MS, raise_interrupt=False
            ):
                for _, changed_path in changes:
                    self._changed_files.put(Path(changed_path))
        except OSError:
            # The system's file watch limit is exhausted. The game runs without hot reload.
            return


def migrate_game(game: Game, catalog: Catalog) -> LoadedGame:
    """Return `game` adapted to the reloaded `catalog`.

    The battle continues unless its arena or its records were removed.
    """
    old_catalog, run = game.catalog, game.run
    if compute_fingerprint(old_catalog) == compute_fingerprint(catalog):
        return LoadedGame(Game(catalog, run), [])
    mark_assisted(run, old_catalog)
    id_tables: IdTables | None = build_id_tables(old_catalog)
    if run.battle and id_tables != build_id_tables(catalog):
        # The view caches indices per battle object, so copy the battle to invalidate them.
        run.battle = decode_run(encode_state(run)).battle
    if (arena := run.battle and get_arena(run.battle, old_catalog)) and arena not in catalog.arenas:
        id_tables = None
    return LoadedGame(Game(catalog, run), adapt_run(run, id_tables, catalog))
