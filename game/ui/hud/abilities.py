"""HUD icons for forms, wands and abilities. Ability icons flash or shake on ability events."""

from functools import lru_cache
from math import ceil, floor, sin

from game.content.catalog import Catalog
from game.content.records.moves import Ability, MoveId
from game.core.clock import DISTANT_PAST_TICK, TICK_SECONDS, seconds_to_ticks
from game.gfx.colour import WHITE, Colour
from game.sim.hero.abilities import ABILITY_MOVES, compute_cooldown_ticks, get_ability, get_remaining_charges
from game.sim.state.battle import Battle
from game.sim.state.events import Events
from game.sim.state.hero import get_combo_count, get_effect_tags
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, cache_quads
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import CENTRE, draw_keycap, draw_label, draw_panel, draw_progress_bar
from game.wands.energy import compute_energy_fraction

FORM_ACTIONS = "first", "second", "third"
FEEDBACK_TICKS, FAILURE_TICKS = 14, 50
DISPLAYED_MOVES: tuple[MoveId, ...] = "melee", "jump", *ABILITY_MOVES
ICON_SPACING, ICON_SIZE_FRACTION, KEYCAP_OFFSET = 68, 0.87, 12
BAR_WIDTH = ICON_SPACING * (len(DISPLAYED_MOVES) + 1)
"""Width that fits every move and a consumable at full size."""
COOLDOWN_FONT = theme.add_outline(theme.LARGE_FONT)
READINESS_COLOUR = theme.TEXT_COLOUR.scale_alpha(0.16)


class AbilityBar:
    def __init__(self) -> None:
        self.latest_events: dict[str, tuple[str, int]] = {}
        """The kind and tick of the latest event, by ability id."""

    def handle_events(self, events: Events, battle: Battle) -> None:
        for event in events.abilities:
            self.latest_events[event.ability] = event.kind, battle.tick

    def draw(self, ui: Ui, rect: Rect, catalog: Catalog, battle: Battle, consumable: str | None) -> None:
        moves = [move for move in DISPLAYED_MOVES if move in battle.player.hero.moves]
        icon_rects = _layout_icons(rect, len(moves) + bool(consumable))
        for icon_rect, move in zip(icon_rects, moves, strict=False):
            if move in ABILITY_MOVES:
                self._draw_ability(
                    ui, icon_rect, catalog, battle, move, get_ability(battle.player.hero, catalog, move)
                )
            else:
                _draw_basic_move(ui, icon_rect, catalog, battle, move)
        if consumable:
            _draw_cooldown_icon(
                ui, icon_rects[-1], catalog.consumables[consumable].sprite, "use", 1, theme.GOLD
            )

    def _draw_ability(
        self, ui: Ui, icon_rect: Rect, catalog: Catalog, battle: Battle, move: MoveId, ability: Ability
    ) -> None:
        hero, (event_kind, event_tick) = (
            battle.player.hero,
            self.latest_events.get(ability.id, ("", DISTANT_PAST_TICK)),
        )
        event_age_ticks = battle.tick - event_tick
        has_failed = event_age_ticks < FAILURE_TICKS and f"FAILED_{event_kind.upper()}" in ui.text.strings
        remaining_ticks = hero.cooldown_end_ticks.get(ability.id, battle.tick) - battle.tick
        remaining_charges = get_remaining_charges(hero, ability) if ability.charges else 1
        readiness = min(remaining_charges, 1)
        if remaining_ticks > 0:
            readiness = min(readiness, 1 - remaining_ticks / compute_cooldown_ticks(catalog, ability))
        for resource, cost in ability.cost.items():
            readiness = min(readiness, getattr(hero, resource) / cost) if cost else readiness
        border_colour = theme.GOLD if readiness >= 1 else theme.BORDER_COLOUR
        feedback_rect = icon_rect
        if (strength := 1 - event_age_ticks / FEEDBACK_TICKS) > 0:
            border_colour = border_colour.blend_with(theme.NEGATIVE_COLOUR if has_failed else WHITE, strength)
            icon_rect = icon_rect.offset_by(5 * sin(strength * 14) * strength * has_failed, 0)
            feedback_rect = icon_rect.inset_by(-4 * strength * (not has_failed))
        face_rect = _draw_cooldown_icon(ui, feedback_rect, ability.sprite, move, readiness, border_colour)
        if (remaining_seconds := remaining_ticks * TICK_SECONDS) > 1:
            draw_label(ui, face_rect, str(ceil(remaining_seconds)), COOLDOWN_FONT, align=CENTRE)
        if ability.charges:
            _draw_charges(ui, face_rect, floor(remaining_charges), ability.charges)
        if has_failed and event_tick == max(tick for _, tick in self.latest_events.values()):
            message_rect = Rect(icon_rect.cx - 60, icon_rect.y - 32, 120, 22).clamp_to(ui.screen)
            draw_label(
                ui,
                message_rect,
                ui.text(f"FAILED_{event_kind.upper()}"),
                theme.add_outline(theme.CAPTION_FONT),
                theme.NEGATIVE_COLOUR,
                CENTRE,
            )


