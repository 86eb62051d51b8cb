"""Converts keyboard, mouse and gamepad input into tick input and UI actions."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from math import hypot
from typing import Literal, NamedTuple

from game.content.records.moves import MOVE_IDS
from game.sim.state.tick_context import TickInput
from game.ui.toolkit.actions import (
    DIRECTIONS,
    FIXED_BINDINGS,
    NAVIGATION_INPUTS,
    Action,
    is_gamepad_input,
    merge_bindings,
)
from game.ui.toolkit.context import InputState

MouseButtonEvent = Literal["pressed", "released", "right_pressed"]
StickPosition = tuple[float, float]
FORM_INDEX_BY_ACTION: dict[Action, int] = {"first": 0, "second": 1, "third": 2}
MOVE_DEAD_ZONE, AIM_DEAD_ZONE, MENU_DEAD_ZONE = 0.18, 0.3, 0.6
"""Stick deflection thresholds for movement, aiming and menu navigation."""
AIM_DISTANCE = 300
REPEAT_DELAY_SECONDS, REPEAT_INTERVAL_SECONDS = 0.4, 0.11
NON_TEXT_ACTIONS: set[Action] = {*FIXED_BINDINGS} - {"confirm"}
"""Actions that remain active during text input."""


class KeyPress(NamedTuple):
    actions: list[Action]
    input_name: str | None = None
    typed_text: str = ""


class Controls:
    def __init__(self) -> None:
        self.bindings = merge_bindings({})
        self.get_key_label: Callable[[str], str] = str
        """The window replaces this with a layout-aware function, and also sets the two clipboard functions.
        """
        self.set_clipboard_text: Callable[[str], object] = lambda _: None
        self.get_clipboard_text: Callable[[], str] = str
        self._held_inputs: set[str] = set()
        self._pressed_actions: set[Action] = set()
        self._key_queue: deque[KeyPress] = deque()
        self.pointer = self._last_pointer = -1.0, -1.0
        self._click_queue: deque[tuple[MouseButtonEvent, tuple[float, float]]] = deque()
        self.left_stick: StickPosition = 0.0, 0.0
        self.right_stick: StickPosition = 0.0, 0.0
        self._stick_repeat_state: tuple[Action | None, float] = None, 0.0
        self.has_lost_focus = self.is_mouse_aim_enabled = self.is_using_gamepad = False
        self.rumble_strength = 0.0
        """The pending rumble strength, which the window consumes."""

    def set_bindings(self, overrides: Mapping[str, tuple[str, ...]]) -> None:
        self.bindings = merge_bindings(overrides)

    def handle_key(self, input_name: str, *, is_down: bool, is_repeat: bool = False) -> None:
        """Record a press or release of a key, mouse button or gamepad button."""
        if not is_down:
            self._held_inputs.discard(input_name)
            return
        actions = self._get_bound_actions(input_name)
        navigation_actions = (
            [NAVIGATION_INPUTS[input_name]]
            if input_name in NAVIGATION_INPUTS and NAVIGATION_INPUTS[input_name] not in actions
            else []
        )
        if not is_repeat:
            self.is_using_gamepad = is_gamepad_input(input_name)
            self._held_inputs.add(input_name)
            self._pressed_actions.update(actions)
            self._key_queue.append(KeyPress(actions + navigation_actions, input_name))
        elif not self._key_queue:
            repeated_actions = [action for action in actions + navigation_actions if action in DIRECTIONS]
            self._key_queue.append(
                KeyPress(repeated_actions, input_name if input_name == "Backspace" else None)
            )

    def handle_text(self, text: str) -> None:
        self._key_queue.append(KeyPress([], typed_text=text))

    def move_pointer(self, x: float, y: float) -> None:
        """Set the pointer position, in framebuffer pixels."""
        self.pointer = x, y

    def handle_click(self, button: MouseButtonEvent) -> None:
        self._click_queue.append((button, self.pointer))

    def handle_focus_loss(self) -> None:
        """Release all inputs, since no release events arrive after focus loss or a gamepad disconnect."""
        self._held_inputs.clear()
        self._pressed_actions.clear()
        self.left_stick = self.right_stick = 0.0, 0.0
        self.has_lost_focus = True

    def poll_tick_input(self) -> TickInput:
        """Return the input for one tick. A press shorter than a tick counts for one tick."""
        pressed_actions, self._pressed_actions = self._pressed_actions, set()
        active_actions = pressed_actions.union(*map(self._get_bound_actions, self._held_inputs))
        directions = [DIRECTIONS[action] for action in active_actions if action in DIRECTIONS]
        x, y = float(sum(x for x, _ in directions)), float(sum(y for _, y in directions))
        if not directions and hypot(*self.left_stick) > MOVE_DEAD_ZONE:
            x, y = self.left_stick
        aim_magnitude = hypot(*self.right_stick)
        return TickInput(
            x,
            y,
            form=min(
                (
                    FORM_INDEX_BY_ACTION[action]
                    for action in pressed_actions
                    if action in FORM_INDEX_BY_ACTION
                ),
                default=None,
            ),
            aim=(self.right_stick[0] * AIM_DISTANCE, self.right_stick[1] * AIM_DISTANCE)
            if aim_magnitude > AIM_DEAD_ZONE
            else None,
            uses_consumable="use" in pressed_actions,
            presses=tuple(move for move in MOVE_IDS if move in pressed_actions),
            is_melee_held="melee" in active_actions,
        )

    def clear_pressed_actions(self) -> None:
        self._pressed_actions.clear()

    def poll_ui_input(self, scale: float, seconds: float) -> InputState:
        """Return the UI input for one frame.

        At most one click and one key are dequeued, so that a slow frame neither drops nor reorders events.
        """
        self._update_stick_navigation(seconds)
        button, pointer = self._click_queue.popleft() if self._click_queue else (None, self.pointer)
        if button == "released" and pointer != self._last_pointer:
            # Deliver the pointer motion before the release, or a fast drag would register as a click.
            self._click_queue.appendleft((button, pointer))
            button = None
        has_moved, self._last_pointer = pointer != self._last_pointer, pointer
        press = self._key_queue.popleft() if self._key_queue else KeyPress([])
        return InputState(
            pointer=(pointer[0] / scale, pointer[1] / scale),
            has_pointer_moved=has_moved,
            is_pressed=button == "pressed",
            is_released=button == "released",
            is_right_pressed=button == "right_pressed",
            actions=press.actions,
            input_name=press.input_name,
            typed_text=press.typed_text,
        )

    def drain_text_input(self) -> Iterator[InputState]:
        """Yield the key presses still queued after `poll_ui_input`, for a text field."""
        while self._key_queue and NON_TEXT_ACTIONS.isdisjoint(self._key_queue[0].actions):
            press = self._key_queue.popleft()
            yield InputState(actions=press.actions, input_name=press.input_name, typed_text=press.typed_text)

    def _get_bound_actions(self, input_name: str) -> list[Action]:
        return [action for action, input_names in self.bindings.items() if input_name in input_names]

    def _update_stick_navigation(self, seconds: float) -> None:
        x, y = self.left_stick
        direction = max(
            DIRECTIONS, key=lambda direction: DIRECTIONS[direction][0] * x + DIRECTIONS[direction][1] * y
        )
        if hypot(x, y) < MENU_DEAD_ZONE:
            self._stick_repeat_state = None, 0.0
            return
        last_direction, delay_seconds = self._stick_repeat_state
        if direction != last_direction or delay_seconds <= seconds:
            self._key_queue.append(KeyPress([direction]))
            self.is_using_gamepad, delay_seconds = (
                True,
                seconds + (REPEAT_INTERVAL_SECONDS if direction == last_direction else REPEAT_DELAY_SECONDS),
            )
        self._stick_repeat_state = direction, delay_seconds - seconds
