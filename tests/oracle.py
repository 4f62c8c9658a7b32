"""Which tours are right, worked out from the manual alone.

It imports nothing of the product, and reads only the fields that a board, a problem or a rule was
made with. A path is a tuple of square names. A test's own rule states its meaning as `holds(path)`,
and says by `reads_steps` and `pinned_steps` what the product has to find out for itself.
"""

from dataclasses import astuple
from functools import cache
from itertools import combinations, count, pairwise, product, takewhile
from math import atan2, cos, inf
from string import ascii_lowercase

FILES = [*ascii_lowercase, *map("".join, product(ascii_lowercase, repeat=2))]


def name(x, y):
    return f"{FILES[x]}{y + 1}"


@cache
def place(square):
    letters = square.rstrip("0123456789")
    return FILES.index(letters), int(square[len(letters) :]) - 1


def wrapped(board, x, y):
    return x % board.width if board.wrap else x, y % board.height if board.wrap == "torus" else y


@cache
def leaps(board):
    pairs = [board.leaper] if isinstance(board.leaper[0], int) else board.leaper
    found = []
    for a, b in pairs:
        found += [*product((a, -a), (b, -b)), *product((b, -b), (a, -a))]
    return found


@cache
def neighbours(board):
    """The squares in their order, each with those one move away."""
    cells = product(range(board.width), range(board.height))
    names = {cell: name(*cell) for cell in cells if name(*cell) not in board.holes}
    reached = {
        square: {names.get(wrapped(board, x + dx, y + dy)) for dx, dy in leaps(board)}
        for (x, y), square in names.items()
    }
    return {square: sorted(others - {None, square}) for square, others in reached.items()}


@cache
def routes(board, closed, may_skip, opening):
    """Every path with this opening, by plain recursion; of a loop, every rotation."""
    near, found = neighbours(board), []
    needed = 1 if may_skip else len(near)

    def extend(path, left):
        closes = len(path) >= 3 and path[0] in near[path[-1]]
        if len(path) >= needed and (closes or not closed):
            found.append(path)
        for square in left.intersection(near[path[-1]]):
            rest = left - {square}
            # Leaving here must not cut off a neighbour that still has to be visited.
            exits = rest | {square, path[0]} if closed else rest | {square}
            if may_skip or all(
                len(exits.intersection(near[other])) > closed
                for other in rest.intersection(near[path[-1]])
            ):
                extend((*path, square), rest)

    squares = list(near)
    if opening:
        if len({*opening}) == len(opening) and all(b in near[a] for a, b in pairwise(opening)):
            extend(opening, frozenset(squares) - {*opening})
        return sorted(found)
    for number, square in enumerate(squares[:1] if closed and not may_skip else squares):
        extend((square,), frozenset(squares[number:] if closed else squares) - {square})
    if closed:
        found = [loop[k:] + loop[:k] for loop in found for k in range(len(loop))]
    return sorted(found)


def moves(path, closed):
    return list(pairwise(path + path[:1] if closed else path))


def edges(path, closed):
    return {frozenset(move) for move in moves(path, closed)}


@cache
def bearings(board, move):
    """The angle of each leap that makes a move. Only a wrapped board has more than one."""
    (x, y), target = map(place, move)
    making = [(dx, dy) for dx, dy in leaps(board) if wrapped(board, x + dx, y + dy) == target]
    return {round(atan2(dy, dx), 9) for dx, dy in making}


def turns(board, path, closed):
    headings = tuple(bearings(board, move) for move in moves(path, closed))
    return sum(one.isdisjoint(other) for one, other in moves(headings, closed))


@cache
def cross(one, other):
    """Whether the lines of two moves meet, other than on a square where both end."""
    a, b, c, d = (complex(*place(square)) for square in (*one, *other))
    # Seen with the first move as the stretch from 0 to 1.
    c, d = (c - a) / (b - a), (d - a) / (b - a)
    if round(c.imag, 9) == round(d.imag, 9) == 0:
        left, right = sorted((round(c.real, 9), round(d.real, 9)))
        return left < 1 and right > 0
    if round(c.imag * d.imag, 9) > 0 or {*one} & {*other}:
        return False
    return 0 <= round((c.real * d.imag - d.real * c.imag) / (d.imag - c.imag), 9) <= 1


def crossings(board, path, closed):
    return sum(cross(*pair) for pair in combinations(moves(path, closed), 2))


def length(board, path, closed):
    return len(moves(path, closed))


def bends(path, closed):
    return [(a, b, c) for (a, b), (_, c) in moves(tuple(moves(path, closed)), closed)]


def angles(kind, board, path, closed):
    """By how far the heading swings: not at all for a straight angle."""
    kinds = []
    for a, b, c in bends(path, closed):
        [before], [after] = bearings(board, (a, b)), bearings(board, (b, c))
        swing = round(cos(after - before), 6)
        kinds.append({1: "straight", 0: "right"}.get(swing, "obtuse" if swing > 0 else "acute"))
    return kinds.count(kind)


