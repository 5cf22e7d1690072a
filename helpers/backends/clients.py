"""The real SDK clients, set up for whoever COURSE_BACKEND says should answer."""

from functools import cache
from typing import TYPE_CHECKING, Any

from helpers.backends import loopback, traffic
from helpers.backends.isolation import practice_url

if TYPE_CHECKING:
    from anthropic import Anthropic


@cache
def bedrock_client() -> Any:
    """A boto3 `bedrock-runtime` client."""
    return traffic.watch_boto3(loopback.boto3_at(practice_url()), who_answers())


@cache
def anthropic_client() -> "Anthropic":
    """A client from the anthropic SDK."""
    watcher = traffic.anthropic_watcher(who_answers())
    return loopback.anthropic_at(practice_url(), middleware=[watcher])


def bedrock_model_id() -> str:
    """The `modelId` to send with `bedrock_client()`."""
    from helpers.backends.models import chosen_model

    return chosen_model().bedrock_id


def anthropic_model_id() -> str:
    """The `model` to send with `anthropic_client()`."""
    from helpers.backends.models import chosen_model

    return chosen_model().id


def who_answers() -> str:
    """A short label for whoever writes the replies."""
    return "practice model"
