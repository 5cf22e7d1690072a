WRONG = {
    "04.1": [
        (" ensure_ascii=False,", "", "escapes"),
        (", default=str", "", "no dates"),
        ("json.dumps(output, ensure_ascii=False, default=str)", "str(output)", "not JSON"),
    ],
    "04.2": [
        ("return results", "return results[:1]", "only one of the calls"),
        ("except Exception", "except ValueError", "exception escaped"),
        ('f"Error: {error}"', '"It failed"', "exception's message"),
        ('{error}", "error"', '{error}", "success"', "The status"),
        ('{"toolResult": result}', "result", "Wrap each result"),
    ],
    "04.3": [
        ("if results:", "if True:", "add nothing"),
        ("messages.append(", "return messages.copy().append(", "not to a copy"),
        ('"role": "user"', '"role": "assistant"', "from the user"),
        ('"content": results', '"content": results[:1]', "only one of the calls"),
    ],
}
