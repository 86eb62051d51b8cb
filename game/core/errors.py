"""The exception type for user-facing errors."""


class UserError(Exception):
    """An error that the user can fix. Its message is shown without a traceback."""
