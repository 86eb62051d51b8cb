"""Many bot runs in parallel, and their report."""