@lru_cache(maxsize=8)
def _layout_icons(rect: Rect, count: int) -> tuple[Rect, ...]:
    spacing = min(ICON_SPACING, rect.w / max(count, 1))
    size = spacing * ICON_SIZE_FRACTION
    top = rect.bottom - size - KEYCAP_OFFSET
    return tuple(
        Rect(rect.right - size - spacing * index, top, size, size + KEYCAP_OFFSET)
        for index in reversed(range(count))
    )


@cache_quads
def _draw_charges(ui: Ui, face_rect: Rect, remaining_count: int, count: int) -> None:
    for index in range(count):
        colour = theme.GOLD if index < remaining_count else theme.INSET_FILL
        x = face_rect.cx + (index - (count - 1) / 2) * 13
        ui.canvas.draw_circle(x, face_rect.y, 6.5, colour, theme.OUTLINE_COLOUR, 2)


def _draw_basic_move(ui: Ui, icon_rect: Rect, catalog: Catalog, battle: Battle, move: MoveId) -> None:
    """Draw the melee or jump icon from the hero's state, as these have no cost or events."""
    hero = battle.player.hero
    if move == "jump":
        recovery_fraction = (battle.tick - hero.landing_tick) / (
            seconds_to_ticks(catalog.rules.moves.jump_rest_sec) + 1
        )
        is_active, readiness = hero.is_airborne, 0 if hero.is_airborne else min(recovery_fraction, 1)
    else:
        is_active, readiness = (
            hero.clip_playback is not None and hero.clip_playback.combo_index is not None,
            1,
        )
    if hero.effects and "stunned" in get_effect_tags(hero, catalog):
        readiness = 0
    border_colour = WHITE if is_active else theme.GOLD if readiness >= 1 else theme.BORDER_COLOUR
    record = catalog.weapons[hero.weapons[hero.form]] if move == "melee" else catalog.moves[move]
    face_rect = _draw_cooldown_icon(ui, icon_rect, record.sprite, move, readiness, border_colour)
    if move == "melee" and (combo_count := get_combo_count(hero, battle.tick)) > 1:
        combo_rect = Rect(face_rect.x, face_rect.y - 22, face_rect.w, 26)
        draw_label(ui, combo_rect, f"×{combo_count}", COOLDOWN_FONT, theme.GOLD, CENTRE)


def _draw_cooldown_icon(
    ui: Ui, icon_rect: Rect, sprite: str, action: str, readiness: float, border_colour: Colour
) -> Rect:
    """Draw an ability icon with a disc whose radius grows with `readiness`. Return the rect of its face."""
    face_rect, keycap_rect = _draw_icon_face(ui, icon_rect, sprite, readiness >= 1, border_colour)
    if readiness < 1:
        ui.canvas.draw_circle(face_rect.cx, face_rect.cy, (face_rect.w / 2 - 4) * readiness, READINESS_COLOUR)
    draw_keycap(ui, keycap_rect, action)
    return face_rect


