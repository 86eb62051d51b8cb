from typing import Annotated

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.core.arrays import F32, I32, argsort_stable, compute_run_ranks, expand_ranges
from game.core.number_format import format_compact, format_decimal
from game.core.pool import WIDE_COLUMN, Pool
from game.core.random import RandomStream


class SamplePool(Pool):
    name: I32
    size: F32
    marks: Annotated[I32, WIDE_COLUMN]


@given(st.lists(st.tuples(st.integers(0, 90), st.sets(st.integers(0, 200))), max_size=8))
def test_rows_stay_consistent_after_adds_and_removes(operations):
    pool, expected = SamplePool(width=2), set()
    for count, removed_rows in operations:
        names = pool.allocate_ids(count)
        pool.add(count, name=names, size=names * 2, marks=names[:, None])
        rows = np.array([row for row in removed_rows if row < len(pool)], np.intp)
        expected = (expected | set(names.tolist())) - set(pool.name[rows].tolist())
        pool.remove(rows)
        assert sorted(pool.name) == sorted(expected)
        assert (pool.size == pool.name * 2).all()
        assert (pool.marks == pool.name[:, None]).all()


def test_assigned_column_survives_growth():
    pool = SamplePool()
    pool.add(2)
    pool.size = np.array([3, 4])
    pool.add(1000)
    assert pool.size[:3].tolist() == [3, 4, 0]


def test_unknown_column_raises_key_error():
    with pytest.raises(KeyError, match="sise"):
        SamplePool().add(1, sise=2)


@given(st.lists(st.integers(0, 2**40), max_size=50))
def test_order_by_matches_stable_argsort(keys):
    keys = np.array(keys + keys, np.int64)
    assert argsort_stable(keys).tolist() == np.argsort(keys, kind="stable").tolist()


def test_ranges_expand_and_runs_are_ranked():
    owner, member = expand_ranges(np.array([10, 50, 20]), np.array([2, 0, 3]))
    assert (owner.tolist(), member.tolist()) == ([0, 0, 2, 2, 2], [10, 11, 20, 21, 22])
    assert compute_run_ranks(owner).tolist() == [0, 1, 0, 1, 2]


def test_rng_repeats_by_seed_and_resumes_after_serialization():
    rng = RandomStream(7, "offers")
    assert rng.next_float() == RandomStream(7, "offers").next_float() != RandomStream(7, "drops").next_float()
    copy = RandomStream.deserialize(rng.serialize())
    assert rng.sample_uniform(9).tolist() == copy.sample_uniform(9).tolist()


def test_zero_weight_is_never_drawn():
    counts = np.bincount(RandomStream(1).sample_weighted([0, 1, 0, 3, 0], 8000), minlength=5)
    assert counts[[0, 2, 4]].sum() == 0
    assert counts[3] / counts[1] == pytest.approx(3, rel=0.1)


def test_number_formats_are_compact():
    assert [format_compact(value) for value in (7, 9999, 9999.6, 3.2e7, 1e30)] == [
        "7",
        "9999",
        "10K",
        "32M",
        "9999T",
    ]
    assert [format_decimal(value) for value in (0.25, 4.56, 5.0, 120.4)] == ["0.25", "4.6", "5", "120"]
