"""All content, loaded and cross-checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, get_origin

from pydantic import Field

from game.content.columns import (
    AffixColumns,
    AttackColumns,
    EnemyColumns,
    MinionColumns,
    PhaseColumns,
    ZoneColumns,
)
from game.content.kinds import ContentKind
from game.content.records.achievements import Achievement
from game.content.records.arenas import Arena, Region
from game.content.records.bindings import Binding
from game.content.records.builds import Build, Preset
from game.content.records.cards import Card
from game.content.records.clips import Clip
from game.content.records.cores import Core, Recipe
from game.content.records.effects import DEFAULT_RIG, Effect, Feedback, Look, Point, Rig
from game.content.records.enemies import DEFAULT_LOOT_ID, Affix, Enemy, LootTable
from game.content.records.lab_scenes import Benchmark, Scene
from game.content.records.moves import Ability, Form, Move, Prop, TimedEffect, Weapon
from game.content.records.perks import Consumable, Difficulty, HeroKit, Passive, Upgrade
from game.content.records.record import Definition, Table
from game.content.records.shots import Bonus, Element, Minion, Zone
from game.content.records.signals import SIGNALS
from game.content.records.stats import StatRange
from game.content.records.statuses import Catalyst, Status
from game.content.records.waves import Rules, Wave
from game.content.translations import Translations
from game.core.schema import get_stored_fields

CardFile = list[Annotated[Card, Field(discriminator="kind")]]


@dataclass(frozen=True, eq=False)
class Catalog:
    """The loaded content. Each field except `text` declares a `ContentKind`.

    Files and stored data use the kind's key, never the field name.
    """

    cards: Annotated[Table[Card], ContentKind("cards", "card", CardFile)]
    cores: Annotated[Table[Core], ContentKind("cores", "core", list[Core])]
    recipes: Annotated[Table[Recipe], ContentKind("recipes", "recipe", list[Recipe])]
    elements: Annotated[Table[Element], ContentKind("elements", "element", list[Element])]
    bonuses: Annotated[Table[Bonus], ContentKind("bonuses", "bonus", list[Bonus])]
    zones: Annotated[Table[Zone], ContentKind("zones", "zone", list[Zone])]
    minions: Annotated[Table[Minion], ContentKind("minions", "minion", list[Minion])]
    statuses: Annotated[Table[Status], ContentKind("statuses", "status", list[Status])]
    catalysts: Annotated[Table[Catalyst], ContentKind("catalysts", "catalyst", list[Catalyst])]
    enemies: Annotated[Table[Enemy], ContentKind("enemies", "enemy", list[Enemy])]
    affixes: Annotated[Table[Affix], ContentKind("affixes", "affix", list[Affix])]
    loot: Annotated[Table[LootTable], ContentKind("loot", "loot table", list[LootTable])]
    arenas: Annotated[Table[Arena], ContentKind("arenas", "arena", list[Arena])]
    regions: Annotated[Table[Region], ContentKind("regions", "region", list[Region])]
    stats: Annotated[Table[StatRange], ContentKind("stats", "stat", list[StatRange])]
    passives: Annotated[Table[Passive], ContentKind("passives", "passive", list[Passive])]
    upgrades: Annotated[Table[Upgrade], ContentKind("upgrades", "upgrade", list[Upgrade])]
    consumables: Annotated[Table[Consumable], ContentKind("consumables", "consumable", list[Consumable])]
    heroes: Annotated[Table[HeroKit], ContentKind("heroes", "hero", list[HeroKit])]
    difficulties: Annotated[Table[Difficulty], ContentKind("difficulties", "difficulty", list[Difficulty])]
    moves: Annotated[Table[Move], ContentKind("moves", "move", list[Move])]
    clips: Annotated[Table[Clip], ContentKind("clips", "clip", list[Clip])]
    weapons: Annotated[Table[Weapon], ContentKind("weapons", "weapon", list[Weapon])]
    forms: Annotated[Table[Form], ContentKind("forms", "form", list[Form])]
    abilities: Annotated[Table[Ability], ContentKind("abilities", "ability", list[Ability])]
    timed_effects: Annotated[
        Table[TimedEffect], ContentKind("timed_effects", "timed effect", list[TimedEffect])
    ]
    props: Annotated[Table[Prop], ContentKind("props", "prop", list[Prop])]
    achievements: Annotated[
        Table[Achievement], ContentKind("achievements", "achievement", list[Achievement], is_cosmetic=True)
    ]
    effects: Annotated[Table[Effect], ContentKind("effects", "effect", list[Effect], is_cosmetic=True)]
    bindings: Annotated[Table[Binding], ContentKind("bindings", "binding", list[Binding], is_cosmetic=True)]
    feedback: Annotated[
        Table[Feedback], ContentKind("feedback", "feedback", list[Feedback], is_cosmetic=True)
    ]
    looks: Annotated[Table[Look], ContentKind("looks", "look", list[Look], is_cosmetic=True)]
    rigs: Annotated[Table[Rig], ContentKind("rigs", "rig", list[Rig], is_cosmetic=True)]
    scenes: Annotated[
        Table[Scene], ContentKind("scenes", "scene", list[Scene], is_cosmetic=True, is_optional=True)
    ]
    presets: Annotated[Table[Preset], ContentKind("presets", "preset", list[Preset], is_cosmetic=True)]
    benchmarks: Annotated[
        Table[Benchmark],
        ContentKind("benchmarks", "encounter", list[Benchmark], is_cosmetic=True, is_optional=True),
    ]
    waves: Annotated[tuple[Wave, ...], ContentKind("waves", "wave", Wave)]
    rules: Annotated[Rules, ContentKind("rules", "rules", Rules)]
    text: Translations

    @cached_property
    def enemy_columns(self) -> EnemyColumns:
        return EnemyColumns(self.enemies, self.statuses)

    @cached_property
    def attack_columns(self) -> AttackColumns:
        return AttackColumns(self.enemies, self.affixes)

    @cached_property
    def phase_columns(self) -> PhaseColumns:
        return PhaseColumns(self.enemies)

    @cached_property
    def affix_columns(self) -> AffixColumns:
        return AffixColumns(self.affixes)

    @cached_property
    def zone_columns(self) -> ZoneColumns:
        return ZoneColumns(self.zones)

    @cached_property
    def minion_columns(self) -> MinionColumns:
        return MinionColumns(self.minions)

    @cached_property
    def bindings_by_signal(self) -> dict[str, list[Binding]]:
        """The bindings, indexed by signal name."""
        return {name: [binding for binding in self.bindings if binding.on == name] for name in SIGNALS}

    def get_table(self, key: str) -> Table[Any]:
        """Return the table for `key`, which must be in `TABLE_KINDS`."""
        return getattr(self, _ATTRIBUTE_BY_KEY[key])

    def collect_rule_records(self) -> dict[str, tuple[Definition, ...]]:
        """Return the records of each kind that is not cosmetic, by key."""
        values = {
            key: getattr(self, name)
            for key, name in _ATTRIBUTE_BY_KEY.items()
            if key not in COSMETIC_KIND_KEYS
        }
        return {
            key: (value,) if isinstance(value, Definition) else tuple(value) for key, value in values.items()
        }

    def get_rig(self, sprite: str) -> Rig:
        return self.rigs[sprite if sprite in self.rigs.indices else DEFAULT_RIG]

    def get_socket(self, sprite: str, name: str) -> Point:
        return (self.rigs[DEFAULT_RIG].sockets | self.get_rig(sprite).sockets)[name]

    def get_loot_table(self, enemy: Enemy) -> LootTable:
        return self.loot[enemy.id if enemy.id in self.loot.indices else DEFAULT_LOOT_ID]

    def get_preset_build(self, name: str) -> Build:
        """Return the build of the preset `name`.

        `Glass Cannon`, `glass-cannon` and `glass_cannon` are equivalent.
        """
        return self.presets["_".join(name.lower().replace("-", " ").split())].build

    def count_records(self) -> dict[str, int]:
        return {
            "cards": len(self.cards),
            "cores": len(self.cores),
            "recipes": len(self.recipes),
            "passives": len(self.passives),
            "upgrades": len(self.upgrades),
            "consumables": len(self.consumables),
            "heroes": len(self.heroes),
            "enemies": len(self.enemies),
            "bosses": sum(enemy.rank == "boss" for enemy in self.enemies),
            "waves": len(self.waves),
            "effects": len(self.effects),
        }


_KIND_BY_ATTRIBUTE = {
    field.name: marker
    for field in get_stored_fields(Catalog)
    for marker in field.markers
    if isinstance(marker, ContentKind)
}
_ATTRIBUTE_BY_KEY = {kind.key: attribute for attribute, kind in _KIND_BY_ATTRIBUTE.items()}

ALL_KINDS = {kind.key: kind for kind in _KIND_BY_ATTRIBUTE.values()}
"""All content kinds by key, in field declaration order."""
TABLE_KINDS = {key: kind for key, kind in ALL_KINDS.items() if get_origin(kind.schema) is list}
"""The kinds that load into a `Table`, from `KEY.json` and `KEY/*.json`."""
COSMETIC_KIND_KEYS = frozenset(key for key, kind in ALL_KINDS.items() if kind.is_cosmetic)
"""The keys of the kinds that cannot affect the simulation."""


def map_keys_to_attributes(tables: Mapping[str, Table[Any]]) -> dict[str, Any]:
    """Convert `tables`, which is indexed by key, to keyword arguments of `Catalog`."""
    return {_ATTRIBUTE_BY_KEY[key]: table for key, table in tables.items()}
