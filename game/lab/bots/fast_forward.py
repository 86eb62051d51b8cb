"""Advances a run without simulating most of it, for screenshots of late waves.

Skipped enemies count as killed: their number, health, gold and XP come from the waves' data.
"""

from game.campaign.commands import StartWave
from game.campaign.game import Game
from game.campaign.progression import add_xp, roll_upgrade_choices
from game.campaign.shop.shop import open_shop
from game.campaign.wave_loop import compute_remaining_ticks
from game.campaign.waves.budget import compute_gold_budget, compute_xp_budget
from game.campaign.waves.setup import compute_health_multiplier, get_current_wave
from game.core.arrays import Array, find_rows
from game.core.clock import TICK_SECONDS, seconds_to_ticks
from game.lab.bots.policies import Bot

SHOP_VISIT_COUNT = 4
"""The bot's shopping is the main cost, but a single visit would offer it too few cores."""


class FastForward:
    def __init__(self, game: Game, bot: Bot) -> None:
        self._game, self._bot = game, bot
        self._skipped_health = 0.0

    def skip_to_wave(self, wave: int) -> None:
        """Advance from a shop to the shop before `wave`. The bot shops a few times on the way."""
        run, catalog = self._game.run, self._game.catalog
        first_wave = run.wave
        for visit_index in range(1, SHOP_VISIT_COUNT + 1):
            next_wave = first_wave + (wave - first_wave) * visit_index // SHOP_VISIT_COUNT
            if next_wave == run.wave:
                continue
            while not isinstance(command := self._bot.select_command(self._game), StartWave):
                self._game.apply(command)
            for skipped_wave in range(run.wave, next_wave):
                run.wave = skipped_wave
                self._credit_wave()
            roll_upgrade_choices(run, catalog)
            if run.upgrade_choices:
                run.phase = "upgrade"
            else:
                run.wave, run.pending_upgrade_count = next_wave, 0
                open_shop(run, catalog)
            while run.phase == "upgrade":
                self._game.apply(self._bot.select_command(self._game))

    def skip_ticks(self, tick_count: int) -> None:
        """Advance the clock of the wave in progress. Bosses that were due meanwhile still spawn."""
        run, battle = self._game.run, self._game.run.battle
        assert battle
        schedule = battle.spawn_schedule
        schedule.due_tick -= tick_count
        is_boss = self._game.catalog.enemy_columns.is_boss.take(schedule.kind)
        self._credit_spawns(find_rows((schedule.due_tick < battle.tick) & ~is_boss))
        self._credit_horde(run.phase_ticks * TICK_SECONDS, (run.phase_ticks + tick_count) * TICK_SECONDS)
        run.phase_ticks += tick_count
        run.statistics.elapsed_ticks += tick_count

    def win_wave(self) -> None:
        """Skip the rest of the wave in progress, and kill every enemy until it is won."""
        game, run = self._game, self._game.run
        if run.phase == "wave":
            self.skip_ticks(compute_remaining_ticks(run, game.catalog))
        while run.phase == "wave" and run.battle:
            run.battle.enemies.health[:] = 0
            game.apply(self._bot.select_command(game))

    def credit_skipped_damage(self) -> None:
        """Add the skipped enemies' health to the damage, split among cards as the simulated damage was."""
        statistics = self._game.run.statistics
        if statistics.damage:
            multiplier = 1 + self._skipped_health / statistics.damage
            statistics.damage *= multiplier
            statistics.damage_by_card = {
                card_id: damage * multiplier for card_id, damage in statistics.damage_by_card.items()
            }
            self._skipped_health = 0

    def _credit_wave(self) -> None:
        run, catalog = self._game.run, self._game.catalog
        wave = get_current_wave(run, catalog)
        base_health = sum(group.count * catalog.enemies[group.enemy_id].health for group in wave.spawn_groups)
        self._credit_kills(
            sum(group.count for group in wave.spawn_groups),
            base_health * compute_health_multiplier(catalog, run.wave),
            compute_gold_budget(catalog, run.wave),
            compute_xp_budget(catalog, run.wave),
        )
        self._credit_horde(0, wave.duration_sec)
        run.statistics.elapsed_ticks += seconds_to_ticks(wave.duration_sec)
        run.pending_upgrade_count += 1

    def _credit_horde(self, start_seconds: float, end_seconds: float) -> None:
        """Credit the horde's spawn capacity between the two times. Its loot is part of the wave's budget."""
        run, catalog = self._game.run, self._game.catalog
        if horde := get_current_wave(run, catalog).horde:
            count = int(
                horde.compute_spawn_capacity(end_seconds) - horde.compute_spawn_capacity(start_seconds)
            )
            shares = horde.compute_shares(start_seconds)
            mean_health = sum(share * catalog.enemies[name].health for name, share in shares.items())
            self._credit_kills(
                count, count * mean_health * compute_health_multiplier(catalog, run.wave), 0, 0
            )

    def _credit_spawns(self, rows: Array) -> None:
        battle = self._game.run.battle
        assert battle
        schedule = battle.spawn_schedule
        base_health = float(self._game.catalog.enemy_columns.health.take(schedule.kind[rows]).sum())
        self._credit_kills(
            len(rows),
            base_health * battle.player.stats["enemy_health"],
            int(schedule.gold[rows].sum()),
            int(schedule.xp[rows].sum()),
        )
        schedule.remove(rows)

    def _credit_kills(self, kill_count: int, health: float, gold: int, xp: int) -> None:
        run = self._game.run
        self._skipped_health += health
        run.statistics.kill_count += kill_count
        run.statistics.gold += gold
        run.gold += gold
        add_xp(run, self._game.catalog, xp)
