WRONG = {
    "02.1": [
        ("{', '.join(metres_in)}", "the usual", "which units"),
        (" Got {unit!r}.", "", "Repeat the value"),
        ("raise ValueError", "return str", "Raise the error"),
    ],
    "02.2": [
        ("people < 1", "people == 0", "negative number of people"),
        ("not isinstance(total, int | float) or ", "", "Test the type"),
        ("total < 0", "total <= 0", "should work"),
        ("people must be a whole number, 1 or more.", "Invalid.", "Name the argument"),
        (
            None,
            """
def split_bill(total, people):
    if type(total) is str or type(people) is not int or total < 0 or people < 1:
        raise ValueError("Bad total or people")
    return round(total / people, 2)
""",
            "same message",
        ),
    ],
    "02.3": [
        (").days", ").days.__abs__()", "negative"),
        (").days", ")", "as an `int`"),
        ("must be YYYY-MM-DD", "is bad", "Show the format"),
        ("{name} must", "It must", "Name the argument"),
        ("{name} must", "start_date and end_date must", "same message"),
    ],
}
