"""Vector registers, prefetching and an atomic counter for Numba.

Numba's own vectoriser keeps to 256 bits and cannot hold a block of rows in registers across a loop. These are
plain LLVM vectors, which compile for any CPU. Arrays are flat float32, and indices are not checked.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from morphbench.compiled import CPU_FEATURES

CACHE_LINE = 16
"""In floats. Rows are padded to a multiple of it."""

LANES = 16 if "+avx512f" in CPU_FEATURES else 8

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)


class _Floats(types.Type):
    """So many vectors, side by side. Where they outnumber the registers, LLVM keeps some on the stack."""

    def __init__(self, vectors: int) -> None:
        self.vectors = vectors
        super().__init__(name=f"Floats{vectors}")


@register_model(_Floats)
class _FloatsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, floats: _Floats) -> None:
        super().__init__(manager, floats, ir.ArrayType(_VECTOR, floats.vectors))


_vector = _Floats(1)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])


def _places(context: Any, builder: Any, signature: Any, args: Any, floats: _Floats) -> list[Any]:
    first = builder.bitcast(_address(context, builder, signature, args), _VECTOR.as_pointer())
    return [builder.gep(first, [_INT(at)]) for at in range(floats.vectors)]


def _call(builder: Any, name: str, returns: Any, args: Any, **options: Any) -> Any:
    function_type = ir.FunctionType(returns, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, name), args, **options)


def _emit_load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    places = _places(context, builder, signature, args, signature.return_type)
    return cgutils.pack_array(builder, [builder.load(place, align=4) for place in places])


def _lanewise(operation: Callable[..., Any], *operands: _Floats) -> Any:
    """An intrinsic's signature and code. A single vector is repeated to the length of the other operands."""
    widest = max(operands, key=lambda floats: floats.vectors)

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        parts = [cgutils.unpack_tuple(builder, arg) * (widest.vectors // arg.type.count) for arg in args]
        return cgutils.pack_array(builder, [operation(builder, *each) for each in zip(*parts, strict=True)])

    return widest(*operands), emit


@intrinsic
def load(_typing: Any, array: Any, at: Any) -> Any:
    """One vector."""
    return _vector(array, types.int64), _emit_load


@intrinsic
def load_lines(_typing: Any, array: Any, at: Any, lines: Any) -> Any:
    """A cache line for each entry of the tuple `lines`."""
    return _Floats(len(lines) * CACHE_LINE // LANES)(array, types.int64, lines), _emit_load


@intrinsic
def store(_typing: Any, array: Any, at: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for index, place in enumerate(_places(context, builder, signature, args, value)):
            builder.store(builder.extract_value(args[2], index), place, align=4)

    return types.void(array, types.int64, value), emit


@intrinsic
def splat(_typing: Any, value: Any) -> Any:
    """`value` in every lane of a vector."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), args[0], _INT(0))
        return cgutils.pack_array(builder, [builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))])

    return _vector(types.float32), emit


@intrinsic
def add(_typing: Any, left: Any, right: Any) -> Any:
    return _lanewise(ir.IRBuilder.fadd, left, right)


@intrinsic
def multiply_add(_typing: Any, left: Any, right: Any, addend: Any) -> Any:
    name = f"llvm.fmuladd.v{LANES}f32"
    return _lanewise(lambda builder, *args: _call(builder, name, _VECTOR, args), left, right, addend)


@intrinsic
def total(_typing: Any, value: Any) -> Any:
    """The sum of a vector's lanes."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        name = f"llvm.vector.reduce.fadd.v{LANES}f32"
        return _call(builder, name, _FLOAT, [_FLOAT(-0.0), builder.extract_value(args[0], 0)], fastmath=("reassoc",))

    return types.float32(_vector), emit


@intrinsic
def prefetch(_typing: Any, array: Any, at: Any) -> Any:
    """Start to fetch a cache line, ready for writing."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args), cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), [address, _INT(1), _INT(3), _INT(1)])

    return types.void(array, types.int64), emit


@intrinsic
def fetch_and_add(_typing: Any, array: Any, at: Any, amount: Any) -> Any:
    """Add to an int64 that threads share, and return its earlier value."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.atomic_rmw("add", _address(context, builder, signature, args), args[2], "monotonic")

    return types.int64(array, types.int64, types.int64), emit
