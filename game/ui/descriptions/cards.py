"""Localised descriptions of cards and cores."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from game.content.catalog import Catalog
from game.content.records.cards import Action, Card, Logic, Modifier, Register, Trigger
from game.content.records.conditions import SENSORS, Condition, MoveEvent, Sensor, SensorScale
from game.content.records.cores import Core
from game.content.records.record import NamedRecord
from game.content.records.shots import SHOT_STATS, ShotEffects, ShotModifier, ShotStat, ShotStats
from game.core.number_format import format_decimal, format_signed
from game.gfx.colour import Colour
from game.ui.descriptions.units import format_distance, format_speed
from game.ui.descriptions.world import describe_status, describe_zone, get_display_name
from game.ui.toolkit import theme
from game.ui.toolkit.widgets import TextSpan
from game.wands.deck import EMPTY_SLOT_TOKEN, CardInstance
from game.wands.move_profile import MOVE_INTERVAL_SECONDS, NOMINAL_SENSOR_VALUES

UNLISTED_STATS = (
    "damage",
    "count",
    "arc",
    "spread",
    "speed",
    "radius",
    "lifetime",
    "knockback",
    "ghost",
    "proc",
)
"""Stats that an action's summary does not list, or that its first line or its details cover."""

PERCENT_STATS = "crit", "growth", "exploit", "slayer", "execute", "leech", "proc"
DISTANCE_STATS = "blast", "beam", "orbit", "radius"
PENALTY_STATS = "spread", "blood", "aim"
COMPARISON_SYMBOLS = {"lt": "<", "gt": ">", "eq": "="}
STATIONARY_SHOT_SPEED, STATIONARY_HERO_SPEED = 10, 20
"""Speed thresholds under which a shot or the hero is described as stationary."""


def build_card_summary(catalog: Catalog, card: Card) -> list[TextSpan]:
    match card:
        case Action():
            return [TextSpan(line) for line in _format_action(catalog, card)]
        case Modifier():
            spans = [TextSpan(_format_scale(catalog, "MODIFIER_PER", card.per))] if card.per else []
            return spans + build_tweak_summary(catalog, card)
        case Trigger():
            return [
                TextSpan(catalog.text(f"TRIGGER_{card.when.upper()}", seconds=format_decimal(card.after_sec)))
            ]
        case Logic():
            spans = [TextSpan(_format_logic(catalog, card))]
            if card.energy_factor != 1:
                spans.append(TextSpan(_format_energy_factor(catalog, card.energy_factor)))
            return spans + (build_tweak_summary(catalog, card.bonus) if card.bonus else [])
        case Register():
            return [TextSpan(catalog.text(f"REGISTER_{card.op.upper()}"))]


def format_card_summary(catalog: Catalog, card: Card) -> str:
    """Return the summary of `card` as a single line."""
    return catalog.text("CLAUSE_SEPARATOR").join(span.text for span in build_card_summary(catalog, card))


def format_element_notes(catalog: Catalog, cards: Iterable[Card]) -> Iterator[str]:
    """Yield a note for each element in `cards` whose damage type has a different name.

    Upgrades and resistances refer to the damage type.
    """
    translate = catalog.text
    elements = (card.element for card in cards if isinstance(card, Action | Modifier))
    for element in dict.fromkeys(filter(None, elements)):
        name = translate(f"ELEMENT_{element.upper()}")
        damage_type = translate(f"DAMAGE_{catalog.elements[element].damage_type.upper()}")
        if name != damage_type:
            yield translate("DETAIL_COUNTS_AS", element=name, type=damage_type)


