"""Versioned JSON files: migrations, integrity checks and handling of corrupt files."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from pydantic_core import to_json

from game.storage.save_directory import SaveDirectory

MAX_BYTES = 2_000_000
"""Size limit, many times larger than any file that the game writes."""

JsonData = dict[str, Any]


class NewerVersionError(Exception):
    pass


def compute_checksum(content: bytes) -> str:
    return sha256(content).hexdigest()


@dataclass(frozen=True, slots=True)
class DocumentFormat:
    migrations: tuple[Callable[[JsonData], JsonData], ...] = ()
    """Entry 0 migrates version 1 to version 2, and so on. Adding an entry increments `version`."""
    integrity_check: tuple[str, Callable[[bytes], str]] | None = None
    """The name of the checksum field, and the function that computes its value."""

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def encode_data(self, data: JsonData) -> bytes:
        return to_json(
            {"version": self.version, **self._compute_integrity_fields(self.version, data), "data": data},
            indent=2,
        )

    def decode_data(self, content: bytes) -> JsonData:
        """Return the data migrated to the current version. Raises `ValueError` if `content` is corrupt."""
        envelope = json.loads(content)
        if (
            not isinstance(envelope, dict)
            or type(version := envelope.get("version")) is not int
            or version < 1
        ):
            raise ValueError("no version")
        if version > self.version:
            raise NewerVersionError
        if not isinstance(data := envelope.get("data"), dict):
            raise ValueError("no data")
        if any(
            envelope.get(field) != value
            for field, value in self._compute_integrity_fields(version, data).items()
        ):
            raise ValueError("checksum mismatch")
        try:
            for migrate in self.migrations[version - 1 :]:
                data = migrate(data)
        except (LookupError, TypeError, AttributeError) as error:
            raise ValueError("data does not match the schema of its version") from error
        return data

    def _compute_integrity_fields(self, version: int, data: JsonData) -> dict[str, str]:
        if self.integrity_check is None:
            return {}
        # Hash canonical JSON, because editors may change whitespace, key order, and 1.0 into 1.
        values = json.loads(json.dumps([version, data]), parse_int=float)
        field, hash_function = self.integrity_check
        return {field: hash_function(json.dumps(values, sort_keys=True, separators=(",", ":")).encode())}


class VersionedDocument:
    """One JSON file. If it exists but is unreadable, it is quarantined or write-protected."""

    def __init__(self, directory: SaveDirectory, name: str, document_format: DocumentFormat) -> None:
        self.directory, self.name, self._format = directory, name, document_format
        self.has_read_failed = False
        self.is_newer_version = False
        self.is_protected = False

    def read[T](self, parse: Callable[[JsonData], T]) -> T | None:
        try:
            content = self.directory.read(self.name, MAX_BYTES)
            return None if content is None else parse(self._format.decode_data(content))
        except NewerVersionError:
            self.is_newer_version = self.is_protected = True
            self.directory.add_notice("NOTICE_NEWER_VERSION", file=self.name)
        except OSError as error:
            self.is_protected = True
            self.directory.add_notice("NOTICE_UNREADABLE", file=self.name, reason=error.strerror)
        except ValueError, RecursionError:
            self._quarantine_file()
        self.has_read_failed = True
        return None

    def write(self, data: JsonData) -> None:
        if not self.is_protected:
            self.directory.write(self.name, self._format.encode_data(data))

    def _quarantine_file(self) -> None:
        try:
            self.directory.add_notice(
                "NOTICE_SET_ASIDE", file=self.name, kept=self.directory.quarantine_file(self.name)
            )
        except OSError:
            self.is_protected = True
            self.directory.add_notice("NOTICE_DAMAGED", file=self.name)
