"""Check a learner's own request or history, offline."""


def check_history(request_or_messages: object) -> None:
    raise NotImplementedError("check_history is not written yet.")
