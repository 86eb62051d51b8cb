"""Read-only queries of terrain and targets."""
