"""The uncompressed tick snapshot that is saved when the player quits during a wave."""

import logging

from game.campaign.game import Game
from game.campaign.notices import Notice
from game.campaign.persistence.adaptation import adapt_run
from game.campaign.persistence.migrations import (
    STOCK_CONTENT_FINGERPRINT,
    STOCK_TICK_FINGERPRINT,
    migrate_snapshot_v1,
)
from game.campaign.persistence.snapshot_file import Snapshot, decode_snapshot, encode_snapshot
from game.campaign.state import Run
from game.content.catalog import Catalog
from game.core.schema import deserialize, parse_json

log = logging.getLogger(__name__)


def encode_tick_snapshot(run: Run, catalog: Catalog) -> bytes:
    """Return the snapshot, or empty bytes on failure, so a corrupt battle cannot block quitting."""
    try:
        return encode_snapshot(Game(catalog, run))
    except Exception:
        log.exception("The exact tick could not be saved.")
        return b""


def decode_tick_snapshot(
    data: bytes, catalog: Catalog, is_stock_content: bool
) -> tuple[Run, list[Notice]] | None:
    """Return the run and its notices, or None if `data` is corrupt.

    `is_stock_content` is True if no mod had changed the content, which version 1 data may not record.
    """
    try:
        snapshot = decode_snapshot(data) if data.startswith(b"{") else _decode_v1(data, is_stock_content)
        run: Run = deserialize(Run, snapshot.state)
        if snapshot.is_current(catalog):
            return run, []
        notices = adapt_run(run, snapshot.resolve_id_tables(catalog), catalog)
    except Exception as error:
        log.info("The exact tick could not be restored: %s", error)
        return None
    return run, notices


def _decode_v1(data: bytes, is_stock_content: bool) -> Snapshot:
    """Parse version 1 data: a header line with a hash of the code and content, followed by the run."""
    header, _, state = data.partition(b"\n")
    content = STOCK_CONTENT_FINGERPRINT if is_stock_content or header == STOCK_TICK_FINGERPRINT else ""
    snapshot: Snapshot = deserialize(
        Snapshot, migrate_snapshot_v1({"content": content, "level": "tick", "state": parse_json(state)})
    )
    return snapshot
