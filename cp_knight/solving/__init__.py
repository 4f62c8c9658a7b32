"""The public functions that solve, list and count. Each makes a `Call`, which checks its tours."""
