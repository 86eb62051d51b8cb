"""Tests corrupt files and unwritable directories."""

import errno
import json
import os
import shutil
from pathlib import Path
from threading import Event

import pytest
from filelock import FileLock

from game.campaign.commands import RerollOffers
from game.campaign.persistence.snapshot import compute_digest
from game.content.records.settings import Settings
from game.storage import slots
from game.storage.save_directory import SaveDirectory, get_user_data_directory
from game.storage.user_data import UserDataStore, peek_settings
from game.storage.versioned_json import MAX_BYTES, DocumentFormat
from tests.storage.saves import (
    SLOT_FILE_NAMES,
    create_game_with_gold,
    create_lost_run,
    edit_json_file,
    find_newest_slot,
    get_notice_keys,
    read_directory_files,
    record_finished_run,
    reload_run,
)
from tests.support import GAME_CATALOG

FILE_NAMES = *SLOT_FILE_NAMES, "save_data.json", "endless_records.json"
CORRUPTIONS = {
    "cut short": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(len(content)),
    "empty": lambda _: b"",
    "oversized": lambda content: content + b" " * MAX_BYTES,
    "nested": lambda _: b'{"version": 1, "data": ' + b'{"a":[' * 100_000,
    "not an object": lambda _: b"[1]",
}


def write_all_files(user_data, seed=5):
    """Write every user data file. Return the game and each slot's digest, oldest first."""
    user_data.save_settings(Settings(shake=seed / 10))
    record_finished_run(user_data, create_lost_run(seed + 100, 20 + seed), b"replay")
    game, digests = create_game_with_gold(seed), []
    for _ in SLOT_FILE_NAMES:
        game.apply(RerollOffers())
        user_data.save_run(game.run)
        user_data.flush()
        digests.append(compute_digest(game.run))
    return game, digests


@pytest.fixture
def saved_state(home_directory):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        return write_all_files(user_data)


def create_failing_function(error_code):
    def raise_os_error(*_, **__):
        raise OSError(error_code, os.strerror(error_code))

    return raise_os_error


@pytest.mark.parametrize("corruption_kind", [*CORRUPTIONS, "edited"])
def test_corrupt_newest_slot_loads_previous_with_notice(home_directory, saved_state, corruption_kind):
    file = find_newest_slot(home_directory)
    corrupt_content = CORRUPTIONS.get(
        corruption_kind, lambda content: content.replace(b'"gold": 9', b'"gold": 99')
    )
    file.write_bytes(corrupt_content(file.read_bytes()))
    run, notices = reload_run(home_directory)
    assert (compute_digest(run), notices) == (saved_state[1][0], ["NOTICE_SET_ASIDE", "NOTICE_OTHER_SLOT"])


def test_full_disk_keeps_previous_save_and_notifies_once(home_directory, saved_state, monkeypatch):
    game, before = saved_state[0], read_directory_files(home_directory)
    with monkeypatch.context() as patch, UserDataStore(home_directory, GAME_CATALOG) as user_data:
        patch.setattr(os, "fsync", create_failing_function(errno.ENOSPC))
        for _ in range(3):
            game.apply(RerollOffers())
            user_data.save_run(game.run)
            user_data.flush()
        assert get_notice_keys(user_data) == ["NOTICE_DISK_FULL"]
    assert read_directory_files(home_directory) == before
    assert compute_digest(reload_run(home_directory)[0]) == saved_state[1][1]


def test_failed_writes_are_retried_when_space_is_available(home_directory, monkeypatch):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data, monkeypatch.context() as patch:
        patch.setattr(os, "fsync", create_failing_function(errno.ENOSPC))
        _, digests = write_all_files(user_data)
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        assert (compute_digest(user_data.load_run().run), user_data.settings.shake) == (digests[1], 0.5)
        assert user_data.find_replay_path(user_data.records[0])


def test_stalled_disk_does_not_block_or_queue_saves(home_directory, monkeypatch):
    game, disk_ready, written, write = create_game_with_gold(), Event(), [], SaveDirectory.write

    def write_when_ready(directory, name, content):
        assert disk_ready.wait(30)
        written.append(name)
        write(directory, name, content)

    monkeypatch.setattr(SaveDirectory, "write", write_when_ready)
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        for _ in range(20):
            game.apply(RerollOffers())
            user_data.save_run(game.run)
        disk_ready.set()
    assert len(written) <= 2
    assert compute_digest(reload_run(home_directory)[0]) == compute_digest(game.run)


@pytest.mark.parametrize("name", FILE_NAMES)
def test_corrupt_file_is_quarantined_and_never_overwritten(home_directory, saved_state, name):
    original = (home_directory / name).read_bytes()
    for corrupt_content in CORRUPTIONS.values():
        (home_directory / name).write_bytes(corrupt_content(original))
        with UserDataStore(home_directory, GAME_CATALOG) as user_data:
            assert get_notice_keys(user_data)[0] == "NOTICE_SET_ASIDE"
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        write_all_files(user_data, 6)
    quarantined = [file.read_bytes() for file in sorted(home_directory.glob("*.damaged-*"))]
    assert quarantined == [corrupt_content(original) for corrupt_content in CORRUPTIONS.values()]
    assert reload_run(home_directory)[1] == []


