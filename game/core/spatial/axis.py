"""Maps coordinates to the cells of a uniform grid."""

import numpy as np

from game.core.arrays import ZERO, Array, Rows


class GridAxis:
    """Equal-sized cells that cover a range of values, with `padding` empty cells at each end."""

    __slots__ = "cell_count", "inverse_cell_size", "origin"

    def __init__(self, low: float, high: float, cell_size: float, padding: int) -> None:
        self.origin = low - (padding + 0.5) * cell_size
        self.inverse_cell_size = 1 / cell_size
        self.cell_count = int((high - low) / cell_size) + 2 * padding + 2

    def get_coordinates(self, values: Array, offset: float = 0.0, units_per_cell: int = 1) -> Array:
        """Return `values + offset` in units from the origin. They may be outside the cells."""
        coordinates = values - (self.origin - offset)
        coordinates *= self.inverse_cell_size * units_per_cell
        return coordinates

    def get_cell_index(self, values: Array, offset: float = 0.0, end_margin: int = 0) -> Rows:
        """Return the cell indices of `values + offset`, clamped to `end_margin` cells before the last."""
        coordinates = self.get_coordinates(values, offset)
        coordinates.clip(ZERO, self.cell_count - 1 - end_margin, coordinates)
        cells: Rows = coordinates.astype(np.intp)
        return cells


def get_cells(x_axis: GridAxis, y_axis: GridAxis, x: Array, y: Array, offset: float = 0.0) -> Rows:
    """Return the row-major cell of each point plus `offset`. A point outside the axes gets any integer."""
    cell: Rows = y_axis.get_coordinates(y, offset).astype(np.intp)
    cell *= x_axis.cell_count
    cell += x_axis.get_coordinates(x, offset).astype(np.intp)
    return cell
