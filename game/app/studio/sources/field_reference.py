"""A reference to a field in a source file, which a widget can read and set without knowing the file."""

from dataclasses import dataclass, replace
from typing import Any

from game.app.studio.sources.edit_buffer import EditBuffer
from game.app.studio.sources.json_text import KeyPath


@dataclass(frozen=True, slots=True)
class FieldReference:
    edit_buffer: EditBuffer
    kind: str
    name: str
    key_path: KeyPath = ()

    def __truediv__(self, key: str | int) -> FieldReference:
        return replace(self, key_path=(*self.key_path, key))

    @property
    def widget_id(self) -> str:
        return ".".join(map(str, (self.kind, self.name, *self.key_path)))

    @property
    def saved_value(self) -> Any:
        return self.edit_buffer.get_saved_value(self.kind, self.name, self.key_path)

    @property
    def is_edited(self) -> bool:
        """Whether this field or any nested field has an unsaved edit."""
        edits = self.edit_buffer.get_source_file(self.kind, self.name).edits.get(self.name, ())
        return any(key_path[: len(self.key_path)] == self.key_path for key_path in edits)

    def set_value(self, value: Any) -> bool:
        return self.edit_buffer.apply_edit(self.kind, self.name, {self.key_path: value})

    def update_fields(self, **fields: Any) -> bool:
        """Set several `fields` in one edit, for values that are only valid together."""
        changes = {(*self.key_path, field): value for field, value in fields.items()}
        return self.edit_buffer.apply_edit(self.kind, self.name, changes)
