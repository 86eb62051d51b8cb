"""Writes crash reports. It needs no `UserDataStore` or other state that the crash may have corrupted."""

import platform
import tempfile
import traceback
from contextlib import suppress
from datetime import datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import NamedTuple

CRASH_DIRECTORY = "crashes"


class CrashReport(NamedTuple):
    report_path: Path
    snapshot_path: Path | None


def write_crash_report(
    directory: Path,
    error: BaseException,
    renderer: str = "",
    snapshot: bytes | None = None,
    options: str = "",
) -> CrashReport | None:
    """Write a report under `directory`, falling back to the system's temporary directory.

    Return None if both fail. `options` are the extra command-line options needed to reopen the snapshot.
    """
    for parent_directory in (directory / CRASH_DIRECTORY, None):
        with suppress(OSError):
            if parent_directory:
                parent_directory.mkdir(parents=True, exist_ok=True)
            report_directory = tempfile.mkdtemp(
                prefix=f"potato-{datetime.now():%Y%m%d-%H%M%S}-", dir=parent_directory
            )
            return _write_report_files(Path(report_directory), error, renderer, snapshot, options)
    return None


def _write_report_files(
    directory: Path, error: BaseException, renderer: str, snapshot: bytes | None, options: str
) -> CrashReport:
    report_path, snapshot_path = directory / "report.txt", directory / "snapshot.json"
    lines = [
        f"Modular Tactical Potato {_get_package_version('modular-tactical-potato')}",
        f"Python {platform.python_version()}, numpy {_get_package_version('numpy')}, {platform.platform()}",
        f"Renderer: {renderer or 'none'}",
        f'Reopen the scene with: potato play --snapshot "{snapshot_path}"{options}'
        if snapshot
        else "There is no snapshot.",
        "",
        "".join(traceback.format_exception(error)),
    ]
    report_path.write_text("\n".join(lines), encoding="utf-8", errors="backslashreplace")
    if snapshot:
        # Keep the report even if the disk has no space for the snapshot.
        with suppress(OSError):
            snapshot_path.write_bytes(snapshot)
            return CrashReport(report_path, snapshot_path)
    return CrashReport(report_path, None)


def _get_package_version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return "(not installed)"
