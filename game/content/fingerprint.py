"""The content that the rules depend on, as JSON values and as short hashes."""

import json
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from game.content.catalog import Catalog
from game.content.records.stats import OPTIONAL_STAT_RANGES
from game.core.paths import BUILT_ASSET_DIRECTORY
from game.core.schema import JsonObject

MANIFEST_PATH = BUILT_ASSET_DIRECTORY / "content.json"
"""The hash of each record as the game ships it. `potato assets` writes it."""

type RuleContent = dict[str, list[JsonObject]]
"""The records of each kind, in order and as in a mod's files. `rules` has a single record."""


@lru_cache(maxsize=8)
def export_rule_content(catalog: Catalog) -> RuleContent:
    """Export the records that affect the simulation.

    Fields and optional stats at their defaults are omitted, so that adding one to the game changes no export.
    """
    return {
        key: [
            record.model_dump(mode="json", by_alias=True, exclude_defaults=True)
            for record in records
            if record not in OPTIONAL_STAT_RANGES.values()
        ]
        for key, records in catalog.collect_rule_records().items()
        if records
    }


@lru_cache(maxsize=8)
def compute_fingerprint(catalog: Catalog) -> str:
    """Hash the rule content. Record order matters, because a battle stores record indices."""
    return _hash_json(export_rule_content(catalog))


def build_manifest(catalog: Catalog) -> dict[str, str]:
    return {
        f"{kind}/{record.get('id', index + 1)}": _hash_json(record)
        for kind, records in export_rule_content(catalog).items()
        for index, record in enumerate(records)
    }


@lru_cache(maxsize=8)
def fingerprint_modifications(catalog: Catalog) -> str:
    """Hash how mods and edits have changed the shipped content. Empty if they have not.

    An update replaces the manifest together with the content, so it leaves this value unchanged.
    """
    changes = find_modified_records(catalog)
    return _hash_json(changes) if changes else ""


def find_modified_records(catalog: Catalog) -> dict[str, str | None]:
    """Return the manifest entries that differ from the shipped ones. None marks a removed record."""
    shipped_hashes, loaded_hashes = json.loads(MANIFEST_PATH.read_bytes()), build_manifest(catalog)
    return {
        key: loaded_hashes.get(key)
        for key in shipped_hashes | loaded_hashes
        if shipped_hashes.get(key) != loaded_hashes.get(key)
    }


def _hash_json(value: Any) -> str:
    return blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()