def format_card_details(catalog: Catalog, card: Card) -> Iterator[str]:
    translate = catalog.text
    yield from format_element_notes(catalog, [card])
    if isinstance(card, ShotEffects):
        zone = catalog.zones[card.zone] if card.zone else None
        if zone:
            yield describe_zone(catalog, zone)
        for status in (*card.statuses, *([zone.status] if zone and zone.status else [])):
            yield describe_status(catalog, catalog.statuses[status])
    if not isinstance(card, Action):
        yield translate(f"DETAIL_{card.kind.upper()}")
    elif card.minion:
        minion = catalog.minions[card.minion]
        behaviour = "HUNTS" if minion.hunts else "GUARDS" if minion.speed else "STANDS"
        seconds, interval = format_decimal(minion.duration_sec), format_decimal(minion.interval_sec)
        yield translate(
            f"MINION_{behaviour}",
            seconds=seconds,
            cards=format_deck_names(catalog, minion.cast),
            interval=interval,
        )
        if minion.health:
            yield translate("MINION_HEALTH", health=format_decimal(minion.health))
        yield translate("MINION_MODIFIERS", count=catalog.rules.battle.max_minions)
    elif not (card.shot.beam or card.shot.blink or card.shot.orbit):
        yield translate(
            "DETAIL_LASTS" if card.shot.speed < STATIONARY_SHOT_SPEED else "DETAIL_FLIGHT",
            speed=format_speed(catalog, card.shot.speed),
            seconds=format_decimal(card.shot.lifetime),
        )
    if isinstance(card, Action) and card.shot.proc != ShotStats.model_fields["proc"].default:
        yield translate("SENTENCE", words=_format_addition(catalog, "proc", card.shot.proc, format_decimal))
    if isinstance(card, Logic) and card.on:
        yield translate("DETAIL_MOVE_CAST")
        yield _format_move_assumption(catalog, card.on)
    if isinstance(card, Logic | Modifier) and card.per:
        yield from _format_scale_details(catalog, card.per)
    if card.delay_sec:
        yield translate("DETAIL_DELAY", seconds=format_decimal(card.delay_sec))


def build_energy_note(catalog: Catalog, record: NamedRecord) -> list[TextSpan]:
    """Return the tooltip line on the energy of `record`, if any. That of a logic card is in its summary."""
    match record:
        case Action() if record.energy:
            text = catalog.text("ENERGY_COST", amount=f"{record.energy:g}")
        case Modifier() if record.energy_factor != 1:
            text = _format_energy_factor(catalog, record.energy_factor)
        case Trigger():
            text = catalog.text("ENERGY_PAYLOAD", factor=f"{record.energy_factor:g}")
        case Core() if record.energy:
            capacity, recharge = record.energy.capacity, record.energy.recharge
            text = catalog.text("CORE_ENERGY", capacity=f"{capacity:g}", recharge=f"{recharge:g}")
        case _:
            return []
    return [TextSpan(text, theme.INFO_COLOUR)]


def build_tweak_summary(catalog: Catalog, tweak: ShotModifier) -> list[TextSpan]:
    translate = catalog.text
    spans = (
        [TextSpan(translate("TWEAK_ELEMENT", element=translate(f"ELEMENT_{tweak.element.upper()}")))]
        if tweak.element
        else []
    )
    if tweak.haste:
        spans.append(TextSpan(translate("TWEAK_HASTE", percent=format_decimal(100 * tweak.haste))))
    spans += [
        TextSpan(
            _format_addition(catalog, stat, addend, format_signed),
            _get_change_colour(stat not in PENALTY_STATS),
        )
        for stat, addend in tweak.add.items()
    ]
    for stat, factor in tweak.multiply.items():
        factor_text = f"×{round(factor, 2):g}"
        spans.append(
            TextSpan(
                translate(f"SHOT_{stat.upper()}", amount=factor_text, value=factor_text),
                _get_change_colour(factor > 1),
            )
        )
    return spans + [TextSpan(line) for line in _format_effects(catalog, tweak)]


def build_core_summary(catalog: Catalog, core: Core) -> list[TextSpan]:
    translate = catalog.text
    lines = [
        format_core_topology(catalog, core),
        *(translate(f"FEATURE_{feature.upper()}") for feature in core.features),
    ]
    if core.casts_on:
        events = (translate(f"SCOPE_{event.upper()}") for event in core.casts_on)
        lines.append(translate("CORE_CASTS_ON", events=translate("LIST_SEPARATOR").join(events)))
    if core.damage != 1:
        lines.append(translate("SHOT_DAMAGE", amount=f"×{core.damage:g}"))
    if core.cpu != 1:
        lines.append(translate("CORE_CPU", factor=f"{core.cpu:g}"))
    return [
        TextSpan(line) for line in (*lines, translate("CORE_DELAY", seconds=format_decimal(core.delay_sec)))
    ]


def format_core_topology(catalog: Catalog, core: Core) -> str:
    return catalog.text(f"TOPOLOGY_{core.topology.upper()}", count=core.executable_slot_count)


def format_core_details(catalog: Catalog, core: Core) -> Iterator[str]:
    if core.topology != "linear":
        yield catalog.text(f"DETAIL_{core.topology.upper()}")
    yield from (catalog.text(f"DETAIL_{feature.upper()}") for feature in core.features)
    yield from (_format_move_assumption(catalog, event) for event in core.casts_on)
    if core.cpu != 1:
        yield catalog.text("DETAIL_OPS")
    if cards := format_deck_names(catalog, " ".join(core.deck)):
        yield catalog.text("DETAIL_COMES_WITH", cards=cards)


