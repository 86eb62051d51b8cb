"""Locates each kind of file in the game's data directory or in a mod."""

from collections.abc import Sequence
from pathlib import Path

from game.core.paths import DATA_DIRECTORY


def list_languages(mods: Sequence[Path] = ()) -> list[str]:
    return sorted(
        {file.stem for directory in (DATA_DIRECTORY, *mods) for file in directory.glob("locale/[!.]*.po")}
    )


def find_translation_files(directories: Sequence[Path], language: str = "*") -> list[Path]:
    return find_files(directories, f"locale/{language}.po", f"locale/*/{language}.po")


def find_sprite_files(mods: Sequence[Path]) -> list[Path]:
    return find_files(mods, "assets/sprites/**/*.svg")


def find_picture_files(mods: Sequence[Path]) -> list[Path]:
    return find_files(mods, "assets/pictures/*.svg")


def find_sound_files(mods: Sequence[Path]) -> list[Path]:
    return find_files(mods, "assets/audio/sounds/*.json")


def find_files(directories: Sequence[Path], *patterns: str) -> list[Path]:
    """Return the files that match `patterns` in load order, in which later files override earlier ones."""
    files = (
        file for directory in directories for pattern in patterns for file in sorted(directory.glob(pattern))
    )
    return [file for file in files if not file.name.startswith(".")]


def find_record_files(directories: Sequence[Path], kind: str) -> list[Path]:
    return find_files(directories, f"{kind}.json", f"{kind}/*.json")
