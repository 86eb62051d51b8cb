"""What the `stress` command does besides timing: real waves, scaling, comparisons and traces."""
