"""The practice model, asked straight through `answer`."""

import json
import re
from copy import deepcopy
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import toolbox
from helpers.backends.practice import answer
from helpers.backends.shapes import ServiceError
from helpers.schemas import tool_spec
from helpers.xml_tools import construct_function_results, describe_tools, parse_function_calls

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
TEXT = st.text("ab1 \n\"'\\,;.?=[]{}<>&天，３", max_size=20)
NOW, LATER = "2027-01-02 09:30:00+01:00", "2027-06-28 09:30:00+02:00"
CLOCK, ADD, SET = "get_current_datetime", "add_duration_to_datetime", "set_reminder"
NAMES = [CLOCK, ADD, SET, "list_reminders", "delete_reminder", "calculator", "get_weather"]
NAMES += ["get_user", "get_product", "add_user", "add_product"]
COURSE = [
    {"name": s["name"], "description": s["description"], "input_schema": s["inputSchema"]["json"]}
    for s in (tool_spec(getattr(toolbox, name)) for name in NAMES)
]


def tool(tool_name, description="", /, **fields):
    fields = {k: {"type": v} if isinstance(v, str) else v for k, v in fields.items()}
    schema = {"type": "object", "properties": fields, "required": list(fields)}
    return {"name": tool_name, "description": description, "input_schema": schema}


def said(text, role="user"):
    return {"role": role, "content": [{"type": "text", "text": text}]}


def once(question, tools=COURSE, **options):
    return answer({"messages": [said(question)], "tools": tools, "max_tokens": 4096, **options})


def calls_in(reply):
    return [block for block in reply["content"] if block["type"] == "tool_use"]


def text_in(reply):
    return "".join(block.get("text", "") for block in reply["content"])


def talk(questions, tools=COURSE, results=(), **options):
    """Each reply's calls as (name, *values), and the last words. "a | b" is two user turns."""
    messages, rounds, results, ids = [], [], list(results), []
    for question in questions.split(" | "):
        messages.append(said(question))
        for _ in range(10):
            request = {"messages": messages, "tools": tools, **options}
            before = deepcopy(request)
            reply = answer(request)
            assert request == before
            messages.append({"role": "assistant", "content": reply["content"]})
            if not (calls := calls_in(reply)):
                break
            ids += [call["id"] for call in calls]
            rounds.append([(call["name"], *call["input"].values()) for call in calls])
            blocks = []
            for call in calls:
                usual = {CLOCK: NOW, ADD: LATER}.get(call["name"], "done")
                result = results.pop(0) if results else usual
                blocks.append(
                    {
                        "type": "tool_result",
                        "tool_use_id": call["id"],
                        "content": said(str(result))["content"],
                        "is_error": isinstance(result, Exception),
                    }
                )
            messages.append({"role": "user", "content": blocks})
    assert reply["stop_reason"] == "end_turn" and len(ids) == len(set(ids))
    return rounds, text_in(reply)


def chain(*calls):
    return [[call] for call in calls]


def doctor(content, amount, unit):
    return chain((CLOCK,), (ADD, NOW, amount, unit), (SET, content, LATER))


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Hi there!", "[practice model] Hello"),
        ("My name is Grace Hopper. | What's my name?", "Your name is Grace Hopper."),
        ("What is my name?", "not told me"),
        ("我叫小明 | 我叫什么名字？", "[练习模型] 你叫小明。"),
        ("Can you tell me the capital of Kenya, please?", "Nairobi"),
        ("法国的首都是什么？", "巴黎"),
        ("What is twenty-one times three?", "= 63"),
        ("１＋１等于几？", "= 2"),
        ("What time is it?", "I have no clock"),
        ("What is 123456 * 789?", "I have no calculator"),
        ("Will it rain in Oslo tomorrow?", "I have no weather tool"),
        ("Remind me to stretch in an hour", "no tool that sets reminders"),
        ("Write a description for this tool: def f(): ...", "COURSE_BACKEND"),
        ("call nothing", "no tool called nothing"),
    ],
)
def test_with_no_tools(question, words):
    assert words in talk(question, [])[1]


