"""Turns termination signals into a request to quit, so that the run is saved between two frames."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIT_SIGNALS = [
    signal_number
    for signal_number in signal.Signals
    if signal_number.name in ("SIGTERM", "SIGINT", "SIGHUP", "SIGBREAK")
]


@contextmanager
def catch_quit_signals() -> Iterator[Callable[[], bool]]:
    """Yield a function that returns whether a quit signal was received.

    An ignored signal (`nohup`) stays ignored.
    """
    received_signals: list[int] = []
    previous_handlers = {
        signal_number: signal.signal(
            signal_number, lambda signal_number, _: received_signals.append(signal_number)
        )
        for signal_number in QUIT_SIGNALS
        if signal.getsignal(signal_number) not in (signal.SIG_IGN, None)
    }
    try:
        yield lambda: bool(received_signals)
    finally:
        for signal_number, handler in previous_handlers.items():
            signal.signal(signal_number, handler)
