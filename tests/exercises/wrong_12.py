WRONG = {
    "12.1": [
        ("max_workers=limit", "", "More than `limit`"),
        ("max_workers=limit", "1", "one after another"),
        ("in futures]", "in futures[::-1]]", "in the order"),
    ],
    "12.2": [
        (
            'call["name"] in read_only for call in tool_calls(parts)',
            "tool.__name__ in read_only for tool in tools",
            "names in the calls",
        ),
        ("all(", "any(", "One write"),
        ("run_in_parallel", "run_tools", "one after another"),
    ],
    "12.3": [
        ("> 10", ">= 10", "Exactly 10"),
        ("max_workers=10", "len(different)", "empty list"),
        ("dict.fromkeys(cities)", "cities", "only once"),
        ("except Exception", "except ValueError", "by itself"),
        ("> 10", "> 100", "more than 10"),
    ],
}