@pytest.mark.parametrize(
    ("question", "rounds"),
    [
        ("What is 2 + 2?", []),
        ("What's today's date? Also, what time is it?", chain((CLOCK,))),
        ("What was the date three weeks ago?", chain((CLOCK,), (ADD, NOW, -3, "weeks"))),
        ("Subtract 2 months from 2028-04-30", chain((ADD, "2028-04-30", -2, "months"))),
        (
            "What are the dates 5 days and 9 days after 2027-03-01?",
            [[(ADD, "2027-03-01", 5, "days"), (ADD, "2027-03-01", 9, "days")]],
        ),
        (
            "What time is it in 2 hours and 5 minutes?",
            chain((CLOCK,), (ADD, NOW, 2, "hours"), (ADD, LATER, 5, "minutes")),
        ),
        ("２０２７－０１－３１之后３０天是几号？", chain((ADD, "2027-01-31", 30, "days"))),
        (
            "Remind me to buy salt and oil 177 days from now",
            doctor("buy salt and oil", 177, "days"),
        ),
        ("In a week, please remind me to vote.", doctor("vote", 1, "weeks")),
        ("Set a reminder for my exam. It's in ten days.", doctor("my exam", 10, "days")),
        ("Remind me in half an hour to stir", doctor("stir", 30, "minutes")),
        ("Remind me to call Sam | In 3 days", doctor("call Sam", 3, "days")),
        ("Remind me to jog before work | two days", doctor("jog before work", 2, "days")),
        ("提醒我在2027-03-01 10:00交房租", chain((SET, "交房租", "2027-03-01 10:00"))),
        (
            "Remind me to pay on 2027-03-01 and to vote on 2027-04-01",
            [[(SET, "pay", "2027-03-01"), (SET, "vote", "2027-04-01")]],
        ),
        ("Set a reminder | feed the cat | in 2 hours", doctor("feed the cat", 2, "hours")),
        ("一百七十七天后提醒我去看医生。", doctor("去看医生", 177, "days")),
        ("Remind me to run tomorrow at 9am", chain((CLOCK,), (SET, "run", "2027-01-03 09:00:00"))),
        ("Remind me at 8am to run", chain((CLOCK,), (SET, "run", "2027-01-03 08:00:00"))),
        ("Remind me to pay next Friday", chain((CLOCK,), (SET, "pay", "2027-01-08 09:30:00"))),
        ("提醒我下周五下午三点半开会", chain((CLOCK,), (SET, "开会", "2027-01-08 15:30:00"))),
        (
            "Remind me to pay on 2027-03-01 at 10:00 and list my reminders",
            chain((SET, "pay", "2027-03-01 10:00:00"), ("list_reminders",)),
        ),
        ("Cancel reminder #4", chain(("delete_reminder", 4))),
        ("Multiply 1,984,135 by 9,343,116", chain(("calculator", 1984135, 9343116, "*"))),
        ("Subtract 0.1 from 0.3", chain(("calculator", 0.3, 0.1, "-"))),
        ("What is 1 / 0?", chain(("calculator", 1, 0, "/"))),
        ("Show me users 1 and 2", [[("get_user", 1), ("get_user", 2)]]),
        ("Add a user called Di | It's di@example.com", chain(("add_user", "Di", "di@example.com"))),
        ("Add a product named Red Mug for $4.50", chain(("add_product", "Red Mug", 4.5))),
        (
            "How is the weather in New York and 北京?",
            [[("get_weather", "New York"), ("get_weather", "北京")]],
        ),
        ("明天天气怎样 | 上海", chain(("get_weather", "上海"))),
        ("call get_user with user_id=1; call get_user with user_id=1", [[("get_user", 1)] * 2]),
        (
            'call get_user with a="x and y; z", b=[1, {}]',
            chain(("get_user", "x and y; z", [1, {}])),
        ),
        ("调用 get_user，参数 user_id=true", chain(("get_user", True))),
    ],
)
def test_calls(question, rounds):
    made, words = talk(question)
    assert made == rounds
    assert "do not understand" not in words


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("What time is it in Tokyo?", "do not understand"),
        ("What time is it? Then write a poem.", "do not understand"),
        ("What's the weather in Paris and write a poem", "do not understand"),
        ("What's the weather in Paris next week?", "do not understand"),
        ("What is 200 + 300 * 4?", "do not understand"),
        ("Remind me to nap. Write a poem tomorrow.", "do not understand"),
        ("Remind me to take pills every day at 9am", "repeats"),
        ("Remind me to pay on the 5th at 9am", "When should"),
        ("Remind me to pack 3 days before the trip on 2027-03-01", "When should"),
        ("Remind me to call Sam | never mind", "undone"),
        ("Add a user called Di | never mind", "undone"),
    ],
)
def test_it_neither_guesses_nor_drops_a_part(question, words):
    rounds, text = talk(question)
    assert not rounds and words in text


