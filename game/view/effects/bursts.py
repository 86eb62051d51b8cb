"""Expands the bursts of many effects into particles in one vectorised pass."""

from enum import IntEnum
from math import radians, tau
from typing import NamedTuple

import numpy as np

from game.content.records.effects import ParamName, ParticleBurst
from game.core.arrays import Array, find_rows
from game.gfx.colour import pack_hex_colour
from game.gfx.particles import PARTICLE_DTYPE, ParticleBatch, ParticleBuffer, pack_records
from game.view.effects.attached_particles import ATTACHMENT_DTYPE, AttachedParticles, AttachmentBatch

EffectParams = dict[ParamName, float]
SOURCE_FIELD_COUNT = 8
"""The rows of a source matrix: x, y, scale, aim angle, packed colour, body id, socket x and socket y."""
LARGE_PARTICLE_SIZE = 60
NO_COLOUR = -1


class ParticleLayer(IntEnum):
    GROUND = 0
    AIR = 1
    ATTACHED = 2


class BurstConstants[T](NamedTuple):
    """The numbers of a `ParticleBurst`, multiplied by the effect's parameters. Angles are in radians."""

    layer: T
    spread: T
    speed: T
    life: T
    first_size: T
    last_size: T
    has_random_angle: T
    turn: T
    spin: T
    rise: T
    sprite: T
    additive: T
    colour: T
    """A packed colour, or `NO_COLOUR` for that of the source."""


class CompiledBurst(NamedTuple):
    constants: bytes
    """The `BurstConstants`, as float64 values."""
    particles_per_source: int
    layer: ParticleLayer
    opacity: float
    attenuation_exponent: int
    """0 for small particles, 1 for large ones and 2 for additive ones."""


def compile_burst(
    burst: ParticleBurst, params: EffectParams, sprite_id: int, *, is_attached: bool
) -> CompiledBurst:
    particles_per_source, spin = max(round(burst.count * params["count"]), 1), params["spin"]
    world_layer = ParticleLayer.GROUND if burst.on_ground else ParticleLayer.AIR
    layer = ParticleLayer.ATTACHED if is_attached else world_layer
    constants: BurstConstants[float] = BurstConstants(
        layer=layer.value,
        spread=radians(burst.spread),
        speed=burst.speed * params["speed"] * params["size"],
        life=burst.life_sec * params["life"],
        first_size=burst.size[0] * params["size"],
        last_size=burst.size[1] * params["size"],
        has_random_angle=burst.turn is None,
        turn=radians(burst.turn or 0) * ((spin > 0) - (spin < 0)),
        spin=burst.spin * spin * tau,
        rise=burst.rise,
        sprite=sprite_id,
        additive=burst.glow,
        colour=pack_hex_colour(burst.colour) if burst.colour else NO_COLOUR,
    )
    return CompiledBurst(
        np.array(constants, float).tobytes(),
        particles_per_source,
        layer,
        burst.opacity,
        2 if burst.glow else int(max(burst.size) > LARGE_PARTICLE_SIZE),
    )


class BurstQueue:
    """Collects bursts, so that the number of numpy calls in a tick does not grow with its effect count."""

    def __init__(self, ground: ParticleBuffer, air: ParticleBuffer, attached: AttachedParticles) -> None:
        self._world_buffers = {ParticleLayer.GROUND: ground, ParticleLayer.AIR: air}
        self._attached_particles = attached
        self._clear_pending()

    @property
    def has_attached_bursts(self) -> bool:
        return ParticleLayer.ATTACHED in self._layers

    def add_burst(self, burst: CompiledBurst, sources: Array, samples: Array, opacity: float) -> None:
        """Queue `burst` at each column of `sources`. `samples` has four rows and a column per particle."""
        self._queued_bursts.append((burst.constants, opacity, burst.particles_per_source, sources, samples))
        self._layers.add(burst.layer)

    def emit_particles(self, time: float) -> None:
        """Emit the particles of the queued bursts, in order, with `time` as their spawn time."""
        if not self._queued_bursts:
            return
        constants, opacities, particles_per_source, sources, samples = zip(*self._queued_bursts, strict=True)
        particle_counts = np.array([burst_samples.shape[1] for burst_samples in samples])
        table = np.frombuffer(b"".join(constants)).reshape(len(constants), -1)
        burst: BurstConstants[Array] = BurstConstants(*table.repeat(particle_counts, axis=0).T)
        repeat_counts = np.array(particles_per_source).repeat([matrix.shape[1] for matrix in sources])
        x, y, scale, aim_angle, source_colour, body, socket_x, socket_y = np.concatenate(
            sources, axis=1
        ).repeat(repeat_counts, axis=1)
        heading_sample, angle_sample, speed_sample, life_sample = np.concatenate(samples, axis=1)
        heading, has_spread = aim_angle + (heading_sample - 0.5) * burst.spread, burst.spread != 0
        speed = burst.speed * scale * np.where(has_spread, 0.4 + 0.6 * speed_sample, 1)
        particles = ParticleBatch(
            x=x,
            y=y,
            vx=np.cos(heading) * speed,
            vy=np.sin(heading) * speed,
            born=time,
            life=burst.life * np.where(has_spread, 0.8 + 0.4 * life_sample, 1),
            first_size=burst.first_size * scale,
            last_size=burst.last_size * scale,
            angle=np.where(burst.has_random_angle, angle_sample * tau, heading + burst.turn),
            spin=burst.spin,
            rise=burst.rise,
            sprite=burst.sprite,
            opacity=np.array(opacities).repeat(particle_counts),
            additive=burst.additive,
            colour=np.where(burst.colour == NO_COLOUR, source_colour, burst.colour),
        )
        records = pack_records(PARTICLE_DTYPE, len(x), particles)
        for layer in self._layers:
            rows = find_rows(burst.layer == layer.value)
            if layer == ParticleLayer.ATTACHED:
                attachments = AttachmentBatch(
                    body=body[rows], end=x[rows] + 1j * y[rows], offset=socket_x[rows] + 1j * socket_y[rows]
                )
                self._attached_particles.emit_records(
                    records.take(rows), pack_records(ATTACHMENT_DTYPE, len(rows), attachments)
                )
            else:
                self._world_buffers[layer].emit_records(records.take(rows))
        self._clear_pending()

    def _clear_pending(self) -> None:
        self._queued_bursts: list[tuple[bytes, float, int, Array, Array]] = []
        """For each burst: its constants, opacity, particles per source, sources and samples."""
        self._layers: set[ParticleLayer] = set()
