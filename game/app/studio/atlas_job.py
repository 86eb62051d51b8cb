"""Packs the atlas in a child process, since a thread would contend with the live scene for the GIL."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from game.core.errors import UserError
from game.core.files import write_atomically
from game.core.paths import IMPORT_ROOT


class AtlasBuildJob:
    """Builds in a temporary directory, so that cancellation leaves no partially written file."""

    def __init__(self, assets_directory: Path, output_directory: Path) -> None:
        self._output_directory, self._temporary_directory = (
            output_directory,
            TemporaryDirectory(prefix="potato-atlas-"),
        )
        self._stderr_file = TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-m", __name__, assets_directory.resolve(), self._temporary_directory.name],
            stdin=subprocess.DEVNULL,
            stderr=self._stderr_file,
            cwd=IMPORT_ROOT,
        )

    @property
    def is_done(self) -> bool:
        return self.process.poll() is not None

    def install_output(self) -> None:
        try:
            if self.process.wait():
                self._stderr_file.seek(0)
                lines = self._stderr_file.read().decode(errors="replace").strip().splitlines()
                raise UserError(lines[-1] if lines else "the packer was stopped")
            # In sorted order, the fingerprint file sources.txt is written after the atlas that it describes.
            for file in sorted(Path(self._temporary_directory.name).iterdir()):
                write_atomically(self._output_directory / file.name, file.read_bytes())
        except OSError as error:
            raise UserError(f"{self._output_directory} cannot be written: {error.strerror}") from None
        finally:
            self.close()

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self._stderr_file.close()
        self._temporary_directory.cleanup()


if __name__ == "__main__":
    from game.gfx.atlas_builder import build_atlas

    try:
        build_atlas(*map(Path, sys.argv[1:]))
    except UserError as error:
        sys.exit(str(error))
