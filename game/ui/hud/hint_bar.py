"""The one-line hint bar: describes each newly unlocked move, a prop's requirements, or energy debt."""

from collections import Counter

from game.campaign.game import Game
from game.core.clock import DISTANT_PAST_TICK, seconds_to_ticks
from game.gfx.fonts.text import Font
from game.sim.shots.firing import has_energy_debt
from game.sim.state.battle import Battle
from game.sim.state.events import Events
from game.ui.descriptions.moves import describe_prop_requirements
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, cache_quads
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.widgets import CENTRE, draw_label

HINT_TICKS, PROP_HINT_TICKS = seconds_to_ticks(6), seconds_to_ticks(3)
MAX_HINTS_PER_PROP = 2
ENERGY_HINT_KEY = "HINT_ENERGY"


class HintBar:
    def __init__(self, prop_hint_counts: Counter[str]) -> None:
        """`prop_hint_counts` counts the hints displayed per prop id, and persists across waves.

        It also counts the energy hint, under `ENERGY_HINT_KEY`.
        """
        self._prop_hint_counts = prop_hint_counts
        self._last_rejection = "", DISTANT_PAST_TICK
        self._last_hint_key = ""
        self._energy_hint_tick = DISTANT_PAST_TICK

    def handle_events(self, events: Events, battle: Battle) -> None:
        for cue in events.cues:
            is_idle = battle.tick - self._last_rejection[1] >= PROP_HINT_TICKS
            if (
                cue.name == "prop_refused"
                and is_idle
                and self._prop_hint_counts[cue.subject] < MAX_HINTS_PER_PROP
            ):
                self._prop_hint_counts[cue.subject] += 1
                self._last_rejection = cue.subject, battle.tick

    def draw(self, ui: Ui, rect: Rect, game: Game, battle: Battle) -> None:
        catalog, wave = game.catalog, game.run.wave
        hints = [("HINT_MOVE", "item_speed")] * (wave == 1)
        hints += [(move.hint_key, move.sprite) for move in catalog.moves if move.from_wave == wave]
        prop_id, rejection_tick = self._last_rejection
        if battle.tick - rejection_tick < PROP_HINT_TICKS:
            prop = catalog.props[prop_id]
            _draw_hint(
                ui,
                rect.inset_by(0, 6),
                describe_prop_requirements(catalog, prop),
                prop.sprite,
                theme.CAPTION_FONT,
            )
        elif battle.tick // HINT_TICKS < len(hints):
            key, sprite = hints[battle.tick // HINT_TICKS]
            self._draw_announcement(ui, rect, key, sprite)
        elif 0 <= battle.tick - self._energy_hint_tick < HINT_TICKS:
            self._draw_announcement(ui, rect, ENERGY_HINT_KEY, "card_if_drained")
        elif not self._prop_hint_counts[ENERGY_HINT_KEY] and any(
            has_energy_debt(catalog, wand) for wand in battle.player.wands
        ):
            self._prop_hint_counts[ENERGY_HINT_KEY], self._energy_hint_tick = 1, battle.tick

    def _draw_announcement(self, ui: Ui, rect: Rect, key: str, sprite: str) -> None:
        ui.sounds += ["hint"] * (key != self._last_hint_key)
        self._last_hint_key = key
        _draw_hint(ui, rect, ui.translate_with_keys(key), sprite, theme.HEADING_FONT)


@cache_quads
def _draw_hint(ui: Ui, rect: Rect, text: str, sprite: str, font: Font) -> None:
    rect = rect.align_child(min(font.measure_width(text) * ui.font_scale + rect.h + 34, rect.w), rect.h)
    ui.canvas.draw_box(rect, theme.OUTLINE_COLOUR.scale_alpha(0.8), rect.h / 2)
    icon_rect, text_rect = rect.inset_by(12, 4).cut_left(rect.h - 8, 6)
    ui.canvas.draw_sprite(sprite, icon_rect.cx, icon_rect.cy, icon_rect.w)
    draw_label(ui, text_rect, text, font, align=CENTRE)
