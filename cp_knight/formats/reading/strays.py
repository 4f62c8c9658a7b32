"""What stands beside the tours of a text. It is passed over only if it cannot be their steps."""

import numpy as np

from cp_knight.formats.reading.candidates import FEWEST_TO_GUESS, Block, Form, Known
from cp_knight.formats.reading.doubts import at_line
from cp_knight.formats.reading.layout import CELL
from cp_knight.formats.reading.parts import is_written_like, stand_together
from cp_knight.formats.reading.prose import LABEL
from cp_knight.formats.reading.records import NUMBER, SQUARE, numbers_in
from cp_knight.values.errors import InputError
from cp_knight.values.squares import Indices
from cp_knight.values.words import quoted

# A block with a smaller share of numbers among its cells is a puzzle.
FILLED_SHARE = 3 / 4
# A grid with a smaller share of different numbers is a table, of degrees perhaps.
DIFFERENT_SHARE = 3 / 4


def tours_among(blocks: list[Block], text: str, known: Known) -> list[Block]:
    """The blocks that get a verdict. Any other is refused, or passed over with a note."""
    longest = max(blocks, key=lambda block: (block.is_a_tour, len(block.reading.path)))
    tours: list[Block] = []
    strays: list[tuple[Block, int]] = []  # Each with the number of tours above it.
    for block in blocks:
        if block is longest or _is_a_list(block, longest, text, known):
            tours.append(block)
        else:
            strays.append((block, len(tours)))
    if not strays:
        return tours
    for stray, place in strays:
        above = tours[place - 1] if place > 0 else None
        below = tours[place] if place < len(tours) else None
        _refuse_if_steps(stray, above, below, text)
    words = (word for stray, _ in strays for word in stray.part.data.split())
    numbers = quoted(" ".join(filter(NUMBER.search, words)))
    return [tours[0].with_note(f"passing over {numbers}, which is no tour"), *tours[1:]]


def _is_a_list(block: Block, longest: Block, text: str, known: Known) -> bool:
    """Whether a block is a tour, good or bad; or a short path, where one may be expected."""
    reading = block.reading
    if len(reading.path) >= FEWEST_TO_GUESS:
        return block.is_a_tour
    if not reading.is_understood:
        return False
    if not known.may_skip:
        is_on_the_same_board = reading.path.board == longest.reading.path.board
        return block.is_a_tour or (reading.is_a_whole_tour and is_on_the_same_board)
    is_above = block.part.start < longest.part.start
    if reading.faults and is_above and _is_the_question(block, longest):
        return False
    if len(reading.path) == 1 and text.endswith(LABEL, 0, block.part.start):
        return False  # size: [8, 8]
    is_alike = reading.form is longest.reading.form and is_written_like(block.part, longest.part)
    return len(reading.path) > 2 or is_alike


def _refuse_if_steps(stray: Block, above: Block | None, below: Block | None, text: str) -> None:
    """Refuse what may be steps of the tour above or below it, or all that is left of another."""
    if above and _could_be_steps(stray, above) and stand_together(above.part, stray.part, text):
        raise _stray_steps(stray, above, text)
    if below and _could_be_steps(stray, below) and stand_together(stray.part, below.part, text):
        raise _stray_steps(stray, below, text)
    if below and _is_the_question(stray, below):
        return
    for tour in filter(None, (above, below)):
        if _begins_like(stray, tour, ends_the_text=not below) or _looks_like_a_tour(stray, tour):
            why = "looks like the beginning of a tour, but that is cut short or damaged"
            raise at_line(stray.part, text, f"{_first_row(stray)} {why}; mend or remove it")


def _stray_steps(stray: Block, tour: Block, text: str) -> InputError:
    why = f"{_first_row(stray)} is written like the steps beside it"
    if tour.is_a_whole_tour:
        why += ", which would be a tour without it"
    return at_line(stray.part, text, f"{why}; mend or remove it")


def _first_row(block: Block) -> str:
    return quoted(block.part.rows[0].strip())


def _could_be_steps(stray: Block, tour: Block) -> bool:
    """Whether some row has whole steps, written as the tour writes its own."""
    if tour.reading.form is Form.GRID:
        return _could_be_of_the_grid(stray, tour)
    squares = len(tour.reading.path.walk)
    numbers_a_step = max(round(len(numbers_in(tour.part.data)) / squares), 1)
    has_whole_steps = any(len(numbers_in(row)) % numbers_a_step == 0 for row in stray.part.rows)
    return has_whole_steps and is_written_like(stray.part, tour.part)


