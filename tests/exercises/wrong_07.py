WRONG = {
    "07.1": [(', "other"', "", "The `enum`"), ("False", "True", "`additionalProperties`")],
    "07.2": [
        ('!= "ValidationException"', '== ""', "you hid it"),
        ('reply["stop_reason"] != "tool_use"', 'not tool_calls(reply["parts"])', "max_tokens"),
        (', tool_choice={"tool": {"name": name}}', "", "Force the tool"),
    ],
    "07.3": [
        (', "enum": labels', "", "made from `labels`"),
        ('json.loads(reply["text"])["label"]', 'reply["text"]', "only the label"),
        ('!= "end_turn"', '== ""', "did not finish"),
    ],
}
