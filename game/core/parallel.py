"""Runs numpy kernels in blocks of rows on a thread pool. numpy releases the GIL inside each call."""

import os
from collections.abc import Callable
from contextvars import copy_context
from functools import cache
from typing import Self
lazy from concurrent.futures import Future, ThreadPoolExecutor

MAX_THREAD_COUNT = 64
MAX_DEFAULT_THREAD_COUNT = 8
"""More threads only compete for the GIL between calls."""

_thread_count = min(os.process_cpu_count() or 1, MAX_DEFAULT_THREAD_COUNT)


def get_thread_count() -> int:
    return _thread_count


def set_thread_count(count: int) -> None:
    """Set the number of threads that run blocks, including the caller's. Results do not depend on it."""
    global _thread_count
    if not 1 <= count <= MAX_THREAD_COUNT:
        raise ValueError(f"count must be from 1 to {MAX_THREAD_COUNT}, not {count}")
    _thread_count = count


class Task[T]:
    """A call that may run on a pool thread while the caller does other work."""

    def __init__(self, function: Callable[[], T]) -> None:
        self._function = function
        self._future: Future[T] | None = None

    def start(self) -> Self:
        """Queue the call for the next free pool thread. With a thread count of 1, there is none."""
        if _thread_count > 1:
            # The context holds numpy's error state.
            self._future = _get_executor(_thread_count).submit(copy_context().run, self._function)
        return self

    def get_result(self) -> T:
        """Wait for the result, or run the call on this thread if none has begun it. Call this only once."""
        return self._future.result() if self._future and not self._future.cancel() else self._function()


def map_blocks[T](kernel: Callable[[slice], T], row_count: int, max_block_size: int) -> list[T]:
    """Call `kernel` on consecutive slices that cover `row_count` rows, and return its results in order.

    The slices depend only on `row_count` and `max_block_size`. `kernel` may write only to its own rows, and
    may not draw random numbers. A single block runs without the pool.
    """
    if row_count <= max_block_size:
        return [kernel(slice(0, row_count))]
    # An even number of equal blocks divides evenly between two threads.
    block_count = 2 * -(-row_count // (2 * max_block_size))
    results: dict[int, T] = {}
    pending_indices = iter(range(block_count))

    def run_pending_blocks() -> None:
        for index in pending_indices:
            results[index] = kernel(
                slice(row_count * index // block_count, row_count * (index + 1) // block_count)
            )

    tasks = [Task(run_pending_blocks).start() for _ in range(min(_thread_count, block_count) - 1)]
    run_pending_blocks()
    for task in tasks:
        task.get_result()
    return [results[index] for index in range(block_count)]


@cache
def _get_executor(thread_count: int) -> ThreadPoolExecutor:
    """Return the shared pool, which starts its threads on demand. The calling thread is one of the count."""
    return ThreadPoolExecutor(thread_count - 1, thread_name_prefix="kernel")
