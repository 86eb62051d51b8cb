"""Reloads changed shaders, sprites, sounds, pictures and content while the game runs."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

from game.app.services.audio_queue import AudioQueue
from game.app.services.hot_reload import FileWatcher
from game.app.services.settings_service import SettingsService
from game.content.loading.loader import load_catalog
from game.content.loading.paths import find_picture_files, find_sound_files, find_sprite_files
from game.core.errors import UserError
from game.core.paths import ASSET_DIRECTORY, DATA_DIRECTORY, SHADER_DIRECTORY
from game.gfx.atlas import Atlas
from game.gfx.device import Device
from game.gfx.mod_images import clear_render_cache, load_pictures, load_sprites
from game.ui.toolkit.context import Ui
from game.view.resources.render_resources import RenderResources


class FileType(NamedTuple):
    matches_file: Callable[[Path], bool]
    reload_files: Callable[[Sequence[Path]], None]
    """Called once per reload, with the changed files that match."""


class AssetReloader:
    def __init__(
        self,
        device: Device,
        mods: Sequence[Path],
        resources: RenderResources,
        ui: Ui,
        audio: AudioQueue,
        settings: SettingsService,
    ) -> None:
        self._device, self._mods, self._resources = device, mods, resources
        self._ui, self._audio, self._settings = ui, audio, settings
        self.watcher: FileWatcher | None = None
        self.watched_directories = [DATA_DIRECTORY, SHADER_DIRECTORY, ASSET_DIRECTORY / "sprites", *mods]
        self.errors: dict[str, str] = {}
        """The message of each failed reload, by file type or, for a sprite, by path."""
        self.reload_listeners: list[Callable[[], object]] = []
        # Content is last, because it refers to the other assets.
        self._file_types = (
            FileType(_is_shader_file, self._reload_shaders),
            FileType(_is_sprite_file, self._reload_sprites),
            FileType(_is_sound_file, self._reload_sounds),
            FileType(_is_picture_file, self._reload_pictures),
            FileType(_is_content_dependency, self._reload_content),
        )

    def poll_watcher(self) -> None:
        if self.watcher and (files := self.watcher.drain_changed_files()):
            self.reload_files(files)

    def reload_files(self, files: Collection[Path]) -> None:
        """Reload `files`. An invalid file keeps its last valid version and adds an entry to `errors`."""
        for file_type in self._file_types:
            if matching_files := list(filter(file_type.matches_file, files)):
                file_type.reload_files(matching_files)
        clear_render_cache()
        for listener in self.reload_listeners:
            listener()

    def reload_atlas(self) -> None:
        """Load the built atlas again. The index and the position of any sprite may change."""
        self._device.atlas = Atlas(self._device.context, self._device.load_texture("atlas"))
        _patch_atlas(self._device, find_sprite_files(self._mods))
        self._device.bind_atlas()
        self._resources.set_catalog(self._resources.catalog)

    @contextmanager
    def _record_error(self, key: str) -> Iterator[None]:
        """Store a `UserError` in `errors[key]`, or remove that entry on success."""
        try:
            yield
        except UserError as error:
            self.errors[key] = str(error)
        else:
            self.errors.pop(key, None)

    def _reload_shaders(self, _files: Sequence[Path]) -> None:
        with self._record_error("shaders"):
            self._device.shaders.reload_programs()

    def _reload_sprites(self, files: Sequence[Path]) -> None:
        effective_files = {file.stem: file.resolve() for file in find_sprite_files(self._mods)}
        for file in files:
            # Skip a sprite that a later mod overrides.
            if effective_files.get(file.stem, file.resolve()) == file.resolve():
                with self._record_error(str(file)):
                    _patch_atlas(self._device, [file])

    def _reload_sounds(self, _files: Sequence[Path]) -> None:
        with self._record_error("sounds"):
            self._audio.load_mod_sounds(find_sound_files(self._mods))

    def _reload_pictures(self, _files: Sequence[Path]) -> None:
        with self._record_error("pictures"):
            _load_mod_pictures(self._device, self._mods)

    def _reload_content(self, _files: Sequence[Path]) -> None:
        with self._record_error("data"):
            self._resources.set_catalog(
                load_catalog(self._mods, self._settings.language, self._device.atlas.index)
            )
            self._ui.text = self._resources.catalog.text


def load_mod_images(device: Device, mods: Sequence[Path]) -> None:
    """Upload the sprites and pictures of `mods`. Raises `UserError` for an invalid file."""
    _patch_atlas(device, find_sprite_files(mods))
    _load_mod_pictures(device, mods)
    clear_render_cache()


def _patch_atlas(device: Device, files: Sequence[Path]) -> None:
    if files:
        # A copy, so that a failure leaves the atlas unchanged.
        layout = deepcopy(device.atlas.layout)
        device.atlas.apply_patches(layout, load_sprites(files, layout))
        device.bind_atlas()


def _load_mod_pictures(device: Device, mods: Sequence[Path]) -> None:
    if files := find_picture_files(mods):
        device.pictures |= load_pictures(files)


def _is_shader_file(file: Path) -> bool:
    return file.suffix in (".vert", ".frag", ".glsl")


def _is_sprite_file(file: Path) -> bool:
    return file.suffix == ".svg" and "sprites" in file.parts and file.is_file()


def _is_sound_file(file: Path) -> bool:
    return file.parent.name == "sounds"


def _is_picture_file(file: Path) -> bool:
    return file.parent.name == "pictures"


def _is_content_dependency(file: Path) -> bool:
    return file.suffix in (".json", ".po") or _is_picture_file(file)
