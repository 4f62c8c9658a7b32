"""The largest board that each way of working takes on, in squares, and the largest number."""

# CP-SAT has no memory limit of its own, and would find nothing on a larger board anyway.
MAX_CIRCUIT_SQUARES = 10_000
# Posting a measure in Python takes about a minute at this size, and some gigabytes.
MAX_WINDOWS_SQUARES = 250_000
MAX_SEARCH_SQUARES = 2_000_000
MAX_FRONTIER_SQUARES = 10_000

# No measure passes this, and CP-SAT takes no bound that is much larger.
LARGEST_BOUND = 2**62
