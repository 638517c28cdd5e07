"""A square of 32×32 cells as one value, which kernels combine with `&`, `|` and `~` as they do words.

A square is 4×4 blocks, held as an LLVM vector with a lane for each row. numba has no vectors of its own, and its
loops over arrays go through memory at every step. LLVM fits a vector to the registers of any processor.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any, Final, TypeAlias

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from terrasweep.grid import BLOCK

Square: TypeAlias = Any

BLOCKS_ACROSS: Final = 4
BLOCKS: Final = BLOCKS_ACROSS**2
SIDE: Final = BLOCKS_ACROSS * BLOCK

_ROWS: Final = ir.VectorType(ir.IntType(SIDE), SIDE)
_BYTES: Final = ir.VectorType(ir.IntType(BLOCK), SIDE * BLOCKS_ACROSS)
_WORDS: Final = ir.VectorType(ir.IntType(64), BLOCKS)
_ROW_OF_WORDS: Final = ir.VectorType(ir.IntType(64), BLOCKS_ACROSS)

_ROW_IN_LANE: Final = [row for first in range(4) for row in range(first, SIDE, 4)]
"""A register of eight lanes holds every fourth row, so most rows have their neighbours in the same lane of another."""
_LANE_OF_ROW: Final = [_ROW_IN_LANE.index(row) for row in range(SIDE)]
_BYTES_BY_ROW: Final = [
    (row // BLOCK * BLOCKS_ACROSS + column) * BLOCK + row % BLOCK
    for row in range(SIDE)
    for column in range(BLOCKS_ACROSS)
]
"""Where each byte of each row lies in the sixteen words."""


class _SquareType(types.Type):  # type: ignore[misc]
    pass


_SQUARE: Final = _SquareType("Square")
register_model(_SquareType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _ROWS))


def _operation(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Makes a function for kernels out of one that takes LLVM's builder and the arguments, and emits the code."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return emit(builder, *(builder.extract_value(values[0], i) for i in range(len(signature.args[0]))))

        return intrinsic(lambda _typing, *arguments: (result(types.StarArgTuple.from_types(arguments)), generate))

    return define


def _pick(builder: Any, vector: Any, lanes: Iterable[int], second: Any = None) -> Any:
    """Rearranges a vector. Lanes past its end are those of `second`, or zero."""
    order = list(lanes)
    mask = ir.VectorType(ir.IntType(32), len(order))(order)
    return builder.shuffle_vector(vector, second or vector.type(None), mask)


def _join(builder: Any, first: Any, second: Any) -> Any:
    return _pick(builder, first, range(2 * first.type.count), second)


def _rows_at(builder: Any, address: Any, stride: Any) -> list[Any]:
    first = builder.inttoptr(address, ir.IntType(64).as_pointer())
    starts = (builder.gep(first, [builder.mul(stride, stride.type(row))]) for row in range(BLOCKS_ACROSS))
    return [builder.bitcast(start, _ROW_OF_WORDS.as_pointer()) for start in starts]


@_operation(_SQUARE)
def load(builder: Any, address: Any, stride: Any) -> Any:
    """Reads four rows of four words, of which the first is at `address` and each is `stride` words after the last."""
    rows = [builder.load(row, align=8) for row in _rows_at(builder, address, stride)]
    words = _join(builder, _join(builder, *rows[:2]), _join(builder, *rows[2:]))
    in_order = builder.bitcast(_pick(builder, builder.bitcast(words, _BYTES), _BYTES_BY_ROW), _ROWS)
    return _pick(builder, in_order, _ROW_IN_LANE)


@_operation(types.none)
def store(builder: Any, square: Any, address: Any, stride: Any) -> Any:
    """Writes a square where `load` would read it."""
    in_order = builder.bitcast(_pick(builder, square, _LANE_OF_ROW), _BYTES)
    words = builder.bitcast(_pick(builder, in_order, map(_BYTES_BY_ROW.index, range(_BYTES.count))), _WORDS)
    for first, row in zip(range(0, BLOCKS, BLOCKS_ACROSS), _rows_at(builder, address, stride), strict=True):
        builder.store(_pick(builder, words, range(first, first + BLOCKS_ACROSS)), row, align=8)
    return ir.IntType(8).as_pointer()(None)


@_operation(_SQUARE)
def no_cells(_builder: Any) -> Any:
    return _ROWS(None)


@_operation(_SQUARE)
def inner_cells(_builder: Any) -> Any:
    """The cells whose neighbours all lie in the square."""
    return _ROWS([2 ** (SIDE - 1) - 2 if 0 < row < SIDE - 1 else 0 for row in _ROW_IN_LANE])


@_operation(types.boolean)
def is_empty(builder: Any, square: Any) -> Any:
    words = builder.bitcast(square, _WORDS)
    while (half := words.type.count // 2) >= BLOCKS_ACROSS:
        words = builder.or_(_pick(builder, words, range(half)), _pick(builder, words, range(half, 2 * half)))
    bits = ir.IntType(64 * BLOCKS_ACROSS)
    return builder.icmp_unsigned("==", builder.bitcast(words, bits), bits(0))


@_operation(types.int64)
def count_cells(builder: Any, square: Any) -> Any:
    return builder.trunc(builder.ctpop(builder.bitcast(square, ir.IntType(SIDE * SIDE))), ir.IntType(64))


@_operation(_SQUARE)
def from_west(builder: Any, square: Any) -> Any:
    """Gives each cell the bit of the cell to its west. Nothing lies outside the square."""
    return builder.shl(square, _ROWS([1] * SIDE))


@_operation(_SQUARE)
def from_east(builder: Any, square: Any) -> Any:
    return builder.lshr(square, _ROWS([1] * SIDE))


@_operation(_SQUARE)
def from_north(builder: Any, square: Any) -> Any:
    return _pick(builder, square, (_LANE_OF_ROW[row - 1] if row > 0 else SIDE for row in _ROW_IN_LANE))


@_operation(_SQUARE)
def from_south(builder: Any, square: Any) -> Any:
    return _pick(builder, square, (_LANE_OF_ROW[row + 1] if row < SIDE - 1 else SIDE for row in _ROW_IN_LANE))


def _define_operator(symbol: Callable[..., Any], operands: int, emit: Callable[..., Any]) -> None:
    type_callable(symbol)(lambda _typing: _type_of_two if operands == 2 else _type_of_one)
    lower_builtin(symbol, *[_SQUARE] * operands)(lambda _context, builder, _signature, values: emit(builder, *values))


def _type_of_one(first: Any) -> Any:
    return _SQUARE if first == _SQUARE else None


def _type_of_two(first: Any, second: Any) -> Any:
    return _SQUARE if first == second == _SQUARE else None


_define_operator(operator.and_, 2, ir.IRBuilder.and_)
_define_operator(operator.iand, 2, ir.IRBuilder.and_)
_define_operator(operator.or_, 2, ir.IRBuilder.or_)
_define_operator(operator.ior, 2, ir.IRBuilder.or_)
_define_operator(operator.invert, 1, ir.IRBuilder.not_)
