"""Builds the particles of link effects: straight or jagged strands between two endpoints."""

import numpy as np

from game.content.records.effects import LinkLine
from game.core.arrays import Array, Rows, expand_ranges
from game.gfx.particles import PARTICLE_DTYPE
from game.view.effects.attached_particles import ATTACHMENT_DTYPE
from game.view.effects.bursts import EffectParams
from game.view.resources.signals import Signal, select_rows

LINK_SEGMENT_LENGTH = 34
"""The length of one segment of a jagged link."""


def build_link_particles(
    strands: tuple[LinkLine, ...],
    params: EffectParams,
    signal: Signal,
    rows: Rows,
    sprite_id: int,
    time: float,
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    """Return the particle and attachment records of each segment of each strand, at `rows` of `signal`."""
    end = signal.x[rows] + 1j * np.asarray(select_rows(signal.y, rows))
    start = np.full(len(rows), select_rows(signal.from_x, rows) + 1j * select_rows(signal.from_y, rows))
    length = abs(start - end) + 1
    is_jagged = any(strand.jag for strand in strands)
    counts = (length // LINK_SEGMENT_LENGTH + 2 if is_jagged else np.ones(len(rows))).astype(np.intp)
    link_indices, segment_indices = expand_ranges(np.zeros(len(rows), np.intp), counts)
    segment_rows, segment_counts, end_indices = rows[link_indices], counts[link_indices], segment_indices + 1
    lateral_offsets = (
        rng.uniform(0.3, 1, len(link_indices))
        * (1 - 2 * (segment_indices & 1))
        * (end_indices < segment_counts)
        / length[link_indices]
    )
    # The arrays below have one row per strand and one column per segment.
    jag, width, life, opacity = np.array(
        [
            (
                strand.jag,
                strand.width * params["size"],
                strand.life_sec * params["life"],
                strand.opacity * params["opacity"],
            )
            for strand in strands
        ]
    ).T[..., None]
    segment_ends = end_indices / segment_counts + 1j * lateral_offsets * jag
    segment_starts = np.zeros(segment_ends.shape, complex)
    segment_starts[:, 1:] = segment_ends[:, :-1] * (segment_indices[1:] > 0)

    attachments = np.zeros(segment_ends.shape, ATTACHMENT_DTYPE)
    attachments["body"] = select_rows(signal.body, segment_rows)
    attachments["from_body"] = select_rows(signal.from_body, segment_rows)
    attachments["end"], attachments["start"] = end[link_indices], start[link_indices]
    attachments["along"] = (segment_starts + segment_ends) / 2
    attachments["span"] = segment_ends - segment_starts

    particles, size = (
        np.zeros(segment_ends.shape, PARTICLE_DTYPE),
        width * select_rows(signal.scale, segment_rows),
    )
    particles["born"], particles["life"], particles["opacity"] = time, life, opacity
    particles["first_size"], particles["last_size"], particles["sprite"] = size, size * 0.3, sprite_id
    for index, strand in enumerate(strands):
        particles["colour"][index] = select_rows(signal.resolve_colour(strand.colour), segment_rows)
    return particles.ravel(), attachments.ravel()
