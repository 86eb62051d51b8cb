"""Previews the selected sprite as the hero's weapon or as an enemy beside the hero."""

from game.app.scenes.arena_scene import ArenaScene
from game.app.studio.scenes.scene import PreviewScene, create_preview_battle
from game.sim.state.battle import Battle
from game.sim.state.events import Events


class SpritePreviewScene(PreviewScene):
    VIEW_SIZE = 420, 130
    sprite = ""

    def _create_battle(self) -> Battle:
        catalog = self.app_context.resources.catalog
        enemies = [enemy for enemy in catalog.enemies if enemy.sprite == self.sprite][:1]
        battle = create_preview_battle(catalog, *(enemy.id for enemy in enemies))
        for enemy in enemies:
            battle.enemies.x += 70 + enemy.size / 2
        for weapon in catalog.weapons:
            if weapon.sprite == self.sprite:
                battle.player.hero.weapons = (weapon.id,) * len(battle.player.hero.weapons)
        return battle

    def _run_tick(self, arena: ArenaScene) -> Events:
        arena.battle.tick += 1
        return Events()
