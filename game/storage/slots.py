"""The two alternating save files of a run, each with opaque attachment files."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Annotated, Literal, get_args

from game.campaign.meta.history import RunId, RunSummary
from game.content.records.record import Count, Total
from game.core.schema import JsonObject, deserialize, serialize, stored_as
from game.storage.run_format import SavedRun, migrate_saved_run_v1
from game.storage.save_directory import SaveDirectory
from game.storage.versioned_json import DocumentFormat, VersionedDocument, compute_checksum
from game.storage.writer import BackgroundWriter, WriteOrder


def _migrate_slot_v1(slot: JsonObject) -> JsonObject:
    return slot | {"run": slot["run"] and migrate_saved_run_v1(slot["run"])}


FORMAT = DocumentFormat(migrations=(_migrate_slot_v1,), integrity_check=("checksum", compute_checksum))
SLOT_FILE_NAMES = ("run_a.json", "run_b.json")
MAX_ATTACHMENT_BYTES = 256_000_000

AttachmentKind = Literal["replay", "tick", "tick_replay"]
"""The replay up to the `SavedRun`, the tick snapshot, and the replay up to that snapshot."""
ATTACHMENT_KINDS: tuple[AttachmentKind, ...] = get_args(AttachmentKind)


@dataclass(frozen=True, slots=True)
class EndedRun:
    """The data that a finished run adds to the profile and the endless records."""

    summary: Annotated[RunSummary, stored_as("summary")]
    counters: Annotated[dict[str, Total], stored_as("counters")]


@dataclass(frozen=True, slots=True)
class SaveSlot:
    sequence_number: Annotated[Count, stored_as("sequence")]
    run_id: Annotated[RunId | None, stored_as("id")]
    saved_run: Annotated[SavedRun | None, stored_as("run")]
    """None once the run has ended.

    Deleting the files instead could be interrupted and leave the older slot.
    """
    attachment_checksums: Annotated[dict[str, str], stored_as("attachments")]
    modifications_fingerprint: Annotated[str | None, stored_as("modifications")] = None
    unrecorded_runs: Annotated[tuple[EndedRun, ...], stored_as("unrecorded")] = ()
    """Runs that ended while the history or the records could not be written."""


@dataclass(frozen=True, slots=True)
class RunSave:
    id: str
    saved_run: SavedRun
    modifications_fingerprint: str | None
    """The `fingerprint_modifications` of its content. None in a version 1 save."""
    attachments: dict[AttachmentKind, bytes] = field(default_factory=dict)
    """An attachment that is listed in the slot but missing or corrupt has empty bytes."""

    @property
    def tick_count(self) -> int:
        return self.saved_run.run.statistics.elapsed_ticks


class SaveSlots:
    def __init__(
        self,
        directory: SaveDirectory,
        writer: BackgroundWriter,
        get_unrecorded_runs: Callable[[], tuple[EndedRun, ...]],
    ) -> None:
        """`get_unrecorded_runs` is called on the writer thread, after the history and records jobs."""
        self._directory, self._writer, self._get_unrecorded_runs = directory, writer, get_unrecorded_runs
        documents = [VersionedDocument(directory, name, FORMAT) for name in SLOT_FILE_NAMES]
        loaded_slots: dict[VersionedDocument, SaveSlot] = {
            document: slot
            for document in documents
            if (slot := document.read(partial(deserialize, SaveSlot)))
        }
        if any(document.is_newer_version for document in documents):
            # Both slots store one run, so neither is used if a newer game version wrote either.
            documents, loaded_slots = [], {}
        self._sequences_on_disk = {
            doc: loaded_slots[doc].sequence_number if doc in loaded_slots else 0 for doc in documents
        }
        """The sequence number of each writable file. After `__init__`, only the writer thread accesses it."""
        self._sequence = self.initial_sequence = max(self._sequences_on_disk.values(), default=0)
        self._sequences_on_disk = {
            doc: sequence for doc, sequence in self._sequences_on_disk.items() if not doc.is_protected
        }
        self._slots_on_disk = loaded_slots
        self._min_sequence = 0
        self.current_save: RunSave | None = None
        self.is_changed = False
        """Whether `store_save` has been called since the files were read."""
        self.unrecorded_runs: tuple[EndedRun, ...] = ()
        """The unrecorded runs that were read from the newest slot."""
        if loaded_slots:
            newest_document = max(loaded_slots, key=lambda document: loaded_slots[document].sequence_number)
            self.current_save = self._load_save(newest_document, loaded_slots[newest_document])
            self.unrecorded_runs = loaded_slots[newest_document].unrecorded_runs
        if self.current_save and any(document.has_read_failed for document in documents):
            directory.add_notice("NOTICE_OTHER_SLOT")

    def store_save(self, save: RunSave | None, overwrite_both: bool = False) -> None:
        """Queue `save` for writing. If `overwrite_both` is set, no earlier save remains in either slot."""
        self.current_save, self.is_changed = save, True
        self._sequence += 1
        if overwrite_both:
            self._min_sequence = self._sequence
        self._writer.enqueue_job(
            WriteOrder.RUN, partial(self._write_save, save, self._sequence, self._min_sequence)
        )

    def _load_save(self, document: VersionedDocument, slot: SaveSlot) -> RunSave | None:
        if slot.run_id is None or slot.saved_run is None:
            return None
        attachments = {kind: b"" for kind in ATTACHMENT_KINDS if kind in slot.attachment_checksums}
        for kind in attachments:
            with suppress(OSError, ValueError):
                content = self._directory.read(_get_attachment_name(document, kind), MAX_ATTACHMENT_BYTES)
                if content and compute_checksum(content) == slot.attachment_checksums[kind]:
                    attachments[kind] = content
        return RunSave(slot.run_id, slot.saved_run, slot.modifications_fingerprint, attachments)

    def _write_save(self, save: RunSave | None, sequence: int, min_sequence: int) -> None:
        if save is None and self._writer.batch_error:
            # Keep the run's save until its history entry, record and replay are on disk.
            raise self._writer.batch_error
        attachments = save.attachments if save else {}
        slot = SaveSlot(
            sequence_number=sequence,
            run_id=save.id if save else None,
            saved_run=save.saved_run if save else None,
            attachment_checksums={kind: compute_checksum(content) for kind, content in attachments.items()},
            modifications_fingerprint=save.modifications_fingerprint if save else None,
            unrecorded_runs=self._get_unrecorded_runs(),
        )
        for index, document in enumerate(
            sorted(self._sequences_on_disk, key=self._sequences_on_disk.__getitem__)
        ):
            if index == 0 or self._sequences_on_disk[document] < min_sequence:
                self._write_slot(document, slot, attachments)

    def _write_slot(
        self, document: VersionedDocument, slot: SaveSlot, attachments: dict[AttachmentKind, bytes]
    ) -> None:
        """Write `slot`.

        New attachments are written first and obsolete ones removed last, for crash safety.
        """
        checksums, previous_slot = dict(slot.attachment_checksums), self._slots_on_disk.get(document)
        error: OSError | None = None
        for kind, content in attachments.items():
            try:
                if content:
                    self._directory.write(_get_attachment_name(document, kind), content)
            except OSError as write_error:
                # If the replay does not fit on disk, still write the run and keep the previous, shorter
                # replay.
                error = write_error
                if kind == "replay" and previous_slot and previous_slot.run_id == slot.run_id:
                    checksums[kind] = previous_slot.attachment_checksums.get(kind, "")
        document.write(serialize(slot := replace(slot, attachment_checksums=checksums)))
        self._sequences_on_disk[document], self._slots_on_disk[document] = slot.sequence_number, slot
        if error:
            raise error
        for kind in ATTACHMENT_KINDS:
            if not attachments.get(kind):
                self._directory.remove(_get_attachment_name(document, kind))


def _get_attachment_name(document: VersionedDocument, kind: AttachmentKind) -> str:
    return document.name.removesuffix("json") + kind
