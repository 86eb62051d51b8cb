"""Localised descriptions of any named record, for tooltips, offer cards and the codex."""

from game.content.catalog import Catalog
from game.content.records.cards import Card
from game.content.records.cores import Core
from game.content.records.enemies import Affix, Enemy
from game.content.records.moves import Ability, Form, Prop
from game.content.records.perks import Consumable, Perk, Traits, WeaponOverride
from game.content.records.record import RARITIES, NamedRecord
from game.content.records.statuses import Catalyst, Status
from game.core.number_format import format_decimal
from game.ui.descriptions.cards import (
    build_card_summary,
    build_core_summary,
    build_energy_note,
    format_card_details,
    format_core_details,
    format_element_notes,
)
from game.ui.descriptions.moves import (
    describe_ability,
    describe_form,
    describe_grant,
    describe_prop_requirements,
    describe_timed_effect,
)
from game.ui.descriptions.perks import build_traits_summary, describe_reaction, format_footnotes
from game.ui.descriptions.world import describe_affix, describe_catalyst, describe_enemy, describe_status
from game.ui.toolkit import theme
from game.ui.toolkit.widgets import TextSpan

LIGHT_BACKGROUND_COLOURS = {
    theme.TEXT_COLOUR: theme.OUTLINE_COLOUR,
    theme.POSITIVE_COLOUR: theme.POSITIVE_ON_LIGHT,
    theme.NEGATIVE_COLOUR: theme.NEGATIVE_ON_LIGHT,
}


def build_kind_label(catalog: Catalog, record: NamedRecord) -> TextSpan:
    if isinstance(record, Card):
        return TextSpan(
            catalog.text(f"KIND_{record.kind.upper()}"),
            theme.CARD_KIND_COLOURS[record.kind],
            theme.SMALL_HEAVY_FONT,
        )
    return TextSpan(catalog.text(f"KIND_{record.KEY_PREFIX}"), theme.MUTED_COLOUR, theme.SMALL_HEAVY_FONT)


def build_summary(catalog: Catalog, record: NamedRecord) -> list[TextSpan]:
    if isinstance(record, Card):
        return build_card_summary(catalog, record)
    match record:
        case Core():
            return build_core_summary(catalog, record)
        case Traits():
            grant_lines = (line for grant in record.grants for line in describe_grant(catalog, grant))
            return [*map(TextSpan, grant_lines), *build_traits_summary(catalog, record)]
        case Consumable():
            return [TextSpan(describe_reaction(catalog, record.use))]
        case Enemy():
            return [TextSpan(line) for line in describe_enemy(catalog, record)]
        case Affix():
            return [TextSpan(line) for line in describe_affix(catalog, record)]
        case Form():
            return [TextSpan(line) for line in describe_form(catalog, record)]
        case Ability():
            return [TextSpan(line) for line in describe_ability(catalog, record)]
        case Prop():
            effect_text = describe_timed_effect(catalog, catalog.timed_effects[record.gives])
            health_text = catalog.text("PROP_HEALTH", health=format_decimal(record.health))
            return [
                TextSpan(describe_prop_requirements(catalog, record)),
                *[TextSpan(health_text)] * (record.health > 1),
                TextSpan(effect_text, theme.POSITIVE_COLOUR),
            ]
        case Status():
            return [TextSpan(describe_status(catalog, record))]
        case Catalyst():
            return [TextSpan(describe_catalyst(catalog, record))]
    return []


def build_details(catalog: Catalog, record: NamedRecord) -> list[TextSpan]:
    """Return the secondary text displayed below the summary of `record`."""
    lines: list[str] = []
    if isinstance(record, Card):
        lines += format_card_details(catalog, record)
    elif isinstance(record, Core):
        lines += format_core_details(catalog, record)
    elif isinstance(record, Enemy):
        if (tip_key := f"ENEMY_{record.id.upper()}_TIP") in catalog.text.strings:
            lines.append(catalog.text(tip_key))
        if (loot_table := catalog.get_loot_table(record)).card:
            rarity = catalog.text(f"RARITY_{RARITIES[loot_table.rarity_max - 1].upper()}")
            lines.append(catalog.text("ENEMY_CARD_RARITY", rarity=rarity))
    elif isinstance(record, Consumable):
        lines += [
            *format_footnotes(catalog, [record.use], is_single_use=True),
            catalog.text("DETAIL_CONSUMABLE"),
        ]
    elif isinstance(record, Traits):
        lines += format_footnotes(catalog, record.reactions, record.changes, record.enchants)
    weapon_owner = record.charm if isinstance(record, Traits) else record
    if isinstance(weapon_owner, Form | WeaponOverride):
        lines += format_element_notes(catalog, [catalog.cards[catalog.weapons[weapon_owner.weapon].card]])
    if isinstance(record, Perk) and record.max_stack < Perk.model_fields["max_stack"].default:
        lines.append(catalog.text("DETAIL_MAX_STACK", count=record.max_stack))
    return build_energy_note(catalog, record) + [TextSpan(line, theme.MUTED_COLOUR) for line in lines]


def darken_span(span: TextSpan) -> TextSpan:
    """Return `span` in a colour dark enough for the light background of an offer card."""
    return span._replace(
        colour=LIGHT_BACKGROUND_COLOURS.get(span.colour) or span.colour.blend_with(theme.OUTLINE_COLOUR, 0.42)
    )
