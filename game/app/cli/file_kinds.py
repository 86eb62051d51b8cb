"""Identifies the game's file types, so that an error can name the correct command for a file."""

import re
from pathlib import Path
from typing import NamedTuple

from game.campaign.persistence.archive import decompress_prefix, prefix_errors, read_file, reject_corrupt_data
from game.core.errors import UserError


class FileKind(NamedTuple):
    pattern: bytes
    """A regular expression that matches the decompressed content of this kind of file."""
    usage_hint: str


MAX_SEARCHED_BYTES = 2_000_000
SAVED_RUN_HINT = "`potato play` offers to continue it from the folder of saves"
FILE_KINDS = {
    "replay": FileKind(rb'"format"\s*:\s*"potato-replay"', 'watch it with: potato replay "{file}"'),
    "snapshot": FileKind(
        rb'"format"\s*:\s*"potato-snapshot"', 'open it with: potato play --snapshot "{file}"'
    ),
    "saved run": FileKind(rb'"checksum"\s*:', SAVED_RUN_HINT),
    "part of a saved run": FileKind(rb"\A[0-9a-f]{32}\n\{", SAVED_RUN_HINT),
    "list of endless records": FileKind(rb'"signature"\s*:', "`potato play` shows it under Records"),
    "file of settings": FileKind(rb'"settings"\s*:', "`potato play` reads it from the folder of saves"),
    "crash report": FileKind(rb"\AModular Tactical Potato ", "its fourth line says how to reopen the scene"),
    "note of a build code": FileKind(rb"\A\s*POT\w+\s*\Z", "paste the code itself: potato play --build CODE"),
    "part of a sweep": FileKind(
        rb'\A\{"content": "\w+"[,}]', 'go on with it with: potato sweep --out "{file.parent}"'
    ),
    "file of a mod": FileKind(
        rb'\A\s*\[\s*\{|"(?:spawn_groups|wave_num)"\s*:|"hero_radius"\s*:|(?m:^msgid ")',
        "name the mod's whole folder: potato play --mod FOLDER",
    ),
}
"""The first matching entry takes precedence."""


def require_file_kind(file: Path, expected_kind: str) -> None:
    if file.is_dir():
        candidate_names = (
            ", ".join(sorted(candidate.name for candidate in file.glob(f"*{expected_kind}*")))
            or "there is none"
        )
        raise UserError(f"{file} is a folder: name a {expected_kind} file in it ({candidate_names})")
    if (kind := identify_file(file, expected_kind)) != expected_kind:
        raise _build_wrong_kind_error(file, kind, expected_kind)


def reject_game_file(file: Path, expected_kind: str) -> None:
    """Raise `UserError` if `file` is one of `FILE_KINDS`. `expected_kind` is not a game file type."""
    if kind := identify_file(file, expected_kind):
        raise _build_wrong_kind_error(file, kind, expected_kind)


def identify_file(file: Path, expected_kind: str) -> str | None:
    compressed_data = read_file(file)
    with prefix_errors(file), reject_corrupt_data(expected_kind):
        content = decompress_prefix(compressed_data, MAX_SEARCHED_BYTES)
    return next(
        (kind_name for kind_name, kind in FILE_KINDS.items() if re.search(kind.pattern, content)), None
    )


def _build_wrong_kind_error(file: Path, kind: str | None, expected_kind: str) -> UserError:
    if kind is None:
        return UserError(f"{file} is not a {expected_kind}, or is too damaged to be known as one")
    return UserError(
        f"{file} is a {kind}, not a {expected_kind}: {FILE_KINDS[kind].usage_hint.format(file=file)}"
    )
