"""Serializing a run, and restoring it under other versions or content."""
