"""Generates the waves after the campaign from the run's seed."""

from functools import lru_cache

from game.content.catalog import Catalog
from game.content.records.hordes import MAX_HORDE_SIZE, Horde, HordeMember
from game.content.records.waves import MAX_WAVE_SPAWNS, SpawnGroup, Wave
from game.core.random import RandomStream

SWARMER_GROUPS = (0.6, 0, 0.9), (0.3, 0.12, 0), (0.55, 0.4, 0), (1.0, 0.68, 0)
"""Used if the campaign has no horde. Per group: its fraction of `surge`, its start and its duration."""
SWARMER_WEIGHTS = 3, 2, 1
SPECIALIST_GROUP_COUNT = 4
MAX_GROUP_SIZE = MAX_WAVE_SPAWNS // 10


@lru_cache(maxsize=4)
def generate_endless_wave(catalog: Catalog, seed: int, wave_number: int) -> Wave:
    """Return endless wave `wave_number`, using the enemy kinds that appear in the campaign."""
    rules, depth, rng = (
        catalog.rules.endless,
        wave_number - len(catalog.waves),
        RandomStream(seed, "endless", wave_number),
    )
    campaign_enemies = {
        name: catalog.enemies[name] for wave in catalog.waves for name in wave.count_enemies()
    }
    specialists, elites, bosses = (
        [
            name
            for name, enemy in campaign_enemies.items()
            if enemy.rank == rank and name not in rules.swarmers
        ]
        for rank in ("normal", "elite", "boss")
    )

    def create_group(name: str, count: float, start_fraction: float, duration_fraction: float) -> SpawnGroup:
        """Return a spawn group. `start_fraction` and `duration_fraction` are relative to the wave."""
        count = min(max(round(count), 1), MAX_GROUP_SIZE)
        return SpawnGroup(
            enemy_id=name,
            count=count,
            spawn_mode="perimeter" if duration_fraction else "instant",
            delay_sec=start_fraction * rules.duration_sec,
            interval_sec=duration_fraction * rules.duration_sec / count,
        )

    surge_size = rules.surge.evaluate_at(depth)
    groups: list[SpawnGroup] = []
    if not (horde := _generate_horde(catalog, rng, surge_size)):
        groups += (
            create_group(rng.choose_item(rules.swarmers), surge_size * size_fraction, *interval)
            for size_fraction, *interval in SWARMER_GROUPS
        )
    for index in range(SPECIALIST_GROUP_COUNT if specialists else 0):
        groups.append(
            create_group(rng.choose_item(specialists), rules.specialists.evaluate_at(depth), 0.1 * index, 0.5)
        )
    if elites:
        groups.append(create_group(rng.choose_item(elites), rules.elites.evaluate_at(depth), 0.1, 0.6))
    if has_boss := bool(bosses) and depth % rules.boss_every == 0:
        groups.append(create_group(rng.choose_item(bosses), 1, 0.05, 0))
    return Wave(
        wave_num=wave_number,
        duration_sec=rules.duration_sec,
        is_boss_wave=has_boss,
        spawn_groups=tuple(groups),
        horde=horde,
        clear_condition="kill_boss" if has_boss else "kill_all",
        arena=rules.arena,
    )


def _generate_horde(catalog: Catalog, rng: RandomStream, peak_count: float) -> Horde | None:
    """Return a horde of swarmers with the intensity and streams of a random campaign wave, if any has one."""
    rules = catalog.rules.endless
    templates = [(wave, wave.horde) for wave in catalog.waves if wave.horde and not wave.is_boss_wave]
    if not templates:
        return None
    wave, horde = rng.choose_item(templates)
    time_scale = rules.duration_sec / wave.duration_sec
    return horde.model_copy(
        update={
            "size": min(max(int(peak_count / (horde.peak_point[1] or 1)), 1), MAX_HORDE_SIZE),
            "mix": tuple(
                HordeMember(enemy_id=rng.choose_item(rules.swarmers), weight=weight)
                for weight in SWARMER_WEIGHTS
            ),
            "intensity": tuple((seconds * time_scale, multiplier) for seconds, multiplier in horde.intensity),
        }
    )
