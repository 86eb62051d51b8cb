"""The entity counts of a stress scene, and their limits."""

from typing import NamedTuple

MAX_BULLET_COUNT, MAX_ENEMY_COUNT = 2_000_000, 200_000


class Load(NamedTuple):
    bullet_count: int
    enemy_count: int
