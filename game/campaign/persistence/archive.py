"""Shared by snapshot and replay files: gzip-compressed JSON, a size limit and error handling."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Annotated

from pydantic import Field, ValidationError

from game.core.errors import UserError
from game.core.files import write_atomically
from game.core.schema import MAX_JSON_VALUES, check_json_size, stored_as

MAX_BYTES = 128_000_000
"""Limit on both the compressed and the decompressed size."""
PRECHECK_BYTES, PRECHECK_LINE_COUNT = 6_000_000, 100
GZIP_MAGIC = b"\x1f\x8b"


class NewerVersionError(UserError):
    pass


@dataclass(frozen=True, slots=True)
class FileHeader:
    format_name: Annotated[str, stored_as("format")]
    version: Annotated[int, Field(ge=1), stored_as("version")]

    def check_format(self, file_kind: str, max_version: int) -> None:
        if self.format_name != f"potato-{file_kind}":
            raise UserError(f"this is not a {file_kind}")
        if self.version > max_version:
            raise NewerVersionError(f"this {file_kind} was made by a newer version of the game")


def compress_bytes(text: bytes) -> bytes:
    """Return `text` as one gzip member. Concatenated members decompress as a single stream."""
    return gzip.compress(text, compresslevel=6, mtime=0)


def decompress_bytes(data: bytes) -> bytes:
    """Decompress `data`. Raises `ValueError` if the result exceeds `MAX_BYTES`.

    A line with too many JSON values near the start is refused before the rest is decompressed.
    """
    for line in decompress_prefix(data, PRECHECK_BYTES).split(b"\n", PRECHECK_LINE_COUNT)[
        :PRECHECK_LINE_COUNT
    ]:
        check_json_size(line, MAX_JSON_VALUES)
    if len(data := decompress_prefix(data, MAX_BYTES + 1)) > MAX_BYTES:
        raise ValueError(f"it unpacks to more than the limit of {MAX_BYTES:,} bytes")
    return data


def decompress_prefix(data: bytes, max_bytes: int) -> bytes:
    """Return the first `max_bytes` of decompressed `data`. Uncompressed input is also accepted."""
    if data.startswith(GZIP_MAGIC):
        with gzip.open(BytesIO(data)) as gzip_file:
            data = gzip_file.read(max_bytes)
    return data.removeprefix(b"\xef\xbb\xbf")[:max_bytes]


def read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES or not path.is_file():
            raise UserError(f"{path} is not a file within the limit of {MAX_BYTES:,} bytes")
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None


def write_file(path: Path, data: bytes) -> None:
    """Write `data` atomically, so that a full disk cannot corrupt the existing file."""
    try:
        write_atomically(path, data)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def reject_corrupt_data(kind_name: str) -> Iterator[None]:
    """Convert any exception into a `UserError`, because corrupt state can raise any type."""
    try:
        yield
    except Exception as error:
        raise UserError(
            f"this {kind_name} is damaged, or is not a {kind_name}: {_format_error(error)[:200]}"
        ) from error


def _format_error(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first_error = error.errors()[0]
        return ": ".join(filter(None, (".".join(map(str, first_error["loc"])), first_error["msg"])))
    return str(error).partition("\n")[0] or type(error).__name__


@contextmanager
def prefix_errors(path: Path) -> Iterator[None]:
    """Prefix `path` to the message of any `UserError` that does not already contain it."""
    try:
        yield
    except UserError as error:
        if str(path) in str(error):
            raise
        raise type(error)(f"{path}: {error}") from error
