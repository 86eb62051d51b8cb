"""Fuses pairs of actions by the catalog's recipes. Each card is used once."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from game.content.catalog import Catalog
from game.content.records.cards import Action, Modifier
from game.content.records.cores import Recipe
from game.wands.program import Fusion, Token, TokenSequence
from game.wands.tiers import get_card_at_tier


def apply_fusions(catalog: Catalog, tokens: TokenSequence) -> tuple[TokenSequence, list[Fusion]]:
    """Fuse the matching actions in `tokens`, and return the new tokens and the fusions.

    The result takes the second card's position, so that all preceding modifiers still apply to it.
    """
    actions = {
        i: item for i, item in enumerate(tokens) if isinstance(item, Token) and isinstance(item.card, Action)
    }
    replacements: dict[int, TokenSequence] = {}
    fusions = []
    for match_mode, pairs in (
        ("adjacent", _iterate_adjacent_pairs(tokens, actions)),
        ("anywhere_in_deck", combinations(actions, 2)),
    ):
        matches = [
            (i, j, recipe)
            for i, j in pairs
            if (recipe := _find_recipe(catalog, match_mode, actions[i].card.id, actions[j].card.id))
        ]
        for i, j, recipe in sorted(matches, key=lambda match: match[2].precedence, reverse=True):
            if i not in replacements and j not in replacements:
                first, second = actions[i], actions[j]
                tier = max(first.tier, second.tier)
                card = get_card_at_tier(catalog, recipe.result_spell_id, tier)
                result = Token(second.slot, card, (), tier, first.bonuses + second.bonuses)
                replacements[i] = [] if recipe.consume_inputs else [first]
                replacements[j] = [result] if recipe.consume_inputs else [second, result]
                fusions.append(Fusion(first.slot, second.slot, recipe))
    return [
        item for i, original_token in enumerate(tokens) for item in replacements.get(i, [original_token])
    ], fusions


def _iterate_adjacent_pairs(tokens: TokenSequence, actions: dict[int, Token]) -> Iterator[tuple[int, int]]:
    """Yield the index pairs of `actions` with at most one modifier between them."""
    for i in actions:
        if i + 1 in actions:
            yield i, i + 1
        elif (
            i + 2 in actions
            and isinstance(middle_token := tokens[i + 1], Token)
            and isinstance(middle_token.card, Modifier)
        ):
            yield i, i + 2


@lru_cache(maxsize=8)
def _sort_recipes(catalog: Catalog) -> list[Recipe]:
    """Return the recipes by descending precedence. Ties retain their file order."""
    return sorted(catalog.recipes, key=lambda recipe: recipe.precedence, reverse=True)


@lru_cache(maxsize=8192)
def _find_recipe(catalog: Catalog, match_mode: str, first_id: str, second_id: str) -> Recipe | None:
    cards = catalog.cards[first_id], catalog.cards[second_id]
    first_names, second_names = (
        (card.id, f"tag:{card.element}") for card in cards if isinstance(card, Action)
    )
    for recipe in _sort_recipes(catalog):
        first_pattern, second_pattern = recipe.pattern
        is_match = (first_pattern in first_names and second_pattern in second_names) or (
            second_pattern in first_names and first_pattern in second_names
        )
        if is_match and recipe.match == match_mode:
            return recipe
    return None
