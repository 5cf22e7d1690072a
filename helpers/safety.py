"""Wrap a tool to make it safer. The model sees the same name, description and arguments."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from helpers.running import as_text
from helpers.schemas import Function


def ask_at_keyboard(name: str, arguments: dict[str, Any]) -> bool:
    """Show the exact call, and take anything but a clear yes as a no."""
    return input(f"Run {name} with {arguments!r}? [y/N] ").strip().lower() in ("y", "yes")


def ask_first(tool: Function, approve: Callable[..., bool] = ask_at_keyboard) -> Function:
    """The same tool, except that it runs only if `approve(name, arguments)` returns True."""

    @wraps(tool)
    def guarded(**arguments: Any) -> Any:
        if approve(tool.__name__, arguments) is not True:
            raise PermissionError("This call was declined, so it did not run. Do not try again.")
        return tool(**arguments)

    return guarded


def capped(tool: Function, limit: int = 4000) -> Function:
    """The same tool, except that a long result is cut at `limit` characters, and says so."""

    @wraps(tool)
    def shortened(**arguments: Any) -> str:
        text = as_text(tool(**arguments))
        note = f"\n[Cut: {limit} of {len(text)} characters are shown. Ask for less.]"
        return text if len(text) <= limit else text[:limit] + note

    return shortened
