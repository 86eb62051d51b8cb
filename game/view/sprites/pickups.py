"""Draws the pickups straight from their pool's columns. shaders/instance_pickup.glsl animates them."""

from game.gfx.data_texture import DataTexture, LookupTable
from game.gfx.device import Device, InstancedQuads
from game.gfx.shaders import COLUMNS_UNIT
from game.gfx.sprite_linking import PICKUP_SOURCE
from game.gfx.sprites import DEFAULT_STYLE, draw_sprites
from game.sim.state.battle import Battle
from game.view.resources.sprite_tables import SpriteTables


class PickupLayer:
    def __init__(self, device: Device) -> None:
        self._device, self._quads = device, InstancedQuads(device, PICKUP_SOURCE, "sprite.frag")
        self._columns, self._table = DataTexture(device, COLUMNS_UNIT), LookupTable(device)

    def draw(
        self,
        battle: Battle,
        sprite_tables: SpriteTables,
        time: float,
        interpolation_alpha: float,
        reduced_flashing: bool,
    ) -> None:
        """Draw the pickups, which blink before expiry, or fade if `reduced_flashing`."""
        if not (pickups := battle.pickups):
            return
        self._columns.upload_columns(
            *(pickups.x, pickups.y, pickups.step_x, pickups.step_y),
            *(pickups.loot, pickups.value, pickups.spawn_tick, pickups.expiry_tick),
        )
        self._table.set_columns(sprite_tables.loot_sprite, sprite_tables.loot_size)
        self._columns.bind_texture()
        self._table.bind_texture()
        draw_sprites(
            self._device,
            self._quads,
            len(pickups),
            DEFAULT_STYLE,
            time,
            interpolation_alpha,
            u_instance_row_count=len(pickups),
            u_pickup_tick=battle.tick,
            u_pickup_tick_fraction=interpolation_alpha,
            u_pickup_fades=reduced_flashing,
        )
