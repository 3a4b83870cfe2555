"""A user's own strategy: the compiled game calls back into Python, with only the view."""

import ctypes
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from msresearch.core._boards import COVERED, MINE, Integers, as_cell
from msresearch.core.kernels.jit import intrinsic, routine
from msresearch.solver._names import Strategy
from msresearch.solver._position import CLEAR, FLAGGED, Position, at, index_of, note
from msresearch.solver.counting._graph import Graph
from msresearch.solver.counting._paths import list_choices

BOARD, _MINES, _ROW, _COL = range(4)


class Question(NamedTuple):
    """What the kernel and the strategy tell each other."""

    address: int  # Of the function that answers.
    seen: NDArray[np.int8]
    risk: NDArray[np.float64]
    numbers: Integers  # The board's place in its slice, its mines, and the row and column chosen.


class Player:
    """Answers the kernel's questions by a user's strategy, and keeps any error for afterwards."""

    def __init__(self, choose: Strategy, shape: tuple[int, int]) -> None:
        self.first = 0  # The index of the slice's first board.
        self.error: BaseException | None = None
        arrays = np.empty(shape, np.int8), np.empty(shape), np.zeros(4, np.int64)
        self.question = Question(0, *arrays)
        next(answers := self._answers(choose))
        self._callback = ctypes.CFUNCTYPE(None)(answers.__next__)
        self.question = Question(ctypes.cast(self._callback, ctypes.c_void_p).value or 0, *arrays)

    def _answers(self, choose: Strategy) -> Iterator[None]:
        """A generator resumes inside its `try`, so even a pending Ctrl-C is caught."""
        _, view, risk, numbers = self.question
        try:
            while True:
                yield
                move = choose(view.copy(), int(numbers[_MINES]), risk.copy())
                numbers[_ROW], numbers[_COL] = self._legal(move, self.first + numbers[BOARD])
        except GeneratorExit:
            return
        except BaseException as error:
            error.add_note(f"The strategy was playing board {self.first + numbers[BOARD]}.")
            self.error = error
        while True:
            yield

    def _legal(self, move: Any, board: int) -> tuple[int, int]:
        view = self.question.seen
        try:
            cell = as_cell(move, view.shape, "the move")
            if view[cell] != COVERED:
                raise ValueError(f"{cell} is {'a proved mine' if view[cell] == MINE else 'open'}")
        except (TypeError, ValueError) as error:
            raise type(error)(
                f"the strategy made an illegal move on board {board}: {error}"
            ) from None
        return cell


@routine
def ask(position: Position, graph: Graph, question: Question) -> int:
    """After a count, show the player the view and its risks. Return the cell chosen, or -1."""
    list_choices(position, graph, 1.0)
    stride = position.status.cols + 2
    for row in range(position.status.rows):
        for col in range(position.status.cols):
            index = index_of(position, row, col)
            cell, shown, risk = at(position, index), 0, 0.0
            if cell.state == CLEAR:
                for near in range(9):
                    shown += at(position, index + (near // 3 - 1) * stride + near % 3 - 1).mine
            else:
                shown, risk = (
                    (MINE, 1.0) if cell.state == FLAGGED else (COVERED, note(position, index).odds)
                )
            question.seen[row, col], question.risk[row, col] = shown, risk
    question.numbers[_MINES], question.numbers[_ROW] = position.status.all_mines, -1
    _call(question.address)
    row, col = question.numbers[_ROW], question.numbers[_COL]
    return index_of(position, row, col) if row >= 0 else -1


@intrinsic
def _call(_: Any, address: Any) -> Any:
    """Call the C function at an address, with no arguments."""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> None:
        builder.call(builder.inttoptr(args[0], ir.FunctionType(ir.VoidType(), []).as_pointer()), [])

    return types.void(types.intp), build
