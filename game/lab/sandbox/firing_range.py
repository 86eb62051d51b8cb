"""A small battle against dummies that previews a wand's behaviour."""

import numpy as np

from game.content.catalog import Catalog
from game.content.records.conditions import MoveEvent
from game.core.random import RandomStream
from game.lab.sandbox.move_simulation import MoveSimulation
from game.sim.enemies.spawning import spawn_enemies
from game.sim.state.battle import Loadout, create_battle
from game.sim.state.events import Cue, Events
from game.sim.state.tick_context import TickInput
from game.sim.tick import SYSTEMS, run_tick

ARENA_SIZE = 900, 600
HERO_POSITION = 230, 300
TARGET_POSITIONS = np.array([(470, 300), (560, 262), (572, 338), (660, 296)], np.float32)
VIEW_CENTRE, VIEW_WIDTH = (450, 292), 540
TIME_TO_KILL_SECONDS = 1.2
"""The approximate time to kill a target, so that on-kill effects are also visible."""

RESPAWN_INTERVAL_TICKS = 50
MAX_SHOT_COUNT = 200
"""More shots would be indistinguishable in the small preview. Above the limit, equal shots merge."""

MAX_MOVE_INTERVAL_SECONDS = 2
CUE_BY_MOVE_EVENT: dict[MoveEvent, tuple[str, str]] = {
    "dash": ("clip_began", "dash"),
    "dodge": ("dodge", ""),
    "parry": ("parry", ""),
    "swing": ("swing", "slash_1"),
    "landing": ("landed", ""),
    "shield_break": ("shield_broken", ""),
    "skill": ("hero_roared", ""),
}
"""The name and subject of the cue that displays each simulated move."""
CUE_SIZE = 100


class FiringRange:
    def __init__(self, catalog: Catalog, loadout: Loadout, dps: float) -> None:
        self.catalog, self.loadout = catalog, loadout
        self.battle = create_battle(catalog, RandomStream("range"), loadout, ARENA_SIZE)
        self.battle.player.hero.x, self.battle.player.hero.y = map(float, HERO_POSITION)
        self.battle.max_shots = MAX_SHOT_COUNT
        self._systems = MoveSimulation(self.battle, catalog, MAX_MOVE_INTERVAL_SECONDS).insert_into(SYSTEMS)
        self._target_health = max(dps * TIME_TO_KILL_SECONDS, 1)
        self._respawn_targets()

    def advance_tick(self) -> Events:
        if self.battle.tick % RESPAWN_INTERVAL_TICKS == 0:
            self._respawn_targets()
        events = run_tick(self.battle, self.catalog, TickInput(), self._systems)
        events.cues += [
            Cue(*CUE_BY_MOVE_EVENT[event], *HERO_POSITION, size=CUE_SIZE) for event in events.moves
        ]
        return events

    def _respawn_targets(self) -> None:
        enemies = self.battle.enemies
        is_at_target = (abs(enemies.x - TARGET_POSITIONS[:, :1]) < 5) & (
            abs(enemies.y - TARGET_POSITIONS[:, 1:]) < 5
        )
        x, y = TARGET_POSITIONS[~is_at_target.any(axis=1)].T
        rows = spawn_enemies(
            self.battle, self.catalog, np.full(len(x), self.catalog.enemies.index("dummy")), x, y
        )
        enemies.health[rows] = enemies.max_health[rows] = self._target_health
