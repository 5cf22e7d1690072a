"""A calculator that is exact, which neither a model nor a float is."""

import re
from decimal import Context, Decimal, Inexact
from typing import Literal

from helpers.arguments import without_thousands_commas

MAX_DIGITS = 1000
FLOAT_DIGITS = 15  # A float keeps no more than this for certain.
OPERATIONS = {"+": Context.add, "-": Context.subtract, "*": Context.multiply, "/": Context.divide}


def calculator(
    first_operand: int | float | str,
    second_operand: int | float | str,
    operator: Literal["+", "-", "*", "/"],
) -> int | float | Decimal | str:
    """Add, subtract, multiply or divide two numbers exactly.

    Use it for all arithmetic, rather than working the answer out yourself. It takes whole
    numbers and decimals of up to 1,000 digits. It returns the exact result, except that a
    division that never ends is rounded and says so.

    Args:
        first_operand: The number before the operator, such as 1984135 or 0.25. Send a decimal
            of more than 15 digits as text.
        second_operand: The number after the operator, in the same form.
        operator: The operation to do.
    """
    if operator not in OPERATIONS:
        raise ValueError(f"operator must be one of {' '.join(OPERATIONS)}, not {operator!r}.")
    first = _number("first_operand", first_operand)
    second = _number("second_operand", second_operand)
    if operator == "/" and second == 0:
        raise ValueError("Cannot divide by zero: second_operand must not be 0.")
    context = Context(prec=5 * MAX_DIGITS)  # Room for every result that has an end.
    result = OPERATIONS[operator](context, first, second)
    if context.flags[Inexact]:
        whole_digits = max(result.adjusted() + 1, 0)
        return f"{Context(prec=whole_digits + 20).plus(result):f} (rounded)"
    if result == int(result):
        return int(result)
    # A float is the easiest to use, so give one whenever it prints the very same number.
    return float(result) if Decimal(str(float(result))) == result else result


def _number(name: str, value: int | float | str) -> Decimal:
    too_long = ValueError(f"{name} has more than {MAX_DIGITS} digits. Use a shorter number.")
    if isinstance(value, int) and abs(value) >= 10**MAX_DIGITS:
        raise too_long
    text = without_thousands_commas(str(value).strip())
    if not re.fullmatch(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,4})?", text):
        raise ValueError(f"{name} must be one number, such as 1984135 or 0.25, not {value!r:.40}.")
    number = Decimal(text)
    if sum(map(str.isdigit, f"{number:f}")) > MAX_DIGITS:
        raise too_long
    if isinstance(value, float) and Context(prec=FLOAT_DIGITS).plus(number) != number:
        raise ValueError(f"{name} may have lost digits on the way. Send it again as text.")
    return number
