"""Tests for passing each game file type to each command that does not accept it."""

import shlex
import shutil
from pathlib import Path

import pytest

from game.campaign.builds.builds import extract_build
from game.campaign.builds.codes import encode_build
from game.campaign.persistence.archive import decompress_bytes
from game.campaign.persistence.snapshot_file import dump_snapshot
from game.core.paths import DATA_DIRECTORY
from game.lab.replay.recording import ReplayRecorder
from game.storage.crash import write_crash_report
from tests.app.cli.test_cli import run_cli
from tests.support import create_game, write_mod
from tests.test_released_files import RELEASE_DIRECTORY

SAVES = Path(__file__).parents[2] / "storage" / "fixtures" / "v1"
COMMANDS = {
    "replay": "replay {} --verify",
    "snapshot": "play --snapshot {}",
    "mod's folder": "check --mod {}",
    "list of decks": "cast --batch {}",
    "build code": "build decode {}",
}
FILES = {
    "run.replay": ("replay", "potato replay"),
    "tick.snapshot": ("snapshot", "potato play --snapshot"),
    "unpacked.json": ("snapshot", "potato play --snapshot"),
    "run_a.json": ("saved run", "potato play"),
    "run_a.tick": ("part of a saved run", "potato play"),
    "save_data.json": ("file of settings", "potato play"),
    "endless_records.json": ("list of endless records", "Records"),
    "report.txt": ("crash report", "reopen the scene"),
    "code.txt": ("note of a build code", "potato play --build"),
    "results.jsonl": ("part of a sweep", "potato sweep --out"),
    "cores.json": ("file of a mod", "--mod"),
    "rules.json": ("file of a mod", "--mod"),
    "wave_01.json": ("file of a mod", "--mod"),
    "en.po": ("file of a mod", "--mod"),
}


@pytest.fixture(scope="module")
def sample_directory(tmp_path_factory):
    directory, game = tmp_path_factory.mktemp("files"), create_game()
    content_files = (
        DATA_DIRECTORY / "cores.json",
        DATA_DIRECTORY / "rules.json",
        DATA_DIRECTORY / "waves/wave_01.json",
        DATA_DIRECTORY / "locale/en.po",
    )
    for file in (*SAVES.iterdir(), *content_files, write_crash_report(directory, ValueError()).report_path):
        shutil.copy(file, directory)
    run_cli("sweep", "--runs", 1, "--waves", 1, "--bot", "idle", "--jobs", 1, "--out", directory)
    generated_files = {
        "run.replay": ReplayRecorder(game).to_bytes(),
        "tick.snapshot": dump_snapshot(game),
        "unpacked.json": decompress_bytes(dump_snapshot(game)),
        "run_a.tick": next((RELEASE_DIRECTORY / "mid_wave").glob("*.tick")).read_bytes(),
        "code.txt": encode_build(extract_build(game.run)) + "\n",
        "empty": "",
        "cut.replay": ReplayRecorder(game).to_bytes()[:-20],
    }
    return write_mod(directory, generated_files)


def get_error_message(expected_kind, file):
    result = run_cli(*(argument.format(file) for argument in COMMANDS[expected_kind].split()))
    assert (result.exit_code, result.stdout) == (1, "")
    return result.stderr


@pytest.mark.parametrize("name", FILES)
def test_wrong_file_kind_error_names_correct_command(sample_directory, name):
    kind, expected_hint = FILES[name]
    for expected_kind in COMMANDS.keys() - {kind}:
        message = get_error_message(expected_kind, sample_directory / name)
        assert f"{name} is a {kind}, not a {expected_kind}: " in message
        assert expected_hint in message


def test_suggested_command_opens_file(sample_directory):
    suggested_command = get_error_message("snapshot", sample_directory / "run.replay").partition(
        "with: potato "
    )[2]
    assert run_cli(*shlex.split(suggested_command), "--verify").exit_code == 0


@pytest.mark.parametrize(
    ("expected_kind", "name", "message"),
    [
        ("replay", "empty", "empty is not a replay"),
        ("snapshot", "runs.csv", "runs.csv is not a snapshot"),
        ("replay", "cut.replay", "this replay is damaged"),
        ("replay", ".", "is a folder: name a replay file in it (cut.replay, run.replay)"),
        ("snapshot", ".", "is a folder: name a snapshot file in it (tick.snapshot)"),
    ],
)
def test_unrecognised_file_error_omits_parser_details(sample_directory, expected_kind, name, message):
    assert message in get_error_message(expected_kind, sample_directory / name)
