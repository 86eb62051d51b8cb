"""Turns homing shots towards enemies."""

import numpy as np

from game.content.records.shots import ShotFeature
from game.core.arrays import ZERO, Rows, find_rows, gather
from game.core.parallel import map_blocks
from game.core.spatial.coarse_grid import CoarseGrid
from game.core.vectors import compute_length
from game.sim.state.battle import Battle
from game.sim.state.tick_context import TickContext

RETARGET_TICKS = 16
BEAM_TURN_MULTIPLIER = 40
"""A beam exists for one tick, so its turn rate is multiplied by this factor."""

BLOCK_SIZE = 65_536
"""Homing shots per block. Larger temporary arrays exceed the CPU cache."""


def update_homing(battle: Battle, context: TickContext) -> None:
    if not battle.enemies or not len(homing_rows := find_rows(battle.shots.turn_rate > ZERO)):
        return
    grid = context.enemy_index.prepare_nearest_queries()

    def steer_block(block: slice) -> None:
        _steer_shots(battle, grid, homing_rows[block], (battle.tick - block.start) % RETARGET_TICKS)

    map_blocks(steer_block, len(homing_rows), BLOCK_SIZE)


def _steer_shots(battle: Battle, grid: CoarseGrid, rows: Rows, first_retarget_index: int) -> None:
    shots, enemies = battle.shots, battle.enemies
    x, y = gather(shots.x, rows), gather(shots.y, rows)
    target_id, target = gather(shots.target_id, rows), gather(shots.target_row, rows).astype(np.intp)
    has_target = enemies.id.take(target, mode="clip") == target_id
    speed, steering = gather(shots.speed, rows), gather(shots.turn_rate, rows)

    # Shots that lost their target search immediately. The others search in round-robin order.
    should_retarget = target_id.astype(np.bool_) & ~has_target
    should_retarget[first_retarget_index::RETARGET_TICKS] = True
    if battle.specs.has_feature(ShotFeature.BEAM):
        beams = battle.specs.beam.take(gather(shots.spec, rows))
        should_retarget |= beams
        steering[beams] *= BEAM_TURN_MULTIPLIER
    if len(indices := find_rows(should_retarget)):
        retargeted_rows, nearest_rows = rows[indices], grid.find_nearest(x[indices], y[indices])
        has_target[indices] = is_found = nearest_rows >= 0
        shots.target_row[retargeted_rows] = target[indices] = nearest_rows
        shots.target_id[retargeted_rows] = enemies.id[nearest_rows] * is_found

    dx = enemies.x.take(target, mode="clip")
    dx -= x
    dy = enemies.y.take(target, mode="clip")
    dy -= y
    steering *= speed
    steering *= has_target
    steering /= compute_length(dx, dy)
    dx *= steering
    dx += gather(shots.vx, rows)
    dy *= steering
    dy += gather(shots.vy, rows)
    speed /= compute_length(dx, dy)
    shots.vx[rows], shots.vy[rows] = dx * speed, dy * speed
