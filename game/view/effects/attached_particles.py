"""Particles attached to moving bodies: at a socket, or stretched between two bodies."""

from dataclasses import dataclass
from math import inf

import numpy as np

from game.core.arrays import Array, find_rows
from game.gfx.device import Device
from game.gfx.particles import PARTICLE_DTYPE, ParticleBatch, ParticleBuffer, pack_records
from game.sim.state.battle import Battle
from game.view.resources.signals import HERO_BODY_ID, NO_BODY_ID

CAPACITY = 2048
ID_FILTER_SIZE = 4096
"""The entry count of the table that preselects enemies by the low bits of their ids. A power of two."""
ATTACHMENT_DTYPE = np.dtype(
    [
        *((name, np.int64) for name in ("body", "from_body")),
        *((name, np.complex64) for name in ("end", "start", "offset", "along", "span")),
    ]
)
"""Positions are complex numbers. A particle is at `end + (start - end) * along + offset`.

`span` is its length as a fraction of that segment. An endpoint whose body was removed keeps its last
position.
"""


@dataclass(slots=True, eq=False, kw_only=True)
class AttachmentBatch:
    """The fields of `ATTACHMENT_DTYPE`. Each is an array with one value per particle, or a scalar for all."""

    body: Array | int = NO_BODY_ID
    from_body: Array | int = NO_BODY_ID
    end: Array | complex = 0
    start: Array | complex = 0
    offset: Array | complex = 0
    along: Array | complex = 0
    span: Array | complex = 0


def get_body_positions(
    battle: Battle, body_ids: Array, fallback_positions: Array, interpolation_alpha: float
) -> Array:
    hero, enemies, positions = battle.player.hero, battle.enemies, fallback_positions.copy()
    remaining_fraction = 1 - interpolation_alpha
    positions[body_ids == HERO_BODY_ID] = complex(
        hero.x - hero.step_x * remaining_fraction,
        hero.y - hero.step_y * remaining_fraction - hero.height + hero.height_delta * remaining_fraction,
    )
    indices, rows = find_enemy_rows(battle, body_ids)
    if len(rows):
        positions.real[indices] = enemies.x[rows] - enemies.step_x[rows] * remaining_fraction
        positions.imag[indices] = enemies.y[rows] - enemies.step_y[rows] * remaining_fraction
    return positions


def find_enemy_rows(battle: Battle, body_ids: Array) -> tuple[Array, Array]:
    """Return the indices of the living enemies in `body_ids`, and their pool rows."""
    indices, ids = find_rows(body_ids > NO_BODY_ID), battle.enemies.id
    if not len(indices) or not len(ids):
        return indices[:0], indices[:0]
    # Sorting only the preselected ids is several times faster than sorting those of a crowd.
    requested_ids, is_requested = body_ids[indices], np.zeros(ID_FILTER_SIZE, np.bool_)
    is_requested[requested_ids & ID_FILTER_SIZE - 1] = True
    candidate_rows = find_rows(is_requested.take(ids & ID_FILTER_SIZE - 1))
    if not len(candidate_rows):
        return candidate_rows, candidate_rows
    candidate_rows = candidate_rows[ids[candidate_rows].argsort()]
    rows = candidate_rows.take(ids[candidate_rows].searchsorted(requested_ids), mode="clip")
    is_alive = ids[rows] == requested_ids
    return indices[is_alive], rows[is_alive]


class AttachedParticles:
    def __init__(self, device: Device) -> None:
        self._buffer = ParticleBuffer(device, CAPACITY)
        self._particles, self._attachments = np.zeros(0, PARTICLE_DTYPE), np.zeros(0, ATTACHMENT_DTYPE)
        self._pending_batches: list[tuple[Array, Array]] = []
        self._next_expiry_time = inf
        self._has_bodies = False
        """True if any particle follows a body. Otherwise the uploaded particles remain valid."""

    def __len__(self) -> int:
        return len(self._particles) + sum(len(attachments) for _, attachments in self._pending_batches)

    def emit_batch(self, count: int, particles: ParticleBatch, attachments: AttachmentBatch) -> None:
        self.emit_records(
            pack_records(PARTICLE_DTYPE, count, particles), pack_records(ATTACHMENT_DTYPE, count, attachments)
        )

    def emit_records(self, particles: Array, attachments: Array) -> None:
        self._pending_batches.append((particles, attachments))

    def draw(self, battle: Battle, interpolation_alpha: float, time: float) -> None:
        has_changed = bool(self._pending_batches) or time >= self._next_expiry_time
        if has_changed:
            self._merge_and_expire(time)
        if len(self._particles):
            if has_changed or self._has_bodies:
                self._update_positions(battle, interpolation_alpha)
                self._buffer.replace_all(self._particles)
            self._buffer.draw(time)

    def _merge_and_expire(self, time: float) -> None:
        # Joining bytes is several times faster than concatenating structured arrays.
        particles, attachments = (
            np.frombuffer(b"".join([chunk.tobytes() for chunk in chunks]), chunks[0].dtype)[-CAPACITY:]
            for chunks in zip((self._particles, self._attachments), *self._pending_batches, strict=True)
        )
        self._pending_batches.clear()
        expiry_times = particles["born"] + particles["life"]
        live_rows = find_rows(expiry_times > time)
        self._particles, self._attachments = particles.take(live_rows), attachments.take(live_rows)
        self._next_expiry_time = float(np.minimum.reduce(expiry_times[live_rows], initial=inf))

    def _update_positions(self, battle: Battle, interpolation_alpha: float) -> None:
        particles, attachments = self._particles, self._attachments
        end, start = attachments["end"], attachments["start"]
        body_ids = np.concatenate((attachments["body"], attachments["from_body"]))
        self._has_bodies = bool(np.count_nonzero(body_ids))
        if self._has_bodies:
            positions = get_body_positions(
                battle, body_ids, np.concatenate((end, start)), interpolation_alpha
            )
            end[:], start[:] = positions[: len(end)], positions[len(end) :]
        segment = start - end
        position = end + segment * attachments["along"] + attachments["offset"]
        particles["x"], particles["y"] = position.real, position.imag
        if len(link_rows := find_rows(attachments["span"].real != 0)):
            span = segment[link_rows] * attachments["span"][link_rows]
            particles["length"][link_rows] = abs(span) + 2
            particles["angle"][link_rows] = np.arctan2(span.imag, span.real)
