import pytest

from helpers.toolbox import add_product, add_user, get_product, get_user, reset_shop
from helpers.toolbox.shop import open_shop


def test_the_shop_starts_full():
    assert get_user(1) == {"id": 1, "name": "Alice", "email": "alice@example.com"}
    assert get_product(2) == {"id": 2, "name": "Desk lamp", "price": 24.99}


@pytest.mark.parametrize("missing", [0, -1, 99, 10**30])
def test_a_missing_id_gets_a_plain_answer(missing):
    assert get_user(missing) == f"No user has id {missing}."
    assert get_product(missing) == f"No product has id {missing}."


def test_repeats_do_not_double_up_and_reset_undoes_them():
    user, product = add_user("O'Neil'); --", "o'neil@example.com"), add_product("茶杯", 3)
    assert add_user("o'neil'); --", " O'Neil@Example.com") == user == get_user(6)
    assert add_product(" 茶杯", 3.0) == product == get_product(6)
    reset_shop()
    assert (get_user(6), get_product(6)) == ("No user has id 6.", "No product has id 6.")
    assert add_user("Deborah", "deborah@example.com")["id"] == 6


@pytest.mark.parametrize(
    ("tool", "name", "value", "advice"),
    [
        (add_user, " ", "a@example.com", "name must"),
        (add_user, "Deborah", "alice@example.com", "User 1 already"),
        (add_product, "teapot", 1, "priced 18.75"),
        *[(add_user, "Deborah", bad, "email") for bad in ("", "<UNKNOWN>", "a@b", "a b@c.de")],
        *[(add_product, "Cup", bad, "price") for bad in (0, -1, 1.999, 1e9, float("nan"), True)],
    ],
)
def test_bad_input_adds_nothing(tool, name, value, advice):
    with pytest.raises(ValueError, match=advice):
        tool(name, value)
    assert (get_user(6), get_product(6)) == ("No user has id 6.", "No product has id 6.")


def test_a_tool_called_inside_an_open_shop_is_refused_and_does_not_wait():
    with open_shop(), pytest.raises(RuntimeError, match="outside the `with` block"):
        get_product(2)
    assert get_product(2)["id"] == 2
