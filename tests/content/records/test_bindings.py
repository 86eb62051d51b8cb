import pytest

from tests.content.loading.test_loader import collect_diagnostics

SOCKET_BINDING = {"on": "jumped", "effect": "healing", "position": "socket", "socket": "head"}


@pytest.mark.parametrize(
    ("binding", "expected"),
    [
        ({"on": "hti", "effect": "hit"}, "on: unknown signal 'hti' (did you mean 'hit'?)"),
        ({"on": "hit", "effect": "hitt"}, "effect: unknown effect 'hitt'"),
        ({"on": "hit", "sound": "hitt"}, "sound: unknown sound 'hitt'"),
        ({"on": "hit"}, "effect: give an effect, a feedback or a sound"),
        ({"on": "hit", "effect": "hit", "placement": "link"}, "placement: hit is a world effect"),
        (
            {"on": "hit", "effect": "hit", "position": "none"},
            "position: a world effect needs the position event",
        ),
        ({"on": "jumped", "effect": "healing"}, "position: a socket effect needs the position socket"),
        (SOCKET_BINDING | {"socket": "haed"}, "socket: unknown socket 'haed' (did you mean 'head'?)"),
        (SOCKET_BINDING | {"on": "blast"}, "socket: blast has no body"),
        ({"on": "beam", "effect": "beam"}, "position: a link effect needs the position link"),
        ({"on": "hit", "effect": "beam", "position": "link"}, "effect: beam needs the input endpoints"),
        ({"on": "blast", "effect": "gilded", "position": "target"}, "effect: gilded needs the input target"),
        ({"on": "hit", "effect": "pain"}, "position: a screen effect needs the position none"),
        ({"on": "hit", "effect": "pain", "position": "none", "socket": "head"}, "socket: give a socket with"),
        ({"on": "hit", "effect": "hit", "align": "normal"}, "align: hit gives no normal"),
        ({"on": "hit", "effect": "hit", "params": {"size": 9}}, "params.size: must be from 0.2 to 6"),
        ({"on": "hit", "effect": "hit", "params": {"spin": 1}}, "params.spin: hit has no such param"),
        ({"on": "hit", "effect": "hit", "lifecycle": "follow"}, "lifecycle: hit is a moment"),
        ({"on": "status", "effect": "hit"}, "lifecycle: status is a state"),
        ({"on": "hit", "effect": "hit", "subjects": ["fier"]}, "subjects: unknown element 'fier'"),
        ({"on": "footstep", "sound": "hit", "subjects": ["sotf"]}, "subjects: unknown subject of footstep"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_mismatched_binding_is_rejected_at_load(tmp_path, binding, expected):
    (diagnostic,) = collect_diagnostics(tmp_path, {"bindings.json": [{"id": "mine"} | binding]})
    assert diagnostic.startswith(f"bindings.json: mine.{expected}")


def test_effect_with_incompatible_placement_is_rejected(tmp_path):
    effect = {"id": "mine", "placement": "link", "wash": {"life_sec": 1}}
    assert collect_diagnostics(tmp_path, {"effects.json": [effect]}) == [
        "effects.json: mine: a link effect has strands, and no other body"
    ]
