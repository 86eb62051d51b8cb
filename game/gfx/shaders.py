"""Compiles and reloads the files in shaders/. A failed reload keeps the previous programs."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import moderngl

from game.core.errors import UserError
from game.core.json_reader import describe_read_error
from game.gfx.sprite_linking import (
    BATCH_SOURCE,
    ENEMY_SOURCE,
    INSTANCE_SOURCES,
    PICKUP_SOURCE,
    SHARED_INSTANCE_SOURCE,
    SHOT_SOURCE,
    SPRITE_SHADER,
    convert_to_function,
)

ATLAS_UNIT, FRAMES_UNIT, TEXT_UNIT, PICTURE_UNIT, BLOOM_UNIT, TABLE_UNIT, COLUMNS_UNIT = range(7)
SAMPLERS = {
    "u_atlas": ATLAS_UNIT,
    "u_frames": FRAMES_UNIT,
    "u_text": TEXT_UNIT,
    "u_picture": PICTURE_UNIT,
    "u_bloom": BLOOM_UNIT,
    "u_instance_table": TABLE_UNIT,
    "u_instance_columns": COLUMNS_UNIT,
}
INCLUDE_PATTERN = re.compile(r'#include "(\w[\w.]*)"\s*')
COMPILER_ERROR_PATTERN = re.compile(
    r"^(?:ERROR: )?\d+[:(](\d+)\)?(?:\(\d+\))? ?: (?!warning)(.*)", re.MULTILINE
)
"""Matches a driver's error line, which starts with a source and line number in one of several formats."""
LINES_PER_FILE = 1000
"""Some drivers omit the source number, so the line number also encodes the file index."""
MAX_SHADER_BYTES = 1_000_000
MAX_INCLUDES = 100

PROGRAMS = (
    ("canvas.vert", "box.frag"),
    ("canvas.vert", "canvas.frag"),
    ("ground.vert", "ground.frag"),
    ("panels.vert", "panels.frag"),
    ("particle.vert", "sprite.frag"),
    ("patch.vert", "water.frag"),
    ("picture.vert", "backdrop.frag"),
    ("screen.vert", "bloom.frag"),
    ("screen.vert", "grade.frag"),
    ("screen.vert", "stretch.frag"),
    (BATCH_SOURCE, "palette.frag"),
    (BATCH_SOURCE, "sprite.frag"),
    (ENEMY_SOURCE, "palette.frag"),
    (ENEMY_SOURCE, "sprite.frag"),
    (PICKUP_SOURCE, "sprite.frag"),
    (SHOT_SOURCE, "sprite.frag"),
)
"""Every pair that is linked, so that a mod's shaders can be checked without drawing each screen."""


class ShaderError(UserError):
    def __init__(self, file: Path, location: str, message: str) -> None:
        super().__init__(f"{file}, {location}: {message}" if location else f"{file}: {message}")
        self.file, self.location, self.message = file, location, message


def get_shader_defines(palette: str, high_contrast: bool) -> tuple[str, ...]:
    return (palette.upper(), "CONTRAST") if high_contrast else (palette.upper(),)


