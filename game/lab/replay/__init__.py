"""Recording and playing back replays."""
