WRONG = {
    "14.1": [
        ("fullmatch", "match", "only begins"),
        (r"[\w.+-]+@", ".+@", "two addresses"),
        ('name != "send_email"', "False", "Only `send_email`"),
    ],
    "14.2": [
        ("(folder / name).resolve()", "folder / name", "Resolve the path"),
        (
            "target.is_relative_to(folder.resolve())",
            "str(target).startswith(str(folder))",
            "not text",
        ),
    ],
    "14.3": [("@wraps(tool)", "", "`@wraps(tool)`"), (">= times", "> times", "one more")],
}
