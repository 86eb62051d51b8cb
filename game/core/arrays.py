"""Array type aliases and vectorised index operations."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

F32 = NDArray[np.float32]
F64 = NDArray[np.float64]
I32 = NDArray[np.int32]
I64 = NDArray[np.int64]
U32 = NDArray[np.uint32]
Bools = NDArray[np.bool_]
Rows = NDArray[np.intp]
Array = NDArray[Any]

GOLDEN_RATIO_CONJUGATE = 0.618034
MAX_INDEXED_GATHER = 400
"""Above this many rows, `take` without a bounds check is faster than indexing."""

# glibc returns freed memory to the system, so a tick's temporary arrays would page-fault on every use.
# Freeing one large block raises its mmap and trim thresholds to at least that size.
np.empty(16 << 20, np.uint8)


def create_constant(value: float, dtype: type[np.generic] = np.float32) -> Array:
    """Return `value` as a read-only zero-dimensional array, for use with arrays of `dtype`.

    numpy converts a Python scalar in every call, which doubles the cost of an operation on a small array.
    """
    constant = np.array(value, dtype)
    constant.flags.writeable = False
    return constant


ZERO, HALF, ONE = map(create_constant, (0, 0.5, 1))
ZERO_I32, ONE_I32 = create_constant(0, np.int32), create_constant(1, np.int32)


def find_rows(mask: Array) -> Rows:
    return mask.nonzero()[0]


def has_nonzero(values: Array) -> bool:
    """Return `values.any()`, in about half the time for a small array."""
    return bool(np.count_nonzero(values))


def gather[T: np.generic](values: NDArray[T], rows: Array) -> NDArray[T]:
    """Return `values[rows]` for one-dimensional `values` and valid `rows`, by the fastest call."""
    return values[rows] if rows.size <= MAX_INDEXED_GATHER else values.take(rows, None, None, "wrap")


def get_bounds(values: Array) -> tuple[float, float]:
    """Return the minimum and maximum of non-empty `values`."""
    return values.item(values.argmin()), values.item(values.argmax())


def expand_ranges(starts: Array, counts: Array) -> tuple[Rows, Rows]:
    """Return the range index and the value of each element of the ranges `starts`, `counts`."""
    ends = np.add.accumulate(counts, dtype=np.intp)
    # Counting the ranges that have ended is several times faster than `repeat` for short ranges.
    range_indices = np.add.accumulate(np.bincount(ends)[:-1])
    ends -= counts
    values = gather(starts - ends, range_indices)
    values += np.arange(len(range_indices))
    return range_indices, values


def mark_run_starts(keys: Array) -> Bools:
    """Return a mask of the `keys` that differ from their predecessor."""
    is_run_start = np.empty(len(keys), np.bool_)
    is_run_start[:1] = True
    np.not_equal(keys[1:], keys[:-1], is_run_start[1:])
    return is_run_start


def compute_run_ranks(keys: Array) -> Rows:
    """Return the zero-based position of each key within its run of equal `keys`."""
    index = np.arange(len(keys))
    rank: Rows = index - np.maximum.accumulate(index * mark_run_starts(keys))
    return rank


def argsort_stable(keys: Array) -> Rows:
    """Return a stable argsort of non-negative integer `keys`, several times faster than numpy's.

    The row index is packed into the low bits, so a key may use 63 bits minus the bit length of `len(keys)`.
    """
    multiplier, index_mask = _get_packing_constants(len(keys).bit_length())
    packed_keys: Rows = keys.astype(np.intp)
    packed_keys *= multiplier
    packed_keys += np.arange(len(keys))
    packed_keys.sort()
    packed_keys &= index_mask
    return packed_keys


@cache
def _get_packing_constants(index_bit_count: int) -> tuple[Array, Array]:
    return create_constant(1 << index_bit_count, np.intp), create_constant(
        (1 << index_bit_count) - 1, np.intp
    )


def is_in_sorted(sorted_keys: Array, keys: Array) -> Bools:
    """Return a mask of the `keys` that occur in `sorted_keys`."""
    if not len(sorted_keys):
        return np.zeros(len(keys), np.bool_)
    is_found: Bools = sorted_keys.take(sorted_keys.searchsorted(keys), mode="clip") == keys
    return is_found


def iterate_bits(masks: Array) -> Iterator[int]:
    """Return the indices of the bits that are set in any of `masks`, in ascending order."""
    union = int(np.bitwise_or.reduce(masks))
    return (index for index in range(union.bit_length()) if union >> index & 1)


def get_bit_lengths(masks: Array) -> Array:
    """Return `int.bit_length` of each non-negative integer in `masks`."""
    # Clearing the bit below the highest keeps the conversion to float64 from rounding up to a power of two.
    lengths: Array = np.frexp(masks & ~(masks >> 1))[1]
    return lengths


def hash_to_fraction(ids: Array) -> Array:
    """Map `ids` deterministically to [0, 1). Consecutive ids are evenly distributed."""
    return ids * GOLDEN_RATIO_CONJUGATE % 1


def sum_in_order(values: Array) -> float:
    """Sum `values` sequentially. numpy's `sum` does not guarantee the order on every processor."""
    return float(values.cumsum()[-1]) if len(values) else 0.0
