"""Enemy systems: spawning, movement, attacks and deaths."""
