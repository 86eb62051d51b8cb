"""Sets environment variables for tests and subprocesses before numpy and Mesa read them."""

import os
import sys

# xdist has a worker on every core, so thread pools would only add contention.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("LP_NUM_THREADS", "0")

# Without cached bytecode, every subprocess compiles the game again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
