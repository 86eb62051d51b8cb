from game.app.studio.hints import EMPTY_HINT, EVENT_HINTS, FIELD_HINTS, get_hint
from tests.support import GAME_CATALOG


def test_event_hints_override_general_hints_by_kind():
    events = {event.kind: event for clip in GAME_CATALOG.clips for event in clip.events}
    assert get_hint(events["hitbox"], "width").maximum == 200
    assert get_hint(events["state"], "speed").maximum == 4000
    assert all(field_name in events[kind].model_dump() for kind, field_name in EVENT_HINTS)


def test_record_without_kind_uses_general_hint():
    burst = next(burst for effect in GAME_CATALOG.effects for burst in effect.bursts)
    assert get_hint(burst, "speed") is FIELD_HINTS["speed"]
    assert get_hint(burst, "unknown_field") is EMPTY_HINT
