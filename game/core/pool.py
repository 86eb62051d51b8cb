"""Struct-of-arrays storage for large numbers of short-lived entities."""

from base64 import b64decode, b64encode
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from game.core.arrays import F32, F64, I32, I64, U32, Array, Bools, Rows, find_rows
from game.core.parallel import map_blocks
from game.core.schema import get_stored_fields
from game.core.serializable import Serializable

WIDE_COLUMN = "wide"
"""Annotate a column with this to give each row `width` values instead of one."""

INITIAL_CAPACITY = 64
MAX_GROUP_MOVE_ROWS = 256
"""More rows move faster one column at a time."""
MOVED_VALUES_PER_BLOCK = 65_536
MAX_STORED_BYTES = 256_000_000
"""The maximum size of one deserialized pool."""
DTYPES = {F32: np.float32, F64: np.float64, I32: np.int32, I64: np.int64, U32: np.uint32, Bools: np.bool_}
"""Maps a column's annotation to its dtype. The annotation's internals vary between numpy versions."""
DTYPES_BY_NAME = {np.dtype(dtype).name: dtype for dtype in DTYPES.values()}


class ColumnDefault(NamedTuple):
    """Annotate a column with this if rows that were stored before it existed need a value other than 0."""

    value: float


class _Column(NamedTuple):
    key: str
    dtype: np.dtype[Any]
    is_wide: bool
    default: float


