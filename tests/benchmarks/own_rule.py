"""For overruns.py: a rule of one's own that suits any board and piece.

It asks the model about every move, since only then can a rule's own loop be stopped.
"""

from cp_knight import Problem


class FewBarredMoves:
    """From one square in 49, no move leads up and to the right."""

    def constrain(self, model):
        for a, b in model.board.edges():
            edge = model.edge(a, b)
            if is_barred(model.board, a, b):
                model.cp.add(edge == 0)

    def violations(self, tour):
        for a, b in tour.moves():
            if is_barred(tour.board, a, b):
                yield f"{a}-{b} is barred"


def is_barred(board, a, b):
    (file, rank), (other_file, other_rank) = sorted(map(board.coordinates, (a, b)))
    return file % 7 == rank % 7 == 3 and other_file > file and other_rank > rank


problem = Problem(rules=[FewBarredMoves()])
