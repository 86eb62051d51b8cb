"""Finds the installed mods, and loads those that have no error."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from game.app.services.content_check import ContentValidation
from game.content.catalog import Catalog
from game.content.loading.reader import ContentError, Diagnostic
from game.core.errors import UserError
from game.storage.save_directory import get_user_data_directory

MODS_DIRECTORY_NAME = "mods"


class SkippedMod(NamedTuple):
    directory: Path
    error: Diagnostic

    @property
    def reason(self) -> str:
        """The error, with its file relative to the mod if it is inside it."""
        file = self.error.file
        is_inside = file.is_relative_to(self.directory)
        return str(self.error._replace(file=file.relative_to(self.directory) if is_inside else file))


class LoadedMods(NamedTuple):
    catalog: Catalog
    """The catalog with English strings."""
    mods: list[Path]
    """The mod directories in load order."""
    skipped: list[SkippedMod]


def list_mod_directories(explicit_mods: Sequence[Path], data_directory: Path | None = None) -> list[Path]:
    """Return the installed mods sorted by name, then `explicit_mods`.

    An installed mod that is also in `explicit_mods` is listed only there.
    """
    mods_directory, explicit_paths = (
        (data_directory or get_user_data_directory()) / MODS_DIRECTORY_NAME,
        {mod.resolve() for mod in explicit_mods},
    )
    try:
        installed_mods = [
            mod for mod in mods_directory.iterdir() if mod.is_dir() and not mod.name.startswith(".")
        ]
    except FileNotFoundError, NotADirectoryError:
        installed_mods = []
    except OSError as error:
        raise UserError(f"cannot read the mods in {mods_directory}: {error.strerror}") from None
    return [
        *(
            mod
            for mod in sorted(installed_mods, key=lambda mod: mod.name)
            if mod.resolve() not in explicit_paths
        ),
        *explicit_mods,
    ]


def load_mods(
    explicit_mods: Sequence[Path] = (), *, should_warn: bool = False, data_directory: Path | None = None
) -> LoadedMods:
    """Load the installed mods, then `explicit_mods`, skipping installed mods that cause errors.

    Mods are validated together, so one may refer to a later one. A mod that needs a skipped mod is skipped
    too. Raises `ContentError` for an error in `explicit_mods`. `should_warn` prints each skipped mod to
    standard error.
    """
    candidates = list_mod_directories(explicit_mods, data_directory)
    installed = candidates[: len(candidates) - len(explicit_mods)]
    skipped: dict[Path, Diagnostic] = {}

    def validate_without(excluded: Sequence[Path]) -> ContentValidation:
        return ContentValidation([mod for mod in candidates if mod not in excluded], stop_on_error=True)

    def find_cause(error: Diagnostic) -> Path | None:
        """Return the installed mod that contains the file of `error`, or else the first to trigger it."""
        remaining_mods = [mod for mod in installed if mod not in skipped]
        if containing_mod := next((mod for mod in remaining_mods if error.file.is_relative_to(mod)), None):
            return containing_mod
        for count in range(len(remaining_mods)):
            errors = validate_without([*skipped, *remaining_mods[count:]]).errors
            if any((other.file, other.field) == (error.file, error.field) for other in errors):
                return remaining_mods[count - 1] if count else None
        return remaining_mods[-1] if remaining_mods else None

    try:
        while (validation := validate_without([*skipped])).errors:
            if not (cause := find_cause(validation.errors[0])):
                raise ContentError(validation.errors)
            skipped[cause] = validation.errors[0]
        # A mod may have failed only in combination with one that was skipped after it.
        for mod in list(skipped)[:-1]:
            if not (
                retry_validation := validate_without([other for other in skipped if other != mod])
            ).errors:
                validation = retry_validation
                del skipped[mod]
    finally:
        skipped_mods = [SkippedMod(mod, skipped[mod]) for mod in installed if mod in skipped]
        for skipped_mod in skipped_mods if should_warn else ():
            click.echo(f"Warning: skipped the mod {skipped_mod.directory}: {skipped_mod.reason}", err=True)
    assert validation.catalog
    return LoadedMods(validation.catalog, [mod for mod in candidates if mod not in skipped], skipped_mods)
