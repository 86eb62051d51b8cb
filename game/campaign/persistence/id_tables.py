"""Id tables map a battle's content indices to ids, so that it can load under different content."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import cache, lru_cache
from typing import Any

import numpy as np

from game.content.catalog import Catalog
from game.content.records.record import DAMAGE_TYPES
from game.core.arrays import Array
from game.core.clock import NEVER_TICK
from game.core.pool import WIDE_COLUMN, Pool
from game.core.schema import IndexInto, MaskOf, get_stored_fields
from game.sim.state.battle import Battle
from game.sim.state.pools import AttackState, Enemies, Loot
from game.sim.state.shot_specs import Specs
from game.wands.shots import NO_INDEX, OPTIONAL_INDEX, Shot, Volley

type IdTables = dict[str, list[str]]

FIXED_LOOT_IDS = {
    Loot.NONE: "nothing",
    Loot.GOLD: "gold",
    Loot.XP: "xp",
    Loot.HEART: "heart",
    Loot.CARD: "card",
    Loot.SHADE: "shade",
}


@lru_cache(maxsize=8)
def build_id_tables(catalog: Catalog) -> IdTables:
    phases = {
        f"{enemy.id}/{index}": attacks
        for enemy in catalog.enemies
        for index, attacks in enumerate((enemy.attacks, *(phase.attacks for phase in enemy.phases)))
    }
    return {
        "cards": list(catalog.cards.indices),
        "elements": list(catalog.elements.indices),
        "statuses": list(catalog.statuses.indices),
        "zones": list(catalog.zones.indices),
        "minions": list(catalog.minions.indices),
        "enemies": list(catalog.enemies.indices),
        "affixes": list(catalog.affixes.indices),
        "props": list(catalog.props.indices),
        "forms": list(catalog.forms.indices),
        "damage_types": list(DAMAGE_TYPES),
        "loot": [
            *(FIXED_LOOT_IDS[Loot(index)] for index in range(Loot.CONSUMABLE)),
            *(f"consumable:{name}" for name in catalog.consumables.indices),
        ],
        "phases": list(phases),
        "attacks": [
            *(f"{phase}/{index}" for phase, attacks in phases.items() for index in range(len(attacks))),
            *(f"affix:{affix.id}" for affix in catalog.affixes if affix.on_death),
            *(
                f"{phase}/{index}/{strike_index}"
                for phase, attacks in phases.items()
                for index, attack in enumerate(attacks)
                for strike_index in range(len(attack.strike_attacks))
            ),
        ],
    }


def iterate_pools(battle: Battle) -> Iterator[tuple[str, Pool]]:
    """Yield each pool whose columns are stored, with its attribute name."""
    for field in fields(battle):
        if isinstance(pool := getattr(battle, field.name), Pool) and not isinstance(pool, Specs):
            yield field.name, pool


def remap_battle(battle: Battle, stored_tables: IdTables, catalog: Catalog) -> None:
    """Convert every index in `battle` from `stored_tables` to those of `catalog`, in place.

    Raises `ValueError`, leaving the battle unusable, if it refers to a record that either side lacks.
    """
    tables = build_id_tables(catalog)
    mappings = {name: _IndexMapping(stored_tables.get(name, []), ids) for name, ids in tables.items()}
    battle.enemies = _remap_status_columns(battle.enemies, mappings)
    for pool_name, pool in iterate_pools(battle):
        for field in get_stored_fields(type(pool)):
            for marker in field.markers:
                if isinstance(marker, IndexInto | MaskOf) and WIDE_COLUMN not in field.markers:
                    column, label = getattr(pool, field.name), f"{pool_name}.{field.key}"
                    column[...] = mappings[marker.table].convert_array(column, marker, label)
    battle.specs = Specs.from_volleys([_remap_volley(volley, mappings) for volley in battle.specs.volleys])
    _remap_enemy_attacks(battle, mappings["attacks"], catalog)
    weapons = dict(zip(stored_tables["forms"], battle.player.hero.weapons, strict=True))
    battle.player.hero.weapons = tuple(weapons.get(form.id, form.weapon) for form in catalog.forms)


class _IndexMapping:
    def __init__(self, old_ids: Sequence[str], new_ids: Sequence[str]) -> None:
        new_indices = {name: index for index, name in enumerate(new_ids)}
        self.old_ids, self.new_count = old_ids, len(new_ids)
        self.indices = np.array([new_indices.get(name, NO_INDEX) for name in old_ids], np.int64)
        self.convert_scalar = cache(self._convert_scalar)

    def convert_array(self, values: Array, marker: IndexInto | MaskOf, label: str) -> Array:
        if isinstance(marker, IndexInto):
            return self._convert_indices(values, label)
        masks = values.astype(np.int64)
        combined_mask, new_values = int(np.bitwise_or.reduce(masks, axis=None)) % 2**64, np.zeros_like(masks)
        bits = [bit for bit in range(combined_mask.bit_length()) if combined_mask >> bit & 1]
        for old_bit, new_bit in zip(
            bits, self._convert_indices(np.array(bits, np.int64), label), strict=True
        ):
            new_values |= (masks >> old_bit & 1) << new_bit
        return new_values

    def _convert_scalar(self, value: int, marker: IndexInto | MaskOf, label: str) -> int:
        return int(self.convert_array(np.array([value], np.int64), marker, label)[0])

    def _convert_indices(self, indices: Array, label: str) -> Array:
        if indices.size and not 0 <= indices.min() <= indices.max() < len(self.indices):
            raise ValueError(f"{label} is out of range")
        new_values = self.indices.take(indices)
        if (missing_indices := indices[new_values == NO_INDEX]).size:
            raise ValueError(
                f"{label} refers to '{self.old_ids[missing_indices[0]]}', which the content lacks"
            )
        return new_values


def _remap_volley(volley: Volley, mappings: dict[str, _IndexMapping]) -> Volley:
    return tuple(_remap_shot(shot, mappings) for shot in volley)


def _remap_shot(shot: Shot, mappings: dict[str, _IndexMapping]) -> Shot:
    changes: dict[str, Any] = {}
    for field, value in zip(get_stored_fields(Shot), shot, strict=True):
        for marker in field.markers:
            if isinstance(marker, IndexInto | MaskOf) and (
                value != NO_INDEX or OPTIONAL_INDEX not in field.markers
            ):
                changes[field.name] = mappings[marker.table].convert_scalar(
                    value, marker, f"a shot's {field.key}"
                )
    return shot._replace(
        **changes,
        payload=_remap_volley(shot.payload, mappings),
        minion_volley=_remap_volley(shot.minion_volley, mappings),
    )


def _remap_status_columns(enemies: Enemies, mappings: dict[str, _IndexMapping]) -> Enemies:
    """Return `enemies` with the per-status columns reordered and resized for the new status table."""
    statuses = mappings["statuses"]
    old_columns = np.flatnonzero(statuses.indices != NO_INDEX)
    is_active = (enemies.status_mask[:, None] >> old_columns & 1).astype(np.bool_)
    new_enemies = enemies.copy_with_width(statuses.new_count)
    for field in get_stored_fields(Enemies):
        if WIDE_COLUMN in field.markers:
            values = getattr(enemies, field.name).take(old_columns, axis=1)
            for marker in field.markers:
                if isinstance(marker, IndexInto):
                    # The values of inactive statuses are stale, and may refer to records that are gone.
                    mapping = mappings[marker.table]
                    mapping.convert_array(values[is_active], marker, f"enemies.{field.key}")
                    values = mapping.indices.take(values, mode="clip").clip(0)
            getattr(new_enemies, field.name)[:, statuses.indices.take(old_columns)] = values
    return new_enemies


def _remap_enemy_attacks(battle: Battle, attacks: _IndexMapping, catalog: Catalog) -> None:
    """Remap `enemies.attack`, and reset enemies whose attack was removed or whose phase gained its first."""
    enemies, phases = battle.enemies, catalog.phase_columns
    phase_ids = build_id_tables(catalog)["phases"]
    phase_enemy_ids = np.array([name.partition("/")[0] for name in phase_ids])
    if (
        phase_enemy_ids.take(enemies.phase) != np.array(list(catalog.enemies.indices)).take(enemies.kind)
    ).any():
        raise ValueError("enemies.phase is out of range")
    first_attack, attack_count = (
        phases.first_attack.take(enemies.phase),
        phases.attack_count.take(enemies.phase),
    )
    # In a phase without attacks, the column points at the next enemy's attack or past the table's end.
    attack = np.append(attacks.indices, NO_INDEX).take(enemies.attack, mode="clip")
    is_valid = (first_attack <= attack) & (attack < first_attack + attack_count)
    enemies.attack = np.where(is_valid, attack, first_attack).astype(np.int32)
    had_attacks = np.isin(phase_ids, [name.rpartition("/")[0] for name in attacks.old_ids]).take(
        enemies.phase
    )
    needs_reset = (
        ~is_valid & (had_attacks | (attack_count > 0)) & (enemies.attack_state < AttackState.ROARING)
    )
    enemies.attack_state[needs_reset] = AttackState.WAITING
    enemies.state_end_tick[needs_reset] = np.where(attack_count > 0, battle.tick, NEVER_TICK)[needs_reset]
