"""The paths of the game's files: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).resolve().parent.parent
ROOT_DIRECTORY = (
    _PACKAGE_DIRECTORY / "_content"
    if (_PACKAGE_DIRECTORY / "_content").is_dir()
    else _PACKAGE_DIRECTORY.parent
)
IMPORT_ROOT = _PACKAGE_DIRECTORY.parent
"""The working directory for a child process that runs a module of this package with `-m`."""

DATA_DIRECTORY = ROOT_DIRECTORY / "data"
SHADER_DIRECTORY = ROOT_DIRECTORY / "shaders"
ASSET_DIRECTORY = ROOT_DIRECTORY / "assets"
BUILT_ASSET_DIRECTORY = ASSET_DIRECTORY / "built"
