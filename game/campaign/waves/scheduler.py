"""Decides which enemies a wave spawns, and when."""

from dataclasses import dataclass
from math import tau

import numpy as np

from game.content.catalog import Catalog
from game.content.records.waves import SpawnGroup, Wave
from game.core.arrays import Array
from game.core.clock import TICKS_PER_SECOND, seconds_to_ticks
from game.sim.state.battle import MAX_SPEED_MULTIPLIER, Battle, HordeState

MAX_DELAY_TICKS = 2**30
"""Keeps a due tick within int32."""


def compute_speed_multiplier(catalog: Catalog, wave: Wave) -> float:
    """Return the speed multiplier of the enemies in `wave`, other than bosses."""
    if not wave.horde:
        return 1.0
    return min(catalog.rules.horde.speed.evaluate_at(wave.wave_num), MAX_SPEED_MULTIPLIER)


@dataclass(frozen=True, slots=True)
class SpawnScheduler:
    """Adds rows to `battle.schedule`. All its state is in `battle`, so it may be created on any tick."""

    battle: Battle
    catalog: Catalog
    wave: Wave

    def schedule_initial_spawns(self) -> None:
        """Start the horde, and schedule the groups with delays that count from the end of the intro."""
        if horde := self.wave.horde:
            self.battle.horde = HordeState(
                peak_count=min(horde.peak_count, self.battle.max_enemies),
                stream_angle=tau * self.battle.rng.next_float(),
                speed_multiplier=compute_speed_multiplier(self.catalog, self.wave),
            )
        for group in self.wave.spawn_groups:
            self._schedule_group(group, seconds_to_ticks(self.catalog.rules.waves.intro_sec))

    def update(self, *, repeats_spawn_groups: bool) -> None:
        """Schedule reinforcements if `repeats_spawn_groups` is true and the spawn schedule is empty.

        Called at the end of each tick of the "wave" phase.
        """
        if repeats_spawn_groups and not self.battle.spawn_schedule:
            self.schedule_reinforcements()

    def schedule_reinforcements(self) -> None:
        """Schedule the groups of normal rank again, without loot, so a longer wave pays no more."""
        for group in self.wave.spawn_groups:
            if self.catalog.enemies[group.enemy_id].rank == "normal":
                self._schedule_group(group, self.battle.tick)

    def _schedule_group(self, group: SpawnGroup, start_tick: int) -> None:
        is_clustered = group.spawn_mode == "cluster"
        interval_seconds = 0 if group.spawn_mode == "instant" else group.interval_sec
        delay_seconds = group.delay_sec + interval_seconds * np.arange(group.count)
        self.battle.spawn_schedule.add(
            group.count,
            kind=self.catalog.enemies.index(group.enemy_id),
            affixes=self._select_affix_masks(group),
            due_tick=start_tick + np.rint(delay_seconds * TICKS_PER_SECOND).clip(0, MAX_DELAY_TICKS),
            spawn_angle=self.battle.rng.sample_angles(1 if is_clustered else group.count),
            is_clustered=is_clustered,
        )

    def _select_affix_masks(self, group: SpawnGroup) -> Array | int:
        """Return the mask of `group.affixes`, or a random mask per elite if that field is None."""
        catalog = self.catalog
        if group.affixes is not None or catalog.enemies[group.enemy_id].rank != "elite":
            return catalog.affixes.compute_mask(group.affixes or ())
        affix_count = int(catalog.rules.waves.affixes.evaluate_at(self.wave.wave_num))
        sort_keys = self.battle.rng.sample_uniform(group.count * len(catalog.affixes)).reshape(
            group.count, -1
        )
        return (1 << sort_keys.argsort(kind="stable")[:, :affix_count]).sum(axis=1)
