WRONG = {
    "01.1": [
        ('message["content"]', 'message["content"][:1]', "not always the first"),
        ('message["content"]', 'message["content"][-1:]', "several calls"),
        ("return names", "return list(dict.fromkeys(names))", "used twice"),
    ]
}