@pytest.mark.parametrize(
    ("question", "result", "words"),
    [
        ("What time is it?", '"1999-12-31 23:59:00"', "Friday, 1999-12-31 23:59:00"),
        (
            "What is the date?",
            '{"zone": "UTC", "now": "2027-01-02T09:30"}',
            "Saturday, 2027-01-02.",
        ),
        ("What time is it?", "09:30", "09:30"),
        ("What is 1000 * 1000?", "7", "= 7."),
        ("What is 1000 / 3?", "333.3333333333333333333333", "333.3333333333333333333333"),
        ("What is the name of user 9?", "null", "no user with id 9"),
        ("告诉我 2 号用户的名字。", '{"id": 2, "name": "Bo"}', "名字是 Bo"),
        ("What is the date in 3 days?", "banana", "cannot read"),
        ("What time is it?", ValueError("oops"), "That failed"),
        ("What time is it?", "Error: oops", "That failed"),
    ],
)
def test_it_answers_from_the_result(question, result, words):
    rounds, text = talk(question, results=[result])
    assert len(rounds) == 1 and words in text


def test_a_sample_forecast_is_passed_on_as_one():
    forecast = toolbox.get_weather("Paris")
    text = talk("Will it rain in Paris tomorrow?", results=[json.dumps(forecast)])[1]
    assert forecast["days"][1]["date"] in text and "sample" in text


SHIFT = tool("shift_date", start="string", amount="integer", unit="string")
TWO_WEEKS = "What is the date 2 weeks after March 3, 2027?"


@pytest.mark.parametrize(
    ("own", "question", "sent"),
    [
        (tool("add_days", start="string", days="integer"), TWO_WEEKS, ["March 3, 2027", 14]),
        (
            tool(
                "later",
                "Adds a duration to a date.",
                a={"type": "string", "format": "date"},
                b="integer",
                c={"enum": ["day", "week"]},
            ),
            TWO_WEEKS,
            ["2027-03-03", 2, "week"],
        ),
        (tool("calculate", expression="string"), "What is 500 x 7?", ["500 * 7"]),
        (tool("multiply", a="number", b="number"), "What is 500 x 7?", [500, 7]),
        (
            tool("calc", op={"enum": ["add", "multiply"]}, x="number", y="number"),
            "What is 500 x 7?",
            ["multiply", 500, 7],
        ),
        (
            tool("createReminder", at={"description": "As DD/MM/YYYY HH:MM"}, note="string"),
            "Remind me to pay on 2027-03-01 at 10:00",
            ["01/03/2027 10:00", "pay"],
        ),
        (tool("now", date_format="string"), "What time is it?", ["%Y-%m-%d %H:%M:%S"]),
        (tool("now", zone="string"), "What time is it? | Asia/Tokyo", ["Asia/Tokyo"]),
    ],
)
def test_a_learners_own_tool(own, question, sent):
    assert talk(question, [own])[0] == chain((own["name"], *sent))


@pytest.mark.parametrize(
    ("error", "second"),
    [
        ("unit must be one of: days, hours", ("March 3, 2027", 14, "days")),
        ("unit: Input should be 'day' or 'week'", ("March 3, 2027", 2, "week")),
        ('unit: "weeks" is not one of "hours" or "minutes"', ("March 3, 2027", 336, "hours")),
        ("'March 3, 2027' does not match format '%d.%m.%Y'", ("03.03.2027", 2, "weeks")),
        ("Write start as YYYY-MM-DD", ("2027-03-03", 2, "weeks")),
        ("start should look like 2020-12-31 08:00", ("2027-03-03 00:00", 2, "weeks")),
        ('amount: 2 is not of type "string"', ("March 3, 2027", "2", "weeks")),
        ("unit must be one of: months, years", None),
        ("Something went wrong", None),
    ],
)
def test_one_corrected_call(error, second):
    rounds, text = talk(TWO_WEEKS, [SHIFT], [ValueError(error)] * 2)
    assert [call[1:] for [call] in rounds[1:]] == ([second] if second else [])
    assert "That failed" in text or "will not guess" in text


