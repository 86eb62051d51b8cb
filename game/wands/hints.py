"""Detects card arrangements that are valid but probably unintended."""

from collections.abc import Iterator, Sequence

from game.content.records.cards import Action, Logic, Modifier, Register, Trigger
from game.content.records.shots import ShotModifier
from game.wands.program import Group, Hint, Routine


def collect_hints(routines: Sequence[Routine]) -> dict[int, Hint]:
    return dict(
        hint for routine in routines for group in routine.groups for hint in _iterate_hints(group, (), False)
    )


def _iterate_hints(
    group: Group, modifiers: tuple[ShotModifier, ...], is_in_payload: bool
) -> Iterator[tuple[int, Hint]]:
    if token := group.token:
        card, descendants = (
            token.card,
            [descendant for child in group.children for descendant in child.iterate_tokens()],
        )
        modifiers = (*(() if isinstance(card, Trigger) else modifiers), *token.bonuses)
        match card:
            case Modifier() if all(isinstance(descendant.card, Register) for descendant in descendants):
                yield token.slot, "spent_on_register"
            case Modifier():
                modifiers = (*modifiers, card)
            case Logic() if card.on and any(
                isinstance(inner.card, Logic) and inner.card.on not in (None, card.on)
                for inner in descendants
            ):
                yield token.slot, "two_moves"
            case Logic() if is_in_payload and (card.every > 1 or card.runs == "in_turn"):
                yield token.slot, "counts_casts"
            case Action() if descendants and getattr(descendants[0].card, "when", None) == "bounce":
                if not card.shot.bounce and not any(modifier.add.get("bounce") for modifier in modifiers):
                    yield descendants[0].slot, "never_bounces"
        is_in_payload |= isinstance(card, Trigger)
    for child in group.children:
        yield from _iterate_hints(child, modifiers, is_in_payload)
