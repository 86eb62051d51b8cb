"""Defers full garbage collections during play, since each takes a whole frame."""

import gc

MANUAL_GC_THRESHOLD, AUTOMATIC_GC_THRESHOLD = 10, 1000
"""Thresholds on the number of young collections since the last full collection."""


def freeze_loaded_objects() -> None:
    """Exclude all existing objects from collection and raise the full collection threshold.

    Call it after loading, since the loaded objects live until exit.
    """
    gc.freeze()
    young_threshold, middle_threshold, _ = gc.get_threshold()
    gc.set_threshold(young_threshold, middle_threshold, AUTOMATIC_GC_THRESHOLD)


def collect_garbage_if_due() -> None:
    """Run a full garbage collection if one is due. Call it only where a frame stall is acceptable."""
    if gc.get_count()[2] > MANUAL_GC_THRESHOLD:
        gc.collect()
