"""Named timing scopes, for the performance overlay and the stress report. The rules never read them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from time import perf_counter

type Scope = tuple[str, float, float]
"""A name, a start time and an end time, in seconds of `perf_counter`. Scopes nest by their intervals.

It is a plain tuple because each tick creates one per system.
"""


class ScopeTimer:
    """A context manager that appends the scope of its block to `scopes` on exit."""

    __slots__ = "_name", "_scopes", "_start_time"

    def __init__(self, scopes: list[Scope], name: str) -> None:
        self._scopes, self._name = scopes, name

    def __enter__(self) -> None:
        self._start_time = perf_counter()

    def __exit__(self, *_exception_info: object) -> None:
        self._scopes.append((self._name, self._start_time, perf_counter()))


def record_calls[A, B](
    scopes: list[Scope], functions: Iterable[Callable[[A, B], object]], first_argument: A, second_argument: B
) -> None:
    """Call each of `functions` in order, and append a scope with its `__name__` to `scopes`.

    Consecutive scopes share a timestamp, so the overhead is one clock read per call.
    """
    start_time = perf_counter()
    for function in functions:
        function(first_argument, second_argument)
        end_time = perf_counter()
        scopes.append((function.__name__, start_time, end_time))
        start_time = end_time


def list_durations_ms(scopes: Iterable[Scope]) -> list[float]:
    return [1e3 * (end_time - start_time) for _, start_time, end_time in scopes]


class ScopeAverages:
    """The mean duration of each scope name per sample, in constant memory. A sample is one tick or frame."""

    def __init__(self) -> None:
        self._total_seconds: defaultdict[str, float] = defaultdict(float)
        self._sample_count = 0

    def add_sample(self, scopes: Iterable[Scope]) -> None:
        self._sample_count += 1
        total_seconds = self._total_seconds
        for name, start_time, end_time in scopes:
            total_seconds[name] += end_time - start_time

    def get_means_ms(self) -> dict[str, float]:
        """Return the means in order of first occurrence. A sample that lacks a name counts as 0 ms."""
        return {name: 1e3 * seconds / self._sample_count for name, seconds in self._total_seconds.items()}
