"""What --help says before and after the flags."""

SUMMARIES = {
    "solve": "print one tour (the default command)",
    "count": "print how many tours there are",
    "list": "print every tour, one a line",
    "starts": "print each square from which a tour exists",
    "check": "judge a tour from a file or standard input",
    "draw": "draw a tour or a puzzle from a file or standard input, as SVG",
    "make-puzzle": "print a puzzle: clues that leave exactly one tour",
    "compare": "run the model and the search, on one formulation or several",
    "audit": "test that the two halves of each rule and measure say the same",
    "export": "print the CP-SAT model as a text proto; -o FILE.pb writes it in binary",
    "models": "list the bundled models",
}
OVERVIEW = "\n".join(
    [
        "Find a knight's tour, or the reason why there is none.",
        "With no arguments, print a tour of the 9x9 board, one square a line.",
        "",
        "commands (each has its own --help):",
        *(f"  {name:11} {summary}" for name, summary in SUMMARIES.items()),
    ]
)
SOLVE_EPILOGUE = """examples:
  cp-knight --size 8 --closed --start e4 --format grid
  cp-knight --size 12 --holes f6,g6 -o tour.svg
  cp-knight count --board puzzle.txt --limit 2
  cp-knight mine.py --set files=3
  cp-knight | cp-knight check

a rule of your own, for `cp-knight mine.py`:
  from cp_knight import Board, Problem
  def corner_late(model):
      model.cp.add(model.step("a1") >= 20)
  problem = Problem(Board(8), rules=[corner_late])

exit codes: 0 found or valid, 1 impossible or invalid, 2 bad input, 3 gave up,
70 a fault of the program or of a rule, 130 interrupted, 141 pipe closed"""

EPILOGUES = {
    "solve": SOLVE_EPILOGUE,
    "compare": """examples:
  cp-knight compare --size 8 --closed
  cp-knight compare --sizes 6,8,10x12 --seeds 5 --time-limit 10
  cp-knight compare by_steps.py by_moves.py --seeds 5 --set files=3

Each run has the whole time limit. A --set goes to the models that take it.
If their results show that two models differ, a last line says how.
The exit code is that of the best outcome.""",
    "count": """examples:
  cp-knight count --size 6 --closed --undirected --by straight
  cp-knight count --size 8 --closed --undirected --require acute=42
  cp-knight count mine.py --estimate""",
    "check": """With --model, a valid tour's line ends with the value of the model's measure.

examples:
  cp-knight | cp-knight check
  cp-knight check tours.txt --model fewest-turns --format json""",
    "draw": """With --board or --model and nothing piped in, it draws that board and its clues.

examples:
  cp-knight | cp-knight draw -o tour.svg
  cp-knight draw --board puzzle.txt --closed -o puzzle.svg""",
    "make-puzzle": """Clues that are given stay, and so do the first and last steps. At the
time limit or Ctrl-C, it prints the puzzle so far, which has one solution too.

examples:
  cp-knight make-puzzle --size 8 --seed 1 -o puzzle.txt
  cp-knight make-puzzle --size 7 --leaper king --clues 20 -o hidato.svg
  cp-knight make-puzzle --size 6 --closed -o puzzle.toml""",
    "audit": """A rule in a .py model may be an object with two halves: constrain(model), which
posts it to CP-SAT, and violations(tour), which names its faults on a finished
tour. The audit holds the two, and any allows or facts, against one another: on
every tour of a small board, and elsewhere on tours at the edge of the rule.

my_rule.py:
  from cp_knight import Board, Problem
  class CornerLate:
      def constrain(self, model):
          model.cp.add(model.step("a1") >= 20)
      def violations(self, tour):
          return ["a1 is early"] if tour.step("a1") < 20 else []
  problem = Problem(Board(8), rules=[CornerLate()])

examples:
  cp-knight audit two-halves
  cp-knight audit my_rule.py --size 6 --closed

exit codes: 0 they agree, 1 they differ on the tour that is printed, 2 bad input,
3 it saw too little to say, 70 a rule could not be posted""",
    "export": """The Boolean a1->b3 is true if the tour makes that move. An open tour runs from
dummy->FIRST to LAST->dummy. A closed one is a loop, which begins where
"starts at SQUARE" is true, if there are such variables.

examples:
  cp-knight export --size 8 --closed -o model.txt
  cp-knight export fewest-turns -o model.pb -v

to load the text in Python:
  model = cp_model.CpModel()
  model.proto.parse_text_format(open("model.txt").read())""",
}
