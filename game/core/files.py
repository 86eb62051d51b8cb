"""Atomic file writes."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

RETRY_DELAYS_SECONDS = 0.01, 0.02, 0.05, 0.1, 0.2, 0.4


def write_atomically(path: Path, content: bytes) -> None:
    """Write `content` so that a crash or a power cut leaves either the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{path.name}.tmp")
    try:
        with temporary_path.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        retry_while_in_use(lambda: temporary_path.replace(path))
    finally:
        temporary_path.unlink(missing_ok=True)
    _sync_directory(path.parent)


def retry_while_in_use[T](operation: Callable[[], T]) -> T:
    """Retry on `PermissionError`, which Windows raises while a scanner or an editor has the file open."""
    for delay_seconds in RETRY_DELAYS_SECONDS:
        try:
            return operation()
        except PermissionError:
            time.sleep(delay_seconds)
    return operation()


def _sync_directory(directory: Path) -> None:
    """Make a rename durable. Windows and some network drives do not support this."""
    with suppress(OSError):
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
