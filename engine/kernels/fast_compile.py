"""Makes the first run several times quicker, by having LLVM work on each piece of code once.

Left alone, Numba optimises every helper and turns it into machine code, together with all that it
calls. It does so again inside each caller, and keeps a copy of every helper in the entry.

This leans on Numba's internals, which is why `pyproject.toml` bounds its version.
"""

from typing import Any, ClassVar

from llvmlite import binding as llvm
from numba import types
from numba.core import codegen, compiler, typed_passes, untyped_passes
from numba.extending import models, register_model

# Kernels hold no `with` block, closure or array expression.
_NEEDLESS_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    typed_passes.NopythonRewrites,
)


class _KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [each for each in pipeline.passes if each[0] not in _NEEDLESS_PASSES]
        return [pipeline]


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Numba's own also sets up LLVM's passes for each function that is only declared."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)


class _NoMachineCode:
    """A code generator with nowhere to put a function's Python environment."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def set_env(self, name: str, environment: Any) -> None:
        pass


class _HelperLibrary(_KernelLibrary):
    """Stops at LLVM's code for the helper alone, since only an entry's copy of it is ever run."""

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def _called_libraries(self) -> list[Any]:
        """Those of the functions that this helper calls, however indirectly."""
        reached: list[Any] = [self]
        for library in reached:
            if isinstance(library, _HelperLibrary):
                called = dict.fromkeys(library._linking_libraries)
                reached += [each for each in called if each not in reached]
        return reached[1:]

    def _get_module_for_linking(self) -> Any:
        """Numba's own functions come last, as LLVM drops those that nothing calls yet."""
        called, whole = self._called_libraries(), self._final_module.clone()
        for library in called:
            if isinstance(library, _HelperLibrary):
                whole.link_in(library._final_module, preserve=True)
        for library in called:
            if not isinstance(library, _HelperLibrary):
                whole.link_in(library._get_module_for_linking(), preserve=True)
        for function in whole.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = llvm.Linkage.linkonce_odr
        return whole


class HelperCompiler(_KernelCompiler):
    """Numba asks for a helper once for each kind of caller, and gets the same code each time."""

    _compiled: ClassVar[dict[Any, Any]] = {}

    def compile_extra(self, function: Any) -> Any:
        key = function, tuple(self.state.args), self.state.flags.get_mangle_string()
        if key not in self._compiled:
            generator = _NoMachineCode(self.state.targetctx.codegen())
            self.state.library = _HelperLibrary(generator, function.__qualname__)
            self._compiled[key] = super().compile_extra(function)
        return self._compiled[key]._replace(metadata={})  # each asker writes its timings there


class RareHelperCompiler(HelperCompiler):
    def compile_extra(self, function: Any) -> Any:
        compiled = super().compile_extra(function)
        code = compiled.library._final_module.get_function(compiled.fndesc.llvm_func_name)
        code.add_function_attribute("cold")
        code.add_function_attribute("noinline")
        return compiled


class _EntryLibrary(_KernelLibrary):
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


class EntryCompiler(_KernelCompiler):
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
    """A flat tuple goes field by field, so that LLVM can drop those that a routine never reads."""
    is_ours = numba_type.instance_class.__module__.startswith("pauchok.")
    is_nested = any(isinstance(field, types.BaseNamedTuple) for field in numba_type)
    return (_OneArgument if is_ours and is_nested else models.TupleModel)(manager, numba_type)


register_model(types.NamedTuple)(_named_tuple_model)
