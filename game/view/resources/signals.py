"""Translates a tick's events and persistent states into the signals that bindings subscribe to."""

from collections.abc import Iterator
from math import atan2
from typing import NamedTuple

import numpy as np

from game.content.catalog import Catalog
from game.content.records.signals import SIGNALS, STANCES
from game.core.arrays import Array, Bools, Rows, find_rows, iterate_bits
from game.gfx.colour import pack_hex_colour
from game.sim.state.battle import Battle, get_arena
from game.sim.state.events import Cue, EnemyBatch, EnemyLinks, Events
from game.sim.state.hero import get_stance
from game.sim.state.pools import Loot
from game.view.resources.sprite_tables import SpriteTables

NO_BODY_ID, HERO_BODY_ID = 0, -1
"""A body id is an enemy id or one of these sentinels."""
REFERENCE_BODY_SIZE, REFERENCE_BLAST_RADIUS, REFERENCE_BEAM_RADIUS = 40, 48, 4
"""The body size, blast radius and beam radius at which an effect has scale 1."""
LOW_HEALTH_FRACTION = 0.25
PACKED_WHITE = 0xFFFFFFFF
LOOT_SUBJECTS = {
    Loot.GOLD: "gold",
    Loot.XP: "xp",
    Loot.HEART: "heart",
    Loot.CARD: "card",
    Loot.SHADE: "shade",
    Loot.CONSUMABLE: "treat",
}


class Signal(NamedTuple):
    """A batch of events of one type. Each field is an array, or a scalar that applies to all."""

    name: str
    subject: str
    x: Array
    y: Array | float
    colour: Array | int = PACKED_WHITE
    scale: Array | float = 1
    angle: Array | float = 0
    """The aim direction or surface normal, in radians."""
    body: Array | int = NO_BODY_ID
    from_x: Array | float = 0
    """`from_x`, `from_y` and `from_body` give the other end of a link."""
    from_y: Array | float = 0
    from_body: Array | int = NO_BODY_ID
    mask: Bools | None = None
    """The rows that belong to this signal, or None for all. Signals share columns instead of copying them."""

    def resolve_colour(self, override_colour: str | None) -> Array | int:
        """Return `override_colour` packed, or the signal's colour if it is None."""
        return pack_hex_colour(override_colour) if override_colour else self.colour


def select_rows[T](field: Array | T, rows: Rows) -> Array | T:
    """Return the `rows` of a `Signal` field, or the field itself if it is a scalar."""
    return field[rows] if isinstance(field, np.ndarray) else field


