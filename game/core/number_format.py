"""Formats numbers for display."""


def format_compact(value: float) -> str:
    """Format `value` as an integer of at most five characters, up to 9999T: 7, 9999, 12K, 3M."""
    for suffix in ("", "K", "M", "B"):
        if round(value) < 10_000:
            return f"{round(value)}{suffix}"
        value /= 1000
    return f"{min(round(value), 9999)}T"


def format_decimal(value: float) -> str:
    """Format `value` with fewer decimals as its magnitude grows: 0.25, 4.6, 120, 12K."""
    if abs(value) >= 100:
        return format_compact(value)
    return f"{round(value, 2 if abs(value) < 1 else 1):g}"


def format_signed(value: float) -> str:
    return ("+" if value > -0.005 else "−") + format_decimal(abs(value))


def format_duration(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"
