import operator
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import run_tool
from helpers.running import as_text
from helpers.toolbox import calculator

OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
numbers = st.integers(-(10**60), 10**60) | st.decimals(-(10**20), 10**20, places=12).map(str)


@pytest.mark.parametrize(
    ("first", "second", "sign", "result"),
    [
        (1984135, 9343116, "*", 18538003464660),
        ("1,984,135", " 9,343,116 ", "*", 18538003464660),
        (0.1, 0.2, "+", 0.3),
        ("-1,000.50", "1e3", "+", -0.5),
        (10**40 + 2, 2, "/", 5 * 10**39 + 1),
        (2.5, 4, "*", 10),
        (2, 3, "/", "0.66666666666666666667 (rounded)"),
    ],
)
def test_results(first, second, sign, result):
    answer = calculator(first, second, sign)
    assert (answer, type(answer)) == (result, type(result))


@settings(derandomize=True, database=None, deadline=None)
@given(numbers, numbers.filter(Fraction), st.sampled_from("+-*/"))
def test_the_model_gets_the_exact_result_or_is_told(first, second, sign):
    arguments = {"first_operand": first, "second_operand": second, "operator": sign}
    text = as_text(run_tool("calculator", arguments, [calculator])).strip('"')
    exact = OPERATORS[sign](Fraction(first), Fraction(second))
    if 10**400 % exact.denominator == 0:
        assert Fraction(text) == exact
    else:
        assert text.endswith(" (rounded)")
        assert abs(Fraction(text.split()[0]) / exact - 1) < 1e-19


def test_the_longest_operands_are_still_exact():
    assert calculator(10**1000 - 1, 10**1000 - 1, "*") == (10**1000 - 1) ** 2
    assert Fraction(calculator(1, 2**3321, "/")) == Fraction(1, 2**3321)


@pytest.mark.parametrize(
    "operand",
    ["1,5", "0,125", "1.234,5", "1 000", "2+2", "", "nan", "1e999999999", "1e-2000", True, None]
    + [float("inf"), 12345678901234567.89, pytest.param(10**5000, id="huge")],
)
def test_an_unclear_operand_is_refused_by_name(operand):
    with pytest.raises(ValueError, match="first_operand"):
        calculator(operand, 1, "+")


@pytest.mark.parametrize(("sign", "advice"), [("/", "divide by zero"), ("^", "one of")])
def test_an_impossible_operation_is_refused(sign, advice):
    with pytest.raises(ValueError, match=advice):
        calculator(0, "0.0", sign)
