WRONG = {
    "15.1": [
        ("plain(value)\n", "value\n", "both sides"),
        ("all(", "any(", "Every listed"),
        ("name in sent and", "name not in sent or", "not sent"),
        ("else value", "else str(value)", "as text"),
    ],
    "15.2": [
        (">=", ">", "equal total"),
        ("all(", "any(", "Every critical"),
        ("no_worse and ", "", "lower total"),
        ("before.keys() != after.keys()", "len(before) != len(after)", "questions differ"),
    ],
    "15.3": [
        ("sum(passes(case) for _ in range(runs)) / runs", "passes(case)", "afresh"),
        ("names ==", "names[:1] ==", "extra call"),
        ("finished and ", "", "cut off"),
    ],
}
