"""Exports snapshots of the current scene, for the snapshot key and for crash reports."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from game.app.scenes.lab_scene import LabScene
from game.app.scenes.replay_scene import ReplayScene
from game.app.scenes.run_scene import RunScene
from game.campaign.persistence.archive import write_file
from game.campaign.persistence.snapshot_file import SnapshotLevel, dump_snapshot, load_snapshot

Scene = RunScene | LabScene | ReplayScene
SNAPSHOTS_DIRECTORY_NAME = "snapshots"


def write_snapshots(scene: Scene, data_directory: Path) -> Path:
    """Write the snapshots of `scene` to a new directory and return its path.

    Raises `UserError` if a write fails.
    """
    output_directory = data_directory / SNAPSHOTS_DIRECTORY_NAME / f"{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3]
    for level, create_snapshot in _build_snapshot_factories(scene).items():
        write_file(output_directory / f"{level}.snapshot", create_snapshot())
    return output_directory


def create_crash_snapshot(scene: Scene) -> bytes | None:
    """Return the most precise snapshot of `scene` that loads, or None.

    Any exception is suppressed, since the state may be corrupt after a crash.
    """
    for create_snapshot in _build_snapshot_factories(scene).values():
        with suppress(Exception):
            load_snapshot(data := create_snapshot(), scene.game.catalog)
            return data
    return None


def _build_snapshot_factories(scene: Scene) -> dict[SnapshotLevel, Callable[[], bytes]]:
    """Return a snapshot factory per level, most precise first.

    The lab has no wave, so it has only the build level.
    """
    game = scene.game
    if isinstance(scene, LabScene):
        return {"build": lambda: dump_snapshot(game, "build")}
    recorder = scene.recorder if isinstance(scene, RunScene) and game.run.phase != "shop" else None
    return {
        "tick": lambda: dump_snapshot(game, "tick"),
        "wave": lambda: dump_snapshot(recorder.restore_wave_start() if recorder else game, "wave"),
        "build": lambda: dump_snapshot(game, "build"),
    }
