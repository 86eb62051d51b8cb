"""Localised descriptions of statuses, catalysts, zones and enemies."""

from collections.abc import Iterator

from game.content.catalog import Catalog
from game.content.records.attacks import Attack
from game.content.records.enemies import Affix, Enemy
from game.content.records.record import NamedRecord
from game.content.records.shots import Zone
from game.content.records.statuses import Catalyst, Mastery, Status
from game.core.number_format import format_decimal
from game.ui.descriptions.units import format_speed

MOVEMENT_FIELDS = {
    "ENEMY_FLIES": "hover",
    "ENEMY_WEAVES": "weave",
    "ENEMY_KEEPS_AWAY": "keep_range",
    "ENEMY_HAS_PHASES": "phases",
}
ATTACK_FIELDS = {
    "ENEMY_CHARGES": "dash_speed",
    "ENEMY_CLASHES": "clashes",
    "ENEMY_LEAPS": "leap_sec",
    "ENEMY_BLINKS": "blink_distance",
    "ENEMY_SHOOTS": "shots",
    "ENEMY_SEEKS": "shot_homing",
    "ENEMY_LOBS": "shells",
    "ENEMY_PUDDLES": "puddle_sec",
    "ENEMY_SLAMS": "slam_radius",
    "ENEMY_QUAKES": "shockwave_radius",
    "ENEMY_COMBINES": "events",
    "ENEMY_SUMMONS": "summon",
    "ENEMY_HEALS": "heal",
    "ENEMY_WARDS": "ward",
    "ENEMY_EXPLODES": "self_destructs",
}
"""Maps a translation key to the enemy or attack field that it describes when the field is set."""


def get_display_name(catalog: Catalog, record: NamedRecord) -> str:
    return catalog.text(record.name_key)


def describe_immunity(catalog: Catalog, tags: tuple[str, ...]) -> Iterator[str]:
    """Yield a line that names the timed effects with one of `tags`, if there are any."""
    effects = (effect for effect in catalog.timed_effects if set(tags).intersection(effect.tags))
    if names := [get_display_name(catalog, effect) for effect in effects]:
        yield catalog.text("TRAIT_IMMUNE", effects=catalog.text("LIST_SEPARATOR").join(names))


def describe_status(catalog: Catalog, status: Status) -> str:
    effects = catalog.text("LIST_SEPARATOR").join(_describe_status_effects(catalog, status))
    return catalog.text(
        "STATUS_LINE",
        name=get_display_name(catalog, status),
        seconds=format_decimal(status.duration_sec),
        effects=effects,
    )


def describe_catalyst(catalog: Catalog, catalyst: Catalyst) -> str:
    translate, statuses = catalog.text, catalog.statuses
    effects = []
    if catalyst.damage_share:
        damage_type = translate(f"DAMAGE_{catalyst.damage_type.upper()}")
        effects.append(
            translate(
                "CATALYST_DAMAGE", percent=format_decimal(100 * catalyst.damage_share), type=damage_type
            )
        )
    if catalyst.applies:
        effects.append(
            translate("CATALYST_APPLIES", status=get_display_name(catalog, statuses[catalyst.applies]))
        )
    return translate(
        "CATALYST_BURST" if catalyst.radius else "CATALYST_LINE",
        first=get_display_name(catalog, statuses[catalyst.consumes]),
        second=get_display_name(catalog, statuses[catalyst.with_status]),
        effects=translate("LIST_SEPARATOR").join(effects),
    )


def describe_zone(catalog: Catalog, zone: Zone) -> str:
    return catalog.text(
        "ZONE_PULLS" if zone.pull else "ZONE_LINE",
        name=get_display_name(catalog, zone),
        seconds=format_decimal(zone.duration_sec),
        percent=format_decimal(100 * zone.damage_share),
        interval=format_decimal(zone.interval_sec),
    )


