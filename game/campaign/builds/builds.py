"""Extracts a `Build` from a run, and applies a `Build` to a run."""

from collections.abc import Iterable, Sequence

from game.campaign.shop.inventory import record_recipes
from game.campaign.state import BACKPACK_SLOTS, Run
from game.content.catalog import Catalog
from game.content.records.builds import Build, WandDefinition, parse_card_id
from game.core.errors import UserError
from game.wands.deck import EMPTY_SLOT_TOKEN, CardInstance, parse_card, parse_deck
from game.wands.tiers import has_tiers


def extract_build(run: Run, include_backpack: bool = False) -> Build:
    return Build(
        hero=run.hero,
        wands=tuple(
            WandDefinition(core=deck.core, cards=format_card_slots(deck.slots)) for deck in run.decks
        ),
        active_wand=min(run.active_wand, len(run.decks) - 1),
        passives=dict(run.passives),
        upgrades=dict(run.upgrades),
        consumable=run.consumable,
        backpack=tuple(str(card) for card in run.backpack if card and include_backpack),
    )


def format_card_slots(slots: Iterable[CardInstance | None]) -> tuple[str, ...]:
    tokens = [str(card or EMPTY_SLOT_TOKEN) for card in slots]
    while tokens and tokens[-1] == EMPTY_SLOT_TOKEN:
        tokens.pop()
    return tuple(tokens)


def fit_build(catalog: Catalog, build: Build) -> Build:
    """Return `build` adapted to `catalog`. Raises `UserError` listing every unknown id.

    Cards beyond a core's slot count move to the backpack, so balance changes do not invalidate old codes.
    """
    _check_names(catalog, build)
    wands, backpack = [], _parse_cards(catalog, build.backpack)
    for wand in build.wands:
        cards, slot_count = _parse_cards(catalog, wand.cards), catalog.cores[wand.core].slots
        wands.append(WandDefinition(core=wand.core, cards=format_card_slots(cards[:slot_count])))
        backpack += cards[slot_count:]
    return build.model_copy(
        update={
            "wands": tuple(wands),
            "active_wand": min(build.active_wand, len(wands) - 1),
            "backpack": format_card_slots(filter(None, backpack))[:BACKPACK_SLOTS],
        }
    )


def apply_build(run: Run, catalog: Catalog, build: Build) -> None:
    build = fit_build(catalog, build)
    run.hero, run.active_wand, run.consumable = build.hero, build.active_wand, build.consumable
    run.decks = [parse_deck(catalog, wand.core, wand.cards) for wand in build.wands]
    run.passives, run.upgrades = dict(build.passives), dict(build.upgrades)
    run.backpack = _parse_cards(catalog, build.backpack) + [None] * (BACKPACK_SLOTS - len(build.backpack))
    run.is_assisted = True
    record_recipes(run, catalog)


def _parse_cards(catalog: Catalog, tokens: Sequence[str]) -> list[CardInstance | None]:
    def parse_token(token: str) -> CardInstance | None:
        keeps_tier = token == EMPTY_SLOT_TOKEN or has_tiers(catalog.cards[parse_card_id(token)])
        return parse_card(catalog, token if keeps_tier else token.partition("@")[0])

    return list(map(parse_token, tokens))


def _check_names(catalog: Catalog, build: Build) -> None:
    referenced_ids = (
        (catalog.heroes, [build.hero]),
        (catalog.cores, [wand.core for wand in build.wands]),
        (catalog.cards, [parse_card_id(token) for token in build.card_tokens if token != EMPTY_SLOT_TOKEN]),
        (catalog.passives, list(build.passives)),
        (catalog.upgrades, list(build.upgrades)),
        (catalog.consumables, [build.consumable] if build.consumable else []),
    )
    if unknown_ids := [
        name for table, names in referenced_ids for name in names if name not in table.indices
    ]:
        raise UserError(catalog.text("CODE_UNKNOWN", names=", ".join(map(repr, dict.fromkeys(unknown_ids)))))
