"""Builds each frame's camera from the framing, the interpolated hero position and the screen shake."""

from math import sin

from game.campaign.camera_framing import VIEW_AREA, CameraFraming, approach_target
from game.content.catalog import Catalog
from game.gfx.camera import Box, Camera
from game.sim.state.battle import Battle

SHAKE_DECAY_RATE = 8
"""An exponential rate, per second."""
MAX_SHAKE = 14


def interpolate_hero_position(battle: Battle, interpolation_alpha: float) -> tuple[float, float]:
    hero = battle.player.hero
    return hero.x - hero.step_x * (1 - interpolation_alpha), hero.y - hero.step_y * (1 - interpolation_alpha)


class CameraController:
    def __init__(self, battle: Battle, catalog: Catalog) -> None:
        self._framing = CameraFraming(battle, catalog)
        self._shake = 0.0
        self._time = 0.0

    def add_shake(self, amplitude_px: float) -> None:
        self._shake = min(max(self._shake, amplitude_px), MAX_SHAKE)

    def update(self, battle: Battle, interpolation_alpha: float, seconds: float) -> None:
        self._time += seconds
        self._framing.follow_position(
            battle, *interpolate_hero_position(battle, interpolation_alpha), seconds
        )
        self._shake = approach_target(self._shake, 0, SHAKE_DECAY_RATE * seconds)

    def build_camera(self, battle: Battle, viewport: Box, zoom: float = 1) -> Camera:
        scale = zoom * self._framing.zoom * (viewport[2] * viewport[3] / VIEW_AREA) ** 0.5
        x, y = self._framing.compute_centre(battle, viewport[2] / scale / 2, viewport[3] / scale / 2)
        shake_x, shake_y = self._shake * sin(self._time * 91), self._shake * sin(self._time * 73 + 1)
        return Camera(x + shake_x, y + shake_y, scale, viewport)
