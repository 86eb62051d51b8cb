"""Localised descriptions of forms, abilities, timed effects and props."""

from collections.abc import Iterator

from game.content.catalog import Catalog
from game.content.records.clips import FlagWindow, Hitbox, PlayEvent, ProjectileEvent, RoarEvent
from game.content.records.moves import Ability, Form, Prop, TimedEffect
from game.content.records.perks import AbilityGrant
from game.core.number_format import format_decimal
from game.ui.descriptions.cards import format_card_summary, format_deck_names
from game.ui.descriptions.perks import build_stat_change_span
from game.ui.descriptions.units import format_distance
from game.ui.descriptions.world import get_display_name


def describe_form(catalog: Catalog, form: Form) -> Iterator[str]:
    translate, weapon = catalog.text, catalog.weapons[form.weapon]
    description = format_card_summary(catalog, catalog.cards[weapon.card])
    yield translate("FORM_WEAPON", weapon=get_display_name(catalog, weapon), does=description)
    soul, spirit = (get_display_name(catalog, catalog.abilities[name]) for name in (form.soul, form.spirit))
    yield translate("FORM_SKILLS", soul=soul, spirit=spirit)
    yield translate("FORM_CORE", number=catalog.forms.index(form.id) + 1)


def describe_grant(catalog: Catalog, grant: AbilityGrant) -> Iterator[str]:
    ability = catalog.abilities[grant.ability]
    yield catalog.text(
        "TRAIT_GRANTS_IN_FORM" if grant.form else "TRAIT_GRANTS",
        move=get_display_name(catalog, catalog.moves[grant.move]),
        ability=get_display_name(catalog, ability),
        form=grant.form and get_display_name(catalog, catalog.forms[grant.form]),
    )
    yield from describe_ability(catalog, ability)


def describe_ability(catalog: Catalog, ability: Ability) -> Iterator[str]:
    translate, events = catalog.text, catalog.clips[ability.clip].events
    if hitboxes := [event for event in events if isinstance(event, Hitbox)]:
        power, reach = sum(hitbox.power for hitbox in hitboxes), max(hitbox.reach for hitbox in hitboxes)
        card = hitboxes[0].card and get_display_name(catalog, catalog.cards[hitboxes[0].card])
        yield translate(
            "SKILL_STRIKES_AS" if card else "SKILL_STRIKES",
            reach=format_distance(catalog, reach),
            power=format_decimal(power),
            card=card,
        )
    for event in events:
        if isinstance(event, ProjectileEvent):
            yield translate(
                "SKILL_CASTS", card=format_deck_names(catalog, event.cast), count=event.directions
            )
        elif isinstance(event, FlagWindow) and event.kind == "invulnerable":
            seconds = (event.until - event.at) * catalog.clips[ability.clip].duration_sec
            yield translate("SKILL_EVADES", seconds=format_decimal(seconds))
        elif isinstance(event, RoarEvent):
            yield translate("SKILL_ROARS")
        elif isinstance(event, PlayEvent) and event.kind == "timed_effect":
            yield describe_timed_effect(catalog, catalog.timed_effects[event.name])
    for resource, cost in ability.cost.items():
        yield translate(f"COSTS_{resource.upper()}", amount=format_decimal(cost))


def describe_timed_effect(catalog: Catalog, effect: TimedEffect) -> str:
    translate = catalog.text
    gains = {
        "HEALTH": 100 * effect.health,
        "SHIELD": 100 * effect.shield,
        "SOUL": effect.soul,
        "SPIRIT": effect.spirit,
    }
    parts = [
        translate(f"GIVES_{name}", amount=format_decimal(amount)) for name, amount in gains.items() if amount
    ]
    description = translate("LIST_SEPARATOR").join(
        [*parts, *(build_stat_change_span(catalog, change).text for change in effect.changes)]
    )
    return (
        translate("OUTCOME_BOOST", changes=description, seconds=format_decimal(effect.duration_sec))
        if effect.duration_sec > 0
        else description
    )


def describe_prop_requirements(catalog: Catalog, prop: Prop) -> str:
    translate = catalog.text
    requirements = [translate(f"TAG_{tag.upper()}") for tag in prop.requires]
    join_alternatives = translate("LIST_ALTERNATIVES").join
    if damage_types := prop.list_alternatives("damage_type"):
        type_names = join_alternatives(translate(f"DAMAGE_{name.upper()}") for name in damage_types)
        requirements.append(translate("PROP_TYPE", type=type_names))
    if skills := prop.list_alternatives("skill"):
        requirements.append(
            join_alternatives(get_display_name(catalog, catalog.abilities[name]) for name in skills)
        )
    elif prop.category or not requirements:
        categories = prop.list_alternatives("category") or ("any",)
        requirements.insert(
            0, join_alternatives(translate(f"PROP_CATEGORY_{name.upper()}") for name in categories)
        )
    for tag in prop.forbids:
        # Prefer a dedicated negated string: "Not from the air" implies a jump that the player may not have
        # made.
        negated_key = f"TAG_NOT_{tag.upper()}"
        requirements.append(
            translate(
                negated_key if negated_key in translate.strings else "PROP_NOT",
                tag=translate(f"TAG_{tag.upper()}"),
            )
        )
    return translate(
        "PROP_NEEDS",
        prop=get_display_name(catalog, prop),
        needs=translate("LIST_SEPARATOR").join(requirements),
    )
