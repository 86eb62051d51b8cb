"""The validation behind `potato check`: content, and the assets otherwise loaded only during play."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

from game.campaign.builds.builds import fit_build
from game.content.catalog import Catalog
from game.content.loading.loader import CatalogLoader
from game.content.loading.paths import (
    find_files,
    find_picture_files,
    find_sound_files,
    find_sprite_files,
    find_translation_files,
)
from game.content.loading.reader import ContentError, ContentReader, Diagnostic
from game.content.records.settings import Palette
from game.content.translations import DEFAULT_LANGUAGE
from game.core.errors import UserError
from game.core.paths import DATA_DIRECTORY, SHADER_DIRECTORY
lazy from game.app.platform.offscreen import NO_OPENGL_MESSAGE
lazy from game.audio.mix import load_bus_gains
lazy from game.audio.mod_sounds import ModSoundError, load_definitions, load_mod_sounds
lazy from game.gfx.mod_images import load_sprites, render_files, select_effective_files
lazy from game.gfx.packing import load_built_layout
lazy from game.gfx.shader_check import find_shader_errors
lazy from game.gfx.svg.limits import SvgError

UNUSED_FILE_HINTS = {
    suffix: hint
    for suffixes, hint in (
        (".svg .png .jpg .jpeg .webp", "pictures are .svg files, in assets/sprites/ or assets/pictures/"),
        (".wav .ogg .flac .mp3", "a recording is the `file` of a sound in assets/audio/sounds/*.json"),
        (".json", "of the audio, a mod can bring only assets/audio/sounds/*.json"),
        (".vert .frag", "a shader replaces the one of the same name in the game's shaders/"),
    )
    for suffix in suffixes.split()
}


class ContentValidation:
    """The errors and warnings for a list of mods.

    The graphics and audio modules are slow to import, so they load only if a mod has such assets.
    """

    def __init__(self, mods: Sequence[Path], *, stop_on_error: bool = False) -> None:
        """With `stop_on_error`, the checks after the first that fails are skipped."""
        self._mods = mods
        self.catalog: Catalog | None = None
        """The catalog with English strings, or None if the content does not load."""
        self.counts: dict[str, int] = {}
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        """Diagnostics that do not prevent the game from running."""
        self._recording_files: set[Path] = set()
        for run_check in (
            self._check_content,
            self._check_translations,
            self._check_sounds,
            self._check_sprites,
            self._check_pictures,
            self._check_shaders,
            self._check_unused_files,
        ):
            run_check()
            if stop_on_error and self.errors:
                break

    def to_json(self) -> dict[str, Any]:
        errors, warnings = (
            [
                {"file": str(diagnostic.file), "field": diagnostic.field, "message": diagnostic.message}
                for diagnostic in diagnostics
            ]
            for diagnostics in (self.errors, self.warnings)
        )
        return {"errors": errors, "warnings": warnings, "counts": {} if errors else self.counts}

    def _check_content(self) -> None:
        loader = CatalogLoader([DATA_DIRECTORY, *self._mods])
        try:
            catalog = loader.load(DEFAULT_LANGUAGE, ())
        except ContentError as error:
            self.errors += error.diagnostics
            return
        self.catalog, self.counts = catalog, catalog.count_records()
        # The loader validates card ids, but not their tiers and parameters.
        for preset in catalog.presets:
            try:
                fit_build(catalog, preset.build)
            except UserError as build_error:
                file, prefix, _ = loader.origins["presets", preset.id]
                self.errors.append(Diagnostic(file, f"{prefix}build", str(build_error)))

    def _check_translations(self) -> None:
        """Parse the translation files of all languages but the default, which the loader has parsed."""
        reader, files = ContentReader(self._mods), find_translation_files(self._mods)
        try:
            reader.check_totals(files, ".po files")
        except ContentError:
            # The loader has already reported this error.
            return
        for file in files:
            if file.stem != DEFAULT_LANGUAGE:
                reader.read_translations(file)
        self.errors += reader.diagnostics

    def _check_sprites(self) -> None:
        if files := self._exclude_failed_files(find_sprite_files(self._mods)):
            try:
                load_sprites(files, load_built_layout(), self._record_error)
            except SvgError as error:
                self._record_error(error)

    def _check_pictures(self) -> None:
        if files := self._exclude_failed_files(find_picture_files(self._mods)):
            try:
                for _ in render_files(select_effective_files(files), "pictures", self._record_error):
                    pass
            except SvgError as error:
                self._record_error(error)

    def _check_sounds(self) -> None:
        if not (files := self._exclude_failed_files(find_sound_files(self._mods))):
            return

        bus_gains = load_bus_gains()
        for file in files:
            try:
                sounds = load_definitions(file, bus_gains).values()
                self._recording_files |= {file.with_name(sound.file) for sound in sounds if sound.file}
            except ModSoundError as error:
                self._record_error(error)
        try:
            load_mod_sounds(self._exclude_failed_files(files), bus_gains)
        except ModSoundError as error:
            self._record_error(error)

    def _check_shaders(self) -> None:
        files = find_files(self._mods, "shaders/*")
        if not files or files != self._exclude_failed_files(files):
            return

        try:
            errors = find_shader_errors(
                [SHADER_DIRECTORY, *dict.fromkeys(file.parent for file in files)], get_args(Palette)
            )
        except UserError as error:
            self.warnings.append(
                Diagnostic(files[0].parent, "", f"not checked: {NO_OPENGL_MESSAGE.format(reason=error)}")
            )
            return
        self.errors += [Diagnostic(error.file, error.location, error.message) for error in errors]

    def _check_unused_files(self) -> None:
        """Warn about files with a wrong location or type, which would be silently ignored."""
        mods = self._mods
        shaders = [f"shaders/{file.name}" for file in SHADER_DIRECTORY.iterdir()]
        used_files = {
            *find_sprite_files(mods),
            *find_picture_files(mods),
            *find_sound_files(mods),
            *self._recording_files,
        }
        used_files.update(find_files(mods, *shaders, "shaders/*.glsl"))
        for file in self._exclude_failed_files(find_files(mods, "assets/**/*", "shaders/*")):
            if file not in used_files and (hint := UNUSED_FILE_HINTS.get(file.suffix.lower())):
                self.warnings.append(Diagnostic(file, "", f"not used: {hint}"))

    def _record_error(self, error: SvgError | ModSoundError) -> None:
        self.errors.append(Diagnostic(error.file, "", error.message))

    def _exclude_failed_files(self, files: list[Path]) -> list[Path]:
        """Return the `files` that have no error yet.

        This excludes symlinks out of a mod, which the loader rejects and which must not be followed.
        """
        failed_files = {diagnostic.file for diagnostic in self.errors}
        return [file for file in files if file not in failed_files]
