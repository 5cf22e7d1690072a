"""Run the tools that the model asked for, and turn what happens into results."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from helpers.arguments import call_checked, check_against_schema
from helpers.messages import Part, tool_calls, tool_result
from helpers.schemas import Tool, tool_spec


def run_tool(name: str, input: dict[str, Any], tools: Sequence[Tool]) -> Any:
    """Find the named tool, check the arguments and call it."""
    by_name = {tool_spec(tool)["name"]: tool for tool in tools}
    if name not in by_name:
        raise ValueError(f"Unknown tool {name!r}. The tools are: {', '.join(by_name) or 'none'}.")
    tool = by_name[name]
    if isinstance(tool, dict):
        raise TypeError(f"{name} is only a schema. To run it, pass a pair: (function, schema).")
    if not callable(tool):
        check_against_schema(tool_spec(tool)["inputSchema"]["json"], input)
        tool = tool[0]
    if inspect.iscoroutinefunction(tool):
        raise TypeError(f"{name} is async, so it was not run. Write it with plain def.")
    value = call_checked(tool, input)
    return list(value) if isinstance(value, Iterator) else value


def answer_call(call: dict[str, Any], tools: Sequence[Tool]) -> Part:
    """The toolResult part for one call. A failure is a result too: the model can act on it."""
    try:
        return tool_result(call, as_text(run_tool(call["name"], call["input"], tools)))
    except (Exception, SystemExit) as error:
        return tool_result(call, as_text(f"{type(error).__name__}: {error}"), status="error")


def run_in_order(parts: list[Part], tools: Sequence[Tool]) -> Iterator[Part]:
    """Run a reply's calls one after another, handing over each result as soon as it is ready."""
    return (answer_call(call, tools) for call in tool_calls(parts))


def run_tools(parts: list[Part], tools: Sequence[Tool]) -> list[Part]:
    """One toolResult part for each call in a reply, in call order."""
    return list(run_in_order(parts, tools))


def as_text(value: Any) -> str:
    """Any value as text a model can read: words as they are, everything else as JSON."""
    from pydantic_core import to_json

    if isinstance(value, str) and value.strip():  # The service refuses blank text.
        return value.encode(errors="backslashreplace").decode()
    with suppress(ValueError):
        return to_json(value, fallback=_describe, inf_nan_mode="strings").decode()
    with suppress(Exception):  # Raw bytes, say, or a list that contains itself.
        return as_text(repr(value))
    return f"The tool ran, but the {type(value).__name__} that it returned cannot be shown."


def _describe(value: Any) -> Any:
    if hasattr(value, "tolist"):  # An array, whose printed form leaves values out.
        return value.tolist()
    text = str(value)
    if " object at 0x" in text and hasattr(value, "__dict__"):
        return {key: field for key, field in vars(value).items() if not key.startswith("_")}
    return text
