"""Embeds content in a file, so that the file does not depend on the installed data or mods."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from game.content.catalog import TABLE_KINDS, Catalog, map_keys_to_attributes
from game.content.fingerprint import RuleContent
from game.content.records.effects import Feedback
from game.content.records.record import Definition, Table
from game.content.records.stats import OPTIONAL_STAT_RANGES
from game.content.records.waves import Rules, Wave
from game.content.translations import Translations
from game.core.schema import deserialize


def list_references(catalog: Catalog, kind_name: str) -> list[str]:
    """Return the distinct names of one kind, such as "sprite", that the rules' records refer to."""
    references = (
        reference for record in _iterate_rule_records(catalog) for reference in record.iterate_references()
    )
    return sorted({name for _, kind, name in references if kind == kind_name})


def export_translations(catalog: Catalog) -> dict[str, str]:
    """Return the translations that the rules' records require."""
    strings = catalog.text.strings
    return {key: strings[key] for key in list_references(catalog, "translation") if key in strings}


def import_catalog(content: RuleContent, translations: dict[str, str], installed_catalog: Catalog) -> Catalog:
    """Combine embedded rule content with the cosmetics and translations of `installed_catalog`.

    A table that `content` lacks is empty: the file may be older than that kind. Raises `ValueError` or
    `UserError` if `content` is invalid.
    """
    rule_tables: dict[str, Table[Any]] = {
        key: Table(kind.kind_name, deserialize(kind.schema, content.get(key, [])))
        for key, kind in TABLE_KINDS.items()
        if not kind.is_cosmetic
    }
    stats = rule_tables["stats"]
    missing_stats = (stat for name, stat in OPTIONAL_STAT_RANGES.items() if name not in stats.indices)
    rule_tables["stats"] = Table(stats.kind_name, (*stats, *missing_stats))
    catalog = replace(
        installed_catalog,
        **map_keys_to_attributes(rule_tables),
        waves=deserialize(tuple[Wave, ...], content["waves"]),
        rules=deserialize(Rules, content["rules"][0]),
        text=Translations(translations | installed_catalog.text.strings),
    )
    tables = {table.kind_name: table for table in rule_tables.values()}
    for record in _iterate_rule_records(catalog):
        for _, kind_name, name in record.iterate_references():
            if kind_name in tables:
                tables[kind_name].index(name)
            elif kind_name == "translation":
                catalog.text.strings.setdefault(name, name)
    return _add_cosmetic_placeholders(catalog)


def _iterate_rule_records(catalog: Catalog) -> Iterator[Definition]:
    for records in catalog.collect_rule_records().values():
        yield from records


def _add_cosmetic_placeholders(catalog: Catalog) -> Catalog:
    """Add placeholders for the effects and feedback presets of mods that are not installed."""
    effects, feedback = catalog.effects, catalog.feedback
    world_effect = next(effect for effect in effects if effect.placement == "world")
    missing_effects = [name for name in list_references(catalog, "effect") if name not in effects.indices]
    missing_feedback = [name for name in list_references(catalog, "feedback") if name not in feedback.indices]
    return replace(
        catalog,
        effects=Table(
            effects.kind_name,
            (*effects, *(world_effect.model_copy(update={"id": name}) for name in missing_effects)),
        ),
        feedback=Table(feedback.kind_name, (*feedback, *(Feedback(id=name) for name in missing_feedback))),
    )