def value(measure, board, path, closed):
    """The meaning of each built-in measure."""
    if type(measure).__name__ == "Angles":
        return angles(measure.kind, board, path, closed)
    meanings = {"Turns": turns, "Crossings": crossings, "Moves": length}
    return meanings[type(measure).__name__](board, path, closed)


def is_symmetric(board, path, closed, turn):
    def turned(square):
        x, y = place(square)
        if turn == "half-turn":
            return name(board.width - 1 - x, board.height - 1 - y)
        return name(board.height - 1 - y, x)

    return edges(path, closed) == edges(tuple(map(turned, path)), closed)


def is_magic(board, path, lines):
    sums = {"files": [0] * board.width, "ranks": [0] * board.height}
    for step, (x, y) in enumerate(map(place, path), start=1):
        sums["files"][x] += step
        sums["ranks"][y] += step
    return all(len(set(sums[kind])) == 1 for kind in ([lines] if lines else sums))


def keeps(rule, board, path, closed):
    """The meaning of each rule. A square that a rule names has to be visited."""
    if hasattr(rule, "holds"):
        return rule.holds(path)
    if type(rule).__name__ == "Require":
        least = -inf if rule.least is None else rule.least
        most = inf if rule.most is None else rule.most
        return least <= value(rule.measure, board, path, closed) <= most
    match type(rule).__name__, *fields(rule):
        case "Start", square:
            return path[0] == square
        case "End", square:
            return path[-1] == square
        case "At", step, square:
            return path[step - 1 : step] == (square,)
        case "Begin", squares:
            return path[: len(squares)] == squares
        case "Use", a, b:
            return {a, b} in edges(path, closed)
        case "Avoid", a, b:
            return a in path and b in path and {a, b} not in edges(path, closed)
        case "Before", earlier, later:
            return later in path and earlier in path[: path.index(later)]
        case "Symmetry", turn:
            return is_symmetric(board, path, closed, turn)
        case "Magic", lines:
            return is_magic(board, path, lines)
        case ("Uncrossed",):
            return not any(cross(*pair) for pair in combinations(moves(path, closed), 2))
    raise NotImplementedError(f"the oracle has no meaning for {rule!r}")


fields = cache(astuple)


def reads_steps(rule):
    if hasattr(rule, "holds"):
        return rule.reads_steps
    return type(rule).__name__ in ("Start", "End", "At", "Begin", "Before", "Magic")


def pinned_steps(rule, last):
    match type(rule).__name__:
        case "Start" | "Begin":
            return [1]
        case "End":
            return [last]
        case "At":
            return [rule.step]
    return getattr(rule, "pinned_steps", [])


def clued_opening(rules):
    """The squares that clues give for steps 1, 2, 3 and on. They put larger boards in reach."""
    clues = dict(fields(rule) for rule in rules if type(rule).__name__ == "At")
    return tuple(takewhile(bool, map(clues.get, count(1))))


def listings(problem):
    """What `list` prints, sorted. A loop begins on its least square unless a rule reads steps."""
    board, closed = problem.board, problem.closed
    may_skip = problem.may_skip or type(problem.goal).__name__ == "Longest"
    paths = routes(board, closed, may_skip, clued_opening(problem.rules))
    if closed and not any(map(reads_steps, problem.rules)):
        paths = [path for path in paths if path[0] == min(path, key=place)]
    for rule in problem.rules:
        paths = [path for path in paths if keeps(rule, board, path, closed)]
    return list(paths)


def reverse(problem, path):
    """The reverse of a loop keeps one step in place: the first, or the earliest that is pinned."""
    if not problem.closed:
        return path[::-1]
    kept = min((s for rule in problem.rules for s in pinned_steps(rule, len(path))), default=1) - 1
    return tuple(path[(2 * kept - k) % len(path)] for k in range(len(path)))


def undirected(problem, paths):
    """Each path as the lesser of itself and its reverse, so that a pair shows as a repeat."""
    return sorted(min(path, reverse(problem, path)) for path in paths)


@cache
def symmetries(board):
    """Each turn or reflection that takes the board onto itself, as a map of its squares."""
    right, top = board.width - 1, board.height - 1
    maps = []
    for mirrors_files, mirrors_ranks, swaps in product((False, True), repeat=3):
        image = {}
        for square in neighbours(board):
            x, y = place(square)
            x, y = right - x if mirrors_files else x, top - y if mirrors_ranks else y
            image[square] = name(y, x) if swaps else name(x, y)
        if set(image.values()) == set(image) and (right == top or not swaps):
            maps.append(image)
    return maps


def classes(problem):
    """The distinct tours, each as the set of its drawing's images. The rules play no part there."""

    def drawing(path):
        return frozenset(path), frozenset(edges(path, problem.closed))

    maps = symmetries(problem.board)
    return {
        frozenset(drawing(tuple(map(image.get, path))) for image in maps)
        for path in listings(problem)
    }


def best(problem):
    """The optimum of a built-in goal, or None if there is no tour."""
    goal = type(problem.goal).__name__
    measure, board = problem.goal.measure, problem.board
    values = [value(measure, board, path, problem.closed) for path in listings(problem)]
    return (min if goal == "Minimize" else max)(values, default=None)
