"""`UserDataStore`, the facade over the player's files. Only opening and closing block on disk I/O."""

from functools import partial
from math import inf
from pathlib import Path
from typing import Any, Self

from game.campaign.counters import compute_counters, mark_assisted
from game.campaign.meta.achievements import AchievementProgress, award_achievements, compute_progress
from game.campaign.meta.history import RunSummary, create_run_id, insert_record, summarise_run
from game.campaign.meta.profile import MAX_HISTORY_LENGTH, Profile
from game.campaign.notices import Notice
from game.campaign.state import Run
from game.content.catalog import Catalog
from game.content.records.achievements import Achievement
from game.content.records.settings import Settings
from game.core.clock import TICKS_PER_SECOND
from game.storage import records
from game.storage.replays import REPLAY_DIRECTORY, format_replay_name, store_replay
from game.storage.save_data import SaveData
from game.storage.save_directory import SaveDirectory
from game.storage.save_policy import (
    ResumedRun,
    attach_tick_snapshot,
    build_persistent_save,
    have_modifications_changed,
    resume_run,
)
from game.storage.slots import EndedRun, RunSave, SaveSlots
from game.storage.versioned_json import VersionedDocument
from game.storage.writer import BackgroundWriter, WriteOrder


def peek_settings(directory: Path) -> Settings:
    """Read the settings without writing. The catalog needs the language before a store can open."""
    return SaveData(SaveDirectory(directory)).settings


