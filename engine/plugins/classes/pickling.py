"""Pickling a user's code for another process."""

import functools
import io
import marshal
from types import CodeType
from typing import Any

import cloudpickle

_CachedFunction = type(functools.cache(len))


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle drops its file's name, which errors need
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, _CachedFunction) and value.__module__ == "__main__":  # not importable
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def pickled_with_code(value: object) -> bytes:
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()
