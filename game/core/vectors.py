"""2D maths on separate x and y arrays, using only operations that round identically on every CPU."""

import numpy as np

from game.core.arrays import F32, HALF, ONE, ZERO, Array, Rows, create_constant, find_rows, gather

LENGTH_EPSILON = 1e-6
"""Added to squared lengths, so that a zero vector needs no special case."""
_EPSILON_BY_ITEM_SIZE = {4: create_constant(LENGTH_EPSILON), 8: create_constant(LENGTH_EPSILON, np.float64)}
_MINUS_HALF = create_constant(-0.5)


def compute_squared_length(x: Array, y: Array) -> Array:
    result: Array = x * x
    result += y * y
    return result


def compute_length(x: Array, y: Array) -> Array:
    """Return the vector lengths. They are never zero, so they are safe divisors."""
    result = compute_squared_length(x, y)
    result += _EPSILON_BY_ITEM_SIZE[result.itemsize]
    np.sqrt(result, result)
    return result


def normalize_vectors(x: Array, y: Array) -> tuple[Array, Array]:
    magnitude = compute_length(x, y)
    return x / magnitude, y / magnitude


def angle_to_direction(radians: Array) -> tuple[F32, F32]:
    """Return the cosine and sine of `radians`. The simulation calls no other transcendental function.

    float32 results differ between instruction sets, and the last bit of float64 results between platforms.
    They are therefore computed in float64 and rounded to float32.
    """
    radians_float64 = radians.astype(np.float64, copy=False)
    return np.cos(radians_float64).astype(np.float32), np.sin(radians_float64).astype(np.float32)


def rotate_vectors(x: Array, y: Array, radians: Array) -> tuple[Array, Array]:
    cos, sin = angle_to_direction(radians)
    return x * cos - y * sin, x * sin + y * cos


def sweep_circles(
    dx: Array, dy: Array, step_x: Array, step_y: Array, radius: Array | float
) -> tuple[Rows, F32]:
    """Return the rows of the moving points that enter their circles, and the step fraction at entry.

    (dx, dy) is the vector from the midpoint of each step to the centre of its circle.
    """
    step_squared = compute_squared_length(step_x, step_y)
    step_squared += _EPSILON_BY_ITEM_SIZE[step_squared.itemsize]
    projection = (dx * step_x + dy * step_y) / step_squared
    clamped_projection = projection.clip(_MINUS_HALF, HALF)
    radius_squared = radius * radius
    hit_rows = find_rows(
        compute_squared_length(dx - clamped_projection * step_x, dy - clamped_projection * step_y)
        < radius_squared
    )
    depth_squared = radius_squared - compute_squared_length(
        dx - projection * step_x, dy - projection * step_y
    )
    half_chord = np.sqrt(np.abs(depth_squared) / step_squared)
    return hit_rows, gather(projection - half_chord + HALF, hit_rows).clip(ZERO, ONE)
