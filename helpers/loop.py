"""The stopReason loop: ask, run the tools, send the results, until there is an answer."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from helpers.messages import Message, Part, add_assistant_message, tool_calls, tool_result
from helpers.running import run_in_order
from helpers.schemas import Tool
from helpers.sending import Reply, chat
from helpers.stopping import ConversationStopped, usable_parts

INTERRUPTED = "Interrupted: this tool may or may not have run. Check before calling it again."


def run_conversation(
    messages: list[Message],
    tools: Sequence[Tool],
    *,
    max_turns: int = 10,
    send: Callable[..., Reply] = chat,
    run: Callable[..., Iterable[Part]] = run_in_order,
    **chat_options: Any,
) -> list[Message]:
    """Carry `messages` on to a finished answer, or raise ConversationStopped."""
    for _ in range(max_turns):
        reply = send(messages, tools, **chat_options)
        parts = usable_parts(reply)  # Raises on a reply that is cut off, blocked or empty.
        if reply["stop_reason"] != "tool_use":
            add_assistant_message(messages, parts)
            return messages
        # Record the worst case first, so that an interruption leaves no call without a result.
        results = [tool_result(call, INTERRUPTED, "error") for call in tool_calls(parts)]
        messages += [{"role": "assistant", "content": parts}, {"role": "user", "content": results}]
        for position, result in enumerate(run(parts, tools)):
            results[position] = result
    raise ConversationStopped("max_turns")
