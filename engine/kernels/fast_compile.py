"""Makes the first run several times quicker, by having LLVM work on each piece of code once.

Left alone, Numba optimises every helper and turns it into machine code, together with all that it
calls. It does so again inside each caller, and keeps a copy of every helper in the entry.

This leans on Numba's internals, which is why `pyproject.toml` bounds its version.
"""

from typing import Any

from llvmlite import binding as llvm
from numba import types
from numba.core import codegen, compiler
from numba.extending import models, register_model


class _NoMachineCode:
    """A code generator with nowhere to put a function's Python environment."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def set_env(self, name: str, environment: Any) -> None:
        pass


class _HelperLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Stops at LLVM's text, since only an entry's copy of a helper is ever run."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class HelperCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        generator = _NoMachineCode(self.state.targetctx.codegen())
        self.state.library = _HelperLibrary(generator, function.__qualname__)
        return super().compile_extra(function)


class _EntryLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    long_loops = False

    def _optimize_final_module(self) -> None:
        """Helpers become private, so that each is dropped once it has been inlined."""
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        # Loops over cards are too short to gain by these, and the larger code is slow to compile.
        tuning.loop_unrolling = tuning.loop_vectorization = self.long_loops
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class EntryCompiler(compiler.Compiler):  # type: ignore[misc]
    long_loops = False

    def compile_extra(self, function: Any) -> Any:
        library = _EntryLibrary(self.state.targetctx.codegen(), function.__qualname__)
        library.long_loops = self.long_loops
        library.enable_object_caching()
        self.state.library = library
        return super().compile_extra(function)


class LongLoopCompiler(EntryCompiler):
    long_loops = True


class _OneArgument(models.TupleModel):  # type: ignore[misc]
    """Passes a tuple whole. Field by field, a planner is well over a hundred arguments a call."""

    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return value

    def from_argument(self, builder: Any, value: Any) -> Any:
        return value


def _named_tuple_model(manager: Any, numba_type: Any) -> Any:
    is_ours = numba_type.instance_class.__module__.startswith("pauchok.")
    return (_OneArgument if is_ours else models.TupleModel)(manager, numba_type)


register_model(types.NamedTuple)(_named_tuple_model)
