"""The pytest plugin for `--logic`: selects the logic tests and blocks graphics and audio imports."""

import sys
from pathlib import Path

TESTS_DIRECTORY = Path(__file__).parent
EXCLUDED_DIRECTORIES = {TESTS_DIRECTORY / name for name in ("app", "audio", "gfx", "ui", "view")}
BLOCKED_MODULES = {"moderngl", "moderngl_window", "glcontext", "sdl2", "soundfile"}


class ImportBlocker:
    def find_spec(self, name, path=None, target=None):
        if name in BLOCKED_MODULES:
            # Not an ImportError, which `importorskip` or an optional import would suppress.
            raise RuntimeError(f"--logic forbids importing {name}: run this test without --logic")


def pytest_configure():
    if imported := BLOCKED_MODULES & sys.modules.keys():
        raise RuntimeError(f"--logic forbids importing {sorted(imported)}, but a conftest.py imported them")
    sys.meta_path.insert(0, ImportBlocker())


def pytest_ignore_collect(collection_path):
    return collection_path in EXCLUDED_DIRECTORIES or None


def pytest_collection_modifyitems(config, items):
    deselected = [
        item for item in items if "offscreen" in item.fixturenames or item.get_closest_marker("slow")
    ]
    config.hook.pytest_deselected(items=deselected)
    items[:] = [item for item in items if item not in deselected]
