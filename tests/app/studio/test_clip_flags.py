import pytest

from game.app.studio.clip_flags import compute_snapped_times, find_clip_warnings
from game.app.studio.sources.records import validate_model
from game.content.records.clips import Clip

POSES = [{"at": 0, "swing": -80}, {"at": 0.3, "swing": -90}, {"at": 0.5, "swing": 90}, {"at": 1, "swing": 60}]


def build_window_event(kind, at, until):
    return {"kind": kind, "at": at, "until": until} | ({"reach": 100} if kind == "hitbox" else {})


HITBOX_EVENT, CANCEL_EVENT = build_window_event("hitbox", 0.3, 0.5), build_window_event("cancel", 0.8, 1)


def build_clip(*events, stance="attacking"):
    clip_data = {"id": "swing", "duration_sec": 0.5, "stance": stance, "events": events, "poses": POSES}
    return validate_model(Clip, "swing", clip_data)


def test_valid_clip_has_no_warnings():
    assert find_clip_warnings(build_clip(HITBOX_EVENT, CANCEL_EVENT)) == []


@pytest.mark.parametrize(
    ("events", "severity", "index", "expected_text"),
    [
        ([CANCEL_EVENT], "bad", None, "no hitbox"),
        ([HITBOX_EVENT], "bad", None, "no cancel window"),
        ([build_window_event("hitbox", 0.3, 0.31), CANCEL_EVENT], "bad", 0, "shorter than a tick"),
        ([HITBOX_EVENT, build_window_event("cancel", 0.4, 1)], "bad", 0, "cancel window opens"),
        ([HITBOX_EVENT, build_window_event("cancel", 0, 0.2)], "bad", 0, "cancel window opens"),
        ([HITBOX_EVENT, build_window_event("hitbox", 0.4, 0.6), CANCEL_EVENT], "bad", 1, "overlaps"),
        ([HITBOX_EVENT, CANCEL_EVENT, CANCEL_EVENT], "bad", 2, "repeats"),
        ([HITBOX_EVENT | {"reach": 0}, CANCEL_EVENT], "bad", 0, "no ground"),
        (
            [
                HITBOX_EVENT,
                CANCEL_EVENT,
                build_window_event("parry", 0.1, 0.5),
                build_window_event("perfect_parry", 0, 0.2),
            ],
            "bad",
            3,
            "outside",
        ),
        ([build_window_event("hitbox", 0.6, 0.7), CANCEL_EVENT], "drifted", 0, "3.0 ticks after"),
        ([build_window_event("hitbox", 0.1, 0.4), CANCEL_EVENT], "drifted", 0, "6.0 ticks before"),
        ([build_window_event("hitbox", 0.32, 0.5), CANCEL_EVENT], "rounded", 0, "tick 10, not 9.6"),
    ],
)
def test_clip_warning_identifies_its_event(events, severity, index, expected_text):
    top_warning = find_clip_warnings(build_clip(*events))[0]
    assert top_warning[:2] == (severity, index)
    assert expected_text in top_warning.message


def test_built_in_clips_snap_without_warnings_or_tick_changes(catalog):
    for clip in catalog.clips:
        events = [event.model_dump() | compute_snapped_times(clip, event) for event in clip.events]
        snapped_clip = validate_model(Clip, clip.id, clip.model_dump() | {"events": events})
        assert find_clip_warnings(snapped_clip) == []
        assert list(map(snapped_clip.get_tick_range, snapped_clip.events)) == list(
            map(clip.get_tick_range, clip.events)
        )
