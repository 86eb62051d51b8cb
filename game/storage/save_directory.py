"""The user data directory: an exclusive write lock, and atomic file writes."""

import errno
import os
from contextlib import suppress
from itertools import count
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from game.campaign.notices import Notice
from game.core.files import retry_while_in_use, write_atomically

LOCK_FILE_NAME = "lock"
LOCK_UNSUPPORTED_ERRNOS = errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.EINVAL


def get_user_data_directory() -> Path:
    override_path = os.environ.get("POTATO_HOME")
    return Path(
        override_path or platformdirs.user_data_dir("modular-tactical-potato", appauthor=False)
    ).expanduser()


class SaveDirectory:
    """Read-only until write access is acquired. If `path` is None, it contains no files."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.notices: list[Notice] = []
        self.is_writable = False
        self._lock = path and FileLock(
            path / LOCK_FILE_NAME, blocking=False, thread_local=False, fallback_to_soft=False
        )

    def acquire_write_access(self) -> None:
        """Acquire the lock, or add a notice that explains why saving is disabled."""
        try:
            self._acquire_lock()
        except Timeout:
            self.add_notice("NOTICE_SECOND_COPY")
        except OSError as error:
            self.add_notice("NOTICE_READ_ONLY", folder=self.path, reason=error.strerror)

    def try_acquire_write_access(self) -> bool:
        with suppress(OSError):
            self._acquire_lock()
        return self.is_writable

    def release(self) -> None:
        if self._lock:
            self._lock.release()
        self.is_writable = False

    def _acquire_lock(self) -> None:
        """Acquire the file lock. The OS releases it on any process exit, so it is never stale."""
        if self.path and self._lock:
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire()
            except OSError as error:
                # On a network drive without lock support, save without the lock.
                if error.errno not in LOCK_UNSUPPORTED_ERRNOS:
                    raise
            self.is_writable = True

    def add_notice(self, key: str, **values: object) -> None:
        # Replace undecodable bytes in paths, which no font can render.
        printable_values = {
            name: str(value).encode(errors="replace").decode() for name, value in values.items()
        }
        self.notices.append(Notice(key, printable_values))

    def report_write_error(self, error: OSError) -> None:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            self.add_notice("NOTICE_DISK_FULL")
        else:
            self.add_notice("NOTICE_NOT_SAVED", folder=self.path, reason=error.strerror)

    def has_file(self, name: str) -> bool:
        return self.path is not None and (self.path / name).exists()

    def read(self, name: str, max_bytes: int) -> bytes | None:
        """Return the file's content, or None if it is missing. Raises `ValueError` above `max_bytes`."""
        if self.path is None or not (file_path := self.path / name).exists():
            return None
        if file_path.stat().st_size > max_bytes:
            raise ValueError("too large")
        return retry_while_in_use(file_path.read_bytes)

    def write(self, name: str, content: bytes) -> None:
        write_atomically(self._get_writable_path(name), content)

    def remove(self, name: str) -> None:
        file_path = self._get_writable_path(name)
        retry_while_in_use(lambda: file_path.unlink(missing_ok=True))

    def quarantine_file(self, name: str, keep_original: bool = False) -> str:
        """Rename the file to an unused name, or copy it if `keep_original`. Return the new name."""
        file_path = self._get_writable_path(name)
        candidate_names = (f"{file_path.stem}.damaged-{number}{file_path.suffix}" for number in count(1))
        quarantine_name = next(
            name for name in candidate_names if not os.path.lexists(self._get_writable_path(name))
        )
        if keep_original:
            self.write(quarantine_name, file_path.read_bytes())
        else:
            retry_while_in_use(lambda: file_path.rename(self._get_writable_path(quarantine_name)))
        return quarantine_name

    def _get_writable_path(self, name: str) -> Path:
        if self.path is None or not self.is_writable:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        return self.path / name
