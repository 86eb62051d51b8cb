"""The layout of a core's slots and the wiring between them."""

from functools import lru_cache
from itertools import pairwise

from game.content.catalog import Catalog
from game.content.records.cores import Core
from game.ui.toolkit import theme
from game.ui.toolkit.context import Ui, cache_quads
from game.ui.toolkit.layout import Rect
from game.wands.program import Program
from game.wands.topology import get_second_stream_start

WIRE_COLOUR = theme.BORDER_COLOUR.blend_with(theme.MUTED_COLOUR, 0.35)


def _compute_grid_positions(core: Core) -> list[tuple[int, float]]:
    """Return each slot's (column, row). In a circuit, the column is the longest path to the slot."""
    if core.topology != "circuit":
        return [
            (slot % core.executable_slot_count, slot // core.executable_slot_count)
            for slot in range(core.slots)
        ]
    column_by_slot: dict[int, int] = {}
    for slot in core.compute_slot_order():
        column_by_slot[slot] = max(
            (column_by_slot[source] + 1 for source, target in core.edges if target == slot), default=0
        )
    slots_by_column = {
        column_index: [slot for slot in range(core.slots) if column_by_slot[slot] == column_index]
        for column_index in column_by_slot.values()
    }
    row_count = max(map(len, slots_by_column.values()))
    return [
        (
            column_by_slot[slot],
            (row_count - len(column_slots := slots_by_column[column_by_slot[slot]])) / 2
            + column_slots.index(slot),
        )
        for slot in range(core.slots)
    ]


@lru_cache(maxsize=64)
def compute_slot_rects(core: Core, rect: Rect, max_size: float) -> tuple[Rect, ...]:
    cells = _compute_grid_positions(core)
    column_count, row_count = (max(cell[axis] for cell in cells) + 1 for axis in (0, 1))
    row_gap = 12 if core.topology == "matrix" else 6
    size = min(max_size, rect.w / column_count - 3, (rect.h + row_gap) / row_count - row_gap)
    spacing = min(
        (rect.w - size) / max(column_count - 1, 1), size + (44 if core.topology == "circuit" else 22)
    )
    return tuple(
        Rect(rect.x + column * spacing, rect.y + row * (size + row_gap), size, size) for column, row in cells
    )


@cache_quads
def draw_wiring(ui: Ui, core: Core, slot_rects: tuple[Rect, ...]) -> None:
    """Draw the connections between `slot_rects`. Call it before drawing the slots."""
    for source, target in core.edges:
        start, end = slot_rects[source], slot_rects[target]
        corner_x = end.x - 20
        for segment_start, segment_end in pairwise(
            ((start.right, start.cy), (corner_x, start.cy), (corner_x, end.cy), (end.x - 6, end.cy))
        ):
            ui.canvas.draw_line(segment_start, segment_end, WIRE_COLOUR, 3.5)
        ui.canvas.draw_sprite("ui_arrow", end.x - 6, end.cy, 13, WIRE_COLOUR)
    if core.topology == "circuit":
        return
    split_index = get_second_stream_start(core) if "dual_stream" in core.features else None
    for slot_index, (left, right) in enumerate(pairwise(slot_rects[: core.executable_slot_count]), start=1):
        middle_x = (left.right + right.x) / 2
        if slot_index == split_index:
            ui.canvas.draw_line((middle_x, left.y - 2), (middle_x, left.bottom + 2), theme.INFO_COLOUR, 3)
        elif right.x - left.right >= 12:
            ui.canvas.draw_sprite("ui_arrow", middle_x, left.cy, 11, WIRE_COLOUR)
    for support_rect in slot_rects[core.executable_slot_count :]:
        ui.canvas.draw_sprite("ui_arrow", support_rect.cx, support_rect.y - 6, 11, WIRE_COLOUR, angle=-1.5708)


@cache_quads
def draw_badges(ui: Ui, catalog: Catalog, program: Program, slot_rects: tuple[Rect, ...]) -> None:
    """Draw the slot marks and the links between fused cards. Call it after drawing the slots."""
    badges = [(slot, catalog.bonuses[name].sprite) for slot, name in program.core.marks]
    if "always_cast_last" in program.core.features:
        badges.append((program.core.executable_slot_count - 1, "ui_star"))
    for slot, sprite in badges:
        ui.canvas.draw_sprite(
            sprite, slot_rects[slot].x + 3, slot_rects[slot].bottom - 4, min(22, slot_rects[slot].w / 2)
        )
    for fusion in program.fusions:
        first_rect, second_rect = slot_rects[fusion.first_slot], slot_rects[fusion.second_slot]
        size = min(28, first_rect.w * 0.6)
        if second_rect.x - first_rect.right < first_rect.w and first_rect.y == second_rect.y:
            ui.canvas.draw_sprite("ui_fuse", (first_rect.right + second_rect.x) / 2, first_rect.cy, size)
        else:
            ui.canvas.draw_sprite("ui_fuse", first_rect.right - 2, first_rect.cy, size)
            ui.canvas.draw_sprite("ui_fuse", second_rect.x + 2, second_rect.cy, size)
