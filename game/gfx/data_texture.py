"""Arrays that a vertex shader reads by index, with `fetch_data_texel` of shaders/instance.glsl."""

from collections import deque
from time import perf_counter

import moderngl
import numpy as np

from game.core.arrays import Array
from game.gfx.device import Device
from game.gfx.shaders import TABLE_UNIT

DATA_TEXTURE_WIDTH = 4096
RING_LENGTH = 4
"""Exceeds the number of frames that a driver queues, so the GPU has finished with a texture before reuse."""


class DataTexture:
    """Texels of 32-bit words. A texture cannot be orphaned, so uploads rotate through a ring of them."""

    def __init__(self, device: Device, unit: int, words_per_texel: int = 1) -> None:
        self._device, self._unit, self._words_per_texel = device, unit, words_per_texel
        self._textures: deque[moderngl.Texture] = deque()

    def upload_columns(self, *arrays: Array) -> None:
        """Replace the contents with the concatenated bytes of the contiguous `arrays`."""
        start_time, texel_bytes = perf_counter(), 4 * self._words_per_texel
        texel_count = max(sum([array.nbytes for array in arrays]) // texel_bytes, 1)
        width = min(texel_count, DATA_TEXTURE_WIDTH)
        height = -(-texel_count // width)
        data = b"".join([*arrays, bytes(width * texel_bytes)])
        texture = self._textures.popleft() if len(self._textures) == RING_LENGTH else None
        if texture is None or texture.height < height:
            size = DATA_TEXTURE_WIDTH, height + height // 2
            texture = self._device.context.texture(size, self._words_per_texel, dtype="i4")
            texture.filter = moderngl.NEAREST, moderngl.NEAREST
        self._textures.append(texture)
        byte_count = width * height * texel_bytes
        texture.write(memoryview(data)[:byte_count], viewport=(0, 0, width, height))
        self._device.profiler.record_upload(byte_count, start_time)

    def bind_texture(self) -> None:
        self._textures[-1].use(self._unit)


class LookupTable:
    """Up to four integer columns, one texel per row, which are uploaded only when they change."""

    def __init__(self, device: Device) -> None:
        self._texture = DataTexture(device, TABLE_UNIT, 4)
        self._column_bytes: list[bytes] = []

    def set_columns(self, *columns: Array) -> None:
        """Replace the table. Shorter `columns` are padded with zeros."""
        if (column_bytes := [column.tobytes() for column in columns]) == self._column_bytes:
            return
        self._column_bytes, table = column_bytes, np.zeros((max(map(len, columns)), 4), np.int32)
        for index, column in enumerate(columns):
            table[: len(column), index] = column
        self._texture.upload_columns(table)

    def bind_texture(self) -> None:
        self._texture.bind_texture()
