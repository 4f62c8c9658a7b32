"""A rule with two halves, which check each other: a closed tour that crosses the middle twice"""

from collections.abc import Iterator

from cp_knight import Board, Model, Problem, Tour


class TwoHalves:
    """The tour does the whole lower half in one go, and the whole upper half in another."""

    def constrain(self, model: Model) -> None:
        lower = lower_half(model.board)
        across = [model.edge(a, b) for a, b in model.board.edges() if (a in lower) != (b in lower)]
        model.cp.add(sum(across) <= 2)

    def violations(self, tour: Tour) -> Iterator[str]:
        lower = lower_half(tour.board)
        across = [f"{a}-{b}" for a, b in tour.moves() if (a in lower) != (b in lower)]
        if len(across) > 2:
            yield f"the tour crosses the middle {len(across)} times, the third at {across[2]}"


def lower_half(board: Board) -> set[str]:
    return {square for square in board.squares if board.coordinates(square)[1] < board.height // 2}


problem = Problem(Board(8, 8), closed=True, rules=[TwoHalves()])
expect = {"status": "found"}
