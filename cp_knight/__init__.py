"""Knight's tours as a constraint-programming model: a verified tour, or why there is none."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.1.0"

if TYPE_CHECKING:
    from cp_knight.api import *  # noqa: F403
else:
    # The names load on first use, so the command is ready for Ctrl-C before NumPy is imported.
    def __getattr__(name: str) -> object:
        api = import_module("cp_knight.api")
        if name in ("__all__", *api.__all__):
            return getattr(api, name)
        if name in ("rules", "measures"):
            return import_module(f"cp_knight.{name}")
        raise AttributeError(f"module 'cp_knight' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "measures", "rules"]
