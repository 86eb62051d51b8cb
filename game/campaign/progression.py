"""Hero progression: traits, stats, levels, rarities and upgrade picks."""

from collections import Counter
from collections.abc import Sequence
from math import prod

from game.campaign.commands import CommandRejectedError
from game.campaign.state import Run
from game.content.catalog import Catalog
from game.content.records.perks import Difficulty, HeroKit, Perk
from game.content.records.record import RARITIES, ShopItem, Table
from game.content.records.stats import StatChange, Stats, compute_stats
from game.core.random import RandomStream
from game.sim.state.battle import Loadout
from game.wands.casting import CastContext

UPGRADE_CHOICE_COUNT = 3
LUCK_PER_RARITY = 0.01
"""Each point of luck raises a rarity's weight by this much for each step above common."""

StatSource = Perk | HeroKit | Difficulty


def list_stat_sources(run: Run, catalog: Catalog) -> list[StatSource]:
    """Return every permanent source of stat changes, with one entry per copy."""
    sources: list[StatSource] = [catalog.heroes[run.hero], catalog.difficulties[run.difficulty]]
    for perks, owned_counts in ((catalog.upgrades, run.upgrades), (catalog.passives, run.passives)):
        sources += [perks[name] for name, count in owned_counts.items() for _ in range(count)]
    return sources


def build_loadout(run: Run, catalog: Catalog, *extra_perks: Perk) -> Loadout:
    """Return the loadout of `run`. `extra_perks` are included as if owned, for previews."""
    sources = [*list_stat_sources(run, catalog), *extra_perks]
    overrides = (StatChange(stat=stat, override=value) for stat, value in run.stat_overrides.items())
    return Loadout(
        decks=tuple(run.decks),
        stat_changes=(*(change for source in sources for change in source.changes), *overrides),
        enchants=tuple(card for source in sources for card in source.enchants),
        reactions=tuple((reaction, source.sprite) for source in sources for reaction in source.reactions),
        charms=tuple(source.charm for source in sources if source.charm),
        immune_tags=tuple(tag for source in sources for tag in source.immune_to),
        ability_grants=tuple(grant for source in sources for grant in source.grants),
        target_priority=next((source.aims_at for source in reversed(sources) if source.aims_at), "nearest"),
    )


def build_caster(run: Run, catalog: Catalog, *extra_perks: Perk) -> CastContext:
    loadout = build_loadout(run, catalog, *extra_perks)
    return CastContext(catalog, compute_stats(catalog.stats, loadout.stat_changes), loadout.enchants)


def compute_hero_stats(run: Run, catalog: Catalog) -> Stats:
    return build_caster(run, catalog).stats


def compute_required_xp(catalog: Catalog, level: int) -> int:
    """Return the XP required to advance from `level` to the next level."""
    rules = catalog.rules.waves
    # Avoid `**`, whose last bit depends on the platform's libm.
    growth_factor = prod([rules.level_growth] * (min(level, rules.max_level) - 1))
    # Add an epsilon so that floating-point error cannot truncate an integer product.
    return int(rules.first_level_xp * growth_factor + 1e-9)


def add_xp(run: Run, catalog: Catalog, xp: int) -> None:
    run.xp += xp
    while run.level < catalog.rules.waves.max_level and run.xp >= compute_required_xp(catalog, run.level):
        run.xp -= compute_required_xp(catalog, run.level)
        run.level += 1
        run.pending_upgrade_count += 1


def list_available_perks[P: Perk](perks: Table[P], owned_counts: dict[str, int]) -> list[P]:
    return [perk for perk in perks if perk.offered and owned_counts.get(perk.id, 0) < perk.max_stack]


def sample_items[W: ShopItem](
    run: Run, catalog: Catalog, rng: RandomStream, items: Sequence[W], count: int
) -> list[W]:
    """Return up to `count` of `items`, sampled by rarity without replacement.

    The weight of an exhausted rarity is redistributed to the others.
    """
    luck = compute_hero_stats(run, catalog)["luck"]
    rarity_weights = {
        rarity: catalog.rules.shop.rarity_weights.get_value(rarity).evaluate_at(run.wave)
        * (1 + luck * LUCK_PER_RARITY * rarity_index)
        for rarity_index, rarity in enumerate(RARITIES)
    }
    remaining_items, sampled_items = [item for item in items if item.from_wave <= run.wave], list[W]()
    while remaining_items and len(sampled_items) < count:
        rarity_counts = Counter(item.rarity for item in remaining_items)
        weights = [rarity_weights[item.rarity] / rarity_counts[item.rarity] for item in remaining_items]
        sampled_items.append(
            remaining_items.pop(
                rng.sample_weighted(weights if any(weights) else [1] * len(remaining_items))[0]
            )
        )
    return sampled_items


def roll_upgrade_choices(run: Run, catalog: Catalog) -> None:
    """Set `run.upgrade_choices` for the next pick. It is empty if no pick or no upgrade remains."""
    upgrades = list_available_perks(catalog.upgrades, run.upgrades) if run.pending_upgrade_count else []
    run.upgrade_choices = [
        upgrade.id for upgrade in sample_items(run, catalog, run.upgrade_rng, upgrades, UPGRADE_CHOICE_COUNT)
    ]


def apply_upgrade_choice(run: Run, choice_index: int) -> None:
    if not 0 <= choice_index < len(run.upgrade_choices):
        raise CommandRejectedError
    name = run.upgrade_choices[choice_index]
    run.upgrades[name] = run.upgrades.get(name, 0) + 1
    run.pending_upgrade_count -= 1
