"""Time one library's tool loop in this process: `python loops.py NAME URL`. speed.py runs it."""

import json
import sys
import time

MODEL = "global.anthropic.claude-haiku-5-5"
CONVERSATIONS, REQUESTS_IN_EACH = 20, 11
added = []


def add(a: int, b: int) -> int:
    """Add two whole numbers."""
    added.append(a)
    return a + b


def start(question):
    return [{"role": "user", "content": [{"text": question}]}]


def boto3_client(url):
    import boto3

    return boto3.client("bedrock-runtime", endpoint_url=url)


def bare(url):
    client = boto3_client(url)
    numbers = {"a": {"type": "integer"}, "b": {"type": "integer"}}
    schema = {"type": "object", "properties": numbers, "required": ["a", "b"]}
    spec = {"name": "add", "description": add.__doc__, "inputSchema": {"json": schema}}

    def ask(question):
        messages, config = start(question), {"tools": [{"toolSpec": spec}]}
        while True:
            response = client.converse(modelId=MODEL, messages=messages, toolConfig=config)
            messages.append(response["output"]["message"])
            if response["stopReason"] != "tool_use":
                return
            call = messages[-1]["content"][0]["toolUse"]
            content = [{"text": json.dumps(add(**call["input"]))}]
            result = {"toolUseId": call["toolUseId"], "content": content, "status": "success"}
            messages.append({"role": "user", "content": [{"toolResult": result}]})

    return ask


def ours(url):
    from helpers import run_conversation

    client = boto3_client(url)
    return lambda question: run_conversation(start(question), [add], max_turns=11, client=client)


def ours_paid(url):
    """Through the client that the course hands out, which logs traffic and counts usage."""
    from helpers import run_conversation

    return lambda question: run_conversation(start(question), [add], max_turns=11)


def strands(url):
    from strands import Agent, tool
    from strands.models import BedrockModel

    model = BedrockModel(model_id=MODEL, endpoint_url=url, streaming=False)
    agent = Agent(model=model, tools=[tool(add)], callback_handler=None)

    def ask(question):
        agent.messages.clear()
        agent(question)

    return ask


def pydantic_ai(url):
    from pydantic_ai import Agent
    from pydantic_ai.models.bedrock import BedrockConverseModel
    from pydantic_ai.providers.bedrock import BedrockProvider

    model = BedrockConverseModel(MODEL, provider=BedrockProvider(bedrock_client=boto3_client(url)))
    return Agent(model, tools=[add], model_settings={"max_tokens": 4096}).run_sync


if __name__ == "__main__":
    began = time.perf_counter()
    ask = globals()[sys.argv[1]](sys.argv[2])
    ask("Hello.")
    first_reply = time.perf_counter() - began
    ask("Add.")
    began = time.process_time()
    for _ in range(CONVERSATIONS):
        ask("Add.")
    each = (time.process_time() - began) / (CONVERSATIONS * REQUESTS_IN_EACH)
    assert len(added) == (CONVERSATIONS + 1) * (REQUESTS_IN_EACH - 1)
    print(json.dumps([first_reply * 1000, each * 1000]))
