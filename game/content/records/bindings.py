"""Bindings map signals to effects, feedback and sounds. Mismatches are reported at load time."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from game.content.records.effects import DEFAULT_RIG, Effect, Factor, ParamName, Placement, Rig
from game.content.records.record import Id, Record, Reference, Table
from game.content.records.signals import SIGNALS
from game.core.json_reader import format_unknown_name

PositionSource = Literal["event", "socket", "link", "target", "none"]
POSITIONS_BY_PLACEMENT: dict[Placement, tuple[PositionSource, ...]] = {
    "socket": ("socket",),
    "world": ("event", "socket"),
    "link": ("link",),
    "target": ("target",),
    "screen": ("none",),
}


class Binding(Record):
    on: str
    subjects: tuple[Id, ...] = ()
    """The subjects to match. If empty, all subjects except `except_for` match."""
    except_for: tuple[Id, ...] = ()
    effect: Id | None = None
    placement: Placement | None = None
    """If set, it must equal the effect's `placement`."""
    position: PositionSource = "event"
    socket: Id | None = None
    params: dict[ParamName, Factor] = Field(default_factory=dict)
    align: Literal["none", "aim", "normal"] = "none"
    lifecycle: Literal["oneshot", "follow"] = "oneshot"
    feedback: Id | None = None
    sound: str | None = None

    def matches_subject(self, subject: str) -> bool:
        return subject not in self.except_for and (not self.subjects or subject in self.subjects)

    def iterate_references(self) -> Iterator[Reference]:
        yield "on", "signal", self.on
        for field in ("effect", "feedback", "sound"):
            if name := getattr(self, field):
                yield field, field, name
        if self.on in SIGNALS and isinstance(kind_name := SIGNALS[self.on].subject, str):
            for field in ("subjects", "except_for"):
                yield from ((field, kind_name, name) for name in getattr(self, field))


def find_binding_errors(
    binding: Binding, effects: Table[Effect], rigs: Table[Rig]
) -> Iterator[tuple[str, str]]:
    """Yield (field, message) for each error in `binding`. Its references must already be validated."""
    signal_spec = SIGNALS[binding.on]
    for field in ("subjects", "except_for") if isinstance(signal_spec.subject, tuple) else ():
        unknown_subjects = (name for name in getattr(binding, field) if name not in signal_spec.subject)
        yield from (
            (field, format_unknown_name(f"subject of {binding.on}", name, signal_spec.subject))
            for name in unknown_subjects
        )
    if (binding.lifecycle == "follow") != signal_spec.is_continuous:
        explanation = "a state: use follow" if signal_spec.is_continuous else "a moment: use oneshot"
        yield "lifecycle", f"{binding.on} is {explanation}"
    if signal_spec.is_continuous and (binding.feedback or binding.sound):
        yield "on", "a state can have an effect, but no feedback or sound"
    if binding.effect:
        yield from _find_effect_errors(binding, effects[binding.effect], rigs)
    elif not (binding.feedback or binding.sound):
        yield "effect", "give an effect, a feedback or a sound"


def _find_effect_errors(binding: Binding, effect: Effect, rigs: Table[Rig]) -> Iterator[tuple[str, str]]:
    available_inputs = SIGNALS[binding.on].inputs
    if binding.on == "interface":
        yield "effect", "the interface has only sounds"
    if binding.placement not in (None, effect.placement):
        yield "placement", f"{effect.id} is a {effect.placement} effect"
    if binding.position not in (allowed_positions := POSITIONS_BY_PLACEMENT[effect.placement]):
        yield "position", f"a {effect.placement} effect needs the position {' or '.join(allowed_positions)}"
    if (binding.position == "socket") != bool(binding.socket):
        yield "socket", "give a socket with the position socket, and with no other"
    elif binding.socket and "target" not in available_inputs:
        yield "socket", f"{binding.on} has no body to hold a socket"
    elif binding.socket and binding.socket not in rigs[DEFAULT_RIG].sockets:
        yield "socket", format_unknown_name("socket", binding.socket, rigs[DEFAULT_RIG].sockets)
    for missing_input in sorted(set(effect.inputs) - set(available_inputs)):
        yield "effect", f"{effect.id} needs the input {missing_input}, which {binding.on} does not give"
    if binding.align != "none" and binding.align not in available_inputs:
        yield "align", f"{binding.on} gives no {binding.align}"
    for name, value in binding.params.items():
        if (param := effect.params.get(name)) is None:
            yield f"params.{name}", f"{effect.id} has no such param"
        elif not param.min <= value <= param.max:
            yield f"params.{name}", f"must be from {param.min:g} to {param.max:g}"
