"""Knight's tours as a constraint-programming model: a verified tour, or why there is none."""

from typing import TYPE_CHECKING

__version__ = "1.4.0"

if TYPE_CHECKING:
    from cp_knight.api import *  # noqa: F403
else:
    # The names load on first use, so the command is ready for Ctrl-C before NumPy is imported.
    def __getattr__(name: str) -> object:
        missing = AttributeError(f"module 'cp_knight' has no attribute {name!r}")
        if name == "api":
            # The import below asks for an attribute first, and then looks for the file.
            raise missing
        from cp_knight import api  # noqa: PLC0415

        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
        if name in ("measures", "rules"):
            return globals()[name]  # Loading the api has loaded them too.
        raise missing

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "measures", "rules"]
