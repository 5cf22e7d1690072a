WRONG = {
    "08.1": [
        ('"model"', '"modelId"', "its own names"),
        (": system", ': [{"text": system}]', "`type`"),
    ],
    "08.2": [
        ("in content]", "in content[:1]]", "every block"),
        ('"error" if block.get("is_error") else "success"', '"success"', "become the status"),
        ("raise ValueError", "return str", "Refuse a type"),
    ],
    "08.3": [
        ("=5", "=4", "to 5"),
        ("max_iterations=5,", "", "no limit"),
        ('!= "end_turn"', '== "tool_use"', "cut-off"),
    ],
}