def format_deck_names(catalog: Catalog, deck: str) -> str:
    counts = Counter(
        get_display_name(catalog, catalog.cards[name]) for name in deck.split() if name != EMPTY_SLOT_TOKEN
    )
    names = (
        name if count == 1 else catalog.text("LOGIC_TIMES", does=name, times=count)
        for name, count in counts.items()
    )
    return catalog.text("LIST_SEPARATOR").join(names)


def format_condition(catalog: Catalog, condition: Condition) -> str:
    translate, value = catalog.text, _format_sensor_value(catalog, condition.sensor, condition.value)
    match condition.sensor, condition.test:
        case "chance", "lt":
            return translate("CONDITION_ODDS", percent=value)
        case "elites", "gt" if condition.value == 0:
            return translate("CONDITION_ANY_ELITE")
        case "since_hurt", "lt":
            return translate("CONDITION_JUST_HURT", seconds=value)
        case "speed", "lt" if condition.value <= STATIONARY_HERO_SPEED:
            return translate("CONDITION_STILL")
    return translate(
        f"CONDITION_{condition.sensor.upper()}", test=translate(f"TEST_{condition.test.upper()}", value=value)
    )


def format_parameter(catalog: Catalog, value: str) -> str:
    return (
        catalog.text(f"SENSOR_{value.upper()}") if value in SENSORS else COMPARISON_SYMBOLS.get(value, value)
    )


def format_register_code(catalog: Catalog, card_instance: CardInstance) -> str:
    """Return the parameters of a register card in abbreviated form."""
    card = catalog.cards[card_instance.id]
    abbreviations = (
        catalog.text(f"CODE_{value.upper()}") if value in SENSORS else COMPARISON_SYMBOLS.get(value, value)
        for value in card_instance.parameters
    )
    names = {f"p{index}": name for index, name in enumerate(abbreviations)}
    return catalog.text(f"CODE_{card.op.upper()}", **names) if isinstance(card, Register) else ""


def format_scope_caption(catalog: Catalog, card: Card) -> str:
    """Return the caption of the bracket under the cards in the scope of `card`."""
    match card:
        case Trigger():
            return catalog.text(f"SCOPE_{card.when.upper()}", seconds=format_decimal(card.after_sec))
        case Logic() if card.on:
            return catalog.text(f"SCOPE_{card.on.upper()}")
        case Logic(only_if=None, every=1, runs="all", per=None):
            return catalog.text("SCOPE_REPEAT" if card.repeat > 1 else "SCOPE_BUNDLE", times=card.repeat)
    return get_display_name(catalog, card)


def _format_scale(catalog: Catalog, key: str, scale: SensorScale, **fields: str) -> str:
    step = _format_sensor_value(catalog, scale.sensor, scale.step)
    return catalog.text(
        key, step=step, sensor=format_parameter(catalog, scale.sensor), max=scale.max, **fields
    )


def _format_sensor_value(catalog: Catalog, sensor: Sensor, value: float) -> str:
    if sensor == "speed":
        return format_speed(catalog, value)
    return format_distance(catalog, value) if sensor == "enemy_distance" else format_decimal(value)


def _format_scale_details(catalog: Catalog, scale: SensorScale) -> Iterator[str]:
    if scale.sensor == "combo":
        yield catalog.text("DETAIL_COMBO", seconds=format_decimal(catalog.rules.moves.combo_window_sec))
    if value := NOMINAL_SENSOR_VALUES.get(scale.sensor):
        yield catalog.text(
            "DETAIL_ASSUMED_SENSOR",
            sensor=format_parameter(catalog, scale.sensor),
            value=_format_sensor_value(catalog, scale.sensor, value),
        )


def _format_move_assumption(catalog: Catalog, event: MoveEvent) -> str:
    name = catalog.text(f"EVENT_{event.upper()}")
    return catalog.text("DETAIL_ASSUMED_MOVE", event=name, seconds=MOVE_INTERVAL_SECONDS[event])


def _format_energy_factor(catalog: Catalog, factor: float) -> str:
    return catalog.text("ENERGY_FACTOR" if factor else "ENERGY_FREE", factor=f"{factor:g}")


def _get_change_colour(is_beneficial: bool) -> Colour:
    return theme.TEXT_COLOUR if is_beneficial else theme.NEGATIVE_COLOUR


