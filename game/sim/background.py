"""Hands the work of later systems to other threads, once enemy positions are final for the tick."""

from functools import partial

from game.core.parallel import Task, get_thread_count
from game.sim.enemies.separation import compute_separation
from game.sim.shots.collisions import compute_query_radius
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickContext

MIN_ENEMY_COUNT, MIN_SHOT_COUNT = 8192, 16_384
"""With fewer, numpy calls are so short that threads mostly wait for the GIL."""


def start_background_tasks(battle: Battle, context: TickContext) -> None:
    """Changes no state: each task computes what its system would otherwise compute itself."""
    if len(battle.enemies) < MIN_ENEMY_COUNT or len(battle.shots) < MIN_SHOT_COUNT or get_thread_count() == 1:
        return
    # The task gets views of the columns, whose length is fixed even if shots merge while it runs.
    context.enemy_index.prefetch_grids(partial(compute_query_radius, battle.shots.speed, battle.shots.radius))
    context.separation_task = Task(partial(compute_separation, battle.enemies, battle.tick))
