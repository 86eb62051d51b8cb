"""Selects the hero and the regions with which a battle is drawn."""

from game.campaign.waves.setup import get_region
from game.content.catalog import Catalog
from game.view.battle_view import BattleTheme


def build_battle_theme(catalog: Catalog, hero_id: str = "potato", wave: int = 1) -> BattleTheme:
    return BattleTheme(catalog.heroes[hero_id], get_region(catalog, wave), get_region(catalog, wave - 1))
