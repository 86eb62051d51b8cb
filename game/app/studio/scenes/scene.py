"""The base class of the studio's scenes: the game's arena view with a pannable, zoomable camera."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from game.app.scenes.arena_scene import ArenaScene
from game.app.services.battle_theme import build_battle_theme
from game.app.services.context import AppContext
from game.content.catalog import Catalog
from game.core.random import RandomStream
from game.gfx.camera import Box, Camera
from game.sim.enemies.spawning import spawn_enemies
from game.sim.state.battle import Battle, Loadout, create_battle
from game.sim.state.events import Events
from game.view.camera_controller import CameraController

ARENA_SIZE = 4000.0
ARENA_CENTRE = complex(ARENA_SIZE, ARENA_SIZE) / 2
"""Points are represented as complex numbers."""
ZOOM_RANGE = 0.3, 8


class PreviewCameraController(CameraController):
    def __init__(self, battle: Battle, catalog: Catalog, scene: PreviewScene) -> None:
        super().__init__(battle, catalog)
        self._scene = scene

    def build_camera(self, battle: Battle, viewport: Box, zoom: float = 1) -> Camera:
        scene = self._scene
        if scene.VIEW_SIZE:
            self._framing.x, self._framing.y = ARENA_CENTRE.real, ARENA_CENTRE.imag
        camera = super().build_camera(battle, scene.viewport, zoom)
        if scene.VIEW_SIZE:
            fit_scale = min(scene.viewport[2] / scene.VIEW_SIZE[0], scene.viewport[3] / scene.VIEW_SIZE[1])
            camera = replace(camera, scale=zoom * fit_scale)
        return replace(
            camera,
            x=camera.x + scene.pan_offset.real,
            y=camera.y + scene.pan_offset.imag,
            scale=camera.scale * scene.zoom,
        )


class PreviewScene(ABC):
    VIEW_SIZE: tuple[float, float] | None = None
    """The area around the arena centre that a fixed camera shows. None uses the game's camera."""

    def __init__(self, app_context: AppContext) -> None:
        self.app_context, self.wave = app_context, 1
        self.viewport: Box = app_context.ui_host.viewport
        self.zoom, self.pan_offset = 1.0, 0j
        self.look_override: str | None = None
        """Overrides the post-processing look that the battle selects."""
        self._arena: ArenaScene | None = None
        self._catalog = app_context.resources.catalog
        self._speed = 1.0
        """Scales the pause between repeats, so that slow motion does not lengthen it."""

    @property
    def arena(self) -> ArenaScene:
        """The arena scene, created lazily and synchronised with the current catalog."""
        previous_catalog, self._catalog = self._catalog, self.app_context.resources.catalog
        if self._arena and previous_catalog is not self._catalog:
            # A studio edit replaces only the edited table, so a new enemy table means a full reload.
            self._sync_content(
                self._arena, is_full_reload=previous_catalog.enemies is not self._catalog.enemies
            )
        if self._arena is None:
            battle = self._create_battle()
            self._arena = ArenaScene(
                self.app_context,
                battle,
                build_battle_theme(self.app_context.resources.catalog, wave=self.wave),
            )
            self._arena.camera_controller = PreviewCameraController(battle, self._catalog, self)
        return self._arena

    def restart_battle(self) -> None:
        self._arena = None

    def update(self, seconds: float, speed: float) -> None:
        arena, self._speed = self.arena, speed
        if self.look_override in self._catalog.looks.indices:
            arena.view.effect_player.screen_effects.look_id = self.look_override
        arena.update(seconds, lambda: self._run_tick(arena), speed)

    def draw(self) -> None:
        self.arena.draw()

    def apply_zoom(self, factor: float) -> None:
        self.zoom = min(max(self.zoom * factor, ZOOM_RANGE[0]), ZOOM_RANGE[1])

    def world_to_screen(self, point: complex) -> complex:
        """Return the world `point` in pixels from the scene's top left corner."""
        camera = self.arena.camera
        return (point - complex(camera.x, camera.y)) * camera.scale + complex(*self.viewport[2:]) / 2

    @abstractmethod
    def _create_battle(self) -> Battle: ...

    @abstractmethod
    def _run_tick(self, arena: ArenaScene) -> Events | None: ...

    def _sync_content(self, arena: ArenaScene, is_full_reload: bool) -> None:
        if is_full_reload:
            self.restart_battle()


def create_preview_battle(catalog: Catalog, *enemy_ids: str) -> Battle:
    """Return a battle with an unarmed hero and `enemy_ids`, all at the arena centre."""
    battle = create_battle(catalog, RandomStream("studio"), Loadout(), (ARENA_SIZE, ARENA_SIZE))
    if enemy_ids:
        positions = np.full(len(enemy_ids), ARENA_SIZE / 2)
        spawn_enemies(
            battle,
            catalog,
            np.array([catalog.enemies.index(enemy_id) for enemy_id in enemy_ids]),
            positions,
            positions,
        )
        # Skip the spawn animation.
        battle.tick += 60
    return battle
