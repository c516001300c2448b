"""Compiler passes that make a feature raise where compiled code would hang or read a silent 0."""

from collections.abc import Callable
from typing import Any

from numba.core import analysis, ir, ir_utils
from numba.core.compiler_machinery import FunctionPass, register_pass

from pauchok.engine.kernels.jit import kernel

MOST_LOOP_STEPS = 1_000_000  # in one call of one function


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


def _assignment(variable: Any, number: int, place: Any) -> Any:
    return ir.Assign(ir.Const(number, place, use_literal_type=False), variable, place)


def _update(variable: Any, function: Callable[[int], int], place: Any) -> list[Any]:
    """The statements for `variable = function(variable)`."""
    callee = variable.scope.redefine("$guard", place)
    return [
        ir.Assign(ir.Global(function.__name__, function, place), callee, place),
        ir.Assign(ir.Expr.call(callee, [variable], (), place), variable, place),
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
        blocks[header].body[:0] = _update(steps, _one_more_step, blocks[header].loc)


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
                body += _update(is_set, _require_set, statement.loc)
            body.append(statement)
            if sets:
                body.append(_assignment(is_set, 1, statement.loc))
        block.body = body


@register_pass(mutates_CFG=False, analysis_only=False)
class AddGuards(FunctionPass):  # type: ignore[misc]
    _name = "add_guards"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        for name in _perhaps_unset(blocks):
            _check_before_reading(blocks, name)
        _count_loop_steps(blocks)
        state.func_ir._definitions = ir_utils.build_definitions(blocks)
        return True
