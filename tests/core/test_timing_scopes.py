from itertools import count

import pytest

from game.core import timing
from game.core.timing import ScopeAverages, ScopeTimer, list_durations_ms, record_calls


@pytest.fixture(autouse=True)
def fake_clock(monkeypatch):
    """A fake `perf_counter` that advances by one second per call."""
    monkeypatch.setattr(timing, "perf_counter", count().__next__)


def test_recorded_calls_are_consecutive_and_nested():
    def append_value(values, value):
        values.append(value)

    def append_double(values, value):
        values.append(2 * value)

    scopes, values = [], []
    with ScopeTimer(scopes, "tick"):
        record_calls(scopes, (append_value, append_double), values, 3)
    assert values == [3, 6]
    assert scopes == [("append_value", 1, 2), ("append_double", 2, 3), ("tick", 0, 4)]
    assert list_durations_ms(scopes) == [1000, 1000, 4000]


def test_scope_timer_records_and_propagates_on_exception():
    scopes = []
    with pytest.raises(KeyError), ScopeTimer(scopes, "upload"):
        raise KeyError
    assert scopes == [("upload", 0, 1)]


def test_averages_sum_repeated_names_and_count_missing_names_as_zero():
    averages = ScopeAverages()
    assert averages.get_means_ms() == {}
    averages.add_sample([("move", 0, 1), ("draw", 1, 2), ("move", 2, 4)])
    averages.add_sample([("move", 5, 6)])
    assert averages.get_means_ms() == {"move": 2000, "draw": 500}
