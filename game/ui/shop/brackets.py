"""The brackets under a wand that show the scope of each card."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from game.content.catalog import Catalog
from game.content.records.cards import Action, Modifier, Trigger
from game.gfx.colour import Colour
from game.ui.descriptions.cards import format_scope_caption
from game.ui.descriptions.world import get_display_name
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, cache_quads
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import CENTRE, draw_label
from game.wands.program import Group, Program

ROW_HEIGHT, MIN_CAPTION_ROW_HEIGHT = 20, 14
"""Captions are omitted when the row height is below `MIN_CAPTION_ROW_HEIGHT`."""


class CardScope(NamedTuple):
    owner_slots: tuple[int, ...]
    slots: tuple[int, ...]
    """The owner slots and every slot in their scope."""
    caption: str
    colour: Colour


def compute_scopes(catalog: Catalog, program: Program, *, should_merge: bool = False) -> list[CardScope]:
    """Return the scopes of `program`, innermost first.

    If `should_merge`, consecutive modifiers share one scope to save space.
    """
    fusion_partners = {fusion.second_slot: fusion.first_slot for fusion in program.fusions}

    def iterate_slots(group: Group, should_include_payloads: bool) -> Iterator[int]:
        if group.token and not should_include_payloads and isinstance(group.token.card, Trigger):
            return
        if group.token:
            yield from (group.token.slot, fusion_partners.get(group.token.slot, group.token.slot))
        for child in group.children:
            yield from iterate_slots(child, should_include_payloads)

    def iterate_scopes(group: Group) -> Iterator[CardScope]:
        owners = [group.token] if group.token else []
        inner_group = group
        while should_merge and owners and isinstance(owners[-1].card, Modifier):
            if not (next_token := inner_group.children[0].token) or not isinstance(next_token.card, Modifier):
                break
            inner_group = inner_group.children[0]
            owners.append(next_token)
        for child in inner_group.children:
            yield from iterate_scopes(child)
        if not owners:
            return
        card, owner_slots = owners[0].card, tuple(owner.slot for owner in owners)
        if isinstance(card, Action) and owner_slots[0] in fusion_partners:
            fused_slots = fusion_partners[owner_slots[0]], owner_slots[0]
            yield CardScope(fused_slots, fused_slots, get_display_name(catalog, card), theme.TEXT_COLOUR)
        elif group.children and not isinstance(card, Action):
            caption = (
                catalog.text("SCOPE_MODIFIERS", count=len(owners))
                if owners[1:]
                else format_scope_caption(catalog, card)
            )
            yield CardScope(
                owner_slots,
                tuple(iterate_slots(group, not isinstance(card, Modifier))),
                caption,
                theme.CARD_KIND_COLOURS[card.kind],
            )

    scopes = [
        scope for routine in program.routines for group in routine.groups for scope in iterate_scopes(group)
    ]
    if program.core.topology != "linear":
        return scopes
    return scopes + [
        CardScope((slot,), (slot,), catalog.text("SCOPE_INERT"), theme.NEGATIVE_COLOUR)
        for slot in program.inert_slots
    ]


@cache_quads
def draw_brackets(
    ui: Ui,
    rect: Rect,
    catalog: Catalog,
    program: Program,
    slot_rects: tuple[Rect, ...],
    highlighted_slot: int | None,
) -> None:
    """Draw the scope brackets. If `highlighted_slot` owns a scope, fade the other brackets."""
    brackets = _assign_levels(compute_scopes(catalog, program), slot_rects)
    if max((level + 1 for *_, level in brackets), default=0) * MIN_CAPTION_ROW_HEIGHT > rect.h:
        brackets = _assign_levels(compute_scopes(catalog, program, should_merge=True), slot_rects)
    spacing = min(ROW_HEIGHT, rect.h / max((level + 1 for *_, level in brackets), default=1))
    has_highlighted_scope = any(highlighted_slot in scope.owner_slots for scope, *_ in brackets)
    for scope, left, right, level in brackets:
        colour = scope.colour.scale_alpha(
            0.3 if has_highlighted_scope and highlighted_slot not in scope.owner_slots else 1
        )
        y = rect.y + spacing * (level + 0.6)
        caption_width = (
            theme.SMALL_HEAVY_FONT.measure_width(scope.caption) + 8
            if spacing >= MIN_CAPTION_ROW_HEIGHT
            else 0
        )
        segment_length = (right - left - caption_width) / 2
        for end, segment_dx in (
            ((left, segment_length), (right, -segment_length)) if segment_length > 4 else ()
        ):
            ui.canvas.draw_line((end, y - min(spacing - 3, 6)), (end, y), colour, 2.5)
            ui.canvas.draw_line((end, y), (end + segment_dx, y), colour, 2.5)
        if caption_width:
            draw_label(
                ui,
                Rect(left - 5, y - 8, right - left + 10, 16),
                scope.caption,
                theme.SMALL_HEAVY_FONT,
                colour,
                CENTRE,
            )


def _assign_levels(
    scopes: Sequence[CardScope], slot_rects: tuple[Rect, ...]
) -> list[tuple[CardScope, float, float, int]]:
    """Return (scope, left, right, level) tuples, each one level below the deepest it overlaps."""
    brackets: list[tuple[CardScope, float, float, int]] = []
    for scope in scopes:
        left, right = (
            min(slot_rects[slot].x for slot in scope.slots) + 3,
            max(slot_rects[slot].right for slot in scope.slots) - 3,
        )
        level = max(
            (other_level + 1 for _, start, end, other_level in brackets if start < right and left < end),
            default=0,
        )
        brackets.append((scope, left, right, level))
    return brackets
