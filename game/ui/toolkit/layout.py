"""Rectangle subdivision for layout. Drawing, hit testing and focus use the same rectangles."""

from typing import NamedTuple


class Rect(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def cx(self) -> float:
        return self.x + self.w / 2

    @property
    def cy(self) -> float:
        return self.y + self.h / 2

    def contains_point(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def inset_by(self, margin_x: float, margin_y: float | None = None) -> Rect:
        margin_y = margin_x if margin_y is None else margin_y
        return Rect(self.x + margin_x, self.y + margin_y, self.w - 2 * margin_x, self.h - 2 * margin_y)

    def offset_by(self, dx: float, dy: float) -> Rect:
        return Rect(self.x + dx, self.y + dy, self.w, self.h)

    def align_child(self, w: float, h: float, align_x: float = 0.5, align_y: float = 0.5) -> Rect:
        """Return a `w` by `h` rectangle aligned within this one.

        For `align_x` and `align_y`, 0 is the left or top edge and 1 is the right or bottom edge.
        """
        return Rect(self.x + (self.w - w) * align_x, self.y + (self.h - h) * align_y, w, h)

    def clamp_to(self, bounds: Rect) -> Rect:
        x = max(min(self.x, bounds.right - self.w), bounds.x)
        return Rect(x, max(min(self.y, bounds.bottom - self.h), bounds.y), self.w, self.h)

    def cut_top(self, h: float, gap: float = 0) -> tuple[Rect, Rect]:
        """Return the top strip of height `h` and the remainder. The other cuts use the same order."""
        return Rect(self.x, self.y, self.w, h), Rect(self.x, self.y + h + gap, self.w, self.h - h - gap)

    def cut_bottom(self, h: float, gap: float = 0) -> tuple[Rect, Rect]:
        return Rect(self.x, self.bottom - h, self.w, h), Rect(self.x, self.y, self.w, self.h - h - gap)

    def cut_left(self, w: float, gap: float = 0) -> tuple[Rect, Rect]:
        return Rect(self.x, self.y, w, self.h), Rect(self.x + w + gap, self.y, self.w - w - gap, self.h)

    def cut_right(self, w: float, gap: float = 0) -> tuple[Rect, Rect]:
        return Rect(self.right - w, self.y, w, self.h), Rect(self.x, self.y, self.w - w - gap, self.h)

    def split_columns(self, count: int, gap: float = 0) -> list[Rect]:
        w = (self.w - gap * (count - 1)) / count
        return [Rect(self.x + index * (w + gap), self.y, w, self.h) for index in range(count)]

    def split_rows(self, count: int, gap: float = 0) -> list[Rect]:
        h = (self.h - gap * (count - 1)) / count
        return [Rect(self.x, self.y + index * (h + gap), self.w, h) for index in range(count)]


def compute_grid(rect: Rect, count: int, max_size: float) -> list[Rect]:
    """Return `count` squares in row-major order, at the largest size up to `max_size` that fits."""
    size = max_size
    while (rect.w // size) * (rect.h // size) < count and size > 4:
        size -= 1
    column_count = max(int(rect.w // size), 1)
    return [
        Rect(rect.x + index % column_count * size, rect.y + index // column_count * size, size, size)
        for index in range(count)
    ]