def _could_be_of_the_grid(stray: Block, grid: Block) -> bool:
    """Whether it may be one more row, or one more step."""
    rows, path = grid.part.rows, grid.reading.path
    if len(rows) == 1:
        return is_written_like(stray.part, grid.part) and not _is_the_question(stray, grid)
    middle_row = rows[len(rows) // 2]
    if any(_is_framed_like(row, middle_row) for row in stray.part.rows):
        return True
    numbers: list[int] = numbers_in(stray.part.data).tolist()
    # The number of the board's squares is a count, even below a path that is one short.
    return numbers == [len(path.walk) + 1] and numbers != [path.board.area]


def _is_framed_like(row: str, other: str) -> bool:
    """Whether two rows have the same bars or brackets round them; or none, and as many cells."""
    if _bars_of(row) or _bars_of(other):
        return _bars_of(row) == _bars_of(other)
    return len(CELL.findall(row)) == len(CELL.findall(other))


def _bars_of(row: str) -> str:
    before, *_, after = CELL.split(row)
    return before.strip() + after.strip(" ,;")


def _sides(tour: Block) -> set[int]:
    return {tour.reading.path.board.width, tour.reading.path.board.height}


def _is_the_question(stray: Block, tour: Block) -> bool:
    """Whether a block is a judge's input: a number or two, the board's sides, the tour's ends."""
    path = tour.reading.path
    if names := SQUARE.findall(stray.part.data.lower()):
        return len(names) <= 2 and set(names) <= {path[0], path[-1]}
    numbers = numbers_in(stray.part.data).tolist()
    steps = numbers_in(tour.part.data).tolist()
    ends = steps[:2] + steps[-2:]
    if len(numbers) <= 2:
        return True  # 8 8
    if numbers == ends or numbers[2:] == ends:
        return True  # 1 1 5 5, perhaps after 8 8
    # Above a 5x5 tour from 5 5, `5 5 5 5` is its size and start, but `5 5 4 3` a false start.
    begins_as_the_tour = numbers[:2] == steps[:2]
    is_a_false_start = begins_as_the_tour and numbers[2:4] != steps[:2]
    has_the_sides = _sides(tour) <= set(numbers[:3]) and len(numbers) < FEWEST_TO_GUESS
    return has_the_sides and not is_a_false_start


def _begins_like(stray: Block, tour: Block, ends_the_text: bool) -> bool:
    """Whether a block may be the first few steps of one more such tour."""
    if not is_written_like(stray.part, tour.part):
        return False
    if SQUARE.search(stray.part.data):
        return True  # a1 b3
    numbers = numbers_in(stray.part.data)
    if len(numbers) < 2 or numbers.max() <= 0 or _are_consecutive(numbers):
        return False  # A count, a row of zeros, or the labels 1 2 3
    if numbers.max() > tour.reading.path.board.area:
        return False  # A date or a time
    # At the end, any output may have been cut off. Elsewhere it takes whole steps of a list.
    is_a_grid = tour.reading.form is Form.GRID and len(tour.part.rows) > 1
    return ends_the_text or (not is_a_grid and _could_be_steps(stray, tour))


def _looks_like_a_tour(stray: Block, tour: Block) -> bool:
    """Whether a block is many small numbers, and no puzzle or table of the board's squares."""
    data = stray.part.data
    numbers = numbers_in(data)
    different = len(np.unique(numbers))
    if len(numbers) < FEWEST_TO_GUESS or different < 3 or _are_consecutive(numbers):
        return False
    largest_plausible = max(2 * len(numbers), len(tour.reading.path))
    are_small = numbers.min() >= 0 and numbers.max() <= largest_plausible
    is_a_puzzle = len(numbers) < FILLED_SHARE * len(CELL.findall(data))
    rows = stray.part.rows
    shape = {len(rows), len(numbers_in(rows[0]))}
    is_a_table = shape == _sides(tour) and different < DIFFERENT_SHARE * len(numbers)
    return bool(are_small) and not is_a_puzzle and not is_a_table


def _are_consecutive(numbers: Indices) -> bool:
    return len(numbers) > 2 and bool((np.abs(np.diff(numbers)) == 1).all())
