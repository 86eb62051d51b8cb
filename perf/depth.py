"""Measures the depth of wand building, by comparing the best wands for each encounter and budget."""

from collections import Counter
from collections.abc import Iterator

import click

from game.content.catalog import Catalog
from game.content.loading.loader import load_catalog
from game.content.records.cards import Card, Logic, Register, Trigger
from game.lab.search.scoring import score_build
from game.lab.search.wand_search import WandSearch, create_wand_build
from game.wands.deck import Deck

MAX_RELATIVE_SCORE, MIN_WEAK_ENCOUNTER_COUNT = 0.7, 2
MIN_REMOVAL_LOSS = 0.2


def score_deck(catalog: Catalog, deck: Deck, encounter: str) -> float:
    return score_build(catalog, create_wand_build(deck), catalog.benchmarks[encounter])


def is_control_card(card: Card) -> bool:
    """Return whether `card` is a trigger, a condition or a register."""
    return isinstance(card, Trigger | Register) or (isinstance(card, Logic) and card.only_if is not None)


def find_essential_card(catalog: Catalog, deck: Deck, encounter: str, score: float) -> str | None:
    """Return the first control card of `deck` whose removal lowers `score` by `MIN_REMOVAL_LOSS`."""
    for slot, card in enumerate(deck.slots):
        if card and is_control_card(catalog.cards[card.id]):
            reduced_deck = deck.replace_slots([*deck.slots[:slot], None, *deck.slots[slot + 1 :]])
            if score_deck(catalog, reduced_deck, encounter) <= score * (1 - MIN_REMOVAL_LOSS):
                return card.id
    return None


def check_budget(catalog: Catalog, gold: int, evaluation_count: int, seed: int) -> Iterator[str]:
    """Yield the lines of the report for the budget `gold`."""
    encounters = list(catalog.benchmarks.indices)
    decks = [
        WandSearch(catalog, benchmark, gold, seed).run_evaluations(evaluation_count).deck
        for benchmark in catalog.benchmarks
    ]
    scores = {deck: {name: score_deck(catalog, deck, name) for name in encounters} for deck in decks}
    # A wand that was found for another encounter is the best one if it scores higher.
    best_decks = {name: max(decks, key=lambda deck: scores[deck][name]) for name in encounters}
    yield f"{gold} gold: each encounter's best wand, as a share of the best score in each encounter"
    yield f"{'':<10}{'score':>10}" + "".join(f"{name:>10}" for name in encounters) + "  essential card, deck"
    specialist_count = essential_count = 0
    for encounter, deck in best_decks.items():
        relative_scores = [scores[deck][name] / (scores[best_decks[name]][name] or 1) for name in encounters]
        weak_count = sum(score < MAX_RELATIVE_SCORE for score in relative_scores)
        essential_card = find_essential_card(catalog, deck, encounter, scores[deck][encounter])
        specialist_count += weak_count >= MIN_WEAK_ENCOUNTER_COUNT
        essential_count += essential_card is not None
        columns = "".join(f"{score:>10.0%}" for score in relative_scores)
        score = scores[deck][encounter]
        yield f"{encounter:<10}{score:>10,.0f}{columns}  {essential_card}, {deck.serialize()}"
    card_counts = Counter(
        card_id
        for deck in best_decks.values()
        for card_id in sorted({card.id for card in deck.slots if card})
    )
    wand_count = len(encounters)
    common_cards = [
        f"{card} ({count})" for card, count in card_counts.most_common() if count > wand_count / 2
    ]
    for has_passed, description in (
        (
            specialist_count == wand_count,
            f"{specialist_count} of {wand_count} score under {MAX_RELATIVE_SCORE:.0%} in at least "
            f"{MIN_WEAK_ENCOUNTER_COUNT} other encounters",
        ),
        (
            essential_count > wand_count / 2,
            f"{essential_count} of {wand_count} lose {MIN_REMOVAL_LOSS:.0%} without "
            "one trigger, condition or register",
        ),
        (not common_cards, f"cards in more than half of the wands: {', '.join(common_cards) or 'none'}"),
    ):
        yield f"{'pass' if has_passed else 'FAIL'}  {description}"


@click.command(help=__doc__)
@click.option(
    "--gold", "budgets", type=click.IntRange(min=0), multiple=True, default=(30, 80, 200), show_default=True
)
@click.option("--evaluations", type=click.IntRange(min=1), default=150, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
def main(budgets: tuple[int, ...], evaluations: int, seed: int) -> None:
    catalog = load_catalog()
    for gold in budgets:
        click.echo("\n".join([*check_budget(catalog, gold, evaluations, seed), ""]))


if __name__ == "__main__":
    main()
