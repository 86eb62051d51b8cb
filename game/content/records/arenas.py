"""Arenas, which define a battle's tile layout, and regions, which define its art and audio."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, field_validator

from game.content.records.record import Colour, Id, NamedRecord, Record, Reference, WaveNumber
from game.core.arrays import Bools
from game.core.flow_field import FlowField
from game.core.terrain import TILE_SIZE, Terrain

FLOOR, WALL, PILLAR, WATER, ORNAMENT, START = TILE_SYMBOLS = ".#O~*@"
MIN_SIDE_TILES, MAX_SIDE_TILES = 14, 80

SpriteNames = Annotated[tuple[str, ...], Field(min_length=1)]


class Arena(Record):
    map: Annotated[tuple[str, ...], Field(min_length=MIN_SIDE_TILES, max_length=MAX_SIDE_TILES)]
    """A string for each row of tiles."""

    @property
    def size(self) -> tuple[int, int]:
        return len(self.map[0]) * TILE_SIZE, len(self.map) * TILE_SIZE

    @property
    def start_position(self) -> tuple[float, float]:
        (x,), (y,) = self.get_tile_centres(START)
        return float(x), float(y)

    @cached_property
    def terrain(self) -> Terrain:
        return Terrain(self.get_tile_mask(WALL), self.get_tile_mask(PILLAR))

    @cached_property
    def flow_field(self) -> FlowField:
        return FlowField(self.terrain)

    @cached_property
    def water_mask(self) -> Bools:
        """Whether each tile is water, indexed by row-major tile index."""
        return self.get_tile_mask(WATER).ravel()

    def get_tile_mask(self, symbol: str) -> Bools:
        return np.array([list(row) for row in self.map]) == symbol

    def get_tile_centres(self, symbol: str) -> np.ndarray:
        """Return the x and y coordinates of the centres of the tiles marked `symbol`."""
        return ((np.argwhere(self.get_tile_mask(symbol)).T[::-1] + 0.5) * TILE_SIZE).astype(np.float32)

    @field_validator("map")
    @classmethod
    def _validate_map(cls, rows: tuple[str, ...]) -> tuple[str, ...]:
        if not MIN_SIDE_TILES <= len(rows[0]) <= MAX_SIDE_TILES:
            raise ValueError(f"rows must be from {MIN_SIDE_TILES} to {MAX_SIDE_TILES} tiles long")
        for row_index, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise ValueError(f"row {row_index} has {len(row)} tiles, but row 0 has {len(rows[0])}")
            if unknown_symbols := set(row) - set(TILE_SYMBOLS):
                raise ValueError(
                    f"row {row_index} has the unknown tile "
                    f"'{min(unknown_symbols)}' (use {' '.join(TILE_SYMBOLS)})"
                )
        if "".join(rows).count(START) != 1:
            raise ValueError(f"mark the hero's start with exactly one {START}")
        if unreachable_tiles := _find_unreachable_tiles(rows):
            row_number, column = min(unreachable_tiles)
            raise ValueError(
                f"row {row_number}, column {column} is sealed off: what spawns there could not reach the hero"
            )
        return rows


def _find_unreachable_tiles(rows: tuple[str, ...]) -> set[tuple[int, int]]:
    """Return the open tiles with no path to the start tile. Enemies may spawn on any open tile."""
    unvisited = {
        (y, x) for y, row in enumerate(rows) for x, tile in enumerate(row) if tile not in (WALL, PILLAR)
    }
    frontier = {(y, row.index(START)) for y, row in enumerate(rows) if START in row}
    while frontier:
        unvisited -= frontier
        frontier = unvisited & {
            neighbour for y, x in frontier for neighbour in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1))
        }
    return unvisited


class Region(NamedRecord):
    """The art and audio of a range of waves. `sprite` is the pillar sprite."""

    KEY_PREFIX = "REGION"

    from_wave: WaveNumber
    arena: Id
    light: Colour
    water: Colour
    ground: str
    """The name of a tileable ground texture."""
    surface: Literal["soft", "stone"]
    music: str = "battle"
    ambience: str | None = None
    walls: SpriteNames
    ornaments: SpriteNames
    decals: SpriteNames
    border: SpriteNames

    def iterate_references(self) -> Iterator[Reference]:
        yield from super().iterate_references()
        yield "arena", "arena", self.arena
        yield "ground", "picture", self.ground
        yield "music", "tune", self.music
        if self.ambience:
            yield "ambience", "ambience", self.ambience
        for field in ("walls", "ornaments", "decals", "border"):
            yield from ((field, "sprite", name) for name in getattr(self, field))
