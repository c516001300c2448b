"""Compiler passes that make a feature raise where compiled code would hang or go silently wrong."""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import analysis, ir, ir_utils
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.extending import overload

from pauchok.engine.kernels.jit import kernel

Guard = Callable[[int, int], Any]

MOST_LOOP_STEPS = 1_000_000  # in one call of one function
_TOO_LARGE = 2.0**63
_LARGEST_EXACT = 2.0**53  # of the whole numbers in a float


@kernel
def _one_more_step(steps: int) -> int:
    if steps == MOST_LOOP_STEPS:
        raise RuntimeError
    return steps + 1


@kernel
def _require_set(is_set: int) -> int:
    if not is_set:
        raise UnboundLocalError
    return is_set


def _for_whole_numbers(signed: bool) -> Callable[[Guard], Guard]:
    """A guard returns the left operand to use. Operands of other types pass as they are."""

    def register(guard: Guard) -> Guard:
        def choose(left: Any, right: Any) -> Any:
            whole = all(isinstance(each, types.Integer | types.Boolean) for each in (left, right))
            applies = whole and getattr(left, "signed", True) == signed
            return guard if applies else lambda left, right: left

        overload(guard, strict=False)(choose)
        return guard

    return register


@_for_whole_numbers(signed=True)
def _factor(left: int, right: int) -> int:
    if abs(1.0 * left * right) >= _TOO_LARGE:
        raise OverflowError
    return left


@_for_whole_numbers(signed=False)
def _minuend(left: int, right: int) -> int:
    if left < right and left - right > 0:  # it has wrapped round
        raise OverflowError
    return left


@_for_whole_numbers(signed=True)
def _shifted_right(left: int, right: int) -> int:
    if not 0 <= right < 64:
        raise OverflowError
    return left


@_for_whole_numbers(signed=True)
def _shifted_left(left: int, right: int) -> int:
    if not 0 <= right < 64 or abs(1.0 * left) * 2.0**right >= _TOO_LARGE:
        raise OverflowError
    return left


@_for_whole_numbers(signed=True)
def _whole_base(left: int, right: int) -> int:
    if right < 0 or abs(1.0 * left) ** right >= _TOO_LARGE:
        raise OverflowError
    return left


@_for_whole_numbers(signed=True)
def _float_base(left: int, right: int) -> float:
    if (left == 0 and right < 0) or abs(1.0 * left) ** right > _LARGEST_EXACT:
        raise OverflowError
    return 1.0 * left


_GUARDS = {
    operator.mul: _factor,
    operator.sub: _minuend,
    operator.lshift: _shifted_left,
    operator.rshift: _shifted_right,
}


def _assignment(variable: Any, number: int, place: Any) -> Any:
    return ir.Assign(ir.Const(number, place, use_literal_type=False), variable, place)


def _call(variable: Any, function: Any, arguments: list[Any], place: Any) -> list[Any]:
    """The statements for `variable = function(*arguments)`."""
    callee = variable.scope.redefine("$guard", place)
    return [
        ir.Assign(ir.Global(function.__name__, function, place), callee, place),
        ir.Assign(ir.Expr.call(callee, arguments, (), place), variable, place),
    ]


def _new_variable(blocks: dict[int, Any], name: str) -> Any:
    """It is 0 when the function starts."""
    first = blocks[min(blocks)]
    variable = first.scope.redefine(name, first.loc)
    first.prepend(_assignment(variable, 0, first.loc))
    return variable


def _count_loop_steps(blocks: dict[int, Any]) -> None:
    """A thread cannot be stopped from outside, and a limit in steps is the same on any machine."""
    steps = _new_variable(blocks, "$loop_steps")
    for header in analysis.compute_cfg_from_blocks(blocks).loops():
        blocks[header].body[:0] = _call(steps, _one_more_step, [steps], blocks[header].loc)


def _perhaps_unset(blocks: dict[int, Any]) -> list[str]:
    """The variables that some block reads, with no one block that must have set them before."""
    dominators = analysis.compute_cfg_from_blocks(blocks).dominators()
    found, names = analysis.compute_use_defs(blocks), set()
    for label, before in dominators.items():
        names |= found.usemap[label].difference(*(found.defmap[each] for each in before - {label}))
    return sorted(filter(str.isidentifier, names))


def _check_before_reading(blocks: dict[int, Any], name: str) -> None:
    is_set = _new_variable(blocks, "$is_set")
    for block in blocks.values():
        body = []
        for statement in block.body:
            sets = isinstance(statement, ir.Assign) and statement.target.name == name
            mentions = sum(variable.name == name for variable in statement.list_vars())
            if mentions > sets:
                body += _call(is_set, _require_set, [is_set], statement.loc)
            body.append(statement)
            if sets:
                body.append(_assignment(is_set, 1, statement.loc))
        block.body = body


def _guard_arithmetic(blocks: dict[int, Any], guards: dict[Any, Guard]) -> None:
    for block in blocks.values():
        body = []
        for statement in block.body:
            value, place = getattr(statement, "value", None), statement.loc
            if isinstance(value, ir.Expr) and value.op in ("binop", "inplace_binop"):
                operation = value.fn if value.op == "binop" else value.immutable_fn
                if guard := guards.get(operation):
                    left = block.scope.redefine("$left", place)
                    body += _call(left, guard, [value.lhs, value.rhs], place)
                    value.lhs = left
            body.append(statement)
        block.body = body


@register_pass(mutates_CFG=False, analysis_only=False)
class AddGuards(FunctionPass):  # type: ignore[misc]
    """Powers of whole numbers become floats, so that 2 ** -1 is a half."""

    _name = "add_guards"
    base_of_power = staticmethod(_float_base)

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        for name in _perhaps_unset(blocks):
            _check_before_reading(blocks, name)
        _count_loop_steps(blocks)
        _guard_arithmetic(blocks, _GUARDS | {operator.pow: self.base_of_power})
        state.func_ir._definitions = ir_utils.build_definitions(blocks)
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class AddGuardsWithWholePowers(AddGuards):
    """For a feature that uses a power as an index or a mask."""

    _name = "add_guards_with_whole_powers"
    base_of_power = staticmethod(_whole_base)
