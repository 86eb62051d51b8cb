"""The battle simulation: serializable state, typed events, one module per system, and the tick."""
