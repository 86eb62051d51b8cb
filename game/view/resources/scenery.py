"""Draws the arena in a region's style: ground, water, decals, walls and border."""

from dataclasses import replace
from typing import Any

import numpy as np

from game.content.records.arenas import ORNAMENT, PILLAR, WALL, WATER, Arena, Region
from game.core.arrays import Array
from game.core.terrain import TILE_SIZE
from game.gfx.camera import Camera
from game.gfx.colour import Colour
from game.gfx.device import Device
from game.gfx.shader_quad import TexturedQuad, TilePatches
from game.gfx.sprites import DEFAULT_STYLE, SpriteBatch, SpriteLayer, pack_sprites

AREA_PER_DECAL = 22_000
BORDER_SPACING, BORDER_SIZE = 120, 230
BORDER_ROW_OFFSETS = 190, 78
"""The distance of each border row from the arena, back row first."""
UPRIGHT_TILES = ((WALL, 96, 12), (PILLAR, 104, 26), (ORNAMENT, 52, 10))
"""Per tile type: its symbol, its sprite size and the sprite's offset above the tile centre."""
SWAY_AMPLITUDE = 0.2
GROUND_CELL_PX, MIN_GROUND_CELLS = 64, 4


class Scenery:
    """Shared by all battle views, and regenerated when the region, arena or size changes."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._decal_layer = SpriteLayer(device)
        self._border_layers = [SpriteLayer(device) for _ in BORDER_ROW_OFFSETS]
        self.upright_sprites = pack_sprites()
        """The walls, pillars and ornaments, which are depth-sorted with the enemies."""
        self._water = TilePatches(device, "water.frag")
        self._layout_key: tuple[Region | None, Arena | None, tuple[float, float]] = None, None, (0, 0)

    def set_arena(self, region: Region, arena: Arena | None, size: tuple[float, float]) -> None:
        if (region, arena, size) != self._layout_key:
            if region != self._layout_key[0]:
                self._ground = TexturedQuad(self._device, region.ground, ("ground.vert", "ground.frag"))
            self._layout_key, self._region = (region, arena, size), region
            self._generate_sprites(region, arena, *size)

    def draw_ground(self, camera: Camera, time: float, has_decoration: bool, **uniforms: Any) -> None:
        """Draw the ground, decals and water. `uniforms` are passed to shaders/ground.vert."""
        cells_per_side = max(round(camera.viewport[2] / GROUND_CELL_PX), MIN_GROUND_CELLS)
        self._ground.draw(
            camera.visible_bounds,
            cells_per_side,
            is_filtered=has_decoration,
            use_half_size=not has_decoration and camera.scale < 1,
            u_arena=self._layout_key[2],
            **uniforms,
        )
        if has_decoration:
            self._decal_layer.draw(DEFAULT_STYLE)
        self._water.draw(u_water=Colour.from_hex(self._region.water)[:3], u_time=time)

    def draw_border(self, camera: Camera, time: float, has_decoration: bool) -> None:
        """Draw the border. The back row only fills gaps, and is skipped unless `has_decoration`."""
        left, top, width, height = camera.visible_bounds
        arena_width, arena_height = self._layout_key[2]
        if min(left, top, arena_width - left - width, arena_height - top - height) < BORDER_SIZE / 2:
            for layer in self._border_layers[0 if has_decoration else -1 :]:
                layer.draw(DEFAULT_STYLE, time * 0.2)

    def _generate_sprites(self, region: Region, arena: Arena | None, width: float, height: float) -> None:
        rng = np.random.default_rng(0)

        def build_random_batch(
            x: Array, y: Array, names: tuple[str, ...], size: float, size_variation: float = 0.18
        ) -> SpriteBatch:
            count = len(x)
            sprite = rng.choice([self._device.atlas.sprite_ids[name] for name in names], count)
            sizes = (
                size * rng.uniform(1 - size_variation, 1 + size_variation, count) * rng.choice([-1, 1], count)
            )
            return SpriteBatch(x=x, y=y, sprite=sprite, size=sizes, phase=rng.random(count))

        x, y = rng.random((2, int(width * height / AREA_PER_DECAL))) * [[width], [height]]
        self._decal_layer.set_sprites(build_random_batch(x, y, region.decals, 48))
        sway = SWAY_AMPLITUDE * (region.surface == "soft")
        for layer, margin in zip(self._border_layers, BORDER_ROW_OFFSETS, strict=True):
            positions = _compute_border_positions(width, height, margin)
            x, y = positions + rng.uniform(-14, 14, positions.shape)
            layer.set_sprites(replace(build_random_batch(x, y, region.border, BORDER_SIZE), gait=sway))
        batches = []
        for (tile_symbol, size, y_offset), names in zip(
            UPRIGHT_TILES, (region.walls, (region.sprite,), region.ornaments), strict=True
        ):
            x, y = arena.get_tile_centres(tile_symbol) if arena else np.zeros((2, 0))
            batches.append(build_random_batch(x, y - y_offset, names, size, 0.02))
        self.upright_sprites = pack_sprites(*batches)
        self._water.set_values(arena.get_tile_mask(WATER) if arena else np.zeros((1, 1)), TILE_SIZE)


def _compute_border_positions(width: float, height: float, margin: float) -> Array:
    x_positions, y_positions = (np.arange(-margin, size + margin, BORDER_SPACING) for size in (width, height))
    sides = (
        (x_positions, np.full_like(x_positions, -margin)),
        (np.full_like(y_positions, -margin), y_positions),
        (np.full_like(y_positions, width + margin), y_positions),
        (x_positions, np.full_like(x_positions, height + margin)),
    )
    return np.concatenate(sides, axis=1)
