"""The latest JSON bodies that our clients really sent and received. Never the headers."""

import json
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from helpers.backends.isolation import isolated


@dataclass
class Exchange:
    api: str  # "converse" or "messages"
    request: Any
    response: Any  # for a stream, the list of the events read so far
    status: int
    answered_by: str


_exchanges: deque[Exchange] = deque(maxlen=50)


def recent() -> list[Exchange]:
    """The latest exchanges, oldest first."""
    return list(_exchanges)


def watch_boto3(client: Any, answered_by: str) -> Any:
    def before(params: Any, context: Any, **_: Any) -> None:
        context["sent"] = params["body"]

    def after(http_response: Any, model: Any, context: Any, **_: Any) -> None:
        streamed = model.has_event_stream_output and http_response.status_code < 300
        response = [] if streamed else json.loads(http_response.content)
        request, status = json.loads(context["sent"]), http_response.status_code
        _record(Exchange("converse", request, response, status, answered_by))

    client.meta.events.register("before-call", before)
    client.meta.events.register("after-call", after)
    return client


def anthropic_watcher(answered_by: str) -> Callable[[Any, Any], Any]:
    def middleware(request: Any, call_next: Any) -> Any:
        result = call_next(request)
        http = result.http_response
        response = [] if request.stream and http.is_success else json.loads(http.read())
        sent = json.loads(http.request.content or "{}")
        _record(Exchange("messages", sent, response, http.status_code, answered_by))
        return result

    return middleware


def _record(exchange: Exchange) -> None:
    if not isolated():
        _exchanges.append(exchange)