@pytest.mark.parametrize("name", FILE_NAMES)
def test_file_from_newer_version_is_not_modified(home_directory, saved_state, name):
    edit_json_file(home_directory / name, lambda document: document.update(version=99, data="who knows"))
    before = read_directory_files(home_directory)
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        assert user_data.has_saved_run == (name not in SLOT_FILE_NAMES)
        write_all_files(user_data, 6)
        assert get_notice_keys(user_data) == ["NOTICE_NEWER_VERSION"]
    unchanged_names = {
        file_name
        for file_name in FILE_NAMES
        if read_directory_files(home_directory)[file_name] == before[file_name]
    }
    assert unchanged_names == (set(SLOT_FILE_NAMES) if name in SLOT_FILE_NAMES else {name})


@pytest.mark.parametrize("name", FILE_NAMES)
def test_unreadable_file_is_skipped_and_runs_still_save(home_directory, saved_state, name):
    (home_directory / name).unlink()
    (home_directory / name).mkdir()
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        _, digests = write_all_files(user_data, 6)
        assert get_notice_keys(user_data)[0] == "NOTICE_UNREADABLE"
    assert compute_digest(reload_run(home_directory)[0]) == digests[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reformatted_and_reencoded_files_load(home_directory, saved_state, encoding):
    for name in FILE_NAMES:
        document = json.loads((home_directory / name).read_text().replace(".0,", ","))
        text = json.dumps(document, indent="\t", sort_keys=True).replace("\n", "\r\n")
        (home_directory / name).write_bytes(text.encode(encoding))
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        assert compute_digest(user_data.load_run().run) == saved_state[1][1]
        assert (user_data.settings.shake, len(user_data.records), get_notice_keys(user_data)) == (0.5, 1, [])


def test_read_only_directory_loads_with_notice(home_directory, saved_state, monkeypatch):
    (home_directory / "endless_records.json").write_text("{")
    before, open_file = read_directory_files(home_directory), Path.open

    # Patch `Path.open`, since tests may run as root, which ignores file permissions.
    def open_read_only(path, mode="r", *arguments, **options):
        return (
            open_file(path, mode, *arguments, **options)
            if "r" in mode
            else create_failing_function(errno.EROFS)()
        )

    monkeypatch.setattr(Path, "open", open_read_only)
    monkeypatch.setattr(FileLock, "_acquire", create_failing_function(errno.EROFS))
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        assert compute_digest(user_data.load_run().run) == saved_state[1][1]
        _, digests = write_all_files(user_data, 6)
        assert compute_digest(user_data.load_run().run) == digests[1]
        assert get_notice_keys(user_data) == ["NOTICE_READ_ONLY", "NOTICE_DAMAGED"]
    assert read_directory_files(home_directory) == before


def test_uncreatable_directory_gives_notice(tmp_path):
    (tmp_path / "file").touch()
    with UserDataStore(tmp_path / "file" / "home", GAME_CATALOG) as user_data:
        write_all_files(user_data)
        assert get_notice_keys(user_data) == ["NOTICE_READ_ONLY"]


def test_deleted_directory_is_recreated(home_directory):
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        shutil.rmtree(home_directory)
        _, digests = write_all_files(user_data)
    assert compute_digest(reload_run(home_directory)[0]) == digests[1]


def test_second_instance_is_read_only(home_directory, saved_state):
    with UserDataStore(home_directory, GAME_CATALOG) as first_user_data:
        before = read_directory_files(home_directory)
        with UserDataStore(home_directory, GAME_CATALOG) as second_user_data:
            assert (second_user_data.settings.shake, second_user_data.has_saved_run) == (0.5, True)
            write_all_files(second_user_data, 6)
            assert get_notice_keys(second_user_data) == ["NOTICE_SECOND_COPY"]
        assert read_directory_files(home_directory) == before
        _, digests = write_all_files(first_user_data, 7)
    run, notices = reload_run(home_directory)
    assert (compute_digest(run), notices) == (digests[1], [])


def test_potato_home_accepts_any_directory_name(tmp_path, monkeypatch):
    directory = tmp_path / "Jörg's じゃがいも [1]"
    monkeypatch.setenv("POTATO_HOME", str(directory))
    assert peek_settings(get_user_data_directory()) == Settings()
    assert not directory.exists()
    with UserDataStore(get_user_data_directory(), GAME_CATALOG) as user_data:
        _, digests = write_all_files(user_data)
    assert (compute_digest(reload_run(directory)[0]), peek_settings(directory).shake) == (digests[1], 0.5)


def test_store_without_directory_keeps_data_in_memory():
    with UserDataStore(None, GAME_CATALOG) as user_data:
        _, digests = write_all_files(user_data)
        assert (
            compute_digest(user_data.load_run().run),
            len(user_data.records),
            get_notice_keys(user_data),
        ) == (digests[1], 1, [])


def test_migrations_run_in_order_from_file_version(home_directory, saved_state, monkeypatch):
    def double_gold(data):
        data["run"]["state"]["gold"] *= 2
        return data

    def increment_gold(data):
        data["run"]["state"]["gold"] += 1
        return data

    gold, integrity_check = saved_state[0].run.gold, slots.FORMAT.integrity_check
    migrations = slots.FORMAT.migrations
    monkeypatch.setattr(
        slots, "FORMAT", DocumentFormat((*migrations, double_gold, increment_gold), integrity_check)
    )
    assert reload_run(home_directory)[0].gold == gold * 2 + 1
    monkeypatch.setattr(slots, "FORMAT", DocumentFormat((*migrations, double_gold), integrity_check))
    with UserDataStore(home_directory, GAME_CATALOG) as user_data:
        run = user_data.load_run().run
        run.xp += 1
        user_data.save_run(run)
    monkeypatch.setattr(
        slots, "FORMAT", DocumentFormat((*migrations, double_gold, increment_gold), integrity_check)
    )
    assert reload_run(home_directory)[0].gold == gold * 2 + 1
