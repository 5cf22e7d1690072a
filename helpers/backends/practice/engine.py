"""Replay a question's tasks over the history, to find what comes next. Nothing is kept."""

import json
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from helpers.backends.practice.phrases import Wish
from helpers.backends.practice.steps import Ask, Call, Chat, GiveUp, Result, Words


class Exchange(NamedTuple):
    call: Call
    result: Result
    ours: bool = True  # False for a call that was written by hand, or by another model.


@dataclass
class Turn:
    """One user message, and what has happened since."""

    text: str
    is_reply: bool = False  # The assistant had just asked something.
    results_were_due: bool = False  # The assistant had just written calls as XML.
    exchanges: list[Exchange] = field(default_factory=list)


class Record:
    """The results so far. Each is handed out once, to the call that it answers."""

    def __init__(self, exchanges: list[Exchange]) -> None:
        self.results: dict[Any, deque[Result]] = defaultdict(deque)
        for call, result, ours in exchanges:
            self.results[key(call) if ours else call.name].append(result)

    def take(self, call: Call) -> Result | None:
        queue = self.results[key(call)] or self.results[call.name]
        if not queue:
            return None
        return queue[-1] if call.shared else queue.popleft()


def key(call: Call) -> tuple[str, str]:
    # Values are compared as text, because the XML format has no types.
    return call.name, json.dumps({k: as_text(v) for k, v in call.input.items()}, sort_keys=True)


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def replay(wishes: list[Wish], turns: list[Turn], chat: Chat) -> tuple[list[Call], list[Words]]:
    """The calls to make now, and the answers to give if there are none."""
    record = Record([exchange for turn in turns for exchange in turn.exchanges])
    replies = deque(turn.text for turn in turns[1:])
    calls: list[Call] = []
    answers: list[Words] = []
    questions: list[Words] = []
    for wish in wishes:
        unread = len(replies)
        outcome = _advance(wish, chat, record, replies)
        if isinstance(outcome, Call):
            held = (calls or questions) and (wish.waits or outcome.waits)
            if not held and not (outcome.shared and outcome in calls):
                calls.append(outcome)
        elif isinstance(outcome, Ask):
            questions.append(outcome.question)
        elif not replies and (unread or len(turns) == 1 or answers):
            answers.append(outcome)  # Any other was given before the last reply.
    return calls, answers + questions[:1]


def _advance(wish: Wish, chat: Chat, record: Record, replies: deque[str]) -> Call | Ask | Words:
    """Run one task until it ends, or needs something that has not happened yet."""
    task = wish.task(chat, **wish.values)
    if isinstance(task, tuple):
        return task
    try:
        step = next(task)
        while True:
            if isinstance(step, Ask):
                if not replies:
                    return step
                step = task.send(replies.popleft())
            elif result := record.take(step):
                step = task.send(result)
            else:
                return step
    except StopIteration as finished:
        words: Words = finished.value
        return words
    except GiveUp as reason:
        return reason.words
