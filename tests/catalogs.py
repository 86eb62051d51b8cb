"""Builds catalogs with inserted and reordered records, as a later version or a mod could."""

import random
from dataclasses import replace

from game.content.records.record import Table
from tests.support import GAME_CATALOG

INDEXED_KINDS = (
    "cards", "elements", "statuses", "zones", "minions", "enemies", "affixes", "props", "consumables",
    "cores", "passives", "upgrades", "heroes",
)  # fmt: skip


def build_shuffled_catalog(seed, catalog=GAME_CATALOG):
    """Insert a record into each table that stored data refers to, and shuffle the table."""
    rng, tables = random.Random(seed), {}
    for kind in INDEXED_KINDS:
        table = getattr(catalog, kind)
        records = [*table, table.records[-1].model_copy(update={"id": f"inserted_{kind}"})]
        rng.shuffle(records)
        tables[kind] = Table(table.kind_name, records)
    return replace(catalog, **tables)
