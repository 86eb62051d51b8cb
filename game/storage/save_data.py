"""Settings and the profile.

The file is editable, so it has no checksum and only invalid values are dropped.
"""

from functools import partial
from itertools import islice
from typing import Any

from pydantic import BaseModel, ValidationError

from game.campaign.meta.profile import MAX_HISTORY_LENGTH, Profile
from game.content.records.settings import Settings
from game.core.schema import deserialize, serialize
from game.storage.save_directory import SaveDirectory
from game.storage.versioned_json import DocumentFormat, JsonData, VersionedDocument
from game.storage.writer import WriteJob

FORMAT = DocumentFormat(migrations=())
FILE_NAME = "save_data.json"
MAX_RECOVERED_ITEMS = 2000
"""Limit per list or dict, because each item is validated separately, which is slow."""


class SaveData:
    def __init__(self, directory: SaveDirectory) -> None:
        self._document = VersionedDocument(directory, FILE_NAME, FORMAT)
        self._raw_data = self._document.read(dict) or {}
        self.invalid_fields: list[str] = []
        """Names of the fields that contained invalid values."""
        self.settings = self._recover_section(Settings, "settings")
        profile = self._recover_section(Profile, "profile")
        self.profile = profile.model_copy(update={"history": profile.history[:MAX_HISTORY_LENGTH]})
        if self.invalid_fields:
            directory.add_notice(
                "NOTICE_VALUES_DROPPED", file=FILE_NAME, names=", ".join(self.invalid_fields)
            )
            try:
                directory.quarantine_file(FILE_NAME, keep_original=True)
            except OSError:
                self._document.is_protected = True

    @property
    def is_protected(self) -> bool:
        """Whether the file is write-protected, in which case writes are skipped."""
        return self._document.is_protected

    def create_write_job(self) -> WriteJob:
        """Return a job that writes the current `settings` and `profile`."""
        return partial(self._write_sections, self.settings, self.profile)

    def _write_sections(self, settings: Settings, profile: Profile) -> None:
        sections = {"settings": serialize(settings), "profile": serialize(profile)}
        sections["profile"]["recipes"].sort()
        # Preserve unknown fields for the game version that wrote them.
        self._document.write(
            self._raw_data | {name: self._raw_data[name] | sections[name] for name in sections}
        )

    def _recover_section[M: BaseModel](self, model_type: type[M], section: str) -> M:
        if not isinstance(self._raw_data.setdefault(section, {}), dict):
            self._raw_data[section] = {}
            self.invalid_fields.append(section)
        keys = {field.alias or name for name, field in model_type.model_fields.items()}
        known_values = {name: value for name, value in self._raw_data[section].items() if name in keys}
        valid_values: JsonData = {}
        for name, value in known_values.items():
            if _is_valid_field(model_type, name, value):
                valid_values[name] = value
                continue
            self.invalid_fields.append(name)
            if _is_valid_field(model_type, name, valid_items := _filter_valid_items(model_type, name, value)):
                valid_values[name] = valid_items
        model: M = deserialize(model_type, valid_values)
        return model


def _is_valid_field(model_type: type[BaseModel], name: str, value: Any) -> bool:
    try:
        deserialize(model_type, {name: value})
    except ValidationError:
        return False
    return True


def _filter_valid_items(model_type: type[BaseModel], name: str, value: Any) -> Any:
    if isinstance(value, list):
        return [item for item in value[:MAX_RECOVERED_ITEMS] if _is_valid_field(model_type, name, [item])]
    if isinstance(value, dict):
        items = islice(value.items(), MAX_RECOVERED_ITEMS)
        return {key: item for key, item in items if _is_valid_field(model_type, name, {key: item})}
    return value
