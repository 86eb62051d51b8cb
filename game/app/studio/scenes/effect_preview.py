"""Previews one effect or feedback preset in a loop, with bodies arranged for its placement."""

from cmath import phase, rect

import numpy as np

from game.app.scenes.arena_scene import ArenaScene
from game.app.services.context import AppContext
from game.app.studio.scenes.scene import ARENA_CENTRE, PreviewScene, create_preview_battle
from game.content.records.bindings import Binding
from game.content.records.effects import Effect
from game.core.clock import TICK_SECONDS
from game.gfx.colour import pack_hex_colour
from game.sim.state.battle import Battle
from game.sim.state.events import Events
from game.view.battle_view import DEFAULT_BINDING
from game.view.resources.signals import HERO_BODY_ID, Signal

ORBITS = {
    "socket": ((0, 70),),
    "world": ((-130 + 40j, 0),),
    "target": ((-130 + 40j, 0), (0, 16)),
    "link": ((-20 + 80j, 0), (110, 36), (-110, 48)),
    "screen": ((0, 70), (140, 36), (-140, 48)),
}
"""The centre and radius of each body's circular path, by placement. The hero's is first."""
RADIANS_PER_TICK = 0.03
REPEAT_DELAY_SECONDS, MAX_WAIT_SECONDS = 0.3, 2
FEEDBACK_INTERVAL_SECONDS = 1.6


class EffectPreviewScene(PreviewScene):
    VIEW_SIZE = 440, 300

    def __init__(self, app_context: AppContext) -> None:
        super().__init__(app_context)
        self.kind, self.record_id = "effects", app_context.resources.catalog.effects.records[0].id
        self.binding_id: str | None = None
        """The binding that supplies the socket, params and lifecycle."""
        self.colour, self.scale, self.should_repeat = "#FFC83D", 1.0, True
        """`colour` and `scale` are those of the triggering signal."""
        self._next_play_time: float | None = 0

    @property
    def effect(self) -> Effect | None:
        effects = self.app_context.resources.catalog.effects
        return (
            effects[self.record_id] if self.kind == "effects" and self.record_id in effects.indices else None
        )

    @property
    def bindings(self) -> list[Binding]:
        field = "effect" if self.kind == "effects" else "feedback"
        return [
            binding
            for binding in self.app_context.resources.catalog.bindings
            if getattr(binding, field) == self.record_id
        ]

    def select_record(self, kind: str, record_id: str) -> None:
        self.kind, self.record_id, self.binding_id = kind, record_id, None
        self.restart_battle()

    def schedule_playback(self) -> None:
        self._next_play_time = 0

    @property
    def _placement(self) -> str:
        return self.effect.placement if self.effect else "screen"

    def _create_battle(self) -> Battle:
        catalog, enemy_count = self.app_context.resources.catalog, len(ORBITS[self._placement]) - 1
        enemy = max(
            (candidate for candidate in catalog.enemies if candidate.rank == "normal"),
            key=lambda candidate: -abs(candidate.size - 60),
        )
        battle = create_preview_battle(catalog, *[enemy.id] * enemy_count)
        self._move_bodies(battle)
        self._move_bodies(battle)
        self.schedule_playback()
        return battle

    def _run_tick(self, arena: ArenaScene) -> Events:
        self._move_bodies(arena.battle)
        effect_player = arena.view.effect_player
        if self._next_play_time is not None and effect_player.time >= self._next_play_time:
            self._next_play_time = effect_player.time + self._play_effect(arena)
            self._next_play_time = self._next_play_time if self.should_repeat else None
        return Events()

    def _move_bodies(self, battle: Battle) -> None:
        battle.tick += 1
        hero, enemies, angle = battle.player.hero, battle.enemies, battle.tick * RADIANS_PER_TICK
        hero_position, *enemy_points = (
            ARENA_CENTRE + centre + rect(radius, angle * (-1) ** index)
            for index, (centre, radius) in enumerate(ORBITS[self._placement])
        )
        displacement = hero_position - complex(hero.x, hero.y)
        hero.x, hero.y, hero.step_x, hero.step_y = (
            hero_position.real,
            hero_position.imag,
            displacement.real,
            displacement.imag,
        )
        facing = displacement / abs(displacement) if displacement else 1 + 0j
        hero.facing_x, hero.facing_y = facing.real, facing.imag
        enemy_positions = np.array(enemy_points, complex)
        enemies.step_x[:], enemies.step_y[:] = (
            enemy_positions.real - enemies.x,
            enemy_positions.imag - enemies.y,
        )
        enemies.x[:], enemies.y[:] = enemy_positions.real, enemy_positions.imag

    def _play_effect(self, arena: ArenaScene) -> float:
        """Play the effect or feedback preset and return the seconds until the next playback."""
        effect_player, effect = arena.view.effect_player, self.effect
        if effect is None:
            if self.record_id in self.app_context.resources.catalog.feedback.indices:
                effect_player.play_feedback(self.record_id)
            return FEEDBACK_INTERVAL_SECONDS
        binding = self._resolve_binding(effect)
        effect_player.play_effect(effect, binding, self._build_signal(arena.battle), arena.battle)
        if binding.lifecycle == "follow":
            return max(effect.every_sec, TICK_SECONDS)
        lifetimes = (
            component.life_sec
            for component in (*effect.bursts, *effect.strands, effect.wash, effect.pulse)
            if component
        )
        return min(max(lifetimes), MAX_WAIT_SECONDS) + REPEAT_DELAY_SECONDS * self._speed

    def _resolve_binding(self, effect: Effect) -> Binding:
        bindings = self.bindings
        if selected_binding := next((binding for binding in bindings if binding.id == self.binding_id), None):
            return selected_binding
        # Use the effect's default params with its first binding.
        default_binding = bindings[0] if bindings else DEFAULT_BINDING
        socket = default_binding.socket if effect.placement == "socket" else None
        return default_binding.model_copy(update={"params": {}, "socket": socket})

    def _build_signal(self, battle: Battle) -> Signal:
        hero, enemies, placement = battle.player.hero, battle.enemies, self._placement
        signal = Signal(
            "cast",
            "",
            np.array([ARENA_CENTRE.real]),
            ARENA_CENTRE.imag,
            pack_hex_colour(self.colour),
            self.scale,
        )
        if placement == "socket":
            aim_angle = phase(complex(hero.facing_x, hero.facing_y))
            return signal._replace(x=np.array([hero.x]), y=hero.y, angle=aim_angle, body=HERO_BODY_ID)
        if placement in ("target", "link"):
            signal = signal._replace(x=enemies.x[:1].copy(), y=float(enemies.y[0]), body=int(enemies.id[0]))
        if placement == "link":
            start = float(enemies.x[1]), float(enemies.y[1])
            return signal._replace(from_x=start[0], from_y=start[1], from_body=int(enemies.id[1]))
        return signal
