"""A battle's state and events."""