class UserDataStore:
    """The player's files. I/O errors become notices, and unwritten data stays in memory.

    Nothing is written if `directory` is None or `is_read_only` is set.
    """

    def __init__(self, directory: Path | None, catalog: Catalog, is_read_only: bool = False) -> None:
        self.catalog = catalog
        """Reassign this when the language or the content changes."""
        self._directory, self._is_read_only = SaveDirectory(directory), is_read_only
        if not is_read_only:
            self._directory.acquire_write_access()
        self._writer = BackgroundWriter(self._directory)
        self._ended_run_key: tuple[int, str, int] | None = None
        """Identifies the run that just ended, which may stay on screen but must not be saved or counted
        again.
        """
        self._superseded_run: tuple[int, float] | None = None
        """The seed and tick count of a run that another game instance has advanced further."""
        self._ended_runs: tuple[EndedRun, ...] = ()
        """Ended runs that may not be on disk yet, oldest first."""
        self._unwritten_replays: dict[str, bytes] = {}
        self._setting_changes: dict[str, Any] = {}
        self._read_files()
        self._last_settings = self.settings

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def settings(self) -> Settings:
        return self._save_data.settings

    @property
    def profile(self) -> Profile:
        return self._save_data.profile

    @property
    def notices(self) -> list[Notice]:
        """Pending notices, oldest first.

        Pop each after display; a failed write may append one at any time.
        """
        return self._directory.notices

    @property
    def has_saved_run(self) -> bool:
        return self._slots.current_save is not None

    def peek_saved_run(self) -> Run | None:
        """Return the saved run for display. Unlike `load_run`, this adds no notices."""
        return resume_run(self._slots.current_save, self.catalog)[0].run if self._slots.current_save else None

    def get_record_rank(self, run: Run) -> int | None:
        """Return the 1-based rank of the ended `run` in the endless records, or None."""
        record_key = run.seed, run.statistics.elapsed_ticks // TICKS_PER_SECOND, run.statistics.kill_count
        record_keys = [(summary.seed, summary.seconds, summary.kills) for summary in self.records]
        return record_keys.index(record_key) + 1 if record_key in record_keys else None

    def save_settings(self, settings: Settings) -> None:
        """Save only the fields changed since the last call, preserving another instance's changes."""
        if settings is not self._last_settings and settings != self._last_settings:
            changes = {name: value for name, value in settings if value != getattr(self._last_settings, name)}
            self._last_settings = settings
            self._setting_changes |= changes
            self._save_data.settings = self.settings.model_copy(update=changes)
            self._write_save_data()

    def load_run(self) -> ResumedRun | None:
        """Return a new copy of the saved run, without modifying the save."""
        self.retry_write_access()
        if (save := self._slots.current_save) is None:
            return None
        self._superseded_run = None
        resumed_run, notices = resume_run(save, self.catalog)
        if not resumed_run.run.is_assisted and have_modifications_changed(save, self.catalog):
            mark_assisted(resumed_run.run, self.catalog)
            notices.append(Notice("NOTICE_UNRANKED"))
        self.notices.extend([notice for notice in notices if notice not in self.notices])
        return resumed_run

    def begin_run(self, run: Run, replay: bytes = b"") -> None:
        """Save `run` as a new run. Any previously saved run is abandoned."""
        self.retry_write_access()
        self.abandon_run()
        self._ended_run_key = self._superseded_run = None
        self.save_run(run, replay)

    def save_run(self, run: Run, replay: bytes = b"") -> None:
        """Save `run`. During a wave, this saves the wave's start and discards any tick snapshot."""
        if self._is_saveable(run):
            self._store_save(self._build_persistent_save(run, replay), run, replay)

    def save_on_quit(self, run: Run, replay: bytes = b"") -> None:
        if self._is_saveable(run):
            self._store_save(
                attach_tick_snapshot(self._build_persistent_save(run, replay), run, self.catalog, replay),
                run,
                replay,
            )

    def record_progress(self, run: Run) -> list[Achievement]:
        """Add the recipes of `run` to the profile, and return the newly earned achievements."""
        if _get_run_state_key(run) == self._ended_run_key:
            return []
        profile, new_achievements = award_achievements(self.profile, self.catalog, run)
        if profile is not self.profile:
            self._save_data.profile = profile
            self._write_save_data()
        return new_achievements

    def get_achievement_progress(self, run: Run | None = None) -> list[AchievementProgress]:
        """Return the progress of every achievement, including `run` (default: the saved run)."""
        run = run or self.peek_saved_run()
        return compute_progress(
            self.profile,
            self.catalog,
            run if run and _get_run_state_key(run) != self._ended_run_key else None,
        )

    def end_run(self, run: Run, replay: bytes = b"") -> RunSummary | None:
        """Move `run` from its save to the history, and return its summary.

        Return None if it has no battle ticks or is not the saved run.
        """
        if not self._is_saveable(run) or (save := self._find_save(run)) is None:
            return None
        summary = None
        if run.statistics.elapsed_ticks:
            self.record_progress(run)
            summary = summarise_run(
                run, self.catalog, save.id, format_replay_name(save.id) if replay else None
            )
            self._record_ended_run(EndedRun(summary, compute_counters(run, self.catalog)))
            self._store_replay(summary.replay, replay)
            self._ended_run_key = _get_run_state_key(run)
        self._slots.store_save(None, overwrite_both=True)
        return summary

    def abandon_run(self) -> RunSummary | None:
        """End the saved run, if there is one."""
        if self._slots.current_save is None:
            return None
        resumed_run, _ = resume_run(self._slots.current_save, self.catalog)
        self._ended_run_key = None
        return self.end_run(resumed_run.run, resumed_run.replay)

    def find_replay_path(self, summary: RunSummary) -> Path | None:
        """Return the replay path of `summary`, or None if it has no replay or the file was pruned."""
        if self._directory.path is None or summary.replay is None:
            return None
        replay_path = self._directory.path / REPLAY_DIRECTORY / summary.replay
        return replay_path if replay_path.is_file() else None

    def retry_write_access(self) -> None:
        """Start saving if the directory has become unlocked or writable. Call it about once a second.

        Another instance may have changed the files, so they are reloaded and the local changes are merged.
        """
        if (
            self._is_read_only
            or self._directory.is_writable
            or not self._directory.try_acquire_write_access()
        ):
            return
        local_profile, local_records, local_slots = self.profile, self.records, self._slots
        self._read_files()
        self._save_data.settings = self.settings.model_copy(update=self._setting_changes)
        self._save_data.profile = self.profile.merge_unlocks(local_profile)
        self._write_save_data()
        for record in local_records:
            if not self._is_in_history(record.id):
                self._add_record(record)
        for name, replay in self._unwritten_replays.items():
            if not self._directory.has_file(f"{REPLAY_DIRECTORY}/{name}"):
                self._store_replay(name, replay)
        self._unwritten_replays = {}
        self._directory.add_notice("NOTICE_SAVING_AGAIN")
        if local_slots.is_changed and local_slots.current_save:
            self._merge_run(
                local_slots.current_save, local_slots.initial_sequence != self._slots.initial_sequence
            )

    def flush(self) -> None:
        self.retry_write_access()
        self._writer.flush()

    def close(self) -> None:
        try:
            self.retry_write_access()
            self._writer.close()
        finally:
            self._directory.release()

    def _merge_run(self, local_save: RunSave, has_disk_changed: bool) -> None:
        """Merge `local_save` with the save on disk.

        For the same run, the state with more ticks is retained. A different run on disk moves to the history.
        """
        disk_save = self._slots.current_save
        if self._is_in_history(local_save.id):
            self._superseded_run = local_save.saved_run.run.seed, inf
        elif (
            disk_save
            and disk_save.id == local_save.id
            and has_disk_changed
            and disk_save.tick_count >= local_save.tick_count
        ):
            self._superseded_run = local_save.saved_run.run.seed, disk_save.tick_count
        else:
            if disk_save and disk_save.id != local_save.id:
                ended_run_key = self._ended_run_key
                self.abandon_run()
                self._ended_run_key = ended_run_key
            self._slots.store_save(local_save)
        if self._is_superseded(local_save.saved_run.run):
            self._directory.add_notice("NOTICE_RUN_SUPERSEDED")

    def _is_superseded(self, run: Run) -> bool:
        seed, tick_count = self._superseded_run or (None, 0)
        return run.seed == seed and run.statistics.elapsed_ticks < tick_count

    def _is_saveable(self, run: Run) -> bool:
        self.retry_write_access()
        return _get_run_state_key(run) != self._ended_run_key and not self._is_superseded(run)

    def _read_files(self) -> None:
        self._save_data = SaveData(self._directory)
        self._records_file = VersionedDocument(self._directory, records.FILE_NAME, records.FORMAT)
        self.records = self._records_file.read(records.deserialize_records) or ()
        """The best endless runs, the highest score first."""
        self._slots = SaveSlots(self._directory, self._writer, self._get_unrecorded_runs)
        if self._save_data.invalid_fields:
            self._write_save_data()
        ended_runs, self._ended_runs = (*self._slots.unrecorded_runs, *self._ended_runs), ()
        save = self._slots.current_save
        for ended_run in {ended_run.summary.id: ended_run for ended_run in ended_runs}.values():
            summary = ended_run.summary
            if save and save.id == summary.id and save.tick_count // TICKS_PER_SECOND > summary.seconds:
                # This instance ended the run at a state that another instance has since continued.
                self._unwritten_replays.pop(format_replay_name(summary.id), None)
            else:
                self._record_ended_run(ended_run)
        if save and self._is_in_history(save.id):
            # The process exited while it was ending this run.
            summary = next(summary for summary in self.profile.history if summary.id == save.id)
            if not self.find_replay_path(summary):
                replay = save.attachments.get("tick_replay") or save.attachments.get("replay", b"")
                self._store_replay(summary.replay, replay)
            self._slots.store_save(None, overwrite_both=True)
        elif self._slots.unrecorded_runs:
            self._slots.store_save(save)

    def _get_unrecorded_runs(self) -> tuple[EndedRun, ...]:
        is_written = not (
            self._writer.batch_error or self._save_data.is_protected or self._records_file.is_protected
        )
        # Duplicates are detected only among the runs still in the history, so limit the count to its length.
        return () if is_written else self._ended_runs[-MAX_HISTORY_LENGTH:]

    def _is_in_history(self, run_id: str) -> bool:
        return any(summary.id == run_id for summary in self.profile.history)

    def _find_save(self, run: Run) -> RunSave | None:
        save = self._slots.current_save
        return save if save and save.saved_run.run.seed == run.seed else None

    def _build_persistent_save(self, run: Run, replay: bytes) -> RunSave:
        if (previous_save := self._find_save(run)) is None:
            self.abandon_run()
        return build_persistent_save(
            run, previous_save.id if previous_save else create_run_id(), replay, previous_save, self.catalog
        )

    def _store_save(self, save: RunSave, run: Run, replay: bytes) -> None:
        if save == self._slots.current_save:
            return
        has_died = run.phase == "died"
        if has_died:
            summary = summarise_run(
                run, self.catalog, save.id, format_replay_name(save.id) if replay else None
            )
            if insert_record((), summary, self.catalog):
                # Add the record now: a retry makes the run unranked, but its result so far still counts.
                self._add_record(summary)
                self._store_replay(summary.replay, replay)
        self._slots.store_save(save, overwrite_both=has_died)

    def _record_ended_run(self, ended_run: EndedRun) -> None:
        self._ended_runs += (ended_run,)
        stored_summary = next(
            (summary for summary in self.profile.history if summary.id == ended_run.summary.id), None
        )
        if stored_summary in (None, ended_run.summary):
            self._add_record(ended_run.summary)
        if stored_summary is None:
            self._save_data.profile = self.profile.add_finished_run(ended_run.summary, ended_run.counters)
            self._write_save_data()

    def _add_record(self, summary: RunSummary) -> None:
        if (updated_records := insert_record(self.records, summary, self.catalog)) != self.records:
            self.records = updated_records
            self._writer.enqueue_job(
                WriteOrder.RECORDS,
                partial(self._records_file.write, records.serialize_records(updated_records)),
            )

    def _store_replay(self, name: str | None, replay: bytes) -> None:
        if not (name and replay):
            return
        if not self._directory.is_writable:
            self._unwritten_replays[name] = replay
            return
        # Unreadable records may reference any replay, so none is deleted.
        pinned_names = (
            None if self._records_file.has_read_failed else {record.replay for record in self.records}
        )
        history = [summary.replay for summary in self.profile.history if summary.replay]
        self._writer.enqueue_job(
            WriteOrder.REPLAY,
            partial(store_replay, self._directory, name, replay, history, pinned_names),
            name,
        )

    def _write_save_data(self) -> None:
        self._writer.enqueue_job(WriteOrder.SAVE_DATA, self._save_data.create_write_job())


def _get_run_state_key(run: Run) -> tuple[int, str, int]:
    return run.seed, run.phase, run.statistics.elapsed_ticks
