"""Compiles the shaders of mods in a child process, whose OpenGL context cannot disturb the window's."""

import json
import subprocess
import sys
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import moderngl

from game.core.errors import UserError
from game.core.paths import IMPORT_ROOT
from game.gfx.shaders import PROGRAMS, ShaderError, ShaderLibrary, get_shader_defines

TIMEOUT_SECONDS = 60


def find_shader_errors(directories: Sequence[Path], palettes: Sequence[str]) -> list[ShaderError]:
    """Return the compile errors of the shaders in `directories`, the first being the game's.

    Raise `UserError` if no OpenGL context can be created.
    """
    request = json.dumps([str(Path.cwd()), list(map(str, directories)), palettes])
    try:
        child = subprocess.run(
            [sys.executable, "-m", "game.gfx.shader_check"],
            input=request.encode(),
            capture_output=True,
            cwd=IMPORT_ROOT,
            timeout=TIMEOUT_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError:
        message = f"the shader compiler crashed or exceeded the limit of {TIMEOUT_SECONDS} s"
        return [ShaderError(directories[-1], "", message)]
    reply = json.loads(child.stdout.splitlines()[-1])
    if isinstance(reply, str):
        raise UserError(reply)
    return [ShaderError(Path(file), location, message) for file, location, message in reply]


def _compile_variants(directories: list[Path], palettes: list[str]) -> list[tuple[str, str, str]] | str:
    """Return the distinct compile errors, or an error message if context creation fails."""
    try:
        options = {"backend": "egl"} if sys.platform == "linux" else {}
        context = moderngl.create_context(330, standalone=True, **options)  # type: ignore[arg-type]
    except Exception as error:  # glcontext raises the bare class.
        return str(error)
    shaders, errors = ShaderLibrary(context, directories), []
    compiled: set[tuple[str, ...]] = set()
    for palette, high_contrast, is_unfiltered, names in product(
        palettes, (False, True), (False, True), PROGRAMS
    ):
        flags = (*get_shader_defines(palette, high_contrast), *(["ROUGH"] if is_unfiltered else []))
        mod_files: list[Path] = []
        try:
            source, files = shaders.read_sources(*names)
            # A flag that the source never mentions gives the same program.
            used_flags = tuple(flag for flag in flags if flag in source)
            mod_files = [file for file in files if file.parent != directories[0]]
            if mod_files and (variant := (*names, *used_flags)) not in compiled:
                compiled.add(variant)
                shaders.set_defines(used_flags)
                shaders.get_program(*names)
        except ShaderError as error:
            if mod_files and error.file not in mod_files:
                message = f"conflicts with the game's {error.file.name}, {error.location}: {error.message}"
                errors.append((str(mod_files[0]), "", message))
            else:
                errors.append((str(error.file), error.location, error.message))
    return list(dict.fromkeys(errors))


if __name__ == "__main__":
    from contextlib import chdir

    working_directory, paths, palette_names = json.load(sys.stdin)
    with chdir(working_directory):
        print(json.dumps(_compile_variants(list(map(Path, paths)), palette_names)))
