"""Input actions and their default key and button bindings.

Keys are named by physical position on a US keyboard, regardless of the layout.
"""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Action = Literal[
    "up", "down", "left", "right", "first", "second", "third",
    "dash", "jump", "melee", "parry", "form", "soul", "spirit", "spring", "use", "aim",
    "reroll", "lock", "sell", "combine", "undo", "start",
    "confirm", "back", "pause", "overlay", "fullscreen", "snapshot", "console",
]  # fmt: skip
Bindings = dict[Action, tuple[str, ...]]

DIRECTIONS: dict[Action, tuple[int, int]] = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
BATTLE_BINDINGS: Bindings = {
    "up": ("W", "Up"),
    "left": ("A", "Left"),
    "down": ("S", "Down"),
    "right": ("D", "Right"),
    "dash": ("Left Shift", "Right Shift", "Pad B"),
    "jump": ("Space", "Pad A"),
    "melee": ("Mouse Left", "J", "Pad X"),
    "parry": ("Mouse Right", "K", "Pad LB"),
    "soul": ("Q", "Pad LT"),
    "spirit": ("E", "Pad RT"),
    "spring": ("R", "Pad RB"),
    "use": ("F", "Pad Up", "Pad Down", "Pad Left", "Pad Right"),
    "form": ("Tab", "Pad Y"),
    "first": ("1",),
    "second": ("2",),
    "third": ("3",),
    "aim": ("C",),
}
SHOP_BINDINGS: Bindings = {
    "reroll": ("R", "Pad Y"),
    "lock": ("L", "Pad LT"),
    "sell": ("X", "Delete", "Pad X"),
    "combine": ("C", "Pad RB"),
    "undo": ("Z", "Pad LB"),
    "start": ("G", "Pad Start"),
}
FIXED_BINDINGS: Bindings = {
    "confirm": ("Return", "Keypad Enter", "Space", "Pad A"),
    "back": ("Escape", "Pad B"),
    "pause": ("Escape", "Pad Start"),
    "overlay": ("F3",),
    "snapshot": ("F5",),
    "fullscreen": ("F11",),
    "console": ("`",),
}
"""Bindings that cannot be changed, so that the menus always work."""
NAVIGATION_INPUTS: dict[str, Action] = {
    f"{device}{direction.title()}": direction for direction in DIRECTIONS for device in ("", "Pad ")
}


def is_gamepad_input(input_name: str) -> bool:
    return input_name.startswith("Pad ")


def merge_bindings(overrides: Mapping[str, tuple[str, ...]]) -> Bindings:
    return {
        action: overrides.get(action, default_inputs)
        for action, default_inputs in (BATTLE_BINDINGS | SHOP_BINDINGS).items()
    } | FIXED_BINDINGS


def find_first_input(input_names: tuple[str, ...], is_gamepad: bool) -> str | None:
    return next(
        (input_name for input_name in input_names if is_gamepad_input(input_name) == is_gamepad), None
    )


def is_reserved(action: Action, input_name: str) -> bool:
    """Return whether `input_name` has a fixed binding in the context in which `action` is used."""
    allowed_actions = ("confirm", "back") if action in BATTLE_BINDINGS else ("pause",)
    return any(
        input_name in input_names
        for fixed_action, input_names in FIXED_BINDINGS.items()
        if fixed_action not in allowed_actions
    ) or (action in SHOP_BINDINGS and input_name in (*NAVIGATION_INPUTS, "Mouse Left"))


class BindingSlot(NamedTuple):
    """Identifies one cell of the bindings table."""

    action: Action
    is_gamepad: bool
    is_secondary: bool = False


def get_binding_slots(action: Action) -> tuple[BindingSlot, BindingSlot, BindingSlot]:
    return (
        BindingSlot(action, is_gamepad=False),
        BindingSlot(action, is_gamepad=False, is_secondary=True),
        BindingSlot(action, is_gamepad=True),
    )


def get_slot_inputs(bindings: Bindings, binding_slot: BindingSlot) -> tuple[str, ...]:
    """Return the inputs in `binding_slot`. Each input of an action belongs to one of its slots."""
    input_names = tuple(
        input_name
        for input_name in bindings[binding_slot.action]
        if is_gamepad_input(input_name) == binding_slot.is_gamepad
    )
    return (
        input_names
        if binding_slot.is_gamepad
        else input_names[1:]
        if binding_slot.is_secondary
        else input_names[:1]
    )


def find_conflicting_actions(bindings: Bindings, action: Action, input_name: str | None) -> list[Action]:
    """Return the other actions that `input_name` would trigger in the same context as `action`."""
    group = BATTLE_BINDINGS if action in BATTLE_BINDINGS else SHOP_BINDINGS
    return [
        other_action
        for other_action in group
        if other_action != action and input_name in bindings[other_action]
    ]


def rebind_input(
    overrides: Mapping[str, tuple[str, ...]], binding_slot: BindingSlot, input_name: str | None
) -> dict[str, tuple[str, ...]]:
    """Return `overrides` with `binding_slot` set to `input_name`, or cleared if that is None.

    A slot that already had `input_name` receives the replaced inputs.
    """
    current_bindings, changes = merge_bindings(overrides), dict(overrides)
    replaced_inputs = get_slot_inputs(current_bindings, binding_slot)
    for action in (
        binding_slot.action,
        *find_conflicting_actions(current_bindings, binding_slot.action, input_name),
    ):
        input_names: list[str] = []
        for other_slot in get_binding_slots(action):
            if other_slot != binding_slot:
                for bound_input in get_slot_inputs(current_bindings, other_slot):
                    input_names += replaced_inputs if bound_input == input_name else [bound_input]
            elif input_name:
                input_names.append(input_name)
        changes[action] = tuple(input_names)
    return changes
