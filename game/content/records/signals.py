"""The signals that an effect, a feedback preset or a sound can be bound to."""

from typing import NamedTuple

from game.content.records.effects import EffectInput


class SignalSpec(NamedTuple):
    """The subject and the inputs that a signal provides."""

    subject: str | tuple[str, ...] = ()
    """The kind name of the subject record, or a tuple of the valid subject names."""
    inputs: tuple[EffectInput, ...] = ()
    """The effect inputs that the signal provides. `target` implies a body with sockets."""
    is_continuous: bool = False
    """True for a continuous state, false for a one-shot event."""


HERO_INPUTS: tuple[EffectInput, ...] = "aim", "target"
STANCES = (
    "idle", "running", "swimming", "jumping", "falling", "wall_sliding", "diving",
    "attacking", "dashing", "parrying", "casting", "drinking", "hurt", "dead",
)  # fmt: skip
INTERFACE_SUBJECTS = (
    "hover", "click", "back", "refused", "buy", "sell", "reroll", "lock", "move", "combine", "undo", "tune",
    "pickupgrade", "fusion", "hint", "achievement", "startwave", "selectwand", "retry", "goendless",
)  # fmt: skip

SIGNALS: dict[str, SignalSpec] = {
    # Wands
    "cast": SignalSpec("element", ("aim",)),
    "hit": SignalSpec("element", ("target",)),
    "crit": SignalSpec("element", ("target",)),
    "ward_hit": SignalSpec("element", ("target",)),
    "ailing": SignalSpec("status", ("target",)),
    "status": SignalSpec("status", ("target",), is_continuous=True),
    "blast": SignalSpec("element"),
    "beam": SignalSpec("element", ("endpoints",)),
    "catalyst": SignalSpec("catalyst"),
    "catalyst_link": SignalSpec("catalyst", ("endpoints",)),
    "wall_hit": SignalSpec(inputs=("normal",)),
    **dict.fromkeys(("minion_spawned", "minion_hurt", "minion_died", "minion_expired"), SignalSpec("minion")),
    # Enemies
    **dict.fromkeys(
        ("spawned", "vanished", "death", "elite_death", "boss_death", "roar"), SignalSpec("enemy")
    ),
    **dict.fromkeys(("windup", "attack_finished"), SignalSpec(inputs=("target",))),
    "strike": SignalSpec(("shots", "shells", "dash_speed", "leap_sec", "shockwave_radius", "heal", "ward")),
    "slam": SignalSpec(),
    "blink": SignalSpec(),
    "healed": SignalSpec(inputs=("endpoints", "target")),
    # The hero
    "stance": SignalSpec(STANCES, HERO_INPUTS, is_continuous=True),
    "timed_effect": SignalSpec("timed effect", HERO_INPUTS, is_continuous=True),
    "low_health": SignalSpec(inputs=HERO_INPUTS, is_continuous=True),
    **dict.fromkeys(("clip_began", "swing"), SignalSpec("clip", HERO_INPUTS)),
    "melee_hit": SignalSpec("clip", ("aim",)),
    **dict.fromkeys(("effect_applied", "effect_expired"), SignalSpec("timed effect", HERO_INPUTS)),
    "footstep": SignalSpec(("soft", "stone", "water"), HERO_INPUTS),
    "hero_hurt": SignalSpec(("shield", "health"), HERO_INPUTS),
    "form_changed": SignalSpec("form", HERO_INPUTS),
    "collected": SignalSpec(("gold", "xp", "heart", "card", "shade", "treat"), HERO_INPUTS),
    **dict.fromkeys(
        ("jumped", "landed", "wall_kicked", "splashed", "hero_roared"), SignalSpec(inputs=HERO_INPUTS)
    ),
    **dict.fromkeys(
        ("dodge", "parry", "perfect_parry", "reacted", "level_up"), SignalSpec(inputs=HERO_INPUTS)
    ),
    **dict.fromkeys(("shield_broken", "shield_full", "hero_died"), SignalSpec(inputs=HERO_INPUTS)),
    **dict.fromkeys(("ability_failed", "ability_ready"), SignalSpec("ability", HERO_INPUTS)),
    "clashed": SignalSpec(),
    **dict.fromkeys(("prop", "prop_hit", "prop_refused"), SignalSpec("prop")),
    # The run
    **dict.fromkeys(
        ("wave_began", "wave_cleared", "countdown", "consumable_used"), SignalSpec(inputs=HERO_INPUTS)
    ),
    "interface": SignalSpec(INTERFACE_SUBJECTS),
}
