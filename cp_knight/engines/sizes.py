"""The largest boards that the engines take on, in squares."""

# CP-SAT has no memory limit of its own, and would find nothing on a larger board anyway.
MAX_CIRCUIT_SQUARES = 10_000
# Posting a measure in Python takes about a minute here, and some gigabytes.
MAX_WINDOWS_SQUARES = 250_000
MAX_SEARCH_SQUARES = 2_000_000
MAX_FRONTIER_SQUARES = 10_000
