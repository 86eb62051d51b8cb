"""Helpers that create runs in each savable state, and inspect or corrupt their files."""

import json
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from game.campaign.commands import StartWave
from game.content.records.record import Table
from game.sim.state.tick_context import TickInput
from game.storage.user_data import UserDataStore
from tests.support import GAME_CATALOG, create_game

FIXTURE_DIRECTORY = Path(__file__).parent / "fixtures"
SLOT_FILE_NAMES = "run_a.json", "run_b.json"


def create_game_with_gold(seed=1):
    game = create_game(seed)
    game.run.gold = 100_000
    return game


def advance_ticks(game, tick_count):
    for _ in range(tick_count):
        game.apply(TickInput(1, 0.3))


def start_wave_and_save(user_data, game, replay=b""):
    user_data.save_run(game.run)
    game.apply(StartWave())
    user_data.save_run(game.run, replay)


def kill_hero(game):
    if game.run.phase == "shop":
        game.apply(StartWave())
    advance_ticks(game, 5)
    game.run.battle.player.hero.health = -1e6
    advance_ticks(game, 1)
    assert game.run.phase == "died"
    return game


def create_lost_run(seed, wave, seconds=100, **changes):
    """Return a run that ended in death at `wave`, without simulating it."""
    run = replace(create_game(seed).run, phase="died", wave=wave, **changes)
    run.statistics.elapsed_ticks = seconds * 60
    return run


def record_finished_run(user_data, run, replay=b""):
    user_data.begin_run(run, replay)
    return user_data.end_run(run, replay)


def get_notice_keys(user_data):
    for notice in user_data.notices:
        assert "{" not in notice.format_message(GAME_CATALOG.text)
    return [notice.key for notice in user_data.notices]


def reload_run(directory, catalog=GAME_CATALOG):
    """Return the run saved in `directory` and the keys of the notices raised while loading it."""
    with UserDataStore(directory, catalog) as user_data:
        resumed_run = user_data.load_run()
        return resumed_run and resumed_run.run, get_notice_keys(user_data)


def find_newest_slot(directory):
    files = [directory / name for name in SLOT_FILE_NAMES if (directory / name).exists()]
    return max(files, key=lambda file: json.loads(file.read_bytes())["data"]["sequence"])


def read_directory_files(directory):
    return {file.name: file.read_bytes() for file in directory.iterdir() if file.is_file()}


def edit_json_file(file, mutate_document):
    document = json.loads(file.read_bytes())
    mutate_document(document)
    file.write_text(json.dumps(document))


def remove_records(catalog=GAME_CATALOG, **names):
    tables = {kind: getattr(catalog, kind) for kind in names}
    return replace(
        catalog,
        **{kind: Table(t.kind_name, (r for r in t if r.id != names[kind])) for kind, t in tables.items()},
    )


def override_record(kind, name, **fields):
    table = getattr(GAME_CATALOG, kind)
    records = (record.model_copy(update=fields) if record.id == name else record for record in table)
    return replace(GAME_CATALOG, **{kind: Table(table.kind_name, records)})


def clone_game(game):
    return replace(game, run=deepcopy(game.run))
