"""The snapshot file: a build, a run before its wave, or a run at an exact tick."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic_core import to_json

from game.campaign.builds.builds import extract_build
from game.campaign.game import Game, RunConfig
from game.campaign.notices import Notice
from game.campaign.persistence.adaptation import adapt_run
from game.campaign.persistence.archive import (
    FileHeader,
    compress_bytes,
    decompress_bytes,
    prefix_errors,
    read_file,
    reject_corrupt_data,
)
from game.campaign.persistence.id_tables import IdTables, build_id_tables, remap_battle
from game.campaign.persistence.migrations import add_mod_ids, migrate_snapshot_v1
from game.campaign.persistence.validation import check_run, run_smoke_test
from game.campaign.rules_version import RULES_VERSION
from game.campaign.state import Run
from game.content.catalog import Catalog
from game.content.fingerprint import compute_fingerprint
from game.content.records.builds import Build
from game.core.schema import deserialize, parse_json, serialize, stored_as

FORMAT_NAME = "potato-snapshot"
MIGRATIONS = (migrate_snapshot_v1,)
"""Entry 0 migrates version 1 to version 2, and so on."""
VERSION = len(MIGRATIONS) + 1

SnapshotLevel = Literal["build", "wave", "tick"]


@dataclass(frozen=True, slots=True)
class Snapshot:
    content_fingerprint: Annotated[str, stored_as("content")]
    rules_version: Annotated[int, stored_as("rules_version")]
    level: Annotated[SnapshotLevel, stored_as("level")]
    state: Annotated[Any, stored_as("state")]
    """A serialized `Build` at the level "build", and otherwise a serialized `Run`."""
    id_tables: Annotated[IdTables | None, stored_as("ids")] = None
    """The id tables of the battle, or None if there is no battle."""
    lacks_mod_ids: Annotated[bool, stored_as("lacks_mod_ids")] = False
    """True for a modded format version 1 snapshot, whose id tables list only the stock content."""

    def resolve_id_tables(self, catalog: Catalog) -> IdTables | None:
        """Return the battle's id tables, or None if they are unknown."""
        if self.id_tables and self.lacks_mod_ids:
            return add_mod_ids(self.id_tables, self.state["battle"]["enemies"]["width"], catalog)
        return self.id_tables

    def is_current(self, catalog: Catalog) -> bool:
        return (self.rules_version, self.content_fingerprint) == (RULES_VERSION, compute_fingerprint(catalog))


class LoadedGame(NamedTuple):
    game: Game
    notices: list[Notice]


def encode_snapshot(game: Game, level: SnapshotLevel = "tick", indent: int | None = None) -> bytes:
    """Return `game` as snapshot JSON.

    During a wave, `level` "wave" rewinds to the preceding shop as a retry does, retaining collected rewards.
    """
    run, catalog = game.run, game.catalog
    if level == "wave" and run.battle:
        run = replace(run, phase="shop", battle=None, upgrade_choices=[], history=[])
    snapshot = Snapshot(
        compute_fingerprint(catalog),
        RULES_VERSION,
        level,
        serialize(extract_build(run, include_backpack=True) if level == "build" else run),
        build_id_tables(catalog) if level == "tick" and run.battle else None,
    )
    return to_json(serialize(FileHeader(FORMAT_NAME, VERSION)) | serialize(snapshot), indent=indent)


def dump_snapshot(game: Game, level: SnapshotLevel = "tick") -> bytes:
    """Return a compressed snapshot file."""
    return compress_bytes(encode_snapshot(game, level, indent=1))


def decode_snapshot(data: bytes) -> Snapshot:
    """Parse a snapshot file of any released version. Raises `UserError`."""
    with reject_corrupt_data("snapshot"):
        text = decompress_bytes(data)
        # The first line of a replay is a complete JSON document: the header that identifies its format.
        first_line = text[:200].partition(b"\n")[0].strip()
        document = parse_json(first_line if first_line.endswith(b"}") and b"replay" in first_line else text)
        header: FileHeader = deserialize(
            FileHeader, {key: document.get(key) for key in ("format", "version")}
        )
    header.check_format("snapshot", VERSION)
    with reject_corrupt_data("snapshot"):
        for migrate in MIGRATIONS[header.version - 1 :]:
            document = migrate(document)
        snapshot: Snapshot = deserialize(Snapshot, document | {"state": None})
        return replace(snapshot, state=document["state"])


def load_snapshot(data: bytes, catalog: Catalog, seed: int = 0) -> LoadedGame:
    """Open a snapshot file. A build starts a new run with `seed`. Raises `UserError`."""
    snapshot = decode_snapshot(data)
    if snapshot.level == "build":
        with reject_corrupt_data("snapshot"):
            build = deserialize(Build, snapshot.state)
        return LoadedGame(Game.start(catalog, RunConfig(seed, build=build)), [])
    if snapshot.is_current(catalog):
        return LoadedGame(Game(catalog, restore_validated_run(snapshot.state, catalog, "snapshot")), [])
    with reject_corrupt_data("snapshot"):
        id_tables = snapshot.resolve_id_tables(catalog)
    return restore_adapted_game(snapshot.state, id_tables, catalog, "snapshot")


def open_snapshot(path: Path, catalog: Catalog, seed: int = 0) -> LoadedGame:
    with prefix_errors(path):
        return load_snapshot(read_file(path), catalog, seed)


def restore_validated_run(state: Any, catalog: Catalog, file_kind: str) -> Run:
    """Restore a run that was stored under `catalog`. Raises `UserError` if validation fails."""
    with reject_corrupt_data(file_kind):
        run: Run = deserialize(Run, state)
        if run.battle:
            # Mapping a table onto itself checks every index.
            remap_battle(run.battle, build_id_tables(catalog), catalog)
        check_run(run, catalog)
        run_smoke_test(run, catalog)
    return run


def restore_adapted_game(
    state: Any, id_tables: IdTables | None, catalog: Catalog, file_kind: str
) -> LoadedGame:
    """Restore a run that was stored under other rules or content. Raises `UserError` if it is corrupt."""
    with reject_corrupt_data(file_kind):
        run: Run = deserialize(Run, state)
        notices = adapt_run(run, id_tables, catalog)
        check_run(run, catalog)
        run_smoke_test(run, catalog)
    return LoadedGame(Game(catalog, run), notices)
