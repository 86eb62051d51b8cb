"""Progress across runs: profile, history and achievements."""
