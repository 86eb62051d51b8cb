import threading

import numpy as np
import pytest

from game.core.parallel import MAX_THREAD_COUNT, map_blocks, set_thread_count

pytestmark = pytest.mark.usefixtures("restore_thread_count")


@pytest.mark.parametrize("row_count", [0, 1, 10, 11, 20, 21, 997])
def test_blocks_cover_rows_in_order_for_any_thread_count(row_count):
    results = []
    for thread_count in (1, 2, 8):
        set_thread_count(thread_count)
        results.append(map_blocks(lambda rows: list(range(rows.start, rows.stop)), row_count, 10))
    assert results[0] == results[1] == results[2]
    assert [row for block in results[0] for row in block] == list(range(row_count))
    assert max(map(len, results[0])) <= 10


@pytest.mark.parametrize(("thread_count", "row_count"), [(8, 10), (1, 1000)])
def test_one_block_or_one_thread_stays_on_calling_thread(thread_count, row_count):
    set_thread_count(thread_count)
    assert set(map_blocks(lambda _: threading.get_ident(), row_count, 10)) == {threading.get_ident()}


def test_blocks_run_concurrently_with_callers_numpy_error_state():
    set_thread_count(4)
    barrier = threading.Barrier(4, timeout=30)

    def get_overflow_mode(_rows):
        barrier.wait()
        return np.geterr()["over"]

    with np.errstate(over="raise"):
        assert map_blocks(get_overflow_mode, 4, 1) == ["raise"] * 4


def test_worker_exception_reaches_caller():
    set_thread_count(2)
    barrier, caller = threading.Barrier(2, timeout=30), threading.get_ident()

    def fail_on_worker(_rows):
        barrier.wait()
        if threading.get_ident() != caller:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        map_blocks(fail_on_worker, 2, 1)


@pytest.mark.parametrize("thread_count", [0, MAX_THREAD_COUNT + 1])
def test_thread_count_out_of_range_is_refused(thread_count):
    with pytest.raises(ValueError, match=str(thread_count)):
        set_thread_count(thread_count)
