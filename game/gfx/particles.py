"""GPU particles. The vertex shader animates each from its age."""

from collections import deque
from dataclasses import dataclass
from typing import Any

import moderngl
import numpy as np

from game.core.arrays import Array
from game.gfx.device import Device, InstancedQuads

PARTICLE_DTYPE = np.dtype(
    [
        *((name, np.float32) for name in ("x", "y", "vx", "vy")),
        *((name, np.float32) for name in ("born", "life", "first_size", "last_size")),
        *((name, np.float32) for name in ("angle", "spin", "rise", "shift")),
        *((name, np.float32) for name in ("sprite", "opacity", "additive", "length")),
        ("colour", np.uint32),
    ]
)
"""The fields are documented in shaders/particle.vert."""

FIELD_OFFSETS = {name: layout[1] for name, layout in (PARTICLE_DTYPE.fields or {}).items()}
ATTRIBUTES = {
    "in_motion": ("4f", "x"),
    "in_life": ("4f", "born"),
    "in_pose": ("4f", "angle"),
    "in_look": ("4f", "sprite"),
    "in_colour": ("4u1", "colour"),
}
"""The vertex format and first field of each attribute."""
MIN_PAGE_SIZE, MAX_FULL_PAGE_COUNT = 2048, 64


@dataclass(slots=True, eq=False, kw_only=True)
class ParticleBatch:
    """The fields of `PARTICLE_DTYPE`. Each is an array with one value per particle, or a scalar for all."""

    x: Array | float = 0
    y: Array | float = 0
    vx: Array | float = 0
    vy: Array | float = 0
    born: Array | float = 0
    life: Array | float = 0
    first_size: Array | float = 0
    last_size: Array | float = 0
    angle: Array | float = 0
    spin: Array | float = 0
    rise: Array | float = 0
    shift: Array | float = 0
    sprite: Array | int = 0
    opacity: Array | float = 0
    additive: Array | float = 0
    length: Array | float = 0
    colour: Array | int = 0


def pack_records(dtype: np.dtype[Any], count: int, batch: object) -> Array:
    """Return `count` records of the structured `dtype`, read from the same-named attributes of `batch`."""
    records = np.zeros(count, dtype)
    for name in dtype.names or ():
        records[name] = getattr(batch, name)
    return records


class ParticleBuffer:
    """A queue that drops the oldest particles when it is full.

    It is stored in pages of one buffer each. Only the last page changes, and it is orphaned and uploaded
    whole, so no write waits for a draw call.
    """

    def __init__(self, device: Device, capacity: int) -> None:
        self._device = device
        self._capacity = capacity
        self._page_size = max(MIN_PAGE_SIZE, -(-capacity // MAX_FULL_PAGE_COUNT))
        # `capacity` consecutive particles span at most this many pages.
        page_count = -(-capacity // self._page_size) + 1
        self._pages = [device.context.buffer(reserve=4, dynamic=True) for _ in range(page_count)]
        self._last_page = np.empty((self._page_size, PARTICLE_DTYPE.itemsize), np.uint8)
        self._quads = InstancedQuads(device, "particle.vert", "sprite.frag")
        self._binding_key: tuple[moderngl.VertexArray, moderngl.Buffer, int] | None = None
        self._pending_batches: list[Array] = []
        self._written_count = 0
        self._batches: deque[tuple[int, float]] = deque()
        """The start index and the latest expiry time of each batch."""

    def __len__(self) -> int:
        """Return the drawn particle count, including expired particles between live ones."""
        return min(self._written_count - self._batches[0][0], self._capacity) if self._batches else 0

    def emit_batch(self, count: int, particles: ParticleBatch) -> None:
        self.emit_records(pack_records(PARTICLE_DTYPE, count, particles))

    def emit_records(self, records: Array) -> None:
        self._pending_batches.append(records)

    def replace_all(self, batch: Array) -> None:
        """Replace all particles with `batch`."""
        self._pending_batches, self._written_count = [batch] if len(batch) else [], 0
        self._batches.clear()

    def draw(self, time: float) -> None:
        self.upload_pending()
        while self._batches and self._batches[0][1] <= time:
            self._batches.popleft()
        index = self._written_count - len(self)
        while index < self._written_count:
            page, slot = self._locate_particle(index)
            count = min(self._page_size - slot, self._written_count - index)
            self._bind_attributes(page, slot)
            self._device.draw(self._quads, count, u_time=time)
            index += count

    def upload_pending(self) -> None:
        if not self._pending_batches:
            return
        batch = np.frombuffer(b"".join(self._pending_batches), PARTICLE_DTYPE)[-self._capacity :]
        self._pending_batches.clear()
        self._batches.append((self._written_count, float((batch["born"] + batch["life"]).max(initial=0))))
        records = batch.view(np.uint8).reshape(-1, PARTICLE_DTYPE.itemsize)
        while len(records):
            page, slot = self._locate_particle(self._written_count)
            count = min(self._page_size - slot, len(records))
            self._last_page[slot : slot + count], records = records[:count], records[count:]
            self._device.upload_buffer(page, self._last_page[: slot + count])
            self._written_count += count

    def _locate_particle(self, index: int) -> tuple[moderngl.Buffer, int]:
        """Return the page of the particle with the sequence number `index`, and its slot in that page."""
        page_index, slot = divmod(index, self._page_size)
        return self._pages[page_index % len(self._pages)], slot

    def _bind_attributes(self, page: moderngl.Buffer, first_slot: int) -> None:
        """Offset the attribute bindings, since OpenGL 3.3 has no base instance."""
        vertex_array, stride = self._quads.vertex_array, PARTICLE_DTYPE.itemsize
        if (vertex_array, page, first_slot) == self._binding_key:
            return
        self._binding_key = vertex_array, page, first_slot
        for name, (vertex_format, field) in ATTRIBUTES.items():
            if isinstance(attribute := vertex_array.program.get(name, None), moderngl.Attribute):
                offset = first_slot * stride + FIELD_OFFSETS[field]
                vertex_array.bind(attribute.location, "f", page, vertex_format, offset, stride, 1)
