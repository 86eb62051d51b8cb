import gzip
import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy._core._multiarray_umath import __cpu_dispatch__

from game.app.services.hot_reload import migrate_game
from game.campaign.commands import BuyOffer, CommandRejectedError, SetWand, SpawnEnemy, StartWave
from game.campaign.game import Game
from game.campaign.persistence.snapshot import compute_digest, decode_run, encode_state
from game.campaign.persistence.snapshot_file import dump_snapshot, load_snapshot
from game.campaign.rules_version import RULES_VERSION
from game.content.fingerprint import compute_fingerprint
from game.core.errors import UserError
from game.lab.bots.policies import SkilledBot
from game.lab.replay import playback as playback_module
from game.lab.replay.playback import ReplayPlayback
from game.lab.replay.recorded_waves import list_recorded_waves
from game.lab.replay.recording import ReplayRecorder
from game.lab.replay.replay_file import read_replay
from game.sim.state.tick_context import TickInput
from tests.catalogs import build_shuffled_catalog
from tests.corruption import corrupt_bytes, corrupt_value
from tests.storage.saves import override_record
from tests.support import GAME_CATALOG, TEST_CATALOG, create_game


@pytest.fixture(scope="module")
def recorded_run():
    """A recorder that has reached wave 2, and the digests before every 50th tick."""
    recorder, bot, digests = ReplayRecorder(create_game(3)), SkilledBot(3), {}
    run = recorder.game.run
    while not (run.wave == 2 and run.phase == "wave" and run.phase_ticks > 100):
        if run.statistics.elapsed_ticks % 50 == 0:
            digests[run.statistics.elapsed_ticks] = compute_digest(run)
        recorder.apply(bot.select_command(recorder.game))
    return recorder, digests


