"""Functions for numba to compile. It is slow to import, so that waits until one is called."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any


class _Deferred:
    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        self._function, self._options = function, options

    def __call__(self, *arguments: Any) -> Any:
        return self._with_callees(*arguments)

    @cached_property
    def _with_callees(self) -> Callable[..., Any]:
        """numba looks callees up among the module's names, and must find its own objects there."""
        names = self._function.__globals__
        names |= {name: f._jitted for name, f in list(names.items()) if isinstance(f, _Deferred)}
        return self._jitted

    @cached_property
    def _jitted(self) -> Callable[..., Any]:
        from numba import njit

        return njit(self._function, **self._options)


def jit(**options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Stand in for `numba.njit(**options)`."""
    return partial(_Deferred, options=options)


# What Python calls is kept on disk, with its callees. numba does not notice when a callee in
# another file changes, so they all share one.
kernel = partial(jit, cache=True, nogil=True)
