"""The fixtures that import OpenGL. conftest.py loads this plugin unless `--logic` is given."""

from functools import cache

import pytest

from game.app.platform.offscreen import OffscreenTarget
from game.core.errors import UserError
from game.gfx.images import load_image

CONTEXT_SIZE = 1280, 720
"""The largest frame that can be rasterised."""


@pytest.fixture(scope="session", autouse=True)
def _cache_decoded_images():
    """Cache image decoding, because every scene decodes a built image."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("game.gfx.device.load_image", cache(load_image))
        yield


@pytest.fixture(scope="session")
def _context():
    try:
        return OffscreenTarget(CONTEXT_SIZE)
    except UserError as error:
        pytest.skip(str(error))


@pytest.fixture
def offscreen(_context):
    _context.size = CONTEXT_SIZE
    _context.begin_frame()
    return _context
