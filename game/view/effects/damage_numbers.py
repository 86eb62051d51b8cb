"""Damage numbers. Hits that are close in position and time are summed into one label."""

from math import log10
from typing import NamedTuple

import numpy as np

from game.core.arrays import Array, find_rows
from game.core.number_format import format_compact
from game.gfx.camera import Camera
from game.gfx.colour import Colour, pack_colours
from game.gfx.particles import ParticleBatch
from game.sim.state.battle import Battle
from game.sim.state.events import Events, HitEvents, StatusDamageEvents
from game.view.effects.attached_particles import AttachedParticles, AttachmentBatch
from game.view.resources.render_resources import RenderResources

AGGREGATION_TICKS = 10
CELL_SIZE_PX = 96
OFFSCREEN_CELL = 0
MAX_LABELS_PER_BATCH = 4
MAX_SORTED_CELLS = 1024
"""The cell count above which the cells with small totals are dropped before sorting."""
GLYPH_ADVANCE = 0.47
"""Distance between adjacent digits, as a fraction of the glyph size."""

NORMAL_COLOUR, CRIT_COLOUR, HERO_DAMAGE_COLOUR = pack_colours(
    map(Colour.from_hex, ("#FFF3DC", "#FFC83D", "#FF5A50"))
).tolist()


class DamageLabel(NamedTuple):
    text: str
    x: float
    y: float
    size: float
    colour: int


class DamageNumbers:
    def __init__(self, resources: RenderResources, attached_particles: AttachedParticles) -> None:
        self._resources, self._attached_particles = resources, attached_particles
        self._pending_hits: list[tuple[Array, ...]] = []
        """For each tick: the cell, x, y, damage and critical flag of each hit."""

    def handle_events(self, events: Events, battle: Battle, camera: Camera, time: float) -> None:
        if not self._resources.settings.damage_numbers:
            return
        if batches := events.list_damage_events():
            self._pending_hits.append(_bin_hits(batches, battle, camera))
        labels, hero = [], battle.player.hero
        if events.hero_damage:
            labels.append(
                DamageLabel(format_compact(events.hero_damage), hero.x, hero.y - 30, 40, HERO_DAMAGE_COLOUR)
            )
        if self._pending_hits and battle.tick % AGGREGATION_TICKS == 0:
            labels += _label_largest_totals(*map(np.concatenate, zip(*self._pending_hits, strict=True)))
            self._pending_hits.clear()
        if labels:
            self._emit_labels(labels, time)

    def _emit_labels(self, labels: list[DamageLabel], time: float) -> None:
        sprite_ids = self._resources.sprite_tables.sprite_ids
        x, y, size, colour, shift, sprite = np.array(
            [
                (*placement, (index - (len(text) - 1) / 2) * GLYPH_ADVANCE, sprite_ids[f"glyph_{glyph}"])
                for text, *placement in labels
                for index, glyph in enumerate(text)
            ]
        ).T
        size *= self._resources.settings.font_scale
        glyphs = ParticleBatch(
            vy=-130,
            born=time,
            life=0.55,
            first_size=size * 1.35,
            last_size=size,
            shift=shift,
            sprite=sprite,
            opacity=1,
            colour=colour,
        )
        self._attached_particles.emit_batch(len(x), glyphs, AttachmentBatch(end=x + 1j * y))


def _bin_hits(
    batches: list[HitEvents | StatusDamageEvents], battle: Battle, camera: Camera
) -> tuple[Array, ...]:
    """Return the cell, x, y, damage and critical flag of each hit. Cells are numbered row by row, from 1."""
    columns = [
        (
            hits.x,
            hits.y,
            hits.damage,
            hits.is_crit if isinstance(hits, HitEvents) else np.zeros(len(hits.x), bool),
        )
        for hits in batches
    ]
    x, y, damage, is_crit = map(np.concatenate, zip(*columns, strict=True))
    cells = (y / CELL_SIZE_PX).astype(np.int32)
    cells *= int(battle.width / CELL_SIZE_PX) + 1
    cells += (x / CELL_SIZE_PX).astype(np.int32)
    cells = np.maximum(cells + 1, 1) * camera.get_visible_mask(x, y, 0)
    return cells, x, y, damage, is_crit


def _label_largest_totals(
    cells: Array, x: Array, y: Array, damage: Array, is_crit: Array
) -> list[DamageLabel]:
    """Return a label for each of the cells with the most damage, at the position of its first hit."""
    totals = np.bincount(cells, damage, minlength=1)
    totals[OFFSCREEN_CELL] = 0
    candidates = find_rows(totals > 0)
    if len(candidates) > MAX_SORTED_CELLS:
        candidate_totals = totals[candidates]
        # The largest totals of a sample are a lower bound on the largest of all.
        threshold = np.sort(candidate_totals[:MAX_SORTED_CELLS])[-MAX_LABELS_PER_BATCH]
        candidates = candidates[candidate_totals >= threshold]
    labels = []
    for cell in candidates[totals[candidates].argsort()[-MAX_LABELS_PER_BATCH:]].tolist():
        if (total := totals.item(cell)) >= 0.5:
            rows = find_rows(cells == cell)
            is_mostly_crit = bool(2 * damage[rows].dot(is_crit[rows]) > total)
            labels.append(
                DamageLabel(
                    format_compact(total) + "!" * is_mostly_crit,
                    x.item(rows[0]),
                    y.item(rows[0]) - 22,
                    22 + 2.5 * min(log10(total + 1), 4) + 6 * is_mostly_crit,
                    CRIT_COLOUR if is_mostly_crit else NORMAL_COLOUR,
                )
            )
    return labels
