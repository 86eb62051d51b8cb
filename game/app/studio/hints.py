"""The tooltip text and slider range of each editable field."""

from typing import NamedTuple

from pydantic import BaseModel


class FieldHint(NamedTuple):
    text: str
    minimum: float = -1000
    maximum: float = 1000


FIELD_HINTS = {
    # Effects
    "count": FieldHint("Particles in each burst.", maximum=32),
    "life_sec": FieldHint("Seconds until it is gone.", maximum=2),
    "size": FieldHint("Pixels wide at birth, and at death.", maximum=300),
    "speed": FieldHint("Pixels a second.", maximum=1200),
    "spread": FieldHint("Degrees, round the way that the binding aligns it."),
    "turn": FieldHint("Degrees from the way that it is thrown. Off: any.", -180, 180),
    "rise": FieldHint("Pixels a second, upwards.", -300, 300),
    "spin": FieldHint("Turns a second.", -6, 6),
    "colour": FieldHint("Off: the colour of the cause."),
    "glow": FieldHint("Adds light instead of covering what is behind."),
    "on_ground": FieldHint("Drawn under everything that stands."),
    "width": FieldHint("Pixels.", maximum=40),
    "jag": FieldHint("Pixels to either side.", maximum=60),
    "squash": FieldHint("Flattens the body. Below 0, stretches it."),
    "zoom": FieldHint("Share by which the camera closes in."),
    "max_per_tick": FieldHint("Of more causes in one tick, only this many play.", maximum=64),
    "every_sec": FieldHint("Seconds between plays while it follows a state.", maximum=2),
    # Feedback
    "shake": FieldHint("Pixels."),
    "hit_stop_sec": FieldHint("Seconds for which the battle stands still.", maximum=0.3),
    "time_scale": FieldHint("The pace of the battle during slow_sec."),
    "slow_sec": FieldHint("Seconds of slow motion, after the hit-stop.", maximum=2),
    "flash": FieldHint("Opacity of a white flash."),
    "rumble": FieldHint("Strength, on a gamepad."),
    # Looks
    "bloom": FieldHint("How much bright things glow. High quality only."),
    "saturation": FieldHint("0 is grey. High quality only.", maximum=2),
    "contrast": FieldHint("1 changes nothing. High quality only.", maximum=2),
    "tint": FieldHint("Laid over the whole picture, by tint_opacity."),
    "vignette": FieldHint("Opacity at the corners."),
    "aberration": FieldHint("Pixels by which red and blue part at the corners. High quality only."),
    "wobble": FieldHint("Pixels by which the picture ripples. High quality only."),
    # Clips
    "duration_sec": FieldHint("Events and poses stretch with it.", maximum=1.5),
    "pace": FieldHint("What is left of the hero's own speed."),
    "at": FieldHint("Share of the clip's length."),
    "until": FieldHint("Share of the clip's length."),
    "reach": FieldHint("Pixels, before the weapon's own factor.", maximum=400),
    "arc": FieldHint("Degrees."),
    "power": FieldHint("Factor of the damage.", maximum=8),
    "knockback": FieldHint("Pixels a second.", maximum=1500),
    "breaks": FieldHint("It staggers and pushes only those of lower poise."),
    "launch_sec": FieldHint("Seconds for which a victim is thrown up.", maximum=3),
    "bounce": FieldHint("Pixels a second at which a hit throws the hero back up.", maximum=1500),
    "radius": FieldHint("Pixels.", maximum=600),
    "swing": FieldHint("Degrees of the weapon from the way that the hero faces.", -360, 360),
    "extend": FieldHint("Pixels that the weapon is held out.", -100, 100),
    "lean": FieldHint("Degrees of the body.", -90, 90),
    "hop": FieldHint("Pixels.", maximum=100),
    # The mix
    "low_pass_hz": FieldHint("Heard once it is saved.", maximum=8000),
    "blend_seconds": FieldHint("Time to blend in. Heard once it is saved.", maximum=3),
}
EVENT_HINTS = {
    ("hitbox", "width"): FieldHint(
        "Pixels. Above 0 it is a straight thrust, in place of an arc.", maximum=200
    ),
    ("state", "speed"): FieldHint("Pixels a second, downwards.", maximum=4000),
}
"""Overrides `FIELD_HINTS` for a clip event, by its `kind` and the field name."""
EMPTY_HINT = FieldHint("")


def get_hint(record: BaseModel, field_name: str) -> FieldHint:
    kind = getattr(record, "kind", "")
    return EVENT_HINTS.get((kind, field_name)) or FIELD_HINTS.get(field_name, EMPTY_HINT)
