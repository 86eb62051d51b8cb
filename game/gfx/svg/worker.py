"""The SVG renderer's process. It answers pickled `(source, zoom, timeout_seconds)` requests on stdin.

The cost of filters, dashes and overdraw cannot be read from a document, and the renderer cannot be
interrupted, so the operating system ends this process when it exceeds its time or memory limit.
"""

import faulthandler
import os
import pickle
import signal
import sys
from contextlib import suppress
from time import process_time
lazy import resource

lazy import resvg_py

MAX_MEMORY_MB = 700
WALL_CLOCK_FACTOR = 3
"""Windows has no CPU timer, so the timeout there allows for other processes."""


def set_timeout(seconds: float) -> None:
    """Terminate the process after `seconds` of CPU time. 0 cancels the timeout."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds * WALL_CLOCK_FACTOR, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def limit_memory() -> None:
    if sys.platform != "win32":
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # This fails if the inherited limit is lower, and on macOS.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_MB * 10**6,) * 2)


def serve_requests() -> None:
    """Serve requests until EOF. Each reply is a PNG or an error message, and the CPU seconds used."""

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    limit_memory()
    # The renderer prints its warnings, which must not reach the reply pipe.
    reply_pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    with suppress(EOFError):
        while True:
            source, zoom, timeout_seconds = pickle.load(sys.stdin.buffer)
            start_seconds = process_time()
            set_timeout(timeout_seconds)
            result: bytes | str
            try:
                result = resvg_py.svg_to_bytes(source.decode(), zoom=zoom, dpi=96, skip_system_fonts=True)
            except ValueError as error:
                result = f"not a readable SVG: {error}"
            set_timeout(0)
            pickle.dump((result, process_time() - start_seconds), reply_pipe)
            reply_pipe.flush()


if __name__ == "__main__":
    serve_requests()
