"""Renders SVG documents in a worker process, so that none can stall or crash the game."""

import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from io import BytesIO
from math import sqrt
from typing import NamedTuple, Self

from PIL import Image

from game.gfx.svg import worker as worker_script
from game.gfx.svg.limits import SvgDocument, SvgError

SPRITE_ZOOM = 1.125
"""Output pixels per SVG unit, enough for a sharp image at 1440p."""
PICTURE_ZOOM = 1.5

MAX_TIMEOUT_SECONDS = 10
PROBE_PIXELS = 320**2
"""A large document is first rendered at this size, so that a very slow one fails on the short timeout."""


class RenderResult(NamedTuple):
    png: bytes
    cpu_seconds: float

    def decode_image(self) -> Image.Image:
        return Image.open(BytesIO(self.png)).convert("RGBA")


def compute_timeout(document: SvgDocument, zoom: float) -> float:
    """Return the CPU timeout for `document`, in seconds.

    It is 1, plus 3 per output megapixel, 0.5 per source MB and 0.1 per embedded megapixel.
    """
    output_pixel_count = document.width_px * document.height_px * zoom**2
    microseconds = 3 * output_pixel_count + 0.5 * len(document.source) + 0.1 * document.embedded_pixel_count
    return min(1 + microseconds / 1e6, MAX_TIMEOUT_SECONDS)


class SvgRenderer:
    """Client of the worker process, which starts on the first request and restarts after it exits."""

    def __init__(self) -> None:
        self._worker: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if worker := self._worker:
            self._worker = None
            with suppress(OSError), worker:
                worker.kill()

    def render_document(self, document: SvgDocument, zoom: float) -> RenderResult:
        """Render `document`. Raise `SvgError` if it is rejected or exceeds the time or memory limit."""
        probe_zoom = sqrt(PROBE_PIXELS / (document.width_px * document.height_px))
        if probe_zoom < zoom / 2 and probe_zoom * min(document.width_px, document.height_px) >= 1:
            self._send_request(document, probe_zoom)
        return self._send_request(document, zoom)

    def _send_request(self, document: SvgDocument, zoom: float) -> RenderResult:
        worker = self._worker = self._worker or subprocess.Popen(
            [sys.executable, "-P", worker_script.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert worker.stdin and worker.stdout
        timeout_seconds = compute_timeout(document, zoom)
        try:
            pickle.dump((document.source, zoom, timeout_seconds), worker.stdin)
            worker.stdin.flush()
            result, cpu_seconds = pickle.load(worker.stdout)
        except OSError, EOFError, pickle.UnpicklingError:
            exit_code = worker.wait()
            self.close()
            raise SvgError(document.file, _format_exit_error(exit_code, timeout_seconds)) from None
        if isinstance(result, str):
            raise SvgError(document.file, result)
        return RenderResult(result, cpu_seconds)


def _format_exit_error(exit_code: int, timeout_seconds: float) -> str:
    timeout_exit_code = 1
    if sys.platform != "win32":
        timeout_exit_code = -signal.SIGPROF
    advice = "simplify its filters, masks, patterns and dashes"
    if exit_code == timeout_exit_code:
        return f"rendering takes longer than the limit of {timeout_seconds:.1f} s: {advice}"
    return (
        f"the renderer crashed or exceeded the limit of {worker_script.MAX_MEMORY_MB} MB of memory: {advice}"
    )