def describe_enemy(catalog: Catalog, enemy: Enemy) -> Iterator[str]:
    translate = catalog.text
    yield translate(
        "ENEMY_NUMBERS",
        health=format_decimal(enemy.health),
        speed=format_speed(catalog, enemy.speed),
        damage=format_decimal(enemy.damage),
    )
    yield from (translate(key) for key, field in MOVEMENT_FIELDS.items() if getattr(enemy, field))
    yield from _describe_attacks(catalog, enemy.all_attacks)
    if enemy.ward:
        yield translate("ENEMY_WARD", count=enemy.ward)
    if enemy.armour:
        yield translate("ENEMY_ARMOUR", armour=format_decimal(enemy.armour))
    if enemy.poise:
        yield translate("ENEMY_POISE", level=enemy.poise)
    for damage_type, fraction in enemy.resistances.items():
        key = "ENEMY_RESISTS" if fraction > 0 else "ENEMY_WEAK"
        yield translate(
            key, percent=format_decimal(abs(100 * fraction)), type=translate(f"DAMAGE_{damage_type.upper()}")
        )
    if enemy.immune_to:
        names = (get_display_name(catalog, catalog.statuses[status]) for status in enemy.immune_to)
        yield translate("ENEMY_IMMUNE", status=translate("LIST_SEPARATOR").join(names))
    if split_group := enemy.splits_into:
        yield translate(
            "ENEMY_SPLITS",
            count=split_group.count,
            enemy=get_display_name(catalog, catalog.enemies[split_group.enemy_id]),
        )


def describe_affix(catalog: Catalog, affix: Affix) -> Iterator[str]:
    translate = catalog.text
    for field in ("health", "speed", "size", "cooldown"):
        if (factor := getattr(affix, field)) != 1:
            yield translate(f"AFFIX_{field.upper()}", factor=format_decimal(factor))
    if affix.armour:
        yield translate("ENEMY_ARMOUR", armour=format_decimal(affix.armour))
    if affix.ward:
        yield translate("ENEMY_WARD", count=affix.ward)
    if affix.regeneration:
        yield translate("AFFIX_REGENERATION", percent=format_decimal(100 * affix.regeneration))
    if affix.on_death:
        yield from (
            translate("AFFIX_ON_DEATH", habit=attack_text)
            for attack_text in _describe_attacks(catalog, [affix.on_death])
        )


def _describe_attacks(catalog: Catalog, attacks: list[Attack]) -> Iterator[str]:
    attacks = [*attacks, *(strike for attack in attacks for strike in attack.strike_attacks)]
    for key, field in ATTACK_FIELDS.items():
        if any(getattr(attack, field) for attack in attacks):
            yield catalog.text(key)
    if effect_ids := dict.fromkeys(attack.inflicts for attack in attacks if attack.inflicts):
        names = (get_display_name(catalog, catalog.timed_effects[name]) for name in effect_ids)
        yield catalog.text("ENEMY_INFLICTS", effects=catalog.text("LIST_SEPARATOR").join(names))


def _describe_mastery(catalog: Catalog, status: Status, mastery: Mastery) -> str:
    stat = catalog.stats[mastery.stat]
    return catalog.text(
        "STATUS_MASTERY",
        step=f"{format_decimal(100 * mastery.step)}%" if stat.percent else format_decimal(mastery.step),
        stat=catalog.text(stat.name_key),
        count=status.max_stacks + mastery.max_extra_stacks,
    )


def _describe_status_effects(catalog: Catalog, status: Status) -> Iterator[str]:
    translate = catalog.text
    if status.damage_share:
        yield translate(
            "STATUS_HURTS",
            percent=format_decimal(100 * status.damage_share),
            interval=format_decimal(status.interval_sec),
        )
    if status.slow:
        yield translate(
            "STATUS_HALTS" if status.slow == 1 else "STATUS_SLOWS", percent=format_decimal(100 * status.slow)
        )
    if status.vulnerability:
        yield translate("STATUS_WEAKENS", percent=format_decimal(100 * status.vulnerability))
    if status.becomes:
        yield translate(
            "STATUS_BECOMES",
            count=status.max_stacks,
            status=get_display_name(catalog, catalog.statuses[status.becomes]),
        )
    elif status.stacking == "stack":
        yield translate("STATUS_STACKS", count=status.max_stacks)
    if status.mastery:
        yield _describe_mastery(catalog, status, status.mastery)
    for cleansed_id in status.cleanses:
        yield translate("STATUS_CLEANSES", status=get_display_name(catalog, catalog.statuses[cleansed_id]))
    for catalyst in catalog.catalysts:
        if status.id in (pair := (catalyst.consumes, catalyst.with_status)):
            yield translate(
                "STATUS_REACTS",
                status=get_display_name(catalog, catalog.statuses[pair[pair[0] == status.id]]),
            )
