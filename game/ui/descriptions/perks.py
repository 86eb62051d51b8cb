"""Localised descriptions of stats, traits and reactions."""

from collections.abc import Iterable, Iterator

from game.content.catalog import Catalog
from game.content.records.cards import Action
from game.content.records.perks import Reaction, Traits
from game.content.records.stats import StatChange, StatRange
from game.core.number_format import format_decimal, format_signed
from game.ui.descriptions.cards import (
    format_card_summary,
    format_condition,
    format_deck_names,
    format_element_notes,
)
from game.ui.descriptions.units import format_distance, format_speed
from game.ui.descriptions.world import describe_immunity, get_display_name
from game.ui.toolkit import theme
from game.ui.toolkit.widgets import TextSpan


def format_stat_value(stat: StatRange, value: float) -> str:
    return f"{format_decimal(100 * value)}%" if stat.percent else format_decimal(value)


def build_stat_change_span(catalog: Catalog, change: StatChange) -> TextSpan:
    stat, translate = catalog.stats[change.stat], catalog.text
    if change.add is not None:
        amount = format_signed(100 * change.add) + "%" if stat.percent else format_signed(change.add)
        is_increase = change.add > 0
    elif change.multiply is not None:
        amount, is_increase = f"×{change.multiply:g}", change.multiply > 1
    else:
        amount, is_increase = (
            f"={format_stat_value(stat, change.override or 0)}",
            (change.override or 0) > stat.base,
        )
    line = translate("STAT_CHANGE", amount=amount, stat=translate(stat.name_key))
    if change.per:
        line = translate("STAT_CHANGE_PER", change=line, stat=translate(catalog.stats[change.per].name_key))
    return TextSpan(
        line,
        theme.POSITIVE_COLOUR if is_increase != stat.harmful else theme.NEGATIVE_COLOUR,
        theme.SMALL_HEAVY_FONT,
    )


def build_traits_summary(catalog: Catalog, traits: Traits) -> list[TextSpan]:
    translate = catalog.text
    lines = [describe_reaction(catalog, reaction) for reaction in traits.reactions]
    lines += [
        translate("TRAIT_ENCHANTS", card=get_display_name(catalog, catalog.cards[card]))
        for card in traits.enchants
    ]
    lines += [translate(f"AIMS_{traits.aims_at.upper()}")] if traits.aims_at else []
    lines += describe_immunity(catalog, traits.immune_to)
    if charm := traits.charm:
        form, weapon = catalog.forms[charm.form], catalog.weapons[charm.weapon]
        lines.append(
            translate(
                "TRAIT_CHARM", form=get_display_name(catalog, form), weapon=get_display_name(catalog, weapon)
            )
        )
        lines.append(format_card_summary(catalog, catalog.cards[weapon.card]))
    return [*map(TextSpan, lines), *(build_stat_change_span(catalog, change) for change in traits.changes)]


def format_footnotes(
    catalog: Catalog,
    reactions: Iterable[Reaction],
    changes: Iterable[StatChange] = (),
    enchants: Iterable[str] = (),
    *,
    is_single_use: bool = False,
) -> Iterator[str]:
    """Yield descriptions of the cards and stats that a summary references."""
    cards, stats = list(enchants), [change.stat for change in changes]
    for reaction in reactions:
        cards += reversed((reaction.cast or "").split())
        stats += [change.stat for change in reaction.boost]
    referenced_cards = [catalog.cards[name] for name in dict.fromkeys(cards)]
    for card in referenced_cards:
        # The per-wave charge limit does not apply to a single-use cast.
        displayed_card = (
            card.model_copy(update={"charges": 0}) if is_single_use and isinstance(card, Action) else card
        )
        yield catalog.text(
            "DETAIL_NAMED",
            name=get_display_name(catalog, card),
            does=format_card_summary(catalog, displayed_card),
        )
    yield from format_element_notes(catalog, referenced_cards)
    for stat in dict.fromkeys(stats):
        yield from format_stat_help(catalog, catalog.stats[stat])


def format_stat_help(catalog: Catalog, stat: StatRange) -> Iterator[str]:
    """Yield the help text of `stat`, if it has one."""
    if (key := f"{stat.name_key}_HELP") in catalog.text.strings:
        distance, speed = format_distance(catalog, stat.base), format_speed(catalog, stat.base)
        yield catalog.text(key, base=format_stat_value(stat, stat.base), distance=distance, speed=speed)
    for status in catalog.statuses:
        if status.mastery and status.mastery.stat == stat.id:
            step, name = format_stat_value(stat, status.mastery.step), get_display_name(catalog, status)
            count = status.mastery.max_extra_stacks
            yield catalog.text("DETAIL_MASTERY", step=step, status=name, count=count)


def describe_reaction(catalog: Catalog, reaction: Reaction) -> str:
    translate = catalog.text
    description = translate("LIST_SEPARATOR").join(_format_outcomes(catalog, reaction))
    if reaction.on == "start":
        return translate("SENTENCE", words=description[:1].upper() + description[1:])
    condition_text = reaction.only_if and format_condition(catalog, reaction.only_if)
    key_suffix = "_EVERY" if reaction.every > 1 and reaction.on not in ("time", "while") else ""
    line = translate(
        f"ON_{reaction.on.upper()}{key_suffix}",
        does=description,
        count=reaction.every,
        seconds=format_decimal(reaction.cooldown_sec * reaction.every),
        condition=condition_text,
    )
    if condition_text and reaction.on != "while":
        line = translate("LOGIC_IF", does=line, condition=condition_text)
    if reaction.cooldown_sec and reaction.on != "time":
        line = translate("REACTION_COOLDOWN", does=line, seconds=format_decimal(reaction.cooldown_sec))
    return translate("SENTENCE", words=line)


def _format_outcomes(catalog: Catalog, reaction: Reaction) -> Iterator[str]:
    translate = catalog.text
    if reaction.cast:
        *preceding_cards, action = reaction.cast.split()
        key = "OUTCOME_CAST_WITH" if preceding_cards else "OUTCOME_CAST"
        yield translate(
            key,
            card=format_deck_names(catalog, action),
            others=format_deck_names(catalog, " ".join(preceding_cards)),
        )
    if reaction.heal:
        yield translate("OUTCOME_HEAL", health=format_decimal(reaction.heal))
    if reaction.shield_sec:
        yield translate("OUTCOME_SHIELD", seconds=format_decimal(reaction.shield_sec))
    if reaction.gathers:
        yield translate("OUTCOME_GATHER")
    if boosts := translate("LIST_SEPARATOR").join(
        build_stat_change_span(catalog, change).text for change in reaction.boost
    ):
        yield (
            translate("OUTCOME_BOOST", changes=boosts, seconds=format_decimal(reaction.boost_sec))
            if reaction.boost_sec
            else boosts
        )
