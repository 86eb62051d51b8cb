import gc
import weakref

from game.app.platform import gc_control

DEFAULT_THRESHOLDS = 2000, 10, 10
"""CPython's default GC thresholds, which conftest.py raises."""


class ReferenceCycle:
    def __init__(self):
        self.self_reference = self


def test_old_generation_garbage_is_freed_only_by_explicit_collection():
    previous_thresholds = gc.get_threshold()
    gc.set_threshold(*DEFAULT_THRESHOLDS)
    gc_control.freeze_loaded_objects()
    try:
        cycle = ReferenceCycle()
        gc.collect()
        weak_reference, cycle = weakref.ref(cycle), None
        allocations = [[] for _ in range(300_000)]
        assert allocations and weak_reference()
        gc_control.collect_garbage_if_due()
        assert weak_reference() is None
    finally:
        gc.unfreeze()
        gc.set_threshold(*previous_thresholds)