class Pool(Serializable):
    """Densely packed rows in growable columns. A subclass declares each column as an annotation.

    A column attribute is a view of the live rows; `add` and `remove` replace the views, so do not keep one
    across either. Rows move on removal: a reference that outlives a tick must use an id.
    """

    _layout: ClassVar[dict[str, _Column]]
    _group_layout: ClassVar[dict[tuple[int, bool], list[str]]]
    """The names of the columns of each item size and wideness. They share an array, so that one call moves
    or clears their rows.
    """

    def __init_subclass__(cls) -> None:
        cls._layout = {}
        for field in get_stored_fields(cls):
            defaults = (marker.value for marker in field.markers if isinstance(marker, ColumnDefault))
            cls._layout[field.name] = _Column(
                field.key or field.name,
                np.dtype(DTYPES[field.type]),
                WIDE_COLUMN in field.markers,
                next(defaults, 0),
            )
        cls._group_layout = {}
        for name, column in cls._layout.items():
            cls._group_layout.setdefault((column.dtype.itemsize, column.is_wide), []).append(name)

    def __init__(self, width: int = 1) -> None:
        self._width = width
        self._count = 0
        self._issued_id_count = 0
        self._allocate_storage(INITIAL_CAPACITY)
        self._set_row_count(0)

    def __len__(self) -> int:
        return self._count

    def __setattr__(self, name: str, value: Any) -> None:
        # Assigning to a column writes into it: a rebound view would be lost at the next resize.
        if name not in self._layout:
            self.__dict__[name] = value
        elif value is not self.__dict__[name]:
            self.__dict__[name][...] = value

    def add(self, count: int, **values: Any) -> slice:
        """Append `count` rows and return their slice. Columns that `values` omits are set to zero."""
        if not values.keys() <= self._layout.keys():
            raise KeyError(
                f"{type(self).__name__} has no column {(values.keys() - self._layout.keys()).pop()}"
            )
        rows = slice(self._count, self._count + count)
        self._set_row_count(rows.stop)
        for group in self._groups:
            group[:, rows] = 0
        storage = self._storage
        for name, value in values.items():
            storage[name][rows] = value
        return rows

    def allocate_ids(self, count: int) -> U32:
        """Return `count` new ids. Ids start at 1, so that 0 means no entity, and wrap after 2**32."""
        first_id = self._issued_id_count + 1
        self._issued_id_count += count
        return np.arange(first_id, first_id + count).astype(np.uint32)

    def remove(self, rows: Rows) -> None:
        """Remove the distinct `rows` by moving rows from the end into their positions."""
        if not len(rows):
            return
        remaining_count = self._count - len(rows)
        is_hole = rows < remaining_count
        is_tail_removed = np.zeros(len(rows), np.bool_)
        is_tail_removed[rows[~is_hole] - remaining_count] = True
        hole_rows, moved_rows = rows[is_hole], find_rows(~is_tail_removed) + remaining_count
        if len(hole_rows) <= MAX_GROUP_MOVE_ROWS:
            for group in self._groups:
                group[:, hole_rows] = group.take(moved_rows, 1)
        else:
            columns = list(self._storage.values())

            def move_columns(block: slice) -> None:
                for column in columns[block]:
                    column[hole_rows] = column[moved_rows]

            map_blocks(move_columns, len(columns), max(MOVED_VALUES_PER_BLOCK // len(hole_rows), 1))
        self._set_row_count(remaining_count)

    def select_block(self, rows: slice) -> Self:
        """Return a pool whose columns are views of `rows`. Rows cannot be added to it or removed."""
        if rows.stop - rows.start == self._count:
            return self
        block = object.__new__(type(self))
        block.__dict__.update({name: column[rows] for name, column in self._storage.items()})
        block._count = rows.stop - rows.start
        return block

    def clear(self) -> None:
        self._set_row_count(0)

    def copy_rows(self, rows: Rows) -> dict[str, Array]:
        """Return a copy of every column at `rows`, as keyword arguments for `add`."""
        return {name: column.take(rows, axis=0) for name, column in self._storage.items()}

    def copy_with_width(self, width: int) -> Self:
        """Return a copy whose wide columns are zero and hold `width` values per row."""
        pool = type(self)(width)
        pool._issued_id_count = self._issued_id_count
        narrow_names = (name for name, column in self._layout.items() if not column.is_wide)
        pool.add(self._count, **{name: self.__dict__[name] for name in narrow_names})
        return pool

    def list_checksum_buffers(self) -> list[Any]:
        """Return the buffers that identify the rows. Columns at their default are omitted."""
        buffers: list[Any] = (
            [b"%d %d" % (self._count, self._issued_id_count)] if self._count or self._issued_id_count else []
        )
        for name, column in sorted(self._layout.items(), key=lambda item: item[1].key) if self._count else ():
            if (values := self.__dict__[name]).flat[0] != column.default or (values != column.default).any():
                buffers += column.key.encode(), values.data
        return buffers

    def serialize(self) -> Any:
        layout = self._layout
        return {
            "count": self._count,
            "width": self._width,
            "issued": self._issued_id_count,
            "dtypes": {column.key: column.dtype.name for column in layout.values()},
            "columns": {
                column.key: b64encode(self.__dict__[name].tobytes()).decode()
                for name, column in layout.items()
            },
        }

    @classmethod
    def deserialize(cls, data: Any) -> Self:
        """Restore a pool. A column that `data` lacks gets its default, and other dtypes are converted."""
        count, width, issued_id_count = data["count"], data["width"], data["issued"]
        if not all(type(number) is int and number >= 0 for number in (count, width, issued_id_count)):
            raise ValueError("count, width and issued must be non-negative integers")
        row_bytes = sum(
            column.dtype.itemsize * (width if column.is_wide else 1) for column in cls._layout.values()
        )
        if max(count, INITIAL_CAPACITY) * row_bytes > MAX_STORED_BYTES:
            raise ValueError(f"a pool is larger than the limit of {MAX_STORED_BYTES:,} bytes")
        pool = cls(width)
        pool._issued_id_count = issued_id_count
        pool._allocate_storage(max(count, INITIAL_CAPACITY))
        pool._set_row_count(count)
        for name, column in cls._layout.items():
            values = pool.__dict__[name]
            if (encoded := data["columns"].get(column.key)) is None:
                values[...] = column.default
            else:
                dtype = DTYPES_BY_NAME[data["dtypes"][column.key]]
                values[...] = np.frombuffer(b64decode(encoded), dtype).reshape(values.shape)
        return pool

    def _allocate_storage(self, capacity: int) -> None:
        self._capacity = capacity
        self._groups = [
            np.zeros(
                (len(names), capacity, self._width) if is_wide else (len(names), capacity), f"u{item_size}"
            )
            for (item_size, is_wide), names in self._group_layout.items()
        ]
        self._storage: dict[str, Array] = {
            name: column.view(self._layout[name].dtype)
            for names, group in zip(self._group_layout.values(), self._groups, strict=True)
            for name, column in zip(names, group, strict=True)
        }

    def _set_row_count(self, count: int) -> None:
        if count > self._capacity:
            old_groups = self._groups
            self._allocate_storage(2 * count)
            for group, old_group in zip(self._groups, old_groups, strict=True):
                group[:, : self._count] = old_group[:, : self._count]
        self._count = count
        attributes, rows = self.__dict__, slice(count)
        for name, column in self._storage.items():
            attributes[name] = column[rows]
