"""Reads content files and collects diagnostics by file and field."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import polib

from game.content.loading.translation_limits import (
    MAX_TRANSLATION_LINES,
    TranslationError,
    sanitise_po_source,
)
from game.core.errors import UserError
from game.core.json_reader import READ_ERRORS, InvalidJsonError, describe_read_error, validate_json
from game.core.paths import DATA_DIRECTORY

MAX_FILE_BYTES = 4_000_000
MAX_TOTAL_BYTES = 32_000_000
MAX_FILES = 2000
"""The file count limit.

Like `MAX_TOTAL_BYTES`, it applies to all mods' JSON files and .po files separately.
"""


class Diagnostic(NamedTuple):
    file: Path
    field: str
    message: str

    def __str__(self) -> str:
        return ": ".join(part for part in (str(self.file), self.field, self.message) if part)


class ContentError(UserError):
    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        self.diagnostics = diagnostics
        suffix = (
            f" (and {len(diagnostics) - 1} more: `potato check` lists them)" if len(diagnostics) > 1 else ""
        )
        super().__init__(f"{diagnostics[0]}{suffix}")

    def __reduce__(self) -> tuple[Any, ...]:
        # Sweep workers pickle this error to send it to the parent process.
        return type(self), (self.diagnostics,)


class ContentReader:
    """On failure, each method records diagnostics and returns None, so one pass finds all errors."""

    def __init__(self, directories: Sequence[Path] = ()) -> None:
        self.directories = directories
        """A file under one of these directories must not resolve to a path outside it."""
        self.diagnostics: list[Diagnostic] = []

    def report_error(self, file: Path, field: str, message: str) -> None:
        self.diagnostics.append(Diagnostic(file, field, message))

    def read_definition(self, file: Path, schema: Any, transform: Callable[[Any], Any] | None = None) -> Any:
        """Parse the JSON `file`, apply `transform`, and validate the result as `schema`."""
        content = self._read_bytes(file)
        if content is None:
            return None
        try:
            return validate_json(content, schema, transform)
        except InvalidJsonError as error:
            for field, message in error.diagnostics:
                self.report_error(file, field, message)
        return None

    def read_translations(self, file: Path) -> dict[str, str] | None:
        content = self._read_bytes(file)
        if content is None:
            return None
        try:
            source = content.decode("utf-8-sig")
            # The newline prevents polib from interpreting a short source as a file name.
            entries = polib.pofile(sanitise_po_source(source) + "\n", encoding="utf-8")
        except UnicodeDecodeError as error:
            self.report_error(file, *describe_read_error(error))
            return None
        except TranslationError as error:
            self.report_error(file, f"line {error.line_number}", str(error))
            return None
        except (OSError, ValueError, LookupError) as error:
            self.report_error(file, "", str(error) if isinstance(error, OSError) else "not a valid .po file")
            return None
        return {entry.msgid: entry.msgstr.replace("\n", " ") for entry in entries.translated_entries()}

    def check_totals(self, files: Sequence[Path], kind_name: str) -> None:
        """Raise `ContentError` if `files` together exceed a limit. No file is parsed."""
        byte_count = line_count = 0
        for file_count, file in enumerate(files, start=1):
            # A file that cannot be read is reported when it is parsed.
            with suppress(OSError):
                if not self._get_rejection_reason(file):
                    byte_count += file.stat().st_size
                    if file.suffix == ".po":
                        line_count += len(file.read_text(encoding="utf-8", errors="replace").splitlines())
            for count, limit, unit in (
                (file_count, MAX_FILES, "files"),
                (byte_count, MAX_TOTAL_BYTES, "bytes"),
                (line_count, MAX_TRANSLATION_LINES, "lines"),
            ):
                if count > limit:
                    message = f"the {kind_name} of all mods together may be at most {limit:,} {unit}"
                    raise ContentError([Diagnostic(file, "", message), *self.diagnostics])

    def _read_bytes(self, file: Path) -> bytes | None:
        try:
            if not (rejection_reason := self._get_rejection_reason(file)):
                return file.read_bytes()
            self.report_error(file, "", rejection_reason)
        except READ_ERRORS as error:
            self.report_error(file, *describe_read_error(error))
        return None

    def _get_rejection_reason(self, file: Path) -> str | None:
        size_bytes = file.stat().st_size
        # The game's own files are exempt, because some installers create them as symlinks.
        mod_directories = [
            directory
            for directory in self.directories
            if directory != DATA_DIRECTORY and file.is_relative_to(directory)
        ]
        if mod_directories and not any(is_inside_directory(file, directory) for directory in mod_directories):
            return "leads outside its mod's folder"
        if not file.is_file():
            return "not a plain file"
        if size_bytes > MAX_FILE_BYTES:
            return f"larger than the limit of {MAX_FILE_BYTES:,} bytes"
        return None


def is_inside_directory(file: Path, directory: Path) -> bool:
    """Return whether `file` is under `directory` after resolving symlinks and `..`."""
    return file.resolve().is_relative_to(directory.resolve())
