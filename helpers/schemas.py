"""Describe a function to the model, from its type hints and its docstring."""

import inspect
from collections.abc import Callable
from copy import deepcopy
from functools import lru_cache
from typing import Annotated, Any

Function = Callable[..., Any]
Schema = dict[str, Any]
# A tool is a typed function, or any function paired with a schema that you wrote.
Tool = Function | tuple[Function, Schema]


def tool_schema(function: Function) -> Schema:
    """The {"toolSpec": ...} for a typed, documented function."""
    return deepcopy(_schema_of(function))  # A copy is safe to edit.


def tool_spec(tool: Tool | Schema) -> Schema:
    """The name, description and inputSchema of a tool, in whichever form it was given."""
    match tool:
        case {"toolSpec": dict(spec)} | (_, {"toolSpec": dict(spec)}):
            return spec
        case _ if callable(tool):
            return dict(_schema_of(tool)["toolSpec"])
    raise TypeError(
        f"{tool!r} is not a tool. Give the function itself, with no quotes or brackets after it, "
        'or a pair: (function, {"toolSpec": ...}).'
    )


@lru_cache(maxsize=256)
def _schema_of(function: Function) -> Schema:
    from docstring_parser import parse

    name = getattr(function, "__name__", "")
    if not name.isidentifier():
        raise TypeError(f"{function!r} has no name. Use def, or pair it with a schema.")
    for parameter in named_parameters(function):
        if parameter.annotation is parameter.empty:
            raise TypeError(
                f"{name}'s parameter '{parameter.name}' has no type. Add a hint, such as "
                f"'{parameter.name}: str', or pass the tool as a pair: ({name}, schema)."
            )
    docstring = parse(inspect.getdoc(function) or "")
    schema = argument_types(function).json_schema()
    del schema["title"]
    notes = {note.arg_name: note.description for note in docstring.params}
    for key, details in schema["properties"].items():
        details.pop("title", None)  # It only repeats the name.
        if notes.get(key):
            details["description"] = " ".join(str(notes[key]).split())
    returns = docstring.returns and docstring.returns.description
    description = f"{docstring.description or name} {f'Returns: {returns}' if returns else ''}"
    spec = {"name": name, "description": " ".join(description.split())}
    return {"toolSpec": {**spec, "inputSchema": {"json": schema}}}


@lru_cache(maxsize=256)
def named_parameters(function: Function) -> list[inspect.Parameter]:
    """The parameters a model can fill in: all but *args and **kwargs."""
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    return [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


@lru_cache(maxsize=256)
def argument_types(function: Function) -> Any:
    """A pydantic checker for the function's arguments. It is slow to build, so it is kept."""
    from pydantic import ConfigDict, Field, TypeAdapter, create_model

    fields: dict[str, Any] = {}
    for position, each in enumerate(named_parameters(function)):
        hint = Any if each.annotation is each.empty else each.annotation
        default = ... if each.default is each.empty else each.default
        # Under an alias, a parameter may have a name that pydantic keeps, such as "schema".
        fields[f"argument_{position}"] = (Annotated[hint, Field(alias=each.name)], default)
    takes_any = inspect.getfullargspec(inspect.unwrap(function)).varkw
    config = ConfigDict(extra="allow" if takes_any else "forbid")
    return TypeAdapter(create_model("Arguments", __config__=config, **fields))
