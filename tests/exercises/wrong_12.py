WRONG = {
    "12.1": [
        ("Executor()", "Executor(1)", "one after another"),
        ("in futures]", "in futures[::-1]]", "in the order"),
    ],
    "12.2": [("all(", "any(", "One write"), ("run_in_parallel", "run_tools", "one after another")],
    "12.3": [
        ("dict.fromkeys(cities)", "cities", "only once"),
        ("except Exception", "except ValueError", "by itself"),
        ("> 10", "> 100", "more than 10"),
    ],
}
