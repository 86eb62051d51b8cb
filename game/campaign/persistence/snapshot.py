"""JSON serialization of a run at any tick, and checksums for comparing two runs."""

import json
from collections.abc import Iterator
from dataclasses import is_dataclass
from hashlib import blake2b
from typing import Any, NamedTuple
from zlib import crc32

from pydantic_core import to_json

from game.campaign.state import Run
from game.core.pool import Pool
from game.core.schema import (
    JsonObject,
    build_flat_type,
    deserialize,
    flatten_inline_fields,
    get_stored_fields,
    parse_json,
    serialize,
)
from game.core.serializable import Serializable
from game.sim.state.battle import Battle

type Checksums = dict[str, int]
type _StatePart = _PoolBuffers | JsonObject | list[Any]


class _PoolBuffers(NamedTuple):
    buffers: list[Any]


def encode_state(state: Run | Battle) -> bytes:
    return to_json(serialize(state))


def decode_run(snapshot: bytes) -> Run:
    """Decode bytes that `encode_state` produced under the current content. Indices are not validated."""
    run: Run = deserialize(Run, parse_json(snapshot))
    return run


def compute_digest(state: Run | Battle) -> str:
    """Return a hash of the complete `state`, including its random streams.

    The hash depends only on stored keys and values: not on attribute names, field order, or fields that are
    at their defaults.
    """
    parts = _collect_battle_parts(state) if isinstance(state, Battle) else _collect_run_parts(state, set())
    hasher = blake2b(digest_size=8)
    for key in sorted(parts):
        for chunk in (key.encode(), *_list_buffers(parts[key])):
            hasher.update(chunk)
    return hasher.hexdigest()


def compute_pool_checksums(run: Run) -> Checksums:
    """Return a CRC-32 for each pool and composite field of the battle, its scalars, and the run."""
    return {key: _compute_crc(part) for key, part in _collect_run_parts(run, {"history"}).items()}


def capture_pool_checksums(run: Run) -> Iterator[tuple[str, int]]:
    """Copy the state of `run`, and return an iterator that computes one of its checksums per step.

    The items are those that `compute_pool_checksums` returns now, even if `run` changes in between.
    """
    parts = {
        key: _PoolBuffers([b"".join(part.buffers)]) if isinstance(part, _PoolBuffers) else part
        for key, part in _collect_run_parts(run, {"history"}).items()
    }
    return ((key, _compute_crc(part)) for key, part in parts.items())


def _compute_crc(part: _StatePart) -> int:
    checksum = 0
    for buffer in _list_buffers(part):
        checksum = crc32(buffer, checksum)
    return checksum


def _collect_run_parts(run: Run, exclude: set[str]) -> dict[str, _StatePart]:
    parts = _collect_battle_parts(run.battle) if run.battle else {}
    return parts | {"run": _serialize_changes(run, exclude=exclude | {"battle"})}


def _collect_battle_parts(battle: Battle) -> dict[str, _StatePart]:
    """Return the data to hash for each stored key. Scalar fields share the key "battle"."""
    parts: dict[str, _StatePart] = {}
    pool_names, composite_keys = set(), []
    flat_battle = flatten_inline_fields(battle)
    for field in get_stored_fields(build_flat_type(Battle)):
        value, key = getattr(flat_battle, field.name), field.key or field.name
        if isinstance(value, Pool):
            pool_names.add(field.name)
            if buffers := value.list_checksum_buffers():
                parts[key] = _PoolBuffers(buffers)
        elif isinstance(value, Serializable | list) or is_dataclass(value):
            composite_keys.append(key)
    values = _serialize_changes(flat_battle, exclude=pool_names)
    for key in composite_keys:
        if part := values.pop(key, None):
            parts[key] = part
    return parts | {"battle": values}


def _serialize_changes(state: object, exclude: set[str]) -> JsonObject:
    return serialize(state, exclude=exclude, exclude_defaults=True)


def _list_buffers(part: _StatePart) -> list[Any]:
    return part.buffers if isinstance(part, _PoolBuffers) else [json.dumps(part, sort_keys=True).encode()]
