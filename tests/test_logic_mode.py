import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_logic_mode_rejects_graphics_and_audio_imports(tmp_path):
    modules = "moderngl", "sdl2", "soundfile"
    for module in modules:
        (tmp_path / f"test_{module}.py").write_text(f"import {module}\n")
    command = [sys.executable, "-m", "pytest", "-p", "tests.conftest", "--logic", tmp_path]
    result = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert result.returncode == pytest.ExitCode.INTERRUPTED
    assert all(f"--logic forbids importing {module}:" in result.stdout for module in modules)
