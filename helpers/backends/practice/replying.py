"""From a request to a reply: find the question, replay it, and write what comes next."""

from helpers.backends.practice import native, tasks  # noqa: F401
from helpers.backends.practice.engine import Turn, replay
from helpers.backends.practice.limits import LABELS, check_thinking, finish
from helpers.backends.practice.phrases import looks_chinese, understand
from helpers.backends.practice.steps import Chat
from helpers.backends.shapes import Reply, Request


def answer(request: Request) -> Reply:
    messages, tools = request["messages"], request.get("tools") or []
    check_thinking(messages)
    turns: list[Turn] = native.read_turns(messages, tools)
    start = len(turns) - 1
    while not (wishes := understand(turns[start].text)) and turns[start].is_reply:
        start -= 1
    chinese = any(w.chinese for w in wishes) if wishes else looks_chinese(turns[-1].text)
    calls, answers = replay(wishes or [], turns[start:], Chat(tools, False, [t.text for t in turns]))
    text = " ".join(a[chinese] for a in answers) or "I do not understand that."
    blocks = [{"type": "text", "text": LABELS[chinese] + ("I will use a tool." if calls else text)}]
    return finish(blocks + native.call_blocks(calls, messages), request)
