"""Holds all unsaved edits. Each is applied to the game immediately, or rejected if it is invalid."""

from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from game.app.studio.sources.editable_file import EditableFile, EditableJsonFile, EditableShaderFile, Edits
from game.app.studio.sources.json_text import KeyPath
from game.app.studio.sources.records import EDITABLE_KINDS, apply_record_edits, validate_model
from game.app.studio.sources.unsaved_overrides import StudioContext, validate_with_overrides
from game.audio.mix import MixSettings, load_mix
from game.content.loading.paths import find_record_files, find_sprite_files
from game.content.records.effects import DEFAULT_RIG
from game.core.errors import UserError
from game.core.paths import DATA_DIRECTORY

SHADER_SUFFIXES = ".vert", ".frag", ".glsl"
MAX_FLOAT32 = 3e38


class Notice(NamedTuple):
    text: str = ""
    is_error: bool = False


class EditBuffer:
    """The unsaved edits and their undo stack.

    A `kind` parameter is a key of `EDITABLE_KINDS`, "mix", or a shader file name.
    """

    def __init__(self, app_context: StudioContext) -> None:
        self.app_context = app_context
        app_context.assets.reload_listeners.append(self.sync_with_disk)
        self.notice = Notice()
        self.saved_catalog = self._applied_catalog = app_context.resources.catalog
        self.saved_mix = self.mix = load_mix(app_context.mix_file)
        self.shader_files: dict[str, EditableShaderFile] = {}
        self._mix_file = EditableJsonFile(app_context.mix_file)
        self._files_by_path: dict[Path, EditableFile] = {self._mix_file.file: self._mix_file}
        self._files_by_record: dict[tuple[str, str], EditableJsonFile] = {}
        self._undo_stack: list[dict[Path, Edits]] = []
        self._is_undo_group_open = False
        self.sync_with_disk()

    @property
    def unsaved_files(self) -> list[EditableFile]:
        return [source_file for source_file in self._files_by_path.values() if source_file.edits]

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_stack)

    def get_source_file(self, kind: str, name: str) -> EditableFile:
        if kind not in EDITABLE_KINDS:
            return self._mix_file if kind == "mix" else self.shader_files[kind]
        if (kind, name) not in self._files_by_record:
            # Only a rig can be a new record. It is stored in the mod that provides its sprite, if any.
            mods = [
                mod
                for mod in self.app_context.mods
                if name in {file.stem for file in find_sprite_files([mod])}
            ]
            target_file = (
                self._get_json_file(mods[-1] / "rigs.json")
                if mods
                else self._files_by_record["rigs", DEFAULT_RIG]
            )
            self._files_by_record[kind, name] = target_file
        return self._files_by_record[kind, name]

    def get_saved_value(self, kind: str, name: str, key_path: KeyPath) -> Any:
        """Return the saved value at `key_path`, including defaults, or None if it does not exist."""
        try:
            if kind in EDITABLE_KINDS:
                value = self.saved_catalog.get_table(kind)[name]
            else:
                value = (
                    getattr(self.saved_mix, name) if kind == "mix" else self.shader_files[kind].entries[name]
                )
            for key in key_path:
                value = getattr(value, str(key)) if isinstance(value, BaseModel) else value[key]
        except UserError, LookupError, AttributeError, TypeError:
            return None
        return value

    def apply_edit(self, kind: str, name: str, changes: Mapping[KeyPath, Any]) -> bool:
        previous_edits, source_file = self._snapshot_edits(), self.get_source_file(kind, name)
        edits = source_file.edits.pop(name, {}) | dict(changes)
        if edits := {
            key_path: value
            for key_path, value in edits.items()
            if value != self.get_saved_value(kind, name, key_path)
        }:
            source_file.edits[name] = edits
        if not self._apply_or_roll_back(previous_edits):
            return False
        if not self._is_undo_group_open and previous_edits != self._snapshot_edits():
            self._undo_stack.append(previous_edits)
            self._is_undo_group_open = True
        return True

    def end_undo_group(self) -> None:
        """End the undo group. All edits between two calls, such as one drag, are undone together."""
        self._is_undo_group_open = False

    def undo_edit(self) -> None:
        if self._undo_stack:
            previous_edits = self._snapshot_edits()
            self._restore_edits(self._undo_stack.pop())
            self._apply_or_roll_back(previous_edits)

    def revert_edits(self) -> None:
        previous_edits = self._snapshot_edits()
        self._restore_edits({})
        if previous_edits and self._apply_or_roll_back(previous_edits):
            self._undo_stack.append(previous_edits)
            self.notice = Notice("Back to the saved files. Undo brings the changes back.")

    def resolve_conflicts(self, source_file: EditableFile, should_keep_local: bool) -> None:
        """Resolve the conflicts of `source_file` in favour of the local or the external edits."""
        names, source_file.conflicts = source_file.conflicts, set()
        try:
            if should_keep_local and names <= source_file.entries.keys():
                self._apply_to_game()
                return
        except UserError:
            pass
        source_file.edits = {name: edits for name, edits in source_file.edits.items() if name not in names}
        self._apply_or_roll_back(self._snapshot_edits())
        if should_keep_local:
            self.notice = Notice(f"Your changes to {', '.join(sorted(names))} no longer fit the file.", True)

    def save_edits(self) -> bool:
        source_files = self.unsaved_files
        try:
            self._validate_before_save(source_files)
            for source_file in source_files:
                source_file.write_to_disk()
        except UserError as error:
            self.notice = Notice(f"Not saved: {error}", True)
            return False
        self.saved_catalog, self.saved_mix = self._applied_catalog, self.mix
        self._undo_stack.clear()
        self._apply_to_game()
        self.notice = Notice(
            f"Saved {', '.join(source_file.file.name for source_file in source_files) or 'nothing'}."
        )
        return True

    def write_recovery_files(self) -> list[Path]:
        """Write each edited file to a sibling ".unsaved" file and return the paths.

        Used when the studio exits without prompting the user.
        """
        recovery_paths = []
        for source_file in self.unsaved_files:
            with suppress(OSError, UserError):
                recovery_path = source_file.file.with_name(f"{source_file.file.name}.unsaved")
                recovery_path.write_bytes(source_file.build_edited_text().encode())
                recovery_paths.append(recovery_path)
        return recovery_paths

    def sync_with_disk(self) -> None:
        """Reload the files changed on disk and reapply the unsaved edits."""
        app_context, texts = (
            self.app_context,
            [source_file.text for source_file in self._files_by_path.values()],
        )
        for source_file in self._files_by_path.values():
            source_file.reload_from_disk()
        if texts != [source_file.text for source_file in self._files_by_path.values()]:
            self._undo_stack.clear()
        self._index_files()
        if app_context.resources.catalog is not self._applied_catalog:
            self.saved_catalog = self._applied_catalog = app_context.resources.catalog
        try:
            if (mix := load_mix(app_context.mix_file)) != self.saved_mix:
                self.saved_mix = mix
            app_context.assets.errors.pop("mix", None)
        except UserError as error:
            app_context.assets.errors["mix"] = str(error)
        try:
            self._apply_to_game()
        except UserError as error:
            self.notice = Notice(f"The unsaved changes no longer fit: {error}", True)

    def _index_files(self) -> None:
        self._files_by_record = {
            key: source_file
            for key, source_file in self._files_by_record.items()
            if key[1] in source_file.edits
        }
        edited_records = dict(self._files_by_record)
        for kind in EDITABLE_KINDS:
            for file in find_record_files([DATA_DIRECTORY, *self.app_context.mods], kind):
                self._files_by_record |= {
                    (kind, name): self._get_json_file(file) for name in self._get_json_file(file).entries
                }
        self._files_by_record |= edited_records
        shaders = self.app_context.shaders
        names = {file.name for directory in shaders.directories for file in directory.glob("[!.]*")}
        self.shader_files = {}
        for file in (shaders.resolve_path(name) for name in sorted(names) if name.endswith(SHADER_SUFFIXES)):
            existing_file = self._files_by_path.get(file)
            self.shader_files[file.name] = (
                existing_file if isinstance(existing_file, EditableShaderFile) else EditableShaderFile(file)
            )
            self._files_by_path[file] = self.shader_files[file.name]

    def _get_json_file(self, file: Path) -> EditableJsonFile:
        if not isinstance(source_file := self._files_by_path.get(file), EditableJsonFile):
            source_file = self._files_by_path[file] = EditableJsonFile(file)
        return source_file

    def _validate_before_save(self, source_files: list[EditableFile]) -> None:
        for source_file in source_files:
            text = source_file.text
            if not source_file.reload_from_disk():
                raise UserError(f"{source_file.file} was changed outside, and cannot be read now")
            if source_file.text != text:
                self.app_context.assets.reload_files([source_file.file])
            if source_file.conflicts:
                raise UserError(
                    f"{source_file.file} was changed outside, in {', '.join(sorted(source_file.conflicts))}"
                )
        self._apply_to_game()
        mods = self.app_context.mods
        texts = {
            candidate.file: candidate.build_edited_text()
            for candidate in source_files
            if isinstance(candidate, EditableJsonFile) and candidate is not self._mix_file
        }
        # An error that also occurs without the edits does not block saving.
        if texts and (diagnostics := validate_with_overrides(mods, texts)):
            for diagnostic in sorted(set(diagnostics) - set(validate_with_overrides(mods, {}))):
                raise UserError(str(diagnostic))

    def _snapshot_edits(self) -> dict[Path, Edits]:
        return {source_file.file: deepcopy(source_file.edits) for source_file in self.unsaved_files}

    def _restore_edits(self, edit_snapshot: dict[Path, Edits]) -> None:
        for file, source_file in self._files_by_path.items():
            source_file.edits = edit_snapshot.get(file, {})
            source_file.conflicts.intersection_update(source_file.edits)

    def _apply_or_roll_back(self, previous_edits: dict[Path, Edits]) -> bool:
        try:
            self._apply_to_game()
        except UserError as error:
            self._restore_edits(previous_edits)
            self.notice = Notice(f"Refused: {error}", True)
            return False
        self.notice = Notice()
        return True

    def _apply_to_game(self) -> None:
        """Apply the edits to the running game, or raise `UserError` and change nothing."""
        records = {
            (kind, name): source_file.build_edited_entry(name)
            for (kind, name), source_file in self._files_by_record.items()
            if name in source_file.edits and name not in source_file.conflicts
        }
        catalog, mix = apply_record_edits(self.saved_catalog, records), self.saved_mix
        if sections := {
            name: self._mix_file.build_edited_entry(name)
            for name in self._mix_file.edits.keys() - self._mix_file.conflicts
        }:
            mix = validate_model(MixSettings, "mix", self._mix_file.entries | sections)
        self._recompile_shaders(
            {
                source_file.file: source_file.changes
                for source_file in self.shader_files.values()
                if source_file.edits
            }
        )
        # Assign the catalog directly to avoid reloading the ground: no derived resource is editable here.
        self._applied_catalog = self.app_context.resources.catalog = catalog
        self.mix = mix

    def _recompile_shaders(self, changes: dict[Path, dict[str, tuple[float, ...]]]) -> None:
        shaders, previous_edits = self.app_context.shaders, self.app_context.shaders.changes
        for name, values in (item for file in changes.values() for item in file.items()):
            if not all(abs(value) < MAX_FLOAT32 for value in values):
                raise UserError(f"{name} must be a finite number")
        if changes != previous_edits:
            shaders.changes = changes
            try:
                shaders.reload_programs()
            except UserError:
                # With no edits left, the error is in the file itself and is already displayed.
                if changes:
                    shaders.changes = previous_edits
                    raise
