import gzip
import json
from base64 import b64decode, b64encode
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.campaign.builds.builds import extract_build
from game.campaign.commands import AddCard, SpawnEnemy, StartWave
from game.campaign.persistence import archive
from game.campaign.persistence.snapshot import compute_digest
from game.campaign.persistence.snapshot_file import dump_snapshot, load_snapshot, open_snapshot
from game.core.errors import UserError
from game.sim.state.tick_context import TickInput
from tests.corruption import corrupt_bytes, corrupt_value
from tests.support import GAME_CATALOG, TEST_CATALOG, create_game


def load_game(data, catalog):
    return load_snapshot(data, catalog).game


def open_game_file(path, catalog):
    return open_snapshot(path, catalog).game


def create_battle_game():
    game = create_game(build=GAME_CATALOG.get_preset_build("proc_machine"))
    game.apply(StartWave())
    game.apply(SpawnEnemy("snail_armoured", 60))
    while len(game.run.battle.shots) < 2:
        game.apply(TickInput(0.2))
    return game


SNAPSHOT_BYTES = dump_snapshot(create_battle_game())
SNAPSHOT_DOCUMENT = json.loads(gzip.decompress(SNAPSHOT_BYTES))


def test_tick_snapshot_resumes_to_same_digest(tmp_path):
    archive.write_file(tmp_path / "new" / "bug.snapshot", SNAPSHOT_BYTES)
    games = create_battle_game(), open_game_file(tmp_path / "new" / "bug.snapshot", GAME_CATALOG)
    for game in games * 60:
        game.apply(TickInput(-1, 1))
    assert compute_digest(games[0].run) == compute_digest(games[1].run)


def test_wave_and_build_snapshots_load_into_new_state():
    game = create_battle_game()
    wave, build = (
        load_game(dump_snapshot(game, "wave"), GAME_CATALOG).run,
        load_game(dump_snapshot(game, "build"), TEST_CATALOG).run,
    )
    assert (wave.phase, wave.battle, wave.seed, wave.decks) == ("shop", None, game.run.seed, game.run.decks)
    assert (extract_build(build), build.statistics.elapsed_ticks) == (extract_build(game.run), 0)
    assert game.run.battle is not None


def test_tick_snapshot_resumes_under_other_content():
    game, notices = load_snapshot(SNAPSHOT_BYTES, TEST_CATALOG)
    expected = create_battle_game().run.battle
    assert (game.run.battle.tick, len(game.run.battle.shots), notices) == (
        expected.tick,
        len(expected.shots),
        [],
    )


def edit_snapshot(path, value):
    document = node = deepcopy(SNAPSHOT_DOCUMENT)
    *parent_keys, last_key = (int(part) if part.isdigit() else part for part in f"state.{path}".split("."))
    for part in parent_keys:
        node = node[part]
    node[last_key] = value(node[last_key]) if callable(value) else value
    return json.dumps(document).encode()


def create_column_filler(value):
    return lambda column: b64encode(np.full(len(b64decode(column)) // 4, value).tobytes()).decode()


def test_valid_manual_edit_is_accepted():
    assert load_game(edit_snapshot("gold", 500), GAME_CATALOG).run.gold == 500


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("hero", "potatoe", "potatoe"),
        ("wave", 0, "wave: Input should be greater than or equal to 1"),
        ("battle", None, "phase"),
        ("decks.0", "sprout", "a deck"),
        ("battle.hero.x", float("nan"), "x is out of range"),
        ("battle.stats.spare_wand_rate", 0, "spare_wand_rate"),
        ("battle.enemies.count", 10**12, "damaged"),
        ("battle.enemies.columns.kind", create_column_filler(np.int32(999)), "enemies.kind"),
        ("battle.enemies.columns.x", create_column_filler(np.float32(1e20)), "enemies.x"),
        ("battle.shots.issued", None, "damaged"),
        ("battle.tick", 0, "age"),
        ("battle.specs", [], "shots.spec"),
        ("battle.specs.0.0.number", 1e9, "count"),
    ],
)
def test_invalid_manual_edit_is_rejected(path, value, message):
    with pytest.raises(UserError, match=message):
        load_game(edit_snapshot(path, value), GAME_CATALOG)


def test_decompression_bomb_and_missing_file_are_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", 10_000)
    with pytest.raises(UserError, match="limit"):
        load_game(gzip.compress(b" " * 10**6), GAME_CATALOG)
    with pytest.raises(UserError, match="cannot read"):
        open_game_file(tmp_path / "none", GAME_CATALOG)


@given(corrupt_bytes(SNAPSHOT_BYTES) | st.binary())
def test_corrupt_bytes_are_rejected_or_load_same_run(data):
    try:
        run = load_game(data, GAME_CATALOG).run
    except UserError as error:
        assert "snapshot" in str(error)
    else:
        assert compute_digest(run) == compute_digest(load_game(SNAPSHOT_BYTES, GAME_CATALOG).run)


@given(st.data(), st.booleans())
def test_accepted_edit_is_playable(data, in_battle):
    state = SNAPSHOT_DOCUMENT["state"]
    corrupted = data.draw(corrupt_value(state["battle"] if in_battle else state))
    state = state | {"battle": corrupted} if in_battle else corrupted
    try:
        game = load_game(json.dumps(SNAPSHOT_DOCUMENT | {"state": state}).encode(), GAME_CATALOG)
    except UserError as error:
        assert "damaged" in str(error)
        return
    for _ in range(15):
        if game.run.phase in ("intro", "wave"):
            game.apply(TickInput(1))
    assert compute_digest(load_game(dump_snapshot(game), GAME_CATALOG).run) == compute_digest(game.run)
    assert game.run.battle is None or np.isfinite(game.run.battle.enemies.x).all()


@pytest.mark.parametrize("level", ["build", "wave"])
def test_version_1_snapshot_loads_under_current_content(level):
    run = open_game_file(Path(__file__).parent / "fixtures" / f"v1_{level}.snapshot", GAME_CATALOG).run
    assert [deck.core for deck in run.decks] == ["sprout", "firefly"]
    assert [card.id for card in run.decks[1].slots if card] == ["spark_bolt", "rain_cloud"]
    assert level == "build" or (run.wave, run.phase, run.gold) == (3, "shop", 5)


def test_wave_snapshot_drops_and_reports_missing_card():
    game = create_game(catalog=TEST_CATALOG)
    game.apply(AddCard("dart"))
    loaded, (notice,) = load_snapshot(dump_snapshot(game, "wave"), GAME_CATALOG)
    assert (notice.key, notice.values) == ("NOTICE_CONTENT_MISSING", {"names": "dart"})
    assert loaded.run.decks == game.run.decks


@pytest.mark.parametrize(
    ("state", "limit"),
    [
        (b"[" + b"[]," * 2_100_000 + b"[]]", "2,000,000 JSON values"),
        (
            json.dumps(
                SNAPSHOT_DOCUMENT["state"]
                | {"battle": SNAPSHOT_DOCUMENT["state"]["battle"] | {"specs": [[]] * 60_000}}
            ).encode(),
            "50,000",
        ),
    ],
    ids=["values", "volleys"],
)
def test_oversized_snapshot_error_names_file_and_limit(tmp_path, state, limit):
    document = (
        json.dumps(SNAPSHOT_DOCUMENT | {"state": None})
        .encode()
        .replace(b'"state": null', b'"state": ' + state)
    )
    (path := tmp_path / "large.snapshot").write_bytes(gzip.compress(document, 1))
    with pytest.raises(UserError, match=rf"large\.snapshot.*limit of {limit}"):
        open_game_file(path, GAME_CATALOG)
