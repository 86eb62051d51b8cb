"""Per-frame state of the immediate-mode UI: hover, focus and input."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import wraps
from typing import Concatenate, NamedTuple

from game.content.translations import Translations
from game.gfx.canvas import Canvas
from game.ui.toolkit.actions import DIRECTIONS, Action
from game.ui.toolkit.layout import Rect
from game.ui.toolkit.quad_cache import QuadCache

DRAG_THRESHOLD = 6
EASING_EPSILON = 0.002


@dataclass(slots=True)
class InputState:
    """The input received since the previous frame. `pointer` is in UI units."""

    pointer: tuple[float, float] = (-1.0, -1.0)
    has_pointer_moved: bool = False
    is_pressed: bool = False
    is_released: bool = False
    is_right_pressed: bool = False
    actions: list[Action] = field(default_factory=list)
    input_name: str | None = None
    """Name of the pressed key or button, even if it is bound to no action."""
    typed_text: str = ""


class WidgetState(NamedTuple):
    is_highlighted: bool
    """True if hovered, or if focused while the keyboard was used last or the pointer is idle."""
    is_held: bool
    is_clicked: bool
    is_dragged: bool


class Ui:
    def __init__(self, canvas: Canvas, text: Translations) -> None:
        self.canvas, self.text = canvas, text
        self.quad_cache = QuadCache(canvas)
        self.screen = Rect(0, 0, 0, 0)
        self.input = InputState()
        self.time = 0.0
        """Seconds since this screen opened."""
        self.font_scale = 1.0
        self.key_labels: dict[str, str] = {}
        """The key label of each action, for the active input device."""
        self.format_input_name: Callable[[str], str] = str
        self.sounds: list[str] = []
        """Queued subjects of the `interface` signal, which the app consumes."""
        self.is_text_input_active = False
        self.is_keyboard_mode = False
        self.has_navigated = False
        """Whether a direction key has been pressed on this screen."""
        self._has_used_pointer = False
        """Whether the pointer has moved or been pressed since this screen opened."""
        self.focus: Hashable = None
        self.confirmation_key: Hashable = None
        """Key of the last pressed control, for controls that require a second press to confirm."""
        self.control_rects: dict[Hashable, Rect] = {}
        self.free_rect: Rect | None = None
        """An area of the current screen without text or controls, if there is one."""
        self.overlay_width = 0.0
        """The width at the left of `free_rect` that the performance overlay covers, or 0 if it is hidden."""
        self.toast_rect: Rect | None = None
        """The current screen's toast area, if the default area would cover content."""
        self._held_key: Hashable = None
        self._previous_focus: Hashable = None
        self._press_position = 0.0, 0.0
        self._frame_seconds = self._last_ignored_click_time = 0.0
        self._eased_values: dict[Hashable, float] = {}

    def reset_screen_state(self) -> None:
        """Reset the focus, the timers and any held press, so that activation needs a new press."""
        self.focus = self.confirmation_key = self._held_key = None
        self.time = self._last_ignored_click_time = 0.0
        self.has_navigated = self._has_used_pointer = False
        self._eased_values.clear()

    def begin_frame(self, screen: Rect, input_state: InputState, frame_seconds: float) -> None:
        self.screen, self.input, self._frame_seconds = screen, input_state, frame_seconds
        self.time += frame_seconds
        self.quad_cache.sync_style((self.text.strings, self.font_scale, self.key_labels))
        self.control_rects, self.is_text_input_active, self._previous_focus = {}, False, self.focus
        self.free_rect = self.toast_rect = None
        if input_state.has_pointer_moved or input_state.is_pressed:
            self.is_keyboard_mode, self._has_used_pointer = False, True

    def end_frame(self) -> None:
        if self.input.is_released:
            self._held_key = None
        if self.focus not in self.control_rects:
            self.focus = None
        for action in self.input.actions:
            if action in DIRECTIONS:
                # If nothing has focus, the next frame focuses the control with `has_initial_focus`.
                self.focus = self.focus and self.find_focus_neighbour(self.focus, *DIRECTIONS[action])
                self.is_keyboard_mode = self.has_navigated = True
        if self.focus != self._previous_focus and self._previous_focus is not None and self.focus is not None:
            self.sounds.append("hover")
        self.canvas.flush()

    def ignore_presses(self) -> None:
        self.input = InputState(self.input.pointer, self.input.has_pointer_moved)

    def debounce_clicks(self, seconds: float) -> None:
        """Ignore presses until the screen has been open for `seconds` without a click."""
        if self.time < self._last_ignored_click_time + seconds:
            if self.input.is_pressed:
                self._last_ignored_click_time = self.time
            self.ignore_presses()

    def translate_with_keys(self, key: str, **values: object) -> str:
        """Translate `key`, replacing action placeholders such as `{dash}` with their key labels."""
        return self.text(key, **self.key_labels | values)

    def is_action_pressed(self, action: Action) -> bool:
        return action in self.input.actions

    def register_control(self, key: Hashable, rect: Rect, *, has_initial_focus: bool = False) -> WidgetState:
        """Register `rect` as a pointer and keyboard control, and return its state.

        If `has_initial_focus`, it takes the focus when no control has it.
        """
        input_state = self.input
        self.control_rects[key] = rect
        is_hovered = not self.is_keyboard_mode and rect.contains_point(*input_state.pointer)
        if (is_hovered and (input_state.has_pointer_moved or input_state.is_pressed)) or (
            has_initial_focus and self.focus is None
        ):
            self.focus = key
        if is_hovered and input_state.is_pressed:
            self._held_key, self._press_position = key, input_state.pointer
        is_held = self._held_key == key
        drag_distance = abs(input_state.pointer[0] - self._press_position[0]) + abs(
            input_state.pointer[1] - self._press_position[1]
        )
        is_confirmed = self.focus == key and self.is_action_pressed("confirm")
        should_follow_focus = self.is_keyboard_mode or (not self._has_used_pointer and self.focus is not None)
        is_highlighted = self.focus == key if should_follow_focus else is_hovered
        is_clicked = is_confirmed or (is_held and is_hovered and input_state.is_released)
        self.sounds += ["click"] * is_clicked
        return WidgetState(is_highlighted, is_held, is_clicked, is_held and drag_distance > DRAG_THRESHOLD)

    def ease_value(self, key: Hashable, target: float, rate: float = 18) -> float:
        """Move the value stored under `key` towards `target` by one frame, and return it."""
        value = self._eased_values.get(key, target)
        value += (target - value) * min(rate * self._frame_seconds, 1)
        # Snap to the target; otherwise the value keeps changing and its quads always miss the cache.
        self._eased_values[key] = value = target if abs(target - value) < EASING_EPSILON else value
        return value

    def find_focus_neighbour(self, start_key: Hashable, dx: int, dy: int) -> Hashable:
        """Return the key of the control that takes the focus from `start_key` in direction (dx, dy)."""
        start_rect = self.control_rects[start_key]

        def compute_cost(key: Hashable) -> float:
            candidate_rect = self.control_rects[key]
            forward_distance = (candidate_rect.cx - start_rect.cx) * dx + (
                candidate_rect.cy - start_rect.cy
            ) * dy
            gap_x = max(candidate_rect.x - start_rect.right, start_rect.x - candidate_rect.right, 0)
            gap_y = max(candidate_rect.y - start_rect.bottom, start_rect.y - candidate_rect.bottom, 0)
            lateral_penalty = (gap_y if dx else gap_x) * 4 + abs(
                (candidate_rect.cx - start_rect.cx) * dy + (candidate_rect.cy - start_rect.cy) * dx
            ) / 8
            # If no control is in that direction, the focus wraps to the furthest one in the opposite
            # direction.
            return forward_distance + lateral_penalty + (0 if forward_distance > 12 else 100_000)

        return min(self.control_rects, key=compute_cost)


def cache_quads[**P, R](draw_function: Callable[Concatenate[Ui, P], R]) -> Callable[Concatenate[Ui, P], R]:
    """Decorate `draw_function` to cache its quads by its arguments.

    The function must register no controls, must not read the time or the screen rect, and must take immutable
    arguments.
    """

    @wraps(draw_function)
    def draw_cached(ui: Ui, /, *args: P.args, **kwargs: P.kwargs) -> R:
        result: R
        quads, result = ui.quad_cache.get_quads(draw_function, ui, *args, **kwargs)
        ui.canvas.append_quads(quads)
        return result

    return draw_cached
