WRONG = {
    "13.1": [
        ('"".join(pieces) or "{}"', '"".join(pieces) if pieces else "{}"', "joined text"),
        (
            None,
            "def parse_input(pieces):\n    try:\n        return json.loads(''.join(pieces))\n"
            "    except ValueError:\n        return {}",
            "Half a call",
        ),
    ],
    "13.2": [
        ("in events", "in list(events)", "read ahead"),
        ('["name"]', '["toolUseId"]', "Yield the name"),
    ],
    "13.3": [
        ("(EventStreamError, ConnectionError)", "EventStreamError", "ended early"),
        ("import EventStreamError", "import ConnectionError, EventStreamError", "Python's own"),
        ("(EventStreamError, ConnectionError)", "Exception", "Catch less"),
        ("raise", "return None", "let the error out"),
        ("(2, 1, 0)", "(1, 0)", "three tries"),
    ],
}