class ShaderLibrary:
    def __init__(self, context: moderngl.Context, directories: Sequence[Path]) -> None:
        self._context = context
        self.directories = directories
        """The search path. A file in a later directory overrides one with the same name."""
        self._defines: tuple[str, ...] = ()
        self._programs: dict[tuple[str, str, bool], moderngl.Program] = {}
        self.version = 0
        """Incremented whenever the programs change, to invalidate cached output."""

    def get_program(
        self, vertex_name: str, fragment_name: str, is_unfiltered: bool = False
    ) -> moderngl.Program:
        """Return the cached program, compiling it if needed. `is_unfiltered` defines the macro ROUGH."""
        if (key := (vertex_name, fragment_name, is_unfiltered)) not in self._programs:
            self._programs[key] = self._compile_program(*key)
        return self._programs[key]

    def set_defines(self, names: tuple[str, ...]) -> None:
        """Set the macros that are defined in every shader, as by `#define`."""
        if names != self._defines:
            self._defines, self._programs = names, {}
            self.version += 1

    def reload_programs(self) -> None:
        self._programs = {names: self._compile_program(*names) for names in self._programs}
        self.version += 1

    def resolve_path(self, name: str) -> Path:
        candidates = (
            directory / name for directory in reversed(self.directories) if (directory / name).exists()
        )
        return next(candidates, self.directories[0] / name)

    def read_sources(self, vertex_name: str, fragment_name: str) -> tuple[str, list[Path]]:
        """Return the source of both stages with includes expanded, and the files that were read."""
        files: list[Path] = []
        return self._preprocess_source(vertex_name, (), files) + self._preprocess_source(
            fragment_name, (), files
        ), files

    def _compile_program(self, vertex_name: str, fragment_name: str, is_unfiltered: bool) -> moderngl.Program:
        files: list[Path] = []
        flags = (*self._defines, "ROUGH") if is_unfiltered else self._defines
        sources = {
            "vertex_shader": self._preprocess_source(vertex_name, flags, files),
            "fragment_shader": self._preprocess_source(fragment_name, flags, files),
        }
        try:
            program = self._context.program(**sources)  # type: ignore[arg-type]
        except moderngl.Error as error:
            if error_match := COMPILER_ERROR_PATTERN.search(str(error)):
                file_index, line = divmod(int(error_match[1]), LINES_PER_FILE)
                raise ShaderError(
                    files[min(file_index, len(files) - 1)], f"line {line}", error_match[2]
                ) from None
            raise ShaderError(
                files[0], f"with {self.resolve_path(fragment_name)}", " ".join(str(error).split())
            ) from None
        for name in SAMPLERS.keys() & set(program):
            cast(moderngl.Uniform, program[name]).value = SAMPLERS[name]
        return program

    def _preprocess_source(self, name: str, flags: tuple[str, ...], files: list[Path], depth: int = 0) -> str:
        """Return the source of `name` with `flags` defined and includes expanded.

        `#line` directives encode each file's index in `files` and preserve its line numbers.
        """
        if name in INSTANCE_SOURCES and not depth:
            sprite_source = convert_to_function(self._preprocess_source(SPRITE_SHADER, flags, files))
            instance_sources = (
                self._include_source(part, flags, files) for part in (SHARED_INSTANCE_SOURCE, name)
            )
            return "\n".join((sprite_source, *instance_sources))
        file_index, file = len(files), self.resolve_path(name)
        files.append(file)
        try:
            if file.exists() and not file.is_file():
                raise ShaderError(file, "", "not a plain file")
            if (
                len(files) > MAX_INCLUDES
                or sum(included_file.stat().st_size for included_file in files) > MAX_SHADER_BYTES
            ):
                limit = f"{MAX_SHADER_BYTES:,} bytes or {MAX_INCLUDES} files"
                raise ShaderError(file, "", f"a program with its includes exceeds the limit of {limit}")
            lines = file.read_text(encoding="utf-8-sig").splitlines()
        except (OSError, UnicodeDecodeError) as error:
            raise ShaderError(file, *describe_read_error(error)) from None
        if not depth and not any("version" in line for line in lines):
            raise ShaderError(file, "line 1", "it must begin with #version 330 core")
        for index, line in enumerate(lines):
            resume_directive = f"#line {file_index * LINES_PER_FILE + index + 2}"
            if line.startswith("#version"):
                lines[index] = "\n".join((line, *(f"#define {flag}" for flag in flags), resume_directive))
            elif (include := INCLUDE_PATTERN.fullmatch(line)) and not depth:
                lines[index] = f"{self._include_source(include[1], flags, files)}\n{resume_directive}"
        return "\n".join(lines)

    def _include_source(self, name: str, flags: tuple[str, ...], files: list[Path]) -> str:
        start_directive = f"#line {len(files) * LINES_PER_FILE + 1}"
        return f"{start_directive}\n{self._preprocess_source(name, flags, files, 1)}"
