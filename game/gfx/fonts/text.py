"""Rasterises each line of text once, at screen resolution, and caches it in a texture page."""

import re
from functools import lru_cache
from time import perf_counter
from typing import NamedTuple

import moderngl

from game.gfx.fonts.glyphs import (
    compute_glyph_offsets,
    preload_digit_glyphs,
    rasterise_line,
    select_font_face,
)
from game.gfx.packing import BucketedShelfPacker
from game.gfx.profiler import RenderProfiler

PAGE_SIZE_PX = 4096
EARLY_RESET_THRESHOLD, RESET_THRESHOLD = 0.15, 0.7
"""Used fractions of the page above which it is reset."""
WIDE_CHARACTERS = "\u2e80-\u9fff\uff00-\uffef"
OPENING_PUNCTUATION = "\uff08\u300c\u300e\u3010\u300a\u201c"
CLOSING_PUNCTUATION = (
    "、。」』】》”…ー・ぁぃぅぇぉっゃゅょァィゥェォッャュョ\uff09\uff0c\uff01\uff1f\uff1a\uff1b"
)
QUANTITY_PATTERN = (
    rf"[^\s{WIDE_CHARACTERS}]*\d (?:[a-z](?:/[a-z])?(?![a-z])[.,:;)]*"
    rf"|[{WIDE_CHARACTERS}](?:/[{WIDE_CHARACTERS}])?)"
)
"""A number, a space and a short unit."""
UNBREAKABLE_PATTERN = re.compile(
    rf"\s*[{OPENING_PUNCTUATION}]*(?:{QUANTITY_PATTERN}|[\d.]*[{WIDE_CHARACTERS}]|[^\s{WIDE_CHARACTERS}][^\s{WIDE_CHARACTERS}/\\]*[/\\]?)[{CLOSING_PUNCTUATION}]*"
)
"""A quantity, word, path component, or wide character with its count, including punctuation."""


class Font(NamedTuple):
    file: str
    size: float
    weight: str | None = None
    """The name of an instance of a variable font."""
    outline: float = 0

    def copy_with_size(self, size: float) -> Font:
        return Font(self.file, size, self.weight, self.outline)

    def measure_width(self, line: str) -> float:
        return _measure_unit_width(self.file, self.weight, line) * self.size

    def preload_digits(self, scale: float) -> None:
        """Cache the digits at `scale` pixels per unit, since rendering a new glyph delays a frame."""
        preload_digit_glyphs((self.file, self.weight), self.size * scale, self.outline * scale)

    def wrap_text(self, text: str, width: float) -> tuple[str, ...]:
        return _wrap_text(self, text, width)


class CachedLine(NamedTuple):
    """A rasterised line. Offsets are screen pixels from its left edge and vertical centre."""

    left: int
    top: int
    width: int
    height: int
    texture_coordinates: tuple[float, float, float, float]


class TextRasteriser:
    def __init__(self, context: moderngl.Context, profiler: RenderProfiler) -> None:
        self._profiler = profiler
        self.language = ""
        """The language whose font is tried before the other fallback fonts."""
        self.page_texture = context.texture((PAGE_SIZE_PX, PAGE_SIZE_PX), 2)
        self.page_texture.filter = moderngl.NEAREST, moderngl.NEAREST
        self.version = 0
        """Incremented whenever the page is reset, which invalidates all cached lines."""
        self._reset_threshold = RESET_THRESHOLD
        self._reset_page()

    def begin_frame(self) -> None:
        """Reset the page while a whole frame's text still fits, so that it cannot overflow mid-frame."""
        if self._packer.height > self._reset_threshold * PAGE_SIZE_PX:
            self._reset_page()
        self._reset_threshold = RESET_THRESHOLD

    def request_early_reset(self) -> None:
        """Lower the reset threshold for the next frame.

        Call it when little text is visible, so that a full screen of text is rarely rasterised in one frame.
        """
        self._reset_threshold = EARLY_RESET_THRESHOLD

    def get_line(self, text: str, font: Font, scale: float) -> CachedLine:
        key = text, font, scale, self.language
        if (line := self._lines.get(key)) is None:
            line = self._lines[key] = self._rasterise_to_page(text, font, scale)
        return line

    def _reset_page(self) -> None:
        self.version += 1
        self._packer = BucketedShelfPacker(PAGE_SIZE_PX)
        self._lines: dict[tuple[str, Font, float, str], CachedLine] = {}

    def _rasterise_to_page(self, text: str, font: Font, scale: float) -> CachedLine:
        face = select_font_face(font.file, font.weight, text, self.language)
        left, top, pixels = rasterise_line(face, font.size * scale, font.outline * scale, text)
        size = min(pixels.shape[1], PAGE_SIZE_PX), len(pixels)
        x, y = self._packer.allocate_rect(*size)
        if y + size[1] <= PAGE_SIZE_PX:
            start_time, data = perf_counter(), pixels[:, : size[0]].tobytes()
            self.page_texture.write(data, viewport=(x, y, *size))
            self._profiler.record_upload(len(data), start_time)
        return CachedLine(
            left,
            top,
            *size,
            (x / PAGE_SIZE_PX, y / PAGE_SIZE_PX, (x + size[0]) / PAGE_SIZE_PX, (y + size[1]) / PAGE_SIZE_PX),
        )


@lru_cache(maxsize=2048)
def _wrap_text(font: Font, text: str, width: float) -> tuple[str, ...]:
    lines: list[str] = []
    for token in UNBREAKABLE_PATTERN.findall(" ".join(text.split())):
        if lines and font.measure_width(lines[-1] + token) <= width:
            lines[-1] += token
        else:
            lines.append(token.lstrip())
    return tuple(lines)


@lru_cache(maxsize=8192)
def _measure_unit_width(file: str, weight: str | None, line: str) -> float:
    return compute_glyph_offsets(select_font_face(file, weight, line), line)[-1]
