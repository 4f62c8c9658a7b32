"""The vocabulary that every other layer speaks in: boards, tours, problems, results and errors."""
