"""Subclasses of the app context, shader library and content loader that accept unsaved edits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from game.app.platform.controls import Controls
from game.app.services.context import AppContext, create_app_context
from game.app.studio.sources.shader_text import replace_tunable_values
from game.audio.paths import MIX_FILE
from game.content.catalog import Catalog
from game.content.loading.loader import CatalogLoader
from game.content.loading.reader import ContentError, Diagnostic
from game.content.translations import DEFAULT_LANGUAGE
from game.core.paths import DATA_DIRECTORY
from game.gfx.device import Device
from game.gfx.shaders import ShaderLibrary


class LiveShaders(ShaderLibrary):
    def __init__(self, device: Device) -> None:
        super().__init__(device.context, device.shaders.directories)
        self.changes: dict[Path, dict[str, tuple[float, ...]]] = {}
        self._program_cache: dict[tuple[str, str, bool], tuple[list[str], Any]] = {}

    def _compile_program(self, vertex: str, fragment: str, is_unfiltered: bool) -> Any:
        """Return the cached program unless its source changed.

        Without the cache, dragging a slider would recompile every shader on every frame.
        """
        cache_key = vertex, fragment, is_unfiltered
        sources = [self._preprocess_source(name, self._defines, []) for name in (vertex, fragment)]
        if cache_key not in self._program_cache or self._program_cache[cache_key][0] != sources:
            self._program_cache[cache_key] = sources, super()._compile_program(*cache_key)
        return self._program_cache[cache_key][1]

    def _preprocess_source(self, name: str, flags: tuple[str, ...], files: list[Path], depth: int = 0) -> str:
        source, changes = (
            super()._preprocess_source(name, flags, files, depth),
            self.changes.get(self.resolve_path(name)),
        )
        return replace_tunable_values(source, changes) if changes else source


@dataclass(frozen=True)
class StudioContext(AppContext):
    shaders: LiveShaders
    mix_file: Path


def create_studio_context(
    device: Device, catalog: Catalog, controls: Controls, mods: Sequence[Path] = (), mix_file: Path = MIX_FILE
) -> StudioContext:
    """Replace `device.shaders` with `LiveShaders`, and also watch the directory of `mix_file`."""
    shaders = device.shaders = LiveShaders(device)
    app_context = create_app_context(device, catalog, controls, mods)
    app_context.assets.watched_directories.append(mix_file.parent)
    return StudioContext(**vars(app_context), shaders=shaders, mix_file=mix_file)


class _OverlayLoader(CatalogLoader):
    def __init__(self, mods: Sequence[Path], text_overrides: Mapping[Path, str]) -> None:
        super().__init__([DATA_DIRECTORY, *mods])
        self._text_overrides = text_overrides

    def _read_bytes(self, file: Path) -> bytes | None:
        return (
            self._text_overrides[file].encode() if file in self._text_overrides else super()._read_bytes(file)
        )


def validate_with_overrides(mods: Sequence[Path], text_overrides: Mapping[Path, str]) -> Sequence[Diagnostic]:
    """Return the content errors that would occur with `text_overrides` written to disk."""
    try:
        _OverlayLoader(mods, text_overrides).load(DEFAULT_LANGUAGE, ())
    except ContentError as error:
        return error.diagnostics
    return ()