class SignalTranslator:
    def __init__(self, catalog: Catalog, sprite_tables: SpriteTables) -> None:
        self._catalog, self._sprite_tables = catalog, sprite_tables
        self._element_ids, self._enemy_ids = list(catalog.elements.indices), list(catalog.enemies.indices)
        self._element_colours: list[int] = sprite_tables.element_colour.tolist()
        self._enemy_scales = sprite_tables.enemy_size / REFERENCE_BODY_SIZE
        self._bound_stances = {
            stance
            for stance in STANCES
            if any(binding.matches_subject(stance) for binding in catalog.bindings_by_signal["stance"])
        }
        self._subject_filtered_signals = {
            binding.on for binding in catalog.bindings if binding.subjects or binding.except_for
        }

    def translate_events(self, events: Events, battle: Battle, surface: str) -> Iterator[Signal]:
        yield from self._translate_damage_events(events, battle)
        yield from self._translate_enemy_events(events)
        for change, kinds, x, y, _ in events.minions:
            for kind, mask in _split_by_kind(kinds):
                yield Signal(f"minion_{change}", self._catalog.minions.records[kind].id, x, y, mask=mask)
        for signal in self._translate_hero_events(events, battle):
            is_dry_footstep = signal.name == "footstep" and not signal.subject
            yield signal._replace(subject=surface) if is_dry_footstep else signal

    def translate_states(self, battle: Battle) -> Iterator[Signal]:
        hero, enemies = battle.player.hero, battle.enemies
        if (stance := get_stance(hero, self._catalog)) in self._bound_stances:
            yield self.build_hero_signal(battle, "stance", stance)
        yield from (
            self.build_hero_signal(battle, "timed_effect", active_effect.effect)
            for active_effect in hero.effects
        )
        if 0 < hero.health < LOW_HEALTH_FRACTION * battle.player.stats["max_health"]:
            yield self.build_hero_signal(battle, "low_health")
        # Status effects are emitted far less often than once per tick, so check every fourth tick.
        if battle.has_active_statuses and battle.tick % 4 == 0:
            x, y, scale = enemies.x, enemies.y, np.minimum(enemies.radius / 15, 1.6)
            for kind in iterate_bits(enemies.status_mask):
                status, mask = self._catalog.statuses.records[kind], enemies.status_mask & 1 << kind != 0
                colour = pack_hex_colour(status.colour)
                yield Signal("status", status.id, x, y, colour, scale, body=enemies.id, mask=mask)

    def build_hero_signal(self, battle: Battle, name: str, subject: str = "") -> Signal:
        hero = battle.player.hero
        return self._translate_cue(battle, Cue(name, subject, hero.x, hero.y, hero.facing_x, hero.facing_y))

    def _translate_cue(self, battle: Battle, cue: Cue) -> Signal:
        signal_spec, catalog = SIGNALS[cue.name], self._catalog
        owner = (
            catalog.props[cue.subject]
            if signal_spec.subject == "prop"
            else catalog.forms.records[battle.player.hero.form]
        )
        return Signal(
            cue.name,
            cue.subject,
            np.array([cue.x]),
            cue.y,
            pack_hex_colour(owner.colour),
            cue.size / REFERENCE_BLAST_RADIUS or 1,
            atan2(cue.dy, cue.dx),
            HERO_BODY_ID if "target" in signal_spec.inputs else NO_BODY_ID,
        )

    def _translate_damage_events(self, events: Events, battle: Battle) -> Iterator[Signal]:
        catalog = self._catalog
        if events.hits:
            columns = [
                (hits.x, hits.y, hits.enemy_id, hits.damage, hits.is_crit, hits.element)
                for hits in events.hits
            ]
            x, y, body, damage, is_crit, element = (
                columns[0] if len(columns) == 1 else map(np.concatenate, zip(*columns, strict=True))
            )
            is_damaging = damage > 0
            for name, mask in (
                ("hit", is_damaging),
                ("crit", is_damaging & is_crit),
                ("ward_hit", ~is_damaging),
            ):
                for subject, colour, element_mask in self._split_by_element(element, mask):
                    yield Signal(name, subject, x, y, colour, body=body, mask=element_mask)
        for status_damage in events.status_damage:
            colour = pack_hex_colour(catalog.statuses[status_damage.status].colour)
            yield Signal(
                "ailing",
                status_damage.status,
                status_damage.x,
                status_damage.y,
                colour,
                body=status_damage.enemy_id,
            )
        for x, y, radius, element in events.blasts:
            scale = radius / REFERENCE_BLAST_RADIUS
            for subject, colour, element_mask in self._split_by_element(element):
                yield Signal("blast", subject, x, y, colour, scale, mask=element_mask)
        for from_x, from_y, x, y, radius, element in events.beams:
            scale = radius / REFERENCE_BEAM_RADIUS
            for subject, colour, element_mask in self._split_by_element(element):
                yield Signal(
                    "beam", subject, x, y, colour, scale, from_x=from_x, from_y=from_y, mask=element_mask
                )
        for x, y, links, name in events.catalyst_reactions:
            catalyst = catalog.catalysts[name]
            colour = pack_hex_colour(catalyst.colour)
            yield Signal("catalyst", name, x, y, colour, max(catalyst.radius / REFERENCE_BLAST_RADIUS, 0.5))
            yield _build_link_signal("catalyst_link", name, links, colour)
        if events.wall_hits and (arena := get_arena(battle, catalog)):
            for x, y in events.wall_hits:
                yield Signal("wall_hit", "", x, y, angle=np.arctan2(*arena.terrain.get_normals(x, y)[::-1]))

    def _split_by_element(
        self, elements: Array, mask: Bools | None = None
    ) -> list[tuple[str, int, Bools | None]]:
        """Return the id, the packed colour and the mask of each element in the rows of `mask`."""
        return [
            (self._element_ids[element], self._element_colours[element], element_mask)
            for element, element_mask in _split_by_kind(elements, mask)
        ]

    def _translate_enemy_events(self, events: Events) -> Iterator[Signal]:
        kinds, records = self._catalog.enemy_columns, self._catalog.attack_columns.records
        for name, groups in (
            ("death", events.deaths),
            ("spawned", events.spawns),
            ("vanished", events.despawns),
            ("roar", events.roars),
        ):
            for enemy_group in groups:
                yield from self._build_enemy_signals(name, enemy_group)
        for enemy_group in events.deaths:
            for row in find_rows(kinds.is_boss_or_elite.take(enemy_group.kind))[:4]:
                name = "boss_death" if kinds.is_boss[enemy_group.kind[row]] else "elite_death"
                yield from self._build_enemy_signals(
                    name, EnemyBatch._make(column[row : row + 1] for column in enemy_group)
                )
        yield from (
            Signal(name, "", attack_events.x, attack_events.y, body=attack_events.enemy_id)
            for name, batches in (("windup", events.windups), ("attack_finished", events.finished_clips))
            for attack_events in batches
        )
        for attack_events in events.strikes:
            for attack in set(attack_events.attack.tolist()):
                mask = attack_events.attack == attack
                parts = (part for part in SIGNALS["strike"].subject if getattr(records[attack], part))
                yield from (
                    Signal("strike", part, attack_events.x[mask], attack_events.y[mask]) for part in parts
                )
        yield from (
            Signal("slam", "", x, y, scale=radius / REFERENCE_BLAST_RADIUS) for x, y, radius in events.slams
        )
        yield from (Signal("blink", "", x, y) for x, y in events.blinks)
        yield from (_build_link_signal("healed", "", links) for links in events.heals)

    def _build_enemy_signals(self, name: str, enemy_group: EnemyBatch) -> Iterator[Signal]:
        kind, x, y = enemy_group
        colour, scale = self._sprite_tables.enemy_colour.take(kind), self._enemy_scales.take(kind)
        if name in self._subject_filtered_signals:
            for enemy_kind, mask in _split_by_kind(kind):
                yield Signal(name, self._enemy_ids[enemy_kind], x, y, colour, scale, mask=mask)
        else:
            yield Signal(name, "", x, y, colour, scale)

    def _translate_hero_events(self, events: Events, battle: Battle) -> Iterator[Signal]:
        sprite_tables = self._sprite_tables
        yield from (self._translate_cue(battle, cue) for cue in events.cues if cue.name in SIGNALS)
        for wand_cast in events.wand_casts:
            colour, angle = sprite_tables.element_colour[wand_cast.element], wand_cast.angle
            yield Signal(
                "cast",
                self._element_ids[wand_cast.element],
                np.array([wand_cast.x]),
                wand_cast.y,
                colour,
                angle=angle,
            )
        for loot, _, _ in events.pickups:
            subject = LOOT_SUBJECTS[Loot(min(loot, Loot.CONSUMABLE))]
            yield self.build_hero_signal(battle, "collected", subject)._replace(
                colour=sprite_tables.loot_colour[loot]
            )
        if events.reactions:
            yield self.build_hero_signal(battle, "reacted")
        for ability, event_name in events.abilities:
            if event_name not in ("activated", "cooldown_started"):
                yield self.build_hero_signal(
                    battle,
                    "ability_ready" if event_name == "cooldown_finished" else "ability_failed",
                    ability,
                )


def _split_by_kind(kinds: Array, mask: Bools | None = None) -> list[tuple[int, Bools | None]]:
    """Return each distinct value of `kinds` within `mask`, in ascending order, with the mask of its rows."""
    selected_kinds = kinds if mask is None else kinds[mask]
    present_kinds: list[int] = find_rows(np.bincount(selected_kinds)).tolist() if len(selected_kinds) else []
    if len(present_kinds) == 1:
        return [(present_kinds[0], mask)]
    return [(kind, kinds == kind if mask is None else (kinds == kind) & mask) for kind in present_kinds]


def _build_link_signal(name: str, subject: str, links: EnemyLinks, colour: int = PACKED_WHITE) -> Signal:
    from_body, from_x, from_y, body, x, y = links
    return Signal(name, subject, x, y, colour, body=body, from_x=from_x, from_y=from_y, from_body=from_body)