@cache_quads
def _draw_icon_face(
    ui: Ui, icon_rect: Rect, sprite: str, is_ready: bool, border_colour: Colour
) -> tuple[Rect, Rect]:
    """Draw the face of an ability icon. Return its rect and that of the keycap."""
    face_rect = icon_rect.align_child(icon_rect.w, icon_rect.w, align_y=0)
    x, y, size = face_rect.cx, face_rect.cy, face_rect.w
    ui.canvas.draw_circle(x, y, size / 2 + 2, theme.OUTLINE_COLOUR)
    ui.canvas.draw_circle(
        x, y, size / 2 - 2, theme.PANEL_FILL if is_ready else theme.INSET_FILL, border_colour, 3
    )
    ui.canvas.draw_sprite(
        sprite, x, y - 2, size * 0.68, WHITE.scale_alpha(1 if is_ready else 0.5), grey=not is_ready
    )
    return face_rect, icon_rect.align_child(24, 21, align_y=1)


def draw_forms(ui: Ui, rect: Rect, catalog: Catalog, battle: Battle) -> None:
    player, hero = battle.player, battle.player.hero
    has_forms = "form" in hero.moves
    for index, form in enumerate(catalog.forms.records[: None if has_forms else len(player.wands)]):
        is_active, wand = index == hero.form, player.wands[index] if index < len(player.wands) else None
        tile_rect, bar_rect, rect = _draw_form_tile(
            ui,
            rect,
            ui.ease_value(("wand", index), rect.h if is_active else rect.h * 0.8),
            Colour.from_hex(form.colour) if is_active else theme.BORDER_COLOUR,
            catalog.cores[wand.deck.core].sprite if wand else form.sprite,
            wand is not None,
        )
        if wand:
            recharge_fraction = max(
                (battle.tick - timer.last_cast_tick) / (timer.ready_tick - timer.last_cast_tick)
                for timer in wand.timers
            )
            colour = theme.GOLD if index == player.active_wand else theme.MUTED_COLOUR
            draw_progress_bar(ui, bar_rect, min(recharge_fraction, 1), colour)
            if (core := catalog.cores[wand.deck.core]).energy:
                _draw_energy_bar(ui, tile_rect, round(compute_energy_fraction(core, wand.spent_energy), 2))
        action = FORM_ACTIONS[index] if ui.key_labels[FORM_ACTIONS[index]] else None
        is_next = index == (hero.form + 1) % len(catalog.forms)
        _draw_form_badges(
            ui,
            tile_rect,
            form.sprite if wand and has_forms else None,
            action or ("form" if is_next else None),
        )


@cache_quads
def _draw_form_tile(
    ui: Ui, rect: Rect, size: float, border_colour: Colour, sprite: str, has_wand: bool
) -> tuple[Rect, Rect, Rect]:
    """Draw a tile at the left of `rect`. Return its rect, that of its recharge bar, and the remainder."""
    strip_rect, remaining_rect = rect.cut_left(size, 12)
    tile_rect = strip_rect.align_child(size, size, align_y=1)
    bar_rect, icon_rect = draw_panel(ui, tile_rect, border_colour).inset_by(-4, 0).cut_bottom(11)
    if has_wand:
        ui.canvas.draw_sprite(sprite, icon_rect.cx, icon_rect.cy, icon_rect.h)
    else:
        ui.canvas.draw_sprite(sprite, tile_rect.cx, tile_rect.cy, tile_rect.h * 0.66)
    return tile_rect, bar_rect, remaining_rect


@cache_quads
def _draw_energy_bar(ui: Ui, tile_rect: Rect, energy_fraction: float) -> None:
    """Draw a vertical bar on the right edge of `tile_rect`. A negative `energy_fraction` is debt."""
    rect, is_in_debt = Rect(tile_rect.right - 5, tile_rect.y + 20, 13, tile_rect.h - 20), energy_fraction < 0
    ui.canvas.draw_box(
        rect, theme.INSET_FILL, 5, theme.NEGATIVE_COLOUR if is_in_debt else theme.OUTLINE_COLOUR, 2
    )
    inner_rect = rect.inset_by(3)
    if height := inner_rect.h * max(energy_fraction, 0):
        ui.canvas.draw_box(inner_rect.cut_bottom(height)[0], theme.INFO_COLOUR, 2)


@cache_quads
def _draw_form_badges(ui: Ui, tile_rect: Rect, form_sprite: str | None, action: str | None) -> None:
    if form_sprite:
        ui.canvas.draw_sprite(form_sprite, tile_rect.right - 6, tile_rect.y + 6, 30)
    if action:
        draw_keycap(ui, Rect(tile_rect.x - 4, tile_rect.y - 6, 22, 22), action, 0)
