"""An evolutionary search for the strongest wand within a budget.

`rate_deck` screens candidates, and only the simulated scores rank them.
"""

from collections.abc import Callable
from typing import NamedTuple

from game.campaign.builds.builds import format_card_slots
from game.campaign.progression import build_caster
from game.content.catalog import Catalog
from game.content.records.builds import Build, WandDefinition
from game.content.records.lab_scenes import Benchmark
from game.core.random import RandomStream
from game.lab.search.mutations import DeckMutator
from game.lab.search.pricing import PriceList
from game.lab.search.scoring import BenchmarkBattle, score_build
from game.wands.deck import Deck
from game.wands.rating import rate_deck

EXPLORATION_FRACTION = 0.35
"""The fraction of the evaluations that start from a random deck instead of from a scored one."""
EXPLORATION_STEP_COUNT = 900
"""The number of mutations that the estimate accepts or rejects before a random deck is simulated."""
EXCLUDED_CARD_FRACTION = 0.4
"""Each such climb keeps its core and omits random cards, or all would end at the estimate's favourite."""
OFFSPRING_COUNTS = 4, 20, 80
"""The number of mutants that the estimate selects from. A low count escapes the estimate's errors."""
PARENT_RANKS = 0, 0, 0, 0, 1, 1, 2, 3
CROWD_WEIGHTS = 0, 0.05, 1
"""The weights of the crowd estimate against the single-target estimate."""
MAX_ATTEMPTS_PER_EVALUATION = 5
"""Ends a search whose budget allows fewer distinct wands than it has evaluations."""
SENSOR_SAMPLE_TICK = 100


class ScoredDeck(NamedTuple):
    deck: Deck
    score: float
    price: int
    crowd_weight: float
    """The weight that screened the deck. Its offspring usually inherit it."""


def create_wand_build(deck: Deck) -> Build:
    return Build(wands=(WandDefinition(core=deck.core, cards=format_card_slots(deck.slots)),))


class WandSearch:
    """The result depends only on the constructor's arguments and `evaluation_count`."""

    def __init__(self, catalog: Catalog, benchmark: Benchmark, gold: int, seed: int) -> None:
        self._catalog, self._benchmark = catalog, benchmark
        self._rng, self._prices = RandomStream(seed, "search"), PriceList(catalog)
        self._mutator = DeckMutator(catalog, self._prices, gold, self._rng)
        self._starting_deck = self._prices.run.decks[0]
        sample_battle = BenchmarkBattle(catalog, create_wand_build(self._starting_deck), benchmark)
        sample_battle.run_ticks(min(SENSOR_SAMPLE_TICK, sample_battle.duration_ticks))
        self._caster = build_caster(self._prices.run, catalog)._replace(sensors=sample_battle.read_sensors())
        self._scored_signatures: set[tuple[object, ...]] = set()
        self.ranking: list[ScoredDeck] = []
        """The simulated decks, by descending score and then by ascending price."""

    def run_evaluations(
        self, evaluation_count: int, on_progress: Callable[[], None] = lambda: None
    ) -> ScoredDeck:
        """Simulate up to `evaluation_count` distinct wands, and return the best."""
        for attempt_index in range(evaluation_count * MAX_ATTEMPTS_PER_EVALUATION):
            if len(self.ranking) >= evaluation_count:
                break
            if not self.ranking or attempt_index < evaluation_count * EXPLORATION_FRACTION:
                crowd_weight = CROWD_WEIGHTS[attempt_index % len(CROWD_WEIGHTS)]
                deck = self._climb_from_random_deck(crowd_weight)
            else:
                parent = self.ranking[min(self._rng.choose_item(PARENT_RANKS), len(self.ranking) - 1)]
                crowd_weight = self._rng.choose_item((*CROWD_WEIGHTS, *[parent.crowd_weight] * 3))
                deck = self._select_offspring(parent.deck, crowd_weight)
            if (signature := self._compute_signature(deck)) not in self._scored_signatures:
                self._scored_signatures.add(signature)
                score = score_build(self._catalog, create_wand_build(deck), self._benchmark)
                self.ranking.append(
                    ScoredDeck(deck, score, int(self._prices.compute_deck_price(deck)), crowd_weight)
                )
                self.ranking.sort(key=lambda entry: (-entry.score, entry.price))
                on_progress()
        return self.ranking[0]

    def _climb_from_random_deck(self, crowd_weight: float) -> Deck:
        deck = self._mutator.create_deck() if self.ranking else self._starting_deck
        estimate = self._estimate_deck(deck, crowd_weight)
        excluded_ids = {
            card_id for card_id in self._prices.card_prices if self._rng.next_float() < EXCLUDED_CARD_FRACTION
        } - {card.id for card in deck.slots if card}
        for _ in range(EXPLORATION_STEP_COUNT):
            mutant = self._mutator.mutate_deck(deck)
            if mutant.core != deck.core or any(card and card.id in excluded_ids for card in mutant.slots):
                continue
            if (mutant_estimate := self._estimate_deck(mutant, crowd_weight)) >= estimate:
                deck, estimate = mutant, mutant_estimate
        return deck

    def _select_offspring(self, parent: Deck, crowd_weight: float) -> Deck:
        """Return the mutant with the best estimate that has not been simulated, or else `parent`."""
        mutants = []
        for _ in range(self._rng.choose_item(OFFSPRING_COUNTS)):
            mutant = self._mutator.mutate_deck(parent)
            if self._rng.next_float() < 0.5:
                mutant = self._mutator.mutate_deck(mutant)
            if self._compute_signature(mutant) not in self._scored_signatures:
                mutants.append(mutant)
        return max(mutants, key=lambda deck: self._estimate_deck(deck, crowd_weight), default=parent)

    def _estimate_deck(self, deck: Deck, crowd_weight: float) -> tuple[float, float]:
        """Return a sort key. Of two decks with equal estimates the cheaper wins."""
        rating = rate_deck(self._caster, deck)
        estimate = rating.dps * (1 - crowd_weight) + rating.crowd_dps * crowd_weight
        return estimate, -self._prices.compute_deck_price(deck)

    def _compute_signature(self, deck: Deck) -> tuple[object, ...]:
        """Return a key that is equal for decks that differ only in gaps or in inert cards."""
        rating = rate_deck(self._caster, deck)
        return rating.dps, rating.casts_per_second, *(cast.shots for cast in rating.max_op_casts)