@pytest.mark.parametrize(
    "other",
    [
        tool("add_event", "Add an event on a date.", date="string", guests="integer"),
        tool("days_until", "Days from today until a date.", date="string"),
        tool("convert_time", "Convert the current time to another zone."),
        tool("get_user_by_email", email="string"),
    ],
)
def test_a_tool_for_something_else_is_left_alone(other):
    question = "What time is it? When is 3 days after 2027-03-01? Who is user 2?"
    assert not calls_in(once(question, [other]))


def test_a_result_that_ends_in_a_question_mark_is_not_our_question():
    assert "do not understand" in talk("call get_user | Sing", results=["Who?"])[1]


def test_a_value_that_the_schema_left_out():
    question, own = "Remind me to pay on 2027-03-01", [tool("set_reminder", content="string")]
    error = TypeError("set_reminder() missing 1 required positional argument: 'timestamp'")
    assert talk(question, own, [error])[0] == chain((SET, "pay"), (SET, "pay", "2027-03-01"))
    assert "no parameter for the time" in talk(question, own)[1]


def test_a_call_written_by_hand_is_answered():
    call = {"type": "tool_use", "id": "mine", "name": CLOCK, "input": {"date_format": "%H:%M"}}
    result = {"type": "tool_result", "tool_use_id": "mine", "content": said("07:15")["content"]}
    messages = [said("What time is it?"), {"role": "assistant", "content": [call]}]
    messages.append({"role": "user", "content": [result]})
    assert "07:15" in text_in(answer({"messages": messages, "tools": COURSE}))


def test_a_batch_tool_carries_several_calls():
    entry = tool("", name="string", arguments="string")["input_schema"]
    batch = tool("batch_tool", invocations={"type": "array", "items": entry})
    outputs = json.dumps([{"output": {"name": "Al"}}, {"output": {"name": "Bo"}}])
    rounds, text = talk("Get the name of users 1 and 2", [*COURSE, batch], [outputs])
    entries = [{"name": "get_user", "arguments": f'{{"user_id": {n}}}'} for n in (1, 2)]
    assert rounds == chain(("batch_tool", entries))
    assert "1 is Al" in text and "2 is Bo" in text


def test_tool_choice():
    assert not calls_in(once("What time is it?", tool_choice={"type": "none"}))
    assert calls_in(once("What is 1+1?", tool_choice={"type": "any"}))[0]["name"] == "calculator"
    [call] = once("Hello", tool_choice={"type": "tool", "name": "get_weather"})["content"]
    assert call["input"] == {"city": "<UNKNOWN>"}
    serial = {"type": "auto", "disable_parallel_tool_use": True}
    assert talk("Get users 1 and 2", tool_choice=serial)[0] == chain(
        ("get_user", 1), ("get_user", 2)
    )


def test_every_token_limit_cuts_the_reply_off():
    question = "What is 1234 times 5678?"
    needed = once(question)["usage"]["output_tokens"]
    cut = [once(question, max_tokens=limit) for limit in range(1, needed)]
    assert {reply["stop_reason"] for reply in cut} == {"max_tokens"}
    assert {len(call["input"]) for reply in cut for call in calls_in(reply)} == {0, 1, 2}
    assert once(question, max_tokens=needed)["stop_reason"] == "tool_use"


def test_thinking_is_signed(monkeypatch):
    monkeypatch.setenv("COURSE_PRACTICE_THINKS", "1")
    content = once("Hello")["content"]
    request = {"messages": [said("Hello"), {"role": "assistant", "content": content}, said("Hi")]}
    assert answer(request)["content"][0]["type"] == "thinking"
    content[0]["thinking"] += "!"
    with pytest.raises(ServiceError, match="messages.1.content.0: Invalid `signature`"):
        answer(request)


LETTER = """Name: Jo Park
Order A-1042 of March 3, 2027 cost $1,250.50 and I want a refund.
Write to jo@example.com or help@example.org, or ring +44 20 7946 0958."""
RECORD = tool(
    "record_ticket",
    name="string",
    order_number="string",
    date={"type": "string", "format": "date"},
    total="number",
    wants={"enum": ["repair", "refund"]},
    emails={"type": "array", "items": {"type": "string"}},
    phone="string",
    website={"type": ["string", "null"]},
)
TICKET = {"name": "Jo Park", "order_number": "A-1042", "date": "2027-03-03", "total": 1250.5}
TICKET |= {"wants": "refund", "emails": ["jo@example.com", "help@example.org"]}
TICKET |= {"phone": "+44 20 7946 0958", "website": None}


