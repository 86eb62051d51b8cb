import json
import shutil

import numpy as np
import pytest
from PIL import Image

from game.core.errors import UserError
from game.core.paths import ASSET_DIRECTORY, BUILT_ASSET_DIRECTORY
from game.gfx.atlas_builder import PADDING, build_atlas, compute_fingerprint
from tests.support import write_mod

SQUARE_SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="128" height="128">
<path d="M64 0h64v64H64z" fill="red"/></svg>"""


@pytest.fixture
def assets_directory(tmp_path):
    shutil.copytree(ASSET_DIRECTORY / "fonts", tmp_path / "fonts")
    return tmp_path


def test_built_files_match_sources():
    assert (BUILT_ASSET_DIRECTORY / "sources.txt").read_text().strip() == compute_fingerprint(
        ASSET_DIRECTORY
    ), "run `potato assets`"


def test_atlas_sprites_are_separated_by_padding():
    boxes = np.array(
        [
            sprite["pixels"]
            for sprite in json.loads((BUILT_ASSET_DIRECTORY / "atlas.json").read_bytes()).values()
        ]
    )
    overlap_mask = (boxes[:, None, :2] < boxes[:, 2:] + PADDING) & (
        boxes[:, :2] < boxes[:, None, 2:] + PADDING
    )
    assert overlap_mask.all(axis=2).sum() == len(boxes)


def test_trimmed_sprite_keeps_its_offset(assets_directory):
    build_atlas(write_mod(assets_directory, {"sprites/corner.svg": SQUARE_SVG}), assets_directory / "built")
    sprite = json.loads((assets_directory / "built" / "atlas.json").read_bytes())["corner"]
    assert sprite["quad"] == pytest.approx([0, -0.5, 0.5, 0], abs=0.02)
    left, top, *_ = sprite["pixels"]
    assert Image.open(assets_directory / "built" / "atlas.png").getpixel((left + 9, top + 9)) == (
        255,
        0,
        0,
        255,
    )


def test_invalid_sprite_is_reported_and_nothing_is_written(assets_directory):
    with pytest.raises(UserError, match=r"bad\.svg: not a readable SVG"):
        build_atlas(
            write_mod(assets_directory, {"sprites/bad.svg": SQUARE_SVG[:-9]}), assets_directory / "built"
        )
    assert not (assets_directory / "built").exists()
