"""Builds the player's tick input, converting the mouse position to a world-space aim offset."""

from dataclasses import replace

from game.app.platform.controls import Controls
from game.app.scenes.arena_scene import ArenaScene
from game.sim.state.tick_context import TickInput


def read_tick_input(controls: Controls, arena: ArenaScene) -> TickInput:
    tick_input = controls.poll_tick_input()
    is_mouse_aiming = controls.is_mouse_aim_enabled and not controls.is_using_gamepad
    return (
        replace(tick_input, aim=arena.compute_hero_offset(controls.pointer))
        if is_mouse_aiming
        else tick_input
    )
