"""Measures glyph advances and rasterises glyphs at screen resolution."""

import json
from functools import cache, lru_cache
from itertools import accumulate
from string import digits
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from game.core.arrays import Array
from game.core.paths import ASSET_DIRECTORY, BUILT_ASSET_DIRECTORY

METRICS_FONT_SIZE = 200
OVERSAMPLE = 3
"""Without oversampling, glyphs snap to whole pixels and spacing is uneven."""

FALLBACK_FONTS = "Nunito.ttf", "zh_CN.otf", "zh_TW.otf", "ja.otf"
"""Used for a line with characters that its font lacks. The last three have identical advances."""

FontFace = tuple[str, str | None]
"""A font file, and the instance name if it is a variable font."""


class GlyphBitmap(NamedTuple):
    """A bitmap with its pixel offset from the pen position, at the line's vertical centre."""

    left: int
    top: int
    pixels: Array
    """Two channels: the glyph fill, and the fill with its outline, if any."""


def select_font_face(file: str, weight: str | None, line: str, language: str = "") -> FontFace:
    """Return the first font that covers `line`, or else the one with the fewest missing glyphs."""
    if line.isascii():
        return file, weight
    files = (
        file,
        *sorted(FALLBACK_FONTS, key=lambda name: name.endswith(".otf") and name != f"{language}.otf"),
    )
    best_file = min(files, key=lambda name: len(set(line) - load_font_coverage()[name]))
    return best_file, weight if best_file == file else "Black" if best_file == FALLBACK_FONTS[0] else None


@cache
def load_font_coverage() -> dict[str, set[str]]:
    coverage_by_file = json.loads((BUILT_ASSET_DIRECTORY / "fonts" / "coverage.json").read_bytes())
    return {file: set(characters) for file, characters in coverage_by_file.items()}


@lru_cache(maxsize=256)
def compute_glyph_offsets(face: FontFace, line: str) -> tuple[float, ...]:
    """Return the x offset of each character and of the end of `line`, at font size 1."""
    advances = [_measure_advance(face, line[index : index + 2]) for index in range(len(line))]
    return tuple(accumulate(advances, initial=0.0))


def rasterise_line(face: FontFace, size: float, outline: float, line: str) -> GlyphBitmap:
    """Compose `line` from cached glyph bitmaps, since rasterising glyphs is the slow part."""
    positioned_glyphs = []
    line = line or " "
    for character, offset in zip(line, compute_glyph_offsets(face, line), strict=False):
        pixel_offset, subpixel_offset = divmod(round(offset * size * OVERSAMPLE), OVERSAMPLE)
        left, top, pixels = _rasterise_glyph(face, size, outline, character, subpixel_offset)
        positioned_glyphs.append(
            (pixel_offset + left, top, pixel_offset + left + pixels.shape[1], top + len(pixels), pixels)
        )
    lefts, tops, rights, bottoms, _ = zip(*positioned_glyphs, strict=True)
    x, y = min(lefts), min(tops)
    bitmap = np.zeros((max(bottoms) - y, max(rights) - x, 2), np.uint8)
    for left, top, right, bottom, pixels in positioned_glyphs:
        region = bitmap[top - y : bottom - y, left - x : right - x]
        np.maximum(region, pixels, out=region)
    return GlyphBitmap(x, y, bitmap)


def preload_digit_glyphs(face: FontFace, size: float, outline: float) -> None:
    """Fill the caches with each digit at each subpixel offset, and with the advance of each pair."""
    for digit in digits:
        for subpixel_offset in range(OVERSAMPLE):
            _rasterise_glyph(face, size, outline, digit, subpixel_offset)
        for next_digit in digits:
            _measure_advance(face, digit + next_digit)


@lru_cache(maxsize=16384)
def _rasterise_glyph(
    face: FontFace, size: float, outline: float, character: str, subpixel_offset: int
) -> GlyphBitmap:
    """Rasterise `character`, shifted right by `subpixel_offset` oversampled pixels."""
    left, top, oversampled = _render_oversampled_glyph(face, size, outline, character)
    downsampled = oversampled.reduce(
        OVERSAMPLE, (OVERSAMPLE - subpixel_offset, 0, oversampled.width - subpixel_offset, oversampled.height)
    )
    pixels = np.frombuffer(downsampled.tobytes(), np.uint8).reshape(downsampled.height, downsampled.width, -1)
    return GlyphBitmap(left, top, pixels[..., :2].copy())


@lru_cache(maxsize=512)
def _render_oversampled_glyph(
    face: FontFace, size: float, outline: float, character: str
) -> tuple[int, int, Image.Image]:
    font, stroke_width = _load_font(face, size * OVERSAMPLE), outline * OVERSAMPLE
    bounding_box = font.getbbox(character, anchor="lm", stroke_width=stroke_width)
    left, top, right, bottom = (int(edge // OVERSAMPLE) for edge in bounding_box)
    origin = (1 - left) * OVERSAMPLE, -top * OVERSAMPLE
    oversampled = Image.new("RGB", ((right - left + 3) * OVERSAMPLE, (bottom - top + 1) * OVERSAMPLE))
    image_draw = ImageDraw.Draw(oversampled)
    if stroke_width:
        image_draw.text(origin, character, "#00FF00", font, "lm", stroke_width=stroke_width)
    image_draw.text(origin, character, "#FFFF00" if stroke_width else "#FF0000", font, "lm")
    return left, top, oversampled


@lru_cache(maxsize=65536)
def _measure_advance(face: FontFace, pair: str) -> float:
    """Return the advance of the first character of `pair`, including kerning."""
    pair_width = _load_font(face, METRICS_FONT_SIZE).getlength(pair) / METRICS_FONT_SIZE
    return pair_width - _measure_advance(face, pair[1]) if pair[1:] else pair_width


@lru_cache(maxsize=128)
def _load_font(face: FontFace, size: float) -> ImageFont.FreeTypeFont:
    file, weight = face
    font = ImageFont.truetype(
        (BUILT_ASSET_DIRECTORY if file.endswith(".otf") else ASSET_DIRECTORY) / "fonts" / file, max(size, 1)
    )
    if weight:
        font.set_variation_by_name(weight)
    return font
