"""Lanes: a value inside a kernel that holds one word for each of several boards.

Arithmetic, bitwise operators and `>` act on all lanes at once, as on a NumPy array of
length LANES, and a plain integer stands for itself in every lane. LLVM turns each operation into
the vector instructions that the processor has, so results are the same on every machine.
The comparison is signed, and gives a mask: all ones in the lanes where it holds.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from msresearch.core.kernels.jit import intrinsic

# So many lanes of 64 bits, or twice as many of 32, fill two
# vector registers: one works as the other waits.
_SETTINGS: Any = config
_FEATURES = _SETTINGS.CPU_FEATURES or (
    "" if _SETTINGS.CPU_NAME else binding.get_host_cpu_features().flatten()
)
LANES = 16 if "+avx512vpopcntdq" in _FEATURES else 8

Lanes = Any  # For annotations: lanes exist only inside kernels.


class _LanesType(types.Type):
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(name=f"Lanes({bits})")


def _vector(bits: int) -> ir.VectorType:
    return ir.VectorType(ir.IntType(bits), LANES * 64 // bits)


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        super().__init__(manager, lanes, _vector(lanes.bits))


def _as_vector(context: Any, builder: Any, value: Any, kind: Any, bits: int) -> Any:
    if isinstance(kind, _LanesType):
        return value
    word = context.cast(builder, value, kind, types.Integer.from_bitwidth(bits, signed=False))
    first = builder.insert_element(_vector(bits)(None), word, ir.IntType(32)(0))
    return builder.shuffle_vector(
        first, first, ir.VectorType(ir.IntType(32), first.type.count)(None)
    )


def _define(instruction: Callable[[Any, Any, Any], Any], *python_operators: Any) -> None:
    """Teach numba a binary operator whose left side is lanes."""

    def result_type(_: Any, args: Any, _keywords: Any) -> Any:
        left, right = args
        fits = isinstance(left, _LanesType) and (left == right or isinstance(right, types.Integer))
        return left(left, types.unliteral(right)) if fits else None

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = signature.args
        return instruction(
            builder, args[0], _as_vector(context, builder, args[1], right, left.bits)
        )

    for symbol in python_operators:
        infer_global(symbol)(type("OnLanes", (AbstractTemplate,), {"generic": result_type}))
        lower_builtin(symbol, _LanesType, types.Any)(build)


def _below_zero(builder: Any, vector: Any) -> Any:
    """Copy the sign to every bit. LLVM would narrow a true comparison, and widen it at each use."""
    return builder.ashr(vector, vector.type([vector.type.element.width - 1] * vector.type.count))


_define(ir.IRBuilder.add, operator.add, operator.iadd)
_define(ir.IRBuilder.sub, operator.sub, operator.isub)
_define(ir.IRBuilder.and_, operator.and_, operator.iand)
_define(ir.IRBuilder.or_, operator.or_, operator.ior)
_define(ir.IRBuilder.xor, operator.xor, operator.ixor)
_define(ir.IRBuilder.shl, operator.lshift)
_define(ir.IRBuilder.lshr, operator.rshift)
_define(lambda builder, a, b: _below_zero(builder, builder.sub(b, a)), operator.gt)
_define(ir.IRBuilder.mul, operator.mul)


@infer_global(operator.invert)
class _Invert(AbstractTemplate):
    def generic(self, args: Any, _keywords: Any) -> Any:
        return args[0](*args) if isinstance(args[0], _LanesType) else None


@lower_builtin(operator.invert, _LanesType)
def _invert(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.not_(args[0])


def _row_pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    assert kind.ndim == 2 and kind.layout == "C"
    data = context.make_array(kind)(context, builder, args[0]).data
    return builder.gep(builder.bitcast(data, _vector(kind.dtype.bitwidth).as_pointer()), [args[1]])


def _call(builder: Any, name: str, result: Any, vector: Any) -> Any:
    name = f"llvm.{name}.v{vector.type.count}i{vector.type.element.width}"
    kind = ir.FunctionType(result, [vector.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [vector])


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """Read `array[row]`, of an array of shape (rows, lanes)."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_row_pointer(context, builder, signature, args), align=1)

    return _LanesType(array.dtype.bitwidth)(array, types.intp), build


@intrinsic
def store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    """Write `array[row]`, of an array of shape (rows, lanes)."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _row_pointer(context, builder, signature, args), align=1)

    return types.void(array, types.intp, _LanesType(array.dtype.bitwidth)), build


@intrinsic
def repeated(_: Any, word: Any) -> Any:
    """Put one integer, of the width wanted, in every lane."""

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return _as_vector(context, builder, args[0], word, word.bitwidth)

    return _LanesType(word.bitwidth)(word), build


@intrinsic
def store_low_bits(_: Any, array: Any, row: Any, part: Any, lanes: Any) -> Any:
    """Write the low bits of 64-bit lanes to one part of `array[row]`, whose items are narrower."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        narrow = ir.VectorType(ir.IntType(array.dtype.bitwidth), LANES)
        whole = _row_pointer(context, builder, signature, args)
        pointer = builder.gep(builder.bitcast(whole, narrow.as_pointer()), [args[2]])
        builder.store(builder.trunc(args[3], narrow), pointer, align=1)

    return types.void(array, types.intp, types.intp, lanes), build


@intrinsic
def choose(_: Any, mask: Any, if_set: Any, if_clear: Any) -> Any:
    """Take each lane from one of two values, by a mask."""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.select(builder.icmp_signed("<", args[0], args[0].type(None)), *args[1:])

    return mask(mask, mask, mask), build


@intrinsic
def popcounts(_: Any, lanes: Any) -> Any:
    """Count the set bits of each lane."""
    return lanes(lanes), lambda _c, builder, _s, args: _call(builder, "ctpop", args[0].type, *args)


@intrinsic
def byte_popcounts(_: Any, lanes: Any) -> Any:
    """Count the set bits of each byte of each lane, which is cheaper. Sums of 31 still fit."""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        as_bytes = builder.bitcast(args[0], _vector(8))
        return builder.bitcast(_call(builder, "ctpop", as_bytes.type, as_bytes), args[0].type)

    return lanes(lanes), build


@intrinsic
def any_set(_: Any, lanes: Any) -> Any:
    """Tell whether any lane has a set bit."""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        word = ir.IntType(lanes.bits)
        return builder.icmp_unsigned("!=", _call(builder, "vector.reduce.or", word, *args), word(0))

    return types.boolean(lanes), build
