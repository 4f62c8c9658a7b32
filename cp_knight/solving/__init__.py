"""The public functions that take a problem. Each makes a `Call`, which checks its tours."""
