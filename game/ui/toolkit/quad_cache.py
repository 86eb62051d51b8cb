"""Caches the quads of UI elements, most of which do not change between frames."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any

from game.gfx.canvas import Canvas

MAX_CACHE_ENTRIES = 2048


class QuadCache:
    def __init__(self, canvas: Canvas, max_entries: int = MAX_CACHE_ENTRIES) -> None:
        self._canvas = canvas
        self._style: object = None
        self._cached_record = lru_cache(max_entries)(self._record_quads)
        self.get_quads: Callable[..., tuple[bytes, Any]] = self._cached_record
        """Returns the quads and the result of a draw function, given the function and its arguments."""

    def sync_style(self, style: object) -> None:
        """Clear the cache if `style` or the canvas resources changed.

        `style` must hold everything that a draw function depends on besides its arguments and the canvas.
        """
        if (style, self._canvas.cache_key) != self._style:
            self._style = style, self._canvas.cache_key
            self._cached_record.cache_clear()

    def _record_quads(
        self, draw_function: Callable[..., Any], *args: Hashable, **kwargs: Hashable
    ) -> tuple[bytes, Any]:
        quad_offset = self._canvas.get_offset()
        result = draw_function(*args, **kwargs)
        return self._canvas.pop_quads_since(quad_offset), result
