"""The modal dialogs for edit conflicts and for closing with unsaved changes."""

from collections.abc import Sequence

from slimgui import imgui

from game.app.studio import widgets
from game.app.studio.sources.edit_buffer import EditBuffer
from game.app.studio.style import ERROR_COLOUR
from game.ui.toolkit import theme

DIALOG_WIDTH = 460


def draw_conflict_dialog(edit_buffer: EditBuffer) -> bool:
    """Draw the dialog for the first file with conflicts, and return whether there is one."""
    if source_file := next(
        (source_file for source_file in edit_buffer.unsaved_files if source_file.conflicts), None
    ):
        text = (
            f"{source_file.file.name} was changed outside the "
            f"studio, in {', '.join(sorted(source_file.conflicts))}, "
            "where you have unsaved changes. Its other changes are kept either way."
        )
        if choice := _draw_modal("Changed in two places", text, ("Keep mine", "Take the file's")):
            edit_buffer.resolve_conflicts(source_file, should_keep_local=choice == "Keep mine")
    return source_file is not None


def draw_close_dialog(edit_buffer: EditBuffer) -> bool | None:
    """Draw the dialog and return whether to close, or None until the user decides."""
    text = (
        "There are unsaved changes in "
        f"{', '.join(source_file.file.name for source_file in edit_buffer.unsaved_files)}."
    )
    error_text = edit_buffer.notice.text if edit_buffer.notice.text.startswith("Not saved") else ""
    choice = _draw_modal(
        "Close the studio?", text, ("Save and close", "Discard and close", "Cancel"), error_text
    )
    if choice == "Cancel" or imgui.is_key_pressed(imgui.Key.KEY_ESCAPE):
        return False
    return True if choice == "Discard and close" or (choice and edit_buffer.save_edits()) else None


def _draw_modal(title: str, text: str, choices: Sequence[str], error_text: str = "") -> str | None:
    width, height = imgui.get_io().display_size
    if not imgui.is_popup_open(title):
        imgui.open_popup(title)
    imgui.set_next_window_pos((width / 2, height / 2), pivot=(0.5, 0.5))
    imgui.set_next_window_size((DIALOG_WIDTH, 0))
    selected_choice = None
    if imgui.begin_popup_modal(title, flags=imgui.WindowFlags.NO_RESIZE | imgui.WindowFlags.NO_MOVE)[0]:
        widgets.draw_wrapped_text(text, theme.TEXT_COLOUR)
        widgets.draw_wrapped_text(error_text, ERROR_COLOUR)
        for choice in choices:
            if widgets.draw_button(choice, is_highlighted=choice == choices[0]):
                selected_choice = choice
            imgui.same_line()
        if selected_choice or imgui.is_key_pressed(imgui.Key.KEY_ESCAPE):
            imgui.close_current_popup()
        imgui.end_popup()
    return selected_choice
