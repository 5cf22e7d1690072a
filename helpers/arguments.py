"""Check what the model sent before a tool sees it. Type hints alone check nothing."""

import re
from collections.abc import Hashable
from functools import partial
from typing import Any

from helpers.schemas import Function, Schema, argument_types, named_parameters


def call_checked(function: Function, arguments: dict[str, Any]) -> Any:
    """Call the function, but only with arguments that fit its types."""
    if not isinstance(function, Hashable):  # A dataclass, say, which cannot be a cache's key.
        function = partial(function)
    named = checked_arguments(function, arguments)
    # Some functions, such as math.sqrt, take their arguments by position only.
    leading = [each for each in named_parameters(function) if each.kind is each.POSITIONAL_ONLY]
    return function(*[named.pop(each.name, each.default) for each in leading], **named)


def checked_arguments(function: Function, arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments as the types the function asks for, or a ValueError naming each bad one."""
    from pydantic import ValidationError
    from pydantic.fields import FieldInfo

    try:
        model = argument_types(function).validate_python(arguments)
    except ValidationError as error:
        raise _refusal([(each["loc"], each["msg"]) for each in error.errors()]) from None
    names = {key: field.alias for key, field in type(model).model_fields.items()}
    checked = {names.get(key, key): value for key, value in model}
    for each in named_parameters(function):
        # Python fills in an ordinary default itself, but not one written inside a Field().
        has_default = each.default is not each.empty and not isinstance(each.default, FieldInfo)
        if has_default and each.name not in arguments:
            del checked[each.name]
    for name, sent in arguments.items():
        if _boolean_became_number(sent, checked[name]):
            raise _refusal([([name], "Input should be a number, not true or false")])
    return checked


def check_against_schema(schema: Schema, arguments: dict[str, Any]) -> None:
    """Raise a ValueError that names each argument a JSON schema refuses."""
    from jsonschema_rs import validator_for

    errors = validator_for(schema, offline=True).iter_errors(arguments)
    if problems := [(error.instance_path, error.message) for error in errors]:
        raise _refusal(problems)


def without_thousands_commas(text: str) -> str:
    """Turn "1,984,135" into "1984135". Other text is left alone: "1,5" could mean 1.5."""
    is_grouped = re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text)
    return text.replace(",", "") if is_grouped else text


def _refusal(problems: list[tuple[Any, str]]) -> ValueError:
    lines = [f"{'.'.join(map(str, path)) or 'input'}: {why}" for path, why in problems]
    return ValueError(f"Invalid arguments. {'; '.join(lines)}.")


def _boolean_became_number(sent: Any, checked: Any) -> bool:
    # pydantic reads "3" as 3, which helps, and true as 1, which hides a mistake.
    if isinstance(sent, dict):
        fields = checked if isinstance(checked, dict) else getattr(checked, "__dict__", {})
        return any(_boolean_became_number(sent[key], fields[key]) for key in sent if key in fields)
    if isinstance(sent, list) and isinstance(checked, list | tuple):
        return any(map(_boolean_became_number, sent, checked))
    if isinstance(sent, list) and isinstance(checked, set | frozenset):
        return bool in map(type, sent) and bool not in map(type, checked)
    return isinstance(sent, bool) and not isinstance(checked, bool)
