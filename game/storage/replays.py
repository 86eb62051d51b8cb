"""The replays of finished runs."""

import re
from collections.abc import Collection, Sequence

from game.campaign.meta.history import RUN_ID_PATTERN
from game.storage.save_directory import SaveDirectory

REPLAY_DIRECTORY = "replays"
MAX_REPLAY_COUNT = 20


def format_replay_name(run_id: str) -> str:
    return f"{run_id}.replay"


def store_replay(
    directory: SaveDirectory,
    name: str,
    replay: bytes,
    history: Sequence[str],
    pinned_names: Collection[str | None] | None,
) -> None:
    """Write `replay`, and delete all but the `MAX_REPLAY_COUNT` most recently played replays.

    `history` lists replay names, most recent first. The timestamps in names order only the replays absent
    from `history`, because clocks can be wrong. `pinned_names` and renamed files are never deleted. If
    `pinned_names` is None, nothing is deleted.
    """
    directory.write(f"{REPLAY_DIRECTORY}/{name}", replay)
    if directory.path and pinned_names is not None:
        file_names = (file.name for file in (directory.path / REPLAY_DIRECTORY).iterdir())
        stored_names = sorted(
            (file_name for file_name in file_names if re.fullmatch(rf"{RUN_ID_PATTERN}\.replay", file_name)),
            reverse=True,
        )
        names_by_recency = [
            file_name
            for file_name in dict.fromkeys((name, *history, *stored_names))
            if file_name in stored_names
        ]
        for old_name in names_by_recency[MAX_REPLAY_COUNT:]:
            if old_name not in pinned_names:
                directory.remove(f"{REPLAY_DIRECTORY}/{old_name}")
