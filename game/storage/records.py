"""The best endless runs, signed against casual editing."""

import hmac

from game.campaign.meta.history import MAX_RECORD_COUNT, RunSummary
from game.core.schema import deserialize, serialize
from game.storage.versioned_json import DocumentFormat, JsonData

FILE_NAME = "endless_records.json"
SIGNING_KEY = b"modular tactical potato: endless records"
"""Not a secret, since the source is open. It is constant so that the file is portable between machines."""


def compute_signature(content: bytes) -> str:
    return hmac.new(SIGNING_KEY, content, "sha256").hexdigest()


FORMAT = DocumentFormat(migrations=(), integrity_check=("signature", compute_signature))


def serialize_records(records: tuple[RunSummary, ...]) -> JsonData:
    return {"records": list(map(serialize, records))}


def deserialize_records(data: JsonData) -> tuple[RunSummary, ...]:
    if not isinstance(entries := data.get("records"), list):
        raise ValueError("no records")
    return tuple(deserialize(RunSummary, entry) for entry in entries[:MAX_RECORD_COUNT])
