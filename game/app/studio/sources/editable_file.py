"""A file with unsaved edits, stored as values so that they survive unrelated changes to its text."""

from abc import ABC, abstractmethod
from copy import deepcopy
from pathlib import Path
from typing import Any

from game.app.studio.sources.json_text import KeyPath, set_json_value
from game.app.studio.sources.shader_text import parse_tunables, replace_tunable_values
from game.core.errors import UserError
from game.core.files import write_atomically
from game.core.json_reader import decode_json

Edits = dict[str, dict[KeyPath, Any]]
"""Edited values by entry name, then by key path within the entry."""


class EditableFile(ABC):
    EMPTY_TEXT = ""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.text = self.EMPTY_TEXT
        """The file content at the last read."""
        self.entries: dict[str, Any] = {}
        """The records or constants parsed from `text`, by name."""
        self.edits: Edits = {}
        self.conflicts: set[str] = set()
        """The names of entries edited both in the studio and externally."""
        self.reload_from_disk()

    @abstractmethod
    def build_edited_text(self) -> str: ...

    @abstractmethod
    def _parse_entries(self, text: str) -> dict[str, Any]: ...

    def reload_from_disk(self) -> bool:
        """Read the file again and record conflicts. Return False if it cannot be read or parsed."""
        try:
            # Read bytes to preserve line endings and a byte order mark.
            text = self.file.read_bytes().decode() if self.file.exists() else self.EMPTY_TEXT
            entries = self.entries if text == self.text else self._parse_entries(text)
        except OSError, ValueError, LookupError, TypeError, RecursionError:
            return False
        self.conflicts |= {name for name in self.edits if entries.get(name) != self.entries.get(name)}
        self.text, self.entries = text, entries
        return True

    def write_to_disk(self) -> None:
        file = self.file.resolve()
        try:
            file_mode = file.stat().st_mode if file.exists() else None
            write_atomically(file, self.build_edited_text().encode())
            if file_mode is not None:
                file.chmod(file_mode)
        except OSError as error:
            raise UserError(f"{self.file} cannot be written: {error.strerror}") from None
        self.edits = {}
        self.reload_from_disk()


class EditableShaderFile(EditableFile):
    @property
    def changes(self) -> dict[str, tuple[float, ...]]:
        return {name: edits[()] for name, edits in self.edits.items()}

    def build_edited_text(self) -> str:
        return replace_tunable_values(self.text, self.changes)

    def _parse_entries(self, text: str) -> dict[str, Any]:
        tunables_by_name = parse_tunables(text)
        self.comments = {name: tunable.comment for name, tunable in tunables_by_name.items()}
        return {name: tunable.values for name, tunable in tunables_by_name.items()}


class EditableJsonFile(EditableFile):
    """A JSON file that contains a list of records or an object of sections."""

    EMPTY_TEXT = "[]\n"

    def build_edited_entry(self, name: str) -> Any:
        """Return entry `name` with its edits applied, creating a record if the file lacks it."""
        entry = deepcopy(self.entries.get(name, {"id": name}))
        for (*parent_keys, leaf_key), value in self.edits.get(name, {}).items():
            container = entry
            try:
                for key in parent_keys:
                    container = container[key] if isinstance(key, int) else container.setdefault(key, {})
                container[leaf_key] = value
            except LookupError, TypeError, AttributeError:
                raise UserError(f"{self.file}: what was edited in '{name}' is no longer there") from None
        return entry

    def build_edited_text(self) -> str:
        text, names = self.text, list(self.entries)
        is_list = isinstance(decode_json(text.encode()), list)
        for name, edits in self.edits.items():
            if name in self.entries:
                for key_path, value in edits.items():
                    text = set_json_value(text, (names.index(name) if is_list else name, *key_path), value)
            else:
                text = set_json_value(text, (len(names),), self.build_edited_entry(name))
                names.append(name)
        return text

    def _parse_entries(self, text: str) -> dict[str, Any]:
        document = decode_json(text.encode())
        return document if isinstance(document, dict) else {record["id"]: record for record in document}
