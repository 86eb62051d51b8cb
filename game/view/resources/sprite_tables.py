"""Sprite, size and colour lookup arrays for each kind of enemy, shot and loot."""

from typing import get_args

import numpy as np

from game.content.catalog import Catalog
from game.content.records.attacks import ParryRule
from game.content.records.cards import Action
from game.gfx.atlas import Atlas
from game.gfx.colour import TRANSPARENT, Colour, pack_colours
from game.sim.state.pools import Loot

STATUS_TINT_OPACITY, IMMOBILE_TINT_OPACITY = 0.36, 0.7
SPAWN_WARNING_SIZE = 26

LOOT_APPEARANCE = {
    Loot.NONE: ("fx_dot", 0, "#FFFFFF"),
    Loot.GOLD: ("coin", 20, "#FFC83D"),
    Loot.XP: ("xp_gem", 18, "#62F0D0"),
    Loot.HEART: ("heart", 28, "#F0504A"),
    Loot.CARD: ("card_drop", 44, "#FFF3DC"),
    Loot.SHADE: ("shade", 52, "#B4E0FF"),
}
CONSUMABLE_SIZE, CONSUMABLE_COLOUR = 40, "#FFF3DC"


class SpriteTables:
    def __init__(self, catalog: Catalog, atlas: Atlas) -> None:
        def get_sprite_ids(names: list[str]) -> np.ndarray:
            return np.array([atlas.sprite_ids[name] for name in names], np.int32)

        self.sprite_ids, enemies = atlas.sprite_ids, catalog.enemies
        self.enemy_sprite = get_sprite_ids([enemy.sprite for enemy in enemies])
        self.enemy_size = np.array([enemy.size for enemy in enemies], np.float32)
        self.enemy_size_per_radius = (self.enemy_size / catalog.enemy_columns.radius).astype(np.float32)
        self.attack_sprite = get_sprite_ids([attack.shot_sprite for attack in catalog.attack_columns.records])
        self.parry_frame_sprite = np.array(
            [-1, *(atlas.sprite_ids[f"parry_{rule}"] for rule in get_args(ParryRule)[1:])], np.int32
        )
        """Indexed by `ParryRule`. It is -1 for the rule that has no frame."""
        self.attack_frame_sprite = self.parry_frame_sprite.take(catalog.attack_columns.parry)
        self.enemy_warning_size = (self.enemy_size / 40).clip(0.6, 3) * SPAWN_WARNING_SIZE
        self.enemy_is_boss = catalog.enemy_columns.is_boss
        self.enemy_hover = np.array([enemy.hover for enemy in enemies], np.float32)
        self.enemy_colour = pack_colours(Colour.from_hex(enemy.colour) for enemy in enemies)
        self.enemy_is_elite = np.array([enemy.rank == "elite" for enemy in enemies])

        actions = [card if isinstance(card, Action) else None for card in catalog.cards]
        self.card_sprite = get_sprite_ids([action.shot_sprite if action else "fx_dot" for action in actions])
        self.card_element = np.array(
            [catalog.elements.index(action.element) if action else 0 for action in actions]
        )
        self.element_sprite = get_sprite_ids([element.shot_sprite for element in catalog.elements])
        self.element_colour = pack_colours(Colour.from_hex(element.colour) for element in catalog.elements)
        self.prop_sprite = get_sprite_ids([prop.sprite for prop in catalog.props])
        self.prop_health = np.array([prop.health for prop in catalog.props])
        self.fusion_effects = {
            catalog.cards.index(recipe.result_spell_id): recipe.vfx
            for recipe in catalog.recipes
            if recipe.vfx
        }
        self.zone_sprite = get_sprite_ids([zone.sprite for zone in catalog.zones])
        self.zone_colour = pack_colours(Colour.from_hex(zone.colour) for zone in catalog.zones)
        self.zone_is_spinning = catalog.zone_columns.pull_speed > 0
        self.minion_sprite = get_sprite_ids([minion.sprite for minion in catalog.minions])
        tints = (
            Colour.from_hex(status.colour).scale_alpha(
                IMMOBILE_TINT_OPACITY if status.slow == 1 else STATUS_TINT_OPACITY
            )
            for status in catalog.statuses
        )
        self.status_tint = pack_colours((TRANSPARENT, *tints))
        """Indexed by the bit length of an enemy's `status_mask`."""
        self.status_icon = np.array(
            [
                atlas.sprite_ids.get(f"status_{status.id}", atlas.sprite_ids[status.sprite])
                for status in catalog.statuses
            ],
            np.int32,
        )
        """Falls back to the status's own sprite if the atlas has no `status_<id>` sprite."""

        loot = [
            *LOOT_APPEARANCE.values(),
            *((consumable.sprite, CONSUMABLE_SIZE, CONSUMABLE_COLOUR) for consumable in catalog.consumables),
        ]
        self.loot_sprite = get_sprite_ids([sprite for sprite, _, _ in loot])
        self.loot_size = np.array([size for _, size, _ in loot], np.float32)
        self.loot_colour = pack_colours(Colour.from_hex(colour) for _, _, colour in loot)
