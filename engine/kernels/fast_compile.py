"""Compiles helpers only as far as LLVM's text, which makes the first run several times quicker.

Left alone, Numba optimises every helper and turns it into machine code, together with all that
it calls, and then does it all again inside each caller. Only an entry's copy is ever run.

This leans on Numba's internals, so it is used only with versions that the tests have passed on.
"""

from typing import Any

import numba
from numba.core import codegen, compiler

TESTED_VERSIONS = ((0, 68),)


class _NoMachineCode:
    """A code generator with nowhere to put a function's Python environment."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def set_env(self, name: str, environment: Any) -> None:
        pass


class _UnlinkedLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class _HelperCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        generator = _NoMachineCode(self.state.targetctx.codegen())
        self.state.library = _UnlinkedLibrary(generator, function.__qualname__)
        return super().compile_extra(function)


def helper_options() -> dict[str, Any]:
    tested = tuple(numba.version_info.short) in TESTED_VERSIONS
    return {"pipeline_class": _HelperCompiler} if tested else {}
