"""Predicts the hero's wands after a command, and finds the best slot for each offered card."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from game.campaign.commands import Command, CommandRejectedError, SlotAddress
from game.campaign.game import Game
from game.campaign.progression import build_caster, build_loadout
from game.campaign.shop.card_advisor import CardPlacement, evaluate_placements, find_best_placement
from game.campaign.shop.inventory import can_combine, insert_into_deck, iterate_cards
from game.campaign.shop.shop import compute_reroll_price
from game.campaign.shop.undo import copy_for_preview
from game.campaign.waves.scheduler import compute_speed_multiplier
from game.campaign.waves.setup import compute_damage_multiplier, compute_health_multiplier, get_current_wave
from game.content.catalog import Catalog
from game.content.records.enemies import Enemy
from game.content.records.stats import Stats
from game.lab.sandbox.estimates import EstimateCache, TargetEstimates
from game.sim.state.battle import Loadout
from game.wands.casting import CastContext
from game.wands.compiler import compile_deck
from game.wands.deck import Deck, create_card
from game.wands.rating import WandRating, rate_deck

SEARCH_SECONDS_PER_FRAME = 0.001
ESTIMATE_SECONDS_PER_FRAME = 0.003


class Prediction(NamedTuple):
    loadout: Loadout
    caster: CastContext
    ratings: list[WandRating]
    wand_estimates: list[TargetEstimates]
    build_estimates: TargetEstimates
    """Includes the spare wands and the reactions."""


class FusionPair(NamedTuple):
    """A fusion, identified by its card ids."""

    first_card_id: str
    second_card_id: str
    result_card_id: str


class Forecast:
    """Cached predictions, valid until the run changes."""

    def __init__(self, game: Game, estimate_cache: EstimateCache) -> None:
        self._game, self._estimate_cache = game, estimate_cache
        self._predictions: dict[Command | None, Prediction] = {}
        self._ratings: dict[Deck, WandRating] = {}
        self.baseline = self._build_prediction(game)
        offered_card_ids = (offer.id for offer in game.run.offers if offer and offer.category == "card")
        self._searches: dict[str, Iterator[CardPlacement]] = {
            name: evaluate_placements(game.run, self.baseline.caster, create_card(game.catalog, name))
            for name in offered_card_ids
        }
        self._evaluated_fits: dict[str, list[CardPlacement]] = {name: [] for name in self._searches}
        self.combinable_card_ids = {
            name
            for name in self._searches
            for _, card_instance in iterate_cards(game.run)
            if card_instance.id == name
            and can_combine(game.catalog, create_card(game.catalog, name), card_instance)
        }
        """Ids of the offered cards that can combine with an owned card."""
        self._best_fits: dict[str, CardPlacement | None] = {}
        self._fusions_by_command: dict[Command | None, list[FusionPair]] = {}
        self._fusion_slots: dict[str, tuple[SlotAddress, FusionPair] | None] = {}

    def predict_command(self, command: Command | None) -> Prediction:
        """Return the prediction for `command`.

        The command is applied to a copy of the run, so the preview always matches the rules.
        """
        if command is not None and command not in self._predictions:
            trial_game = Game(self._game.catalog, copy_for_preview(self._game.run))
            trial_game.run.gold += 10**9
            with suppress(CommandRejectedError):
                trial_game.apply(command)
            self._predictions[command] = self._build_prediction(trial_game)
        return self._predictions.get(command, self.baseline)

    @cached_property
    def reroll_price(self) -> int:
        return compute_reroll_price(self._game.run, self._game.catalog)

    @cached_property
    def next_wave_enemies(self) -> list[tuple[Enemy, int]]:
        """The enemies of the next wave, with stats scaled for that wave, and their counts.

        The count of a horde's member is its typical number alive.
        """
        run, catalog, stats = self._game.run, self._game.catalog, self.baseline.caster.stats
        rules, wave = catalog.rules.waves, get_current_wave(run, catalog)
        factors = {
            "health": stats["enemy_health"]
            * compute_health_multiplier(catalog, run.wave, stats["enemy_growth"]),
            "damage": stats["enemy_damage"] * compute_damage_multiplier(catalog, run.wave),
            "armour": stats["enemy_armour"] * rules.enemy_armour.evaluate_at(run.wave),
        }
        horde_factors = factors | {"speed": compute_speed_multiplier(catalog, wave)}
        enemy_counts = ((catalog.enemies[name], count) for name, count in wave.count_enemies().items())
        return [
            (_scale_enemy(enemy, factors if enemy.rank == "boss" else horde_factors, stats), count)
            for enemy, count in enemy_counts
        ]

    def advance_search(self, clock: Callable[[], float], priority_card_id: str | None) -> None:
        """Advance the slot searches for one frame's time budget, `priority_card_id` first.

        Evaluating a card in every slot of three full wands takes several frames.
        """
        deadline = clock() + SEARCH_SECONDS_PER_FRAME
        while self._searches and clock() < deadline:
            name = (
                priority_card_id
                if priority_card_id and priority_card_id in self._searches
                else next(iter(self._searches))
            )
            if fit := next(self._searches[name], None):
                self._evaluated_fits[name].append(fit)
            else:
                del self._searches[name]

    def advance_estimates(self, clock: Callable[[], float], command: Command | None, wand_index: int) -> None:
        """Advance the displayed estimates for one frame's time budget, those of `wand_index` first."""
        baseline, prediction = self.baseline, self.predict_command(command)
        focused_slice = slice(wand_index, wand_index + 1)
        priority_groups = (
            [*baseline.wand_estimates[focused_slice], *prediction.wand_estimates[focused_slice]],
            [*prediction.wand_estimates, baseline.build_estimates, prediction.build_estimates],
        )
        deadline = clock() + ESTIMATE_SECONDS_PER_FRAME
        for group in priority_groups:
            estimates = dict.fromkeys(chain.from_iterable(group))
            while pending_estimates := [estimate for estimate in estimates if not estimate.is_complete]:
                min(pending_estimates, key=lambda estimate: estimate.elapsed_ticks).advance_tick()
                if clock() >= deadline:
                    return

    def is_searching(self, card_id: str) -> bool:
        return card_id in self._searches

    def get_best_fit(self, card_id: str) -> CardPlacement | None:
        """Return the best fit for `card_id`, completing its search first if necessary."""
        if card_id not in self._best_fits:
            self._evaluated_fits[card_id] += self._searches.pop(card_id, ())
            self._best_fits[card_id] = find_best_placement(self._evaluated_fits[card_id])
        return self._best_fits[card_id]

    def predict_fusions(self, command: Command | None) -> list[FusionPair]:
        """Return the fusions that `command` would add to the wands."""
        if command not in self._fusions_by_command:
            decks = self.predict_command(command).loadout.decks
            self._fusions_by_command[command] = _find_added_fusions(
                self._game.catalog, self.baseline.loadout.decks, decks
            )
        return self._fusions_by_command[command]

    def find_fusion_slot(self, card_id: str) -> tuple[SlotAddress, FusionPair] | None:
        """Return the best slot at which `card_id` fuses without displacing a card.

        Return None until the card's search has completed.
        """
        if card_id not in self._best_fits:
            return None
        if card_id not in self._fusion_slots:
            self._fusion_slots[card_id] = next(self._iterate_fusion_slots(card_id), None)
        return self._fusion_slots[card_id]

    def _iterate_fusion_slots(self, card_id: str) -> Iterator[tuple[SlotAddress, FusionPair]]:
        catalog, card_instance = self._game.catalog, create_card(self._game.catalog, card_id)
        for fit in sorted(self._evaluated_fits[card_id], key=lambda fit: -fit.score_gain):
            deck = self.baseline.loadout.decks[fit.address.wand_index or 0]
            if changed_deck := insert_into_deck(catalog, deck, fit.address.slot_index, card_instance):
                yield from (
                    (fit.address, fusion_pair)
                    for fusion_pair in _find_added_fusions(catalog, [deck], [changed_deck])
                )

    def _build_prediction(self, game: Game) -> Prediction:
        run, catalog = game.run, game.catalog
        caster = build_caster(run, catalog)
        # Cached ratings are valid while the hero's stats are unchanged.
        cached_ratings = self._ratings if run.passives == self._game.run.passives else {}
        for deck in run.decks:
            if deck not in cached_ratings:
                cached_ratings[deck] = rate_deck(caster, deck)
        loadout, estimate_cache = build_loadout(run, catalog), self._estimate_cache
        return Prediction(
            loadout,
            caster,
            [cached_ratings[deck] for deck in run.decks],
            [estimate_cache.get_wand_estimates(loadout, index) for index in range(len(run.decks))],
            estimate_cache.get_build_estimates(loadout, min(run.active_wand, len(run.decks) - 1)),
        )


def _scale_enemy(enemy: Enemy, factors: dict[str, float], stats: Stats) -> Enemy:
    if enemy.rank == "boss":
        factors = factors | {
            "health": factors["health"] * stats["boss_health"],
            "damage": factors["damage"] * stats["boss_damage"],
        }
    return enemy.model_copy(update={name: getattr(enemy, name) * factor for name, factor in factors.items()})


def _find_added_fusions(
    catalog: Catalog, old_decks: Iterable[Deck], new_decks: Iterable[Deck]
) -> list[FusionPair]:
    return list(Counter(_iterate_fusions(catalog, new_decks)) - Counter(_iterate_fusions(catalog, old_decks)))


def _iterate_fusions(catalog: Catalog, decks: Iterable[Deck]) -> Iterator[FusionPair]:
    for deck in decks:
        for fusion in compile_deck(catalog, deck).fusions:
            fused_cards = deck.slots[fusion.first_slot], deck.slots[fusion.second_slot]
            first_card_id, second_card_id = sorted(
                card_instance.id for card_instance in fused_cards if card_instance
            )
            yield FusionPair(first_card_id, second_card_id, fusion.recipe.result_spell_id)