def _format_addition(
    catalog: Catalog, stat: ShotStat, amount: float, format_number: Callable[[float], str]
) -> str:
    key = f"SHOT_{stat.upper()}"
    if amount < 0 and stat in ("knockback", "acceleration"):
        key = f"SHOT_FALLS_{stat.upper()}"
    elif stat == "arc" and amount >= 360:
        key = "SHOT_RING"
    elif stat == "aim" and abs(amount) == 180:
        key = "SHOT_BACKWARDS"
    elif amount == 1 and stat in ("pierce", "bounce", "count"):
        key += "_ONE"
    return catalog.text(
        key,
        amount=_format_quantity(catalog, stat, amount, format_number),
        value=_format_quantity(catalog, stat, abs(amount), format_decimal),
    )


def _format_quantity(
    catalog: Catalog, stat: ShotStat, amount: float, format_number: Callable[[float], str]
) -> str:
    """Format `amount` with the unit of `stat`.

    The unit is added here because the same template also formats unitless factors.
    """
    if stat in DISTANCE_STATS:
        return format_distance(catalog, amount, format_number)
    if stat == "speed":
        return format_speed(catalog, amount, format_number)
    if stat == "lifetime":
        return catalog.text("UNIT_SECONDS", amount=format_number(amount))
    if stat == "knockback":
        return format_number(100 * amount / ShotStats.model_fields[stat].default) + "%"
    return format_number(100 * amount if stat in PERCENT_STATS else amount)


def _format_action(catalog: Catalog, action: Action) -> Iterator[str]:
    translate, shot = catalog.text, action.shot
    if action.minion:
        yield translate("ACTION_MINION", minion=get_display_name(catalog, catalog.minions[action.minion]))
        if shot.damage != 1:
            yield translate("SHOT_DAMAGE", amount=f"×{shot.damage:g}")
        return
    element = translate(f"ELEMENT_{action.element.upper()}")
    key = "ACTION_ONE" if shot.count == 1 else "ACTION_RING" if shot.arc == 360 else "ACTION_MANY"
    yield translate(key, count=shot.count, damage=format_decimal(shot.damage), element=element)
    is_nova = shot.ghost and shot.blast and shot.orbit
    if is_nova:
        yield translate("ACTION_NOVA", value=format_distance(catalog, shot.blast))
    for stat in SHOT_STATS:
        value = getattr(shot, stat)
        is_unlisted = stat in UNLISTED_STATS or (is_nova and stat in ("orbit", "blast"))
        if not is_unlisted and value != ShotStats.model_fields[stat].default:
            yield _format_addition(catalog, stat, value, format_decimal)
    if shot.knockback >= 300 or shot.knockback < 0:
        yield translate("SHOT_FALLS_KNOCKBACK" if shot.knockback < 0 else "ACTION_SHOVES")
    if shot.speed < STATIONARY_SHOT_SPEED and not shot.ghost:
        yield translate("ACTION_WAITS")
    yield from _format_effects(catalog, action)
    yield from (
        translate("ACTION_BOOSTED_BY", stat=translate(f"STAT_{stat.upper()}")) for stat in action.boosted_by
    )
    if action.charges:
        yield translate("ACTION_CHARGES", count=action.charges)


def _format_effects(catalog: Catalog, effects: ShotEffects) -> Iterator[str]:
    if effects.zone:
        yield catalog.text("LEAVES_ZONE", zone=get_display_name(catalog, catalog.zones[effects.zone]))
    if effects.statuses:
        names = (get_display_name(catalog, catalog.statuses[name]) for name in effects.statuses)
        yield catalog.text("APPLIES_STATUS", statuses=catalog.text("LIST_SEPARATOR").join(names))


def _format_logic(catalog: Catalog, logic: Logic) -> str:
    translate = catalog.text
    kind = logic.runs.upper() if logic.runs != "all" else "BUNDLE" if logic.groups > 1 else "RUN"
    line = translate(
        f"LOGIC_{kind}",
        groups=logic.groups,
        condition=logic.only_if and format_condition(catalog, logic.only_if),
    )
    if logic.repeat > 1:
        line = translate("LOGIC_REPEAT", does=line, times=logic.repeat)
    if logic.per:
        line = _format_scale(catalog, "LOGIC_PER", logic.per, does=line)
    if logic.every > 1:
        line = translate("LOGIC_EVERY", does=line, count=logic.every)
    if logic.only_if and logic.runs != "either":
        line = translate("LOGIC_IF", does=line, condition=format_condition(catalog, logic.only_if))
    if logic.on:
        line = translate("LOGIC_ON", does=line, event=translate(f"WHEN_{logic.on.upper()}"))
    return translate("SENTENCE", words=line)