@pytest.mark.parametrize(
    "question",
    [
        f"Extract the details from this text: {LETTER}",
        f"<letter>\n{LETTER}\n</letter>\nPlease extract the ticket.",
        f"从下面的文本中提取信息：{LETTER}",
    ],
)
def test_extraction_three_ways(question):
    for choice in ({"type": "auto"}, {"type": "tool", "name": "record_ticket"}):
        assert calls_in(once(question, [*COURSE, RECORD], tool_choice=choice))[0]["input"] == TICKET
    native = {"format": {"type": "json_schema", "schema": RECORD["input_schema"]}}
    assert json.loads(text_in(once(question, [], output_config=native))) == TICKET


def test_a_flexible_tool_gets_the_listed_fields_or_the_labelled_lines():
    def sent(fields):
        reply = once(f"Extract {fields} from this text: {LETTER}", [tool("to_json")])
        return calls_in(reply)[0]["input"]

    assert sent("the email and age") == {"email": "jo@example.com", "age": None}
    assert sent("everything") == {"name": "Jo Park"}


def in_xml(*texts, stop=("</function_calls>",)):
    system = said(describe_tools([getattr(toolbox, name) for name in NAMES]))["content"]
    messages = [said(text, ("user", "assistant")[n % 2]) for n, text in enumerate(texts)]
    return answer({"system": system, "messages": messages, "stop_sequences": list(stop)})


def test_the_xml_format():
    question = "算一下 1,984,135 乘以 9,343,116"
    reply = in_xml(question)
    assert reply["stop_reason"] == "stop_sequence" and text_in(reply).endswith("</invoke>\n")
    [call] = parse_function_calls(text_in(reply))
    assert list(call["input"].values()) == ["1984135", "9343116", "*"]
    results = construct_function_results([{"tool_name": "calculator", "tool_result": 12345}])
    assert "= 12,345" in text_in(in_xml(question, text_in(reply), results))
    assert "<function_results>" in text_in(in_xml(question, text_in(reply), "12345"))
    failed = [{"tool_name": "calculator", "tool_result": "a < b", "is_error": True}]
    assert "a < b" in text_in(in_xml(question, text_in(reply), construct_function_results(failed)))
    assert "MADE-UP" in text_in(in_xml("What is 999 * 999?", stop=()))


@seeded
@given(st.dates(date(1900, 1, 1), date(2999, 1, 1)), st.integers(1, 9999), st.booleans())
def test_any_date_and_duration(start, days, chinese):
    end = start + timedelta(days)
    question = (
        f"{start} 之后 {days} 天是哪天？" if chinese else f"When is {days} days after {start}?"
    )
    rounds, text = talk(question, results=[end])
    assert rounds == chain((ADD, str(start), days, "days")) and str(end) in text


@seeded
@given(st.integers(101, 10**40), st.integers(-(10**40), 10**40), st.sampled_from("+-*/"))
def test_any_operands(first, second, operator):
    rounds, _ = talk(f"What is {first:,} {operator} {second}?")
    assert rounds == chain(("calculator", first, second, operator))


@seeded
@given(TEXT | st.integers() | st.lists(st.booleans() | TEXT))
def test_any_value_is_sent_as_given(value):
    [call] = calls_in(once(f"call get_user with x={json.dumps(value, ensure_ascii=False)}"))
    assert call["input"] == {"x": value}


@seeded
@given(TEXT)
def test_unknown_text_calls_nothing(text):
    assert not calls_in(once(f"Compose a sonnet on {text}"))


PIECES = "remind me to|what is|the date|in|3|0|99999999999|days|after|2027-02-30|9999-12-31|and"
PIECES += "|at 25:00|9am|tomorrow|feb 29|call|get_user|x=|user|weather in|Paris|提醒我|三|天后|?|,"


@settings(seeded, max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split("|")), min_size=1, max_size=8))
def test_every_reply_is_labelled_and_ends(pieces):
    assert re.match(r"\[(practice model|练习模型)] \S", talk(" ".join(pieces))[1])


@pytest.mark.parametrize("piece", ["a ", "1,", "and ", "<a>", "天后", "hi. ", '["', "1 day after "])
@pytest.mark.parametrize("opening", ["Remind me to ", "call x with a=", "Extract it: "])
def test_long_input_gets_a_reply(opening, piece):
    for size in (280, 3900, 50_000):
        assert once(opening + piece * (size // len(piece)), [*COURSE, RECORD])["content"]
