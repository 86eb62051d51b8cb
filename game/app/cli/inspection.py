"""`potato inspect`: reports the loaded content of a user data directory, snapshot or replay."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from game.app.cli.file_kinds import identify_file, require_file_kind
from game.app.services.mods import load_mods
from game.campaign.notices import Notice
from game.campaign.persistence.repair import list_suspended_ids
from game.campaign.persistence.snapshot_file import open_snapshot
from game.campaign.state import BATTLE_PHASES, Run
from game.content.catalog import Catalog
from game.core.errors import UserError
from game.core.schema import JsonObject, serialize
from game.lab.replay.playback import ReplayPlayback, is_playable_exactly
from game.lab.replay.recorded_waves import RecordedWave, list_recorded_waves
from game.lab.replay.replay_file import open_replay_file
from game.storage import records, save_data, slots
from game.storage.save_directory import get_user_data_directory
from game.storage.user_data import UserDataStore

PLAYER_FILE_NAMES = *slots.SLOT_FILE_NAMES, save_data.FILE_NAME, records.FILE_NAME
KEY_WIDTH = 22
VERBOSE_KEYS = "id", "top_cards", "passives", "upgrades", "phase"
"""Omitted from the one-line summaries of the text output."""
INFORMATIONAL_NOTICE_KEYS = "NOTICE_CONTENT_MISSING", "NOTICE_CONTENT_RESTORED", "NOTICE_CARDS_WAITING"
"""Notices of a change to `Run.suspended`. The report lists its full state instead."""


def inspect_path(path: Path, mods: tuple[Path, ...]) -> JsonObject:
    """Return a report on `path` without writing any file.

    A user data JSON file is treated as its parent directory.
    """
    directory = path if path.is_dir() else path.parent if path.name in PLAYER_FILE_NAMES else None
    catalog, _, skipped_mods = load_mods(mods, data_directory=directory or get_user_data_directory())
    if directory:
        report = _inspect_directory(directory, catalog)
    elif identify_file(path, "snapshot or replay") == "replay":
        report = _inspect_replay(path, catalog)
    else:
        require_file_kind(path, "snapshot")
        game, notices = open_snapshot(path, catalog)
        report = {"run": _describe_run(game.run), "issues": _list_issues(notices, game.run, catalog)}
    report["issues"] += (f"The mod {mod.directory.name} is skipped: {mod.reason}" for mod in skipped_mods)
    return report


def _inspect_directory(directory: Path, catalog: Catalog) -> JsonObject:
    if any(directory.glob("*.snapshot")) or any(directory.glob("[0-9]*.replay")):
        raise UserError(f"{directory} holds snapshots or replays: name one of its files")
    with UserDataStore(directory, catalog, is_read_only=True) as user_data:
        run = saved_run.run if (saved_run := user_data.load_run()) else None
        profile = serialize(user_data.profile)
        return ({"run": _describe_run(run)} if run else {}) | {
            "settings": serialize(user_data.settings),
            "achievements": profile["achievements"],
            "recipes": sorted(profile["recipes"]),
            "totals": profile["totals"],
            "records": [serialize(record) | {"score": record.score} for record in user_data.records],
            "history": profile["history"],
            "issues": _list_issues(user_data.notices, run, catalog),
        }


def _inspect_replay(path: Path, catalog: Catalog) -> JsonObject:
    replay = open_replay_file(path)
    waves = list_recorded_waves(replay)
    issues: list[str] = []
    if is_playable_exactly(replay):
        # The constructor validates the replay's content and its first keyframe.
        ReplayPlayback(replay, catalog)
    else:
        for wave in waves:
            game, notices = wave.load(catalog)
            issues += _list_issues(notices, game.run, catalog)
    return {
        "waves": [wave.start_run.wave for wave in waves],
        "playback": "exact" if is_playable_exactly(replay) else "by_wave",
        "wave_details": list(map(_describe_wave, waves)),
        "issues": list(dict.fromkeys(issues)),
    }


def _describe_run(run: Run) -> JsonObject:
    description = {
        "wave": run.wave,
        "phase": run.phase,
        "gold": run.gold,
        "hero": run.hero,
        "kills": run.statistics.kill_count,
        "decks": [deck.serialize() for deck in run.decks],
        "passives": run.passives,
        "upgrades": run.upgrades,
        "seed": run.seed,
        "difficulty": run.difficulty,
        "level": run.level,
        "ranked": run.is_ranked,
    }
    if run.battle and run.phase in BATTLE_PHASES:
        description |= {"tick": run.battle.tick, "enemies": len(run.battle.enemies)}
    return description


def _describe_wave(wave: RecordedWave) -> JsonObject:
    result = wave.result
    return {
        "start": _describe_run(wave.start_run),
        "ticks": wave.duration_ticks,
        "result": result
        and {
            "outcome": result.outcome,
            "kills": result.kill_count,
            "damage": result.damage,
            "gold": result.gold,
        },
    }


def _list_issues(notices: Iterable[Notice], run: Run | None, catalog: Catalog) -> list[str]:
    issues = [
        notice.format_message(catalog.text)
        for notice in notices
        if notice.key not in INFORMATIONAL_NOTICE_KEYS
    ]
    if run and (names := list_suspended_ids(run)):
        issues.append(catalog.text("NOTICE_CONTENT_MISSING", names=", ".join(names)))
    return issues


def format_report(report: JsonObject, indent: str = "") -> Iterator[str]:
    """Yield one line per value. Objects and lists of objects or sentences are indented under their key."""
    for key, value in report.items():
        if value and isinstance(value, dict):
            yield f"{indent}{key}"
            yield from format_report(value, f"{indent}  ")
        elif value and isinstance(value, list) and (isinstance(value[0], dict) or " " in str(value[0])):
            yield f"{indent}{key}"
            yield from (f"{indent}  {_format_value(item)}" for item in value)
        else:
            yield f"{indent}{key:<{KEY_WIDTH - len(indent)}} {_format_value(value) or 'none'}"


def _format_value(value: object) -> str:
    match value:
        case dict():
            scalars = (item for item in value.items() if item[0] not in VERBOSE_KEYS and item[1] is not None)
            return ", ".join(f"{key} {_format_value(field_value)}" for key, field_value in scalars)
        case list():
            return ", ".join(map(_format_value, value))
        case float():
            return f"{value:,.6g}" if value < 1000 else f"{value:,.0f}"
    # Escapes control characters, which a terminal would execute.
    return json.dumps(value, ensure_ascii=False).strip('"')
