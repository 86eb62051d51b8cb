"""Column pools, spatial grids, random streams and vector maths, independent of game concepts."""
