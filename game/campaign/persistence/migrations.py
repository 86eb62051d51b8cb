"""Converts the runs that release 0.2.1 stored (format version 1) to format version 2.

`migration_v1.json` holds that release's column dtypes, and the order of its records, by which its battles
index content. That file never changes.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

from game.campaign.persistence.id_tables import IdTables, build_id_tables
from game.content.catalog import Catalog
from game.content.fingerprint import find_modified_records
from game.core.schema import JsonObject

STOCK_CONTENT_FINGERPRINT = "fc45c21826f7fce1"
"""The fingerprint that 0.2.1 wrote in snapshots and replays for unmodded rule content."""
STOCK_TICK_FINGERPRINT = b"8a322e1f7fae660e996cddc3e1a60dc3"
"""The first line of unmodded 0.2.1 mid-wave saves. The hash also covers the source files."""

SHOT_KEYS = (
    "card", "element", "damage_type", "statuses", "zone", "crit_damage", "damage", "speed", "radius",
    "lifetime", "number", "arc", "spread", "aim", "blink", "beam", "ghost", "pierce", "bounce", "homing",
    "acceleration", "sway", "curve", "orbit", "recall", "growth", "crit", "knockback", "blast", "area",
    "linger", "drill", "exploit", "slayer", "execute", "leech", "guard", "blood", "proc", "minion",
    "minion_volley", "trigger", "timer", "payload",
)  # fmt: skip
EXTENSIBLE_KINDS = "cards", "elements", "statuses", "zones", "minions", "enemies", "affixes", "props"


def migrate_snapshot_v1(document: JsonObject) -> JsonObject:
    state = document["state"] if document["level"] == "build" else migrate_run_v1(document["state"])
    return document | {
        "version": 2,
        "rules_version": 1,
        "state": state,
        "ids": _load_migration_data()["ids"] if state.get("battle") else None,
        "lacks_mod_ids": document["content"] != STOCK_CONTENT_FINGERPRINT,
    }


def add_mod_ids(stock_tables: IdTables, status_count: int, catalog: Catalog) -> IdTables | None:
    """Infer the id tables of a modded version 1 battle, assuming that `catalog` has the same mods.

    Mods replace records in place and append new ones. Returns None if the mods evidently differ.
    """
    modified_keys, current_tables = find_modified_records(catalog).keys(), build_id_tables(catalog)

    def list_added_ids(kind: str) -> list[str]:
        names = catalog.get_table(kind).indices
        return [
            name for name in names if f"{kind}/{name}" in modified_keys and name not in stock_tables[kind]
        ]

    tables = stock_tables | {kind: stock_tables[kind] + list_added_ids(kind) for kind in EXTENSIBLE_KINDS}
    if not modified_keys or len(tables["statuses"]) != status_count:
        return None
    tables["loot"] = stock_tables["loot"] + [
        f"consumable:{name}"
        for name in catalog.consumables.indices
        if f"consumables/{name}" in modified_keys and f"consumable:{name}" not in stock_tables["loot"]
    ]
    record_prefixes = [(f"enemies/{name}", f"{name}/") for name in tables["enemies"]]
    record_prefixes += [(f"affixes/{name}", f"affix:{name}/") for name in tables["affixes"]]
    for table in ("phases", "attacks"):
        tables[table] = [
            name
            for record_key, prefix in record_prefixes
            for name in (current_tables if record_key in modified_keys else stock_tables)[table]
            if f"{name}/".startswith(prefix)
        ]
    # The attacks of `strike` events, whose ids have four parts, follow all others.
    tables["attacks"].sort(key=lambda name: name.count("/") == 3)
    return tables


def migrate_run_v1(run: JsonObject) -> JsonObject:
    """Convert a version 1 run from a snapshot, replay or mid-wave save to version 2."""
    history = [_migrate_inventory(inventory) for inventory in run.get("history", [])]
    battle = run.get("battle")
    return _migrate_inventory(run) | {"history": history, "battle": battle and _migrate_battle(battle)}


def _migrate_inventory(inventory: JsonObject) -> JsonObject:
    return inventory | {
        "decks": [_format_deck(deck) for deck in inventory["decks"]],
        "backpack": [card and _format_card(card) for card in inventory["backpack"]],
    }


def _migrate_battle(battle: JsonObject) -> JsonObject:
    pools = {
        key: battle[key] | {"dtypes": dtypes} for key, dtypes in _load_migration_data()["dtypes"].items()
    }
    return (
        battle
        | pools
        | {
            "wands": [wand | {"deck": _format_deck(wand["deck"])} for wand in battle["wands"]],
            "specs": [_migrate_volley(volley) for volley in battle["specs"]],
        }
    )


def _migrate_volley(volley: list[list[Any]]) -> list[JsonObject]:
    shots = [dict(zip(SHOT_KEYS, values, strict=True)) for values in volley]
    return [
        shot | {key: _migrate_volley(shot[key]) for key in ("minion_volley", "payload")} for shot in shots
    ]


def _format_deck(deck: JsonObject) -> str:
    return " ".join((deck["core"], *(_format_card(card) if card else "-" for card in deck["slots"])))


def _format_card(card: JsonObject) -> str:
    tier = card.get("tier", 1)
    return ":".join((card["id"], *card.get("parameters", ()))) + (f"@{tier}" if tier > 1 else "")


@cache
def _load_migration_data() -> JsonObject:
    return json.loads(Path(__file__).with_name("migration_v1.json").read_bytes())
