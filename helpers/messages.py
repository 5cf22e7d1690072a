"""A conversation is a list of messages, and a message is a role and a list of parts."""

from typing import Any

Part = dict[str, Any]
Message = dict[str, Any]


def add_user_message(messages: list[Message], content: str | list[Part]) -> None:
    """Add your words, or your tools' results, to the history."""
    messages.append({"role": "user", "content": as_parts(content)})


def add_assistant_message(messages: list[Message], content: str | list[Part]) -> None:
    """Add the model's reply to the history."""
    messages.append({"role": "assistant", "content": as_parts(content)})


def as_parts(content: str | list[Part]) -> list[Part]:
    return [{"text": content}] if isinstance(content, str) else content


def text_of(parts: list[Part]) -> str:
    """The words in a reply. The first part is often thinking or a call, so look at them all."""
    return "\n".join(part["text"] for part in parts if "text" in part)


def tool_calls(parts: list[Part]) -> list[dict[str, Any]]:
    """The calls in a reply, each with its toolUseId, name and input."""
    return [part["toolUse"] for part in parts if "toolUse" in part]


def tool_result(call: dict[str, Any], text: str, status: str = "success") -> Part:
    """The part that answers one call."""
    result = {"toolUseId": call["toolUseId"], "content": [{"text": text}], "status": status}
    return {"toolResult": result}