def record_short_battle(tick_count=70, **recorder_options):
    recorder = ReplayRecorder(create_game(), **recorder_options)
    recorder.apply(StartWave())
    recorder.apply(SpawnEnemy("toad", 5))
    for tick in range(tick_count):
        recorder.apply(TickInput(tick // 9 / 7, aim=(1.5, -2.0)))
    return recorder


SHORT_REPLAY = record_short_battle().to_bytes()
REPLAY_LINES = [json.loads(line) for line in gzip.decompress(SHORT_REPLAY).splitlines()]


@pytest.mark.slow
def test_replay_is_small_and_verifies_without_simd(recorded_run, tmp_path):
    recorder, _ = recorded_run
    content_size = len(ReplayRecorder(create_game()).to_bytes())
    assert (tmp_path / "run").write_bytes(recorder.to_bytes()) - content_size < 20_000
    assert content_size < 35_000
    program = "from game.app.cli.lab_commands import run_replay_command; run_replay_command()"
    output = subprocess.check_output(
        [sys.executable, "-c", program, tmp_path / "run", "--verify", "--json"],
        env=os.environ | {"NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__)},
    )
    assert json.loads(output)["digest"] == compute_digest(recorder.game.run)


def test_seek_in_both_directions_matches_recorded_digest(recorded_run):
    recorder, digests = recorded_run
    playback = ReplayPlayback(recorder.to_bytes(), GAME_CATALOG)
    assert (playback.duration_ticks, len(playback.wave_start_ticks)) == (
        recorder.game.run.statistics.elapsed_ticks,
        2,
    )
    assert playback.seek(max(digests), max_steps=300)
    for tick in (max(digests), 650, 700, 600, 50):
        while not playback.seek(tick, max_steps=200):
            pass
        assert (playback.tick, compute_digest(playback.game.run)) == (tick, digests[tick])
    assert playback.seek(10**9) and playback.is_finished and not playback.divergence


@pytest.mark.parametrize(("checkpoint_interval", "tick", "last_matching_tick"), [(60, 120, 60), (1, 71, 70)])
def test_divergence_reports_tick_and_pool(checkpoint_interval, tick, last_matching_tick):
    recorder = record_short_battle(checkpoint_interval_ticks=checkpoint_interval)
    recorder.game.run.battle.enemies.gold[0] += 1
    for _ in range(60):
        recorder.apply(TickInput())
    assert ReplayPlayback(recorder.to_bytes(), GAME_CATALOG).find_divergence() == (
        tick,
        last_matching_tick,
        1,
        ("enemies",),
    )


def test_recording_resumes_at_last_tick_or_wave_start():
    first = record_short_battle()
    for game in (Game(GAME_CATALOG, decode_run(encode_state(first.game.run))), first.restore_wave_start()):
        recorder = ReplayRecorder.resume_recording(first.to_bytes(), game)
        for command in (StartWave(), BuyOffer(99), TickInput(0.0), TickInput(-0.0), TickInput(1, 1)):
            with suppress(CommandRejectedError):
                recorder.apply(command)
        playback = ReplayPlayback(recorder.to_bytes(), GAME_CATALOG)
        assert (playback.find_divergence(), playback.duration_ticks) == (None, 73)
        assert compute_digest(recorder.restore_wave_start().run) == compute_digest(create_game().run)
    with pytest.raises(UserError, match="does not lead"):
        ReplayRecorder.resume_recording(first.to_bytes(), create_game(8))


def test_wrong_file_type_is_reported():
    with pytest.raises(UserError, match="not a replay"):
        ReplayPlayback(dump_snapshot(create_game()), GAME_CATALOG)
    with pytest.raises(UserError, match="not a snapshot"):
        load_snapshot(SHORT_REPLAY, GAME_CATALOG)


def encode_lines(lines):
    return "\n".join(map(json.dumps, lines)).encode()


def test_replay_plays_exactly_under_other_installed_content():
    recorder = ReplayRecorder(create_game(catalog=TEST_CATALOG))
    for command in (
        SetWand(0, "sprout", ("dart",)),
        StartWave(),
        SpawnEnemy("post", 5),
        *[TickInput(1)] * 130,
    ):
        recorder.apply(command)
    playback = ReplayPlayback(
        recorder.to_bytes(), build_shuffled_catalog(1, override_record("cards", "pebble", delay_sec=2))
    )
    assert (playback.find_divergence(), compute_digest(playback.game.run)) == (
        None,
        compute_digest(recorder.game.run),
    )
    assert playback.game.catalog.text("SPELL_DART_NAME") == TEST_CATALOG.text("SPELL_DART_NAME")


def test_replay_spans_changes_of_content():
    recorder = record_short_battle()
    for catalog in (TEST_CATALOG, build_shuffled_catalog(1), GAME_CATALOG):
        recorder.switch_game(migrate_game(recorder.game, catalog).game)
        for _ in range(20):
            recorder.apply(TickInput(1))
    playback = ReplayPlayback(recorder.to_bytes(), GAME_CATALOG)
    assert (playback.find_divergence(), playback.duration_ticks, compute_digest(playback.game.run)) == (
        None,
        130,
        compute_digest(recorder.game.run),
    )
    assert playback.seek(80) and compute_fingerprint(playback.game.catalog) == compute_fingerprint(
        TEST_CATALOG
    )


def test_replay_from_other_rules_keeps_wave_starts_and_metrics(recorded_run, monkeypatch):
    recorder, _ = recorded_run
    monkeypatch.setattr(playback_module, "RULES_VERSION", RULES_VERSION + 1)
    replay = read_replay(recorder.to_bytes())
    with pytest.raises(UserError, match="other rules"):
        ReplayPlayback(replay, GAME_CATALOG)
    first, second = waves = list_recorded_waves(replay)
    statistics = recorder.game.run.statistics
    assert [(wave.start_run.wave, wave.result.outcome) for wave in waves] == [
        (1, "cleared"),
        (2, "unfinished"),
    ]
    assert first.result.kill_count + second.result.kill_count == statistics.kill_count
    assert first.duration_ticks + second.duration_ticks == statistics.elapsed_ticks
    assert second.load(GAME_CATALOG).game.run.decks == recorder.game.run.decks


@pytest.mark.parametrize(
    ("padding", "limit"),
    [(b"{}\n" * 200_001, "200,000 lines"), (b"[" + b"0," * 2_000_001 + b"0]\n", "2,000,000 JSON values")],
    ids=["lines", "values"],
)
def test_oversized_replay_error_names_file_and_limit(tmp_path, padding, limit):
    data = encode_lines(REPLAY_LINES[:-1]) + b"\n" + padding + encode_lines(REPLAY_LINES[-1:])
    (path := tmp_path / "large.replay").write_bytes(gzip.compress(data, 1))
    with pytest.raises(UserError, match=rf"large\.replay.*limit of {limit}"):
        ReplayPlayback.open_file(path, GAME_CATALOG)


def replace_line(index):
    return corrupt_value(REPLAY_LINES[index]).map(
        lambda line: [*REPLAY_LINES[:index], line, *REPLAY_LINES[index + 1 :]]
    )


@given(
    corrupt_bytes(SHORT_REPLAY)
    | (
        st.integers(0, len(REPLAY_LINES) - 1).flatmap(replace_line)
        | corrupt_value(REPLAY_LINES[3]["moves"]).map(
            lambda m: [*REPLAY_LINES[:3], REPLAY_LINES[3] | {"moves": m}, REPLAY_LINES[4]]
        )
    ).map(encode_lines)
)
def test_corrupt_replay_is_rejected_or_playable(data):
    try:
        playback = ReplayPlayback(data, TEST_CATALOG)
        playback.find_divergence()
        assert playback.seek(20)
    except UserError as error:
        assert "replay" in str(error)
