"""Realistic rules as source text, each with slips that one could make in writing it.

A slip is a piece of the text and what takes its place. The first of each is one character.
"""

from dataclasses import dataclass
from textwrap import dedent, indent

from cp_knight import Board, Facts, Minimize, Problem

WORDS = {
    "Facts": Facts,
    "CORNERS": ["a1", "a8", "h1", "h8"],
    "CENTRE": ["d4", "d5", "e4", "e5"],
    "LEFT": {file + rank for file in "abcd" for rank in "12345678"},
    "MIDDLE": [file + rank for file in "cdef" for rank in "3456"],
}


@dataclass
class Specimen:
    source: str
    slips: list[tuple[str, str]]
    closed: bool = False

    def problem(self, name, slip=None):
        source = dedent(self.source)
        if slip:
            assert source.count(slip[0]) == 1, slip
            source = source.replace(*slip)
        names = dict(WORDS)
        exec(f"class {name}:\n{indent(source, '    ')}", names)
        part = names[name]()
        if hasattr(part, "expression"):
            return Problem(Board(8), self.closed, goal=Minimize(part))
        return Problem(Board(8), self.closed, [part])


SIX = {
    # On steps.
    "CornersLast": Specimen(
        """
        def constrain(self, model):
            for corner in CORNERS:
                model.cp.add(model.step(corner) > 40)
        def violations(self, tour):
            return [f"{c} is early" for c in CORNERS if tour.step(c) <= 40]
        """,
        [("> 40", "> 41"), ("> 40", ">= 40"), ("<= 40", "< 40"), ("CORNERS:", "CORNERS[1:]:")],
    ),
    "OppositeCorners": Specimen(
        """
        def constrain(self, model):
            gap = model.cp.new_int_var(0, 63, "gap")
            model.cp.add_abs_equality(gap, model.step("a1") - model.step("h8"))
            model.cp.add(gap <= 8)
        def violations(self, tour):
            return ["far apart"] if abs(tour.step("h8") - tour.step("a1")) > 8 else []
        """,
        [("<= 8", "< 8"), ("(0, 63", "(7, 63"), ('step("h8"))', 'step("h6"))'), ("> 8", ">= 8")],
        closed=True,
    ),
    # On moves.
    "FewRetreats": Specimen(
        """
        def constrain(self, model):
            moves = [move for a, b in model.board.edges() for move in ((a, b), (b, a))]
            model.cp.add(sum(model.move(a, b) for a, b in moves if b[1] < a[1]) <= 26)
        def violations(self, tour):
            down = [b for a, b in tour.moves() if int(a[1]) > int(b[1])]
            return [f"{len(down)} moves go down"] if len(down) > 26 else []
        """,
        [
            ("<= 26", "<= 27"),
            ("<= 26", "< 26"),
            ("b[1] < a[1]", "b[0] < a[0]"),
            (".move(", ".edge("),
        ],
    ),
    "NoZigzag": Specimen(
        """
        def constrain(self, model):
            line = [model.edge("c3", "d5"), model.edge("d5", "e3"), model.edge("e3", "f5")]
            model.cp.add_bool_or([~edge for edge in line + [model.edge("f5", "g3")]])
        def violations(self, tour):
            line = "c3 d5 e3 f5 g3".split()
            return ["a zigzag"] if all(map(tour.uses, line, line[1:])) else []
        """,
        [
            ('"f5", "g3"', '"f5", "g7"'),
            ('edge("d5", "e3")', 'move("d5", "e3")'),
            (' + [model.edge("f5", "g3")]', ""),
            ("f5 g3", "f5 h4"),
        ],
    ),
    # On a region.
    "TwoSides": Specimen(
        """
        def constrain(self, model):
            across = [(a, b) for a, b in model.board.edges() if (a in LEFT) != (b in LEFT)]
            model.cp.add(sum(model.edge(a, b) for a, b in across) <= 3)
        def violations(self, tour):
            sides = "".join("LR"[square[0] > "d"] for square in tour)
            return ["too many crossings"] if sides.count("LR") + sides.count("RL") > 3 else []
        """,
        [("<= 3", "< 3"), ("<= 3", "<= 4"), (".edge(", ".move("), ("in across", "in across[1:]")],
    ),
    "NoRestInTheMiddle": Specimen(
        """
        def constrain(self, model):
            for a, b in model.board.edges():
                if a in MIDDLE and b in MIDDLE:
                    model.cp.add(model.edge(a, b) == 0)
        def violations(self, tour):
            return [f"{a}-{b} is in the middle" for a, b in tour.moves() if {a, b} <= set(MIDDLE)]
        """,
        [
            ("== 0", ">= 0"),
            (".edge(", ".move("),
            ("b in MIDDLE:", "b in MIDDLE[:-1]:"),
            ("b in MIDDLE:", "b in MIDDLE + ['g5']:"),
        ],
        closed=True,
    ),
}
