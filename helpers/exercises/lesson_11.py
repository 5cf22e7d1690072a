import json
import re
from random import Random
from typing import Any

from helpers import check_history, run_tool
from helpers.exercises.history_checks import require_valid, results_in, words_in
from helpers.exercises.kit import NotYet, Question, _, asks_for, call, exercise, says, scripted
from helpers.exercises.samples import call_part, logged_tools, message, sent_text, xml_call
from helpers.exercises.schema_checks import field, try_inputs

TITLE = _("Debugging lab")

SETUP = """
from helpers import add_assistant_message, add_user_message, chat, run_tools
from helpers import anthropic_client, anthropic_model_id
from helpers.xml_tools import construct_function_results, get_completion, parse_function_calls


def start(question):
    return [{"role": "user", "content": [{"text": question}]}]
"""


def with_fault(working: str, *changes: tuple[str, str]) -> dict[str, Any]:
    """An exercise's starter and solution: the same code, with and without its faults."""
    broken = working
    for right, wrong in changes:
        broken = broken.replace(right, wrong)
    return {"starter": broken, "solution": working}


def doubling(random: Random, count: int) -> list[dict[str, Any]]:
    return [call_part(f"id{n}", "double", number=n) for n in random.sample(range(101, 499), count)]


@exercise(
    "11.1",
    _("The second request"),
    names=["finish"],
    **with_fault(
        """
        def finish(messages, tools):
            add_user_message(messages, run_tools(messages[-1]["content"], tools))
            return chat(messages, tools)["text"]
        """,
        ("chat(messages, tools)", "chat(messages)"),
    ),
    why=_("The service keeps nothing between requests, so the schemas go with every one."),
    hints=[_("Which field does the error name?"), _("`chat` builds that field from `tools`.")],
)
def resends_schemas(finish: Any, random: Random) -> None:
    history = [message("user", "Go."), message("assistant", *doubling(random, 1))]
    answer = f"It is {random.randint(100, 999)}."
    with scripted(says(answer)) as requests:
        trial = call(finish, history, logged_tools()[0])
    trial.require(
        requests and "double" in [tool["name"] for tool in requests[0].get("tools", [])],
        _("a request with the results and the schemas"),
        _("Send the results, and offer the same `tools` again."),
    )
    trial.expect(answer, _("Return the text of the model's reply."))


@exercise(
    "11.2",
    _("Who said that?"),
    names=["record_round"],
    **with_fault(
        """
        def record_round(messages, parts, tools):
            add_assistant_message(messages, parts)
            add_user_message(messages, run_tools(parts, tools))
        """,
        ("add_user_message", "add_assistant_message"),
    ),
    why=_("The model wrote the call. The result comes from your side, which is always `user`."),
    hints=[_("Run `check_history(history)`."), _("The two messages need different roles.")],
)
def right_roles(record_round: Any, random: Random) -> None:
    calls = doubling(random, 2)
    trial = call(record_round, [message("user", "Go.")], calls, logged_tools()[0])
    trial.returned()
    history = trial.value = trial.args[0]
    trial.require(len(history) == 3, _("two new messages"), _("Keep both the call and its result."))
    roles = [each["role"] for each in history]
    cause = _("Calls are from the assistant, and results are from the user.")
    trial.require(roles == ["user", "assistant", "user"], "user, assistant, user", cause)
    results_in(trial, history[2]["content"], calls)


@exercise(
    "11.3",
    _("It fails on the easy question"),
    names=["answer"],
    **with_fault(
        """
        def answer(question, tools):
            messages = start(question)
            reply = chat(messages, tools)
            if reply["stop_reason"] != "tool_use":
                return reply["text"]
            add_assistant_message(messages, reply["parts"])
            add_user_message(messages, run_tools(reply["parts"], tools))
            return chat(messages, tools)["text"]
        """,
        ('            if reply["stop_reason"] != "tool_use":\n', ""),
        ('                return reply["text"]\n', ""),
    ),
    why=_(
        "With no calls there are no results, and an empty message is refused. The stop reason "
        "says whether there is anything to run."
    ),
    hints=[
        _("What does `run_tools` return when the reply holds no call?"),
        _("Test the stop reason, and return the first reply's text unless it is `tool_use`."),
    ],
)
def reads_stop_reason(answer: Any, random: Random) -> None:
    tools, doubled = logged_tools()
    number = random.randint(100, 499)
    words, use = f"It is {number * 2}.", ("double", {"number": number})
    with scripted(says(words), says("Pardon?")):
        trial = call(answer, "Hello", tools)
    trial.require(trial.value == words, repr(words), _("The first reply was already the answer."))
    with scripted(asks_for(use, text="One moment."), says(words)):
        trial = call(answer, f"Double {number}.", tools)
    trial.expect(words, _("A reply can hold text and a call. Go by the stop reason."))
    with scripted(asks_for(use, stop_reason="max_tokens"), says(words)):
        trial = call(answer, f"Double {number}.", tools)
    cause = _("You ran a call that was cut off. Go by the stop reason, not by the parts.")
    trial.require(doubled == [number], _("no tool to run"), cause)


@exercise(
    "11.4",
    _("It worked until there were two"),
    names=["results_for"],
    **with_fault(
        """
        def results_for(parts, tools):
            results = []
            for part in parts:
                if "toolUse" in part:
                    results += run_tools([part], tools)
            return results
        """,
        ("[part], tools)", "[part], tools)\n                    break"),
    ),
    why=_("A reply can hold any number of calls, and each one needs its result."),
    hints=[_("The error lists the ids that have no result."), _("When does the loop end?")],
)
def all_calls(results_for: Any, random: Random) -> None:
    for count in (2, 1, 4):
        calls = doubling(random, count)
        trial = call(results_for, [{"text": "One moment."}, *calls], logged_tools()[0])
        results_in(trial, trial.returned(), calls)


@exercise(
    "11.5",
    _("Some results are refused"),
    names=["result_content"],
    **with_fault(
        """
        def result_content(value):
            if isinstance(value, str):
                return [{"text": value}]
            return [{"json": value if isinstance(value, dict) else {"result": value}}]
        """,
        (' if isinstance(value, dict) else {"result": value}', ""),
    ),
    why=_(
        "A `json` part must hold an object, so other values are wrapped in one. Sending "
        "`json.dumps(value)` as text works too."
    ),
    hints=[
        _("A `json` part takes only a dict."),
        _('Wrap anything else as `{"result": value}`.'),
    ],
)
def accepted_content(result_content: Any, random: Random) -> None:
    [use], number = doubling(random, 1), random.randint(100, 999)
    for value in [[number], number, {"total": number}, f"It is {number}", None]:
        trial = call(result_content, value)
        part = {
            "toolResult": {"toolUseId": use["toolUse"]["toolUseId"], "content": trial.returned()}
        }
        [result] = results_in(trial, [part], [use])
        trial.require(
            str(number) in words_in(result) if value else words_in(result).strip(),
            _("content that shows the value"),
            _("The model must still be able to read the value."),
        )


@exercise(
    "11.6",
    _("Refused before it starts"),
    names=["user_schema"],
    **with_fault(
        """
        user_input = {"type": "object", "properties": {"user_id": {"type": "integer"}}}
        user_schema = {
            "toolSpec": {
                "name": "get_user",
                "description": "Look up a user by id.",
                "inputSchema": {"json": user_input},
            }
        }
        """,
        ('"object"', '"dict"'),
        ('"integer"', '"int"'),
        ("get_user", "get user"),
    ),
    why=_("A name cannot hold a space, and JSON Schema has its own names for Python's types."),
    hints=[
        _("One fault is in the name, and two are types."),
        _("Lesson 03 has a table of what JSON Schema calls each Python type."),
    ],
)
def accepted_schema(schema: Any, random: Random) -> None:
    require_accepted(schema)
    cause = _("`user_id` should take whole numbers, and only those.")
    cases = [({"user_id": value}, valid, cause) for value, valid in whole_or_not(random)]
    try_inputs(schema["toolSpec"]["inputSchema"]["json"], cases)


def whole_or_not(random: Random) -> list[tuple[object, bool]]:
    return [(random.randint(1, 99), True), (2.5, False), ("two", False)]


def require_accepted(schema: Any) -> None:
    request = {"messages": [message("user", "Go.")], "toolConfig": {"tools": [schema]}}
    for problem in check_history(request).problems:
        raise NotYet(problem.fix, problem.where, problem.what, _("a valid schema"))


@exercise(
    "11.7",
    _("The model gives up"),
    names=["shift_date"],
    **with_fault(
        '''
        from datetime import datetime, timedelta


        def shift_date(datetime_str: str, duration: int, unit: str) -> str:
            """Add a duration to a date and time."""
            if unit not in ("days", "hours"):
                raise ValueError(f"unit must be one of: days, hours. Got {unit!r}.")
            return str(datetime.fromisoformat(datetime_str) + timedelta(**{unit: duration}))
        ''',
        ('f"unit must be one of: days, hours. Got {unit!r}."', '"Error 17"'),
    ),
    why=_("The error message is all that the model has to correct its call with."),
    hints=[
        _("Read the tool's result in `history`, as the model would."),
        _("Say which argument is wrong, and which values work."),
    ],
)
def says_the_fix(shift_date: Any, random: Random) -> None:
    days = random.randint(10, 27)
    trial = call(shift_date, "2027-03-01", days, "days")
    trial.expect(f"2027-03-{days + 1} 00:00:00", _("Good input should still work."))
    trial = call(shift_date, "2027-03-01", 2, "weeks")
    if trial.error is None:  # A `Literal` hint is a cure too, and it acts in `run_tool`.
        arguments = {"datetime_str": "2027-03-01", "duration": 2, "unit": "weeks"}
        trial = call(run_tool, shift_date.__name__, arguments, [shift_date])
    text = str(trial.raised(_("Raise the error, so that it cannot pass for a result.")))
    trial.require(
        "days" in text and "hours" in text,
        _("a message that lists days and hours"),
        _("Tell the model which values work."),
    )


@exercise(
    "11.8",
    _("The tool is never called"),
    names=["lookup_schema"],
    **with_fault(
        """
        argument = {"type": "integer", "description": "The user's id, such as 2."}
        lookup_schema = {
            "toolSpec": {
                "name": "get_user",
                "description": "Look up a user by id. Use it to get a user's name or email.",
                "inputSchema": {"json": {"type": "object", "properties": {"user_id": argument}}},
            }
        }
        """,
        ("The user's id, such as 2.", "The value."),
        ("get_user", "query2"),
        ("Look up a user by id. Use it to get a user's name or email.", "Gets data."),
        ('"user_id"', '"x"'),
    ),
    why=_("The model chooses a tool by its name and description, and has nothing else to go on."),
    hints=[
        _("Could a stranger tell from this schema that it has anything to do with users?"),
        _("Say that it finds a user and when to use it, and that the argument is an id."),
    ],
)
def described(schema: Any, random: Random) -> None:
    require_accepted(schema)
    spec = schema["toolSpec"]
    description = spec.get("description", "")
    if not re.search("(?i)user|customer|用户", description) or len(description.encode()) < 30:
        cause = _("Say in the description that it finds a user, and when to use it.")
        raise NotYet(cause, "description", repr(description), _("a fuller description"))
    properties = field(spec["inputSchema"]["json"], "properties", _("Keep the argument."))
    if not re.search(r"(?i)(?<![a-z])id|编号", json.dumps(properties, ensure_ascii=False)):
        cause = _("Say that the argument is the user's id.")
        raise NotYet(cause, "properties", repr(properties), _("a fuller description"))


@exercise(
    "11.9",
    _("Copied from an old example"),
    names=["ask_claude"],
    **with_fault(
        """
        def ask_claude(question):
            response = anthropic_client().messages.create(
                model=anthropic_model_id(),
                max_tokens=4096,
                messages=[{"role": "user", "content": question}],
            )
            return "".join(block.text for block in response.content if block.type == "text")
        """,
        ("max_tokens=4096,", "max_tokens=4096,\n                temperature=0,"),
        (
            '"".join(block.text for block in response.content if block.type == "text")',
            "response.content[0].text",
        ),
    ),
    why=_(
        "The Messages API no longer takes `temperature`, an old setting for how varied a reply "
        "is. And the first block of a reply is now often thinking."
    ),
    hints=[
        _("Remove the argument that the error names."),
        _("Join the text of every block whose `type` is `text`."),
    ],
)
def up_to_date(ask_claude: Any, random: Random) -> None:
    words = f"It is {random.randint(100, 999)}."
    for thinking, cause in [
        (False, _("Send only arguments that the API still takes, and return the reply's text.")),
        (True, _("This reply began with thinking. The first part is not always text.")),
    ]:
        with scripted(asks_for(text=words, stop_reason="end_turn", thinking=thinking)):
            trial = call(ask_claude, "What is it?")
        trial.require(trial.value == words, repr(words), cause)


@exercise(
    "11.10",
    _("A helpful note"),
    names=["results_message"],
    **with_fault(
        """
        def results_message(results, note):
            text = [{"type": "text", "text": note}] if note.strip() else []
            return {"role": "user", "content": results + text}
        """,
        ("results + text", "text + results"),
        (" if note.strip() else []", ""),
    ),
    why=_(
        "The results must come straight after the calls. Text may follow them, but an empty "
        "text block is refused. Both rules hold on either API."
    ),
    hints=[
        _("Run `check_history(history)`."),
        _("Put the results first, and leave the text block out when the note is blank."),
    ],
)
def results_first(results_message: Any, random: Random) -> None:
    ids, note = (
        [f"id{n}" for n in random.sample(range(99), 2)],
        f"Use {random.randint(5, 50)} words.",
    )
    calls = [{"type": "tool_use", "id": each, "name": "look", "input": {}} for each in ids]
    results = [{"type": "tool_result", "tool_use_id": each, "content": "ok"} for each in ids]
    trial = call(results_message, results, note)
    asked = [{"role": "user", "content": "Go."}, {"role": "assistant", "content": calls}]
    require_valid(trial, [*asked, trial.returned()])
    trial.require(note in sent_text(trial.value), repr(note), _("The note must still be sent."))
    trial = call(results_message, results, "")
    require_valid(trial, [*asked, trial.returned()])


@exercise(
    "11.11",
    _("An answer too soon"),
    names=["next_reply"],
    **with_fault(
        """
        def next_reply(messages, system_prompt):
            return get_completion(messages, system_prompt, ["</function_calls>"])
        """,
        (', ["</function_calls>"]', ""),
    ),
    why=_("With no stop sequence, nothing makes the model wait for the real result."),
    hints=[_("Who wrote the result in that reply?"), _("Stop at the tag that closes the calls.")],
)
def stops_at_call(next_reply: Any, random: Random) -> None:
    text = xml_call("double", number=random.randint(100, 999))
    with scripted(says(text, "stop_sequence")) as requests:
        trial = call(next_reply, [message("user", "Go.")], "Use the tools.")
    if trial.returned() != text + "</function_calls>":  # Putting the tag back does no harm.
        trial.expect(text, _("Return the text of the model's reply."))
    stops = requests[0].get("stop_sequences")
    trial.require(stops, "stop_sequences", _("The request has no stop sequence."))
    cause = _("Stop at the closing tag of the whole block, so that every call is complete.")
    trial.require(stops == ["</function_calls>"], "['</function_calls>']", cause)


@exercise(
    "11.12",
    _("The result is not understood"),
    names=["report"],
    **with_fault(
        """
        def report(name, value):
            text = construct_function_results([{"tool_name": name, "tool_result": value}])
            return {"role": "user", "content": text}
        """,
        (
            'construct_function_results([{"tool_name": name, "tool_result": value}])',
            'f"<output>{value}</output>"',
        ),
    ),
    why=_("The prompt promised one format. Anything else leaves the model to guess what it is."),
    hints=[
        _("Read `HOW_TO_CALL`. Where did it say that results would come?"),
        _("Lesson 09 has a function that writes that block, with the tool's name in it."),
    ],
)
def promised_format(report: Any, random: Random) -> None:
    number = random.randint(100, 999)
    trial = call(report, "get_user", f"{number} < 1000")
    text = sent_text(trial.returned())
    for words, cause in [
        ("<function_results>", _("Use the block that the system prompt promised.")),
        ("<tool_name>get_user</tool_name>", _("Say which tool the result is from.")),
        (f"{number} &lt; 1000", _("Include the value, escaped.")),
    ]:
        trial.require(
            words in text, _("a message that includes `{value}`").format(value=words), cause
        )
    cause = _("Calls are from the assistant, and results are from the user.")
    trial.require(trial.value["role"] == "user", '"role": "user"', cause)


@exercise(
    "11.13",
    _("Half a value"),
    names=["values_of"],
    starter="""
        def values_of(text, name):
            after_name = text.split(f'name="{name}">')[1]
            return [after_name.split("<")[0]]
    """,
    solution="""
        def values_of(text, name):
            calls = parse_function_calls(text)
            return [call["input"][name] for call in calls if name in call["input"]]
    """,
    why=_(
        "Searching for strings fails on a `<`, a second call, no call and a stray space. Use one "
        "tested parser everywhere, or use the native API and need none."
    ),
    hints=[
        _("Try it on two calls, and on text with no call."),
        _("`parse_function_calls` already copes with all of these."),
    ],
)
def sturdy_parser(values_of: Any, random: Random) -> None:
    a, b = (f"{number} < 1000" for number in random.sample(range(999), 2))
    first = xml_call("save", note=a)
    second, other = (xml_call("save", **v).partition("\n")[2] for v in ({"note": b}, {"to": b}))
    for text, values, cause in [
        (first, [a], _("A value can hold `<`.")),
        (first + second, [a, b], _("One reply can hold several calls.")),
        ("Paris.", [], _("With no calls, the answer is an empty list.")),
        (first + other, [a], _("Not every call has this parameter.")),
        (first.replace('name="note"', 'name = "note" '), [a], _("A model may add spaces.")),
    ]:
        trial = call(values_of, text, "note")
        trial.require(trial.value == values, repr(values), cause)


QUESTIONS = [
    Question(
        _("A request fails with `ValidationException`. Will sending it again help?"),
        right=(_("No. Something in it must change."), _("The same request breaks the same rule.")),
        wrong=[
            (_("Yes, after a short wait."), _("Waiting helps when the service is busy, not here.")),
            (_("Yes, with a better prompt."), _("The model never saw it. Its shape was refused.")),
        ],
    ),
    Question(
        _("The answer is wrong, and there was no error. Where do you look first?"),
        right=(
            _("At the calls and results in the history."),
            _("They show whether the tool ran, with what, and what it said."),
        ),
        wrong=[
            (
                _("At `check_history`."),
                _("The service accepted the history, so its shape is fine."),
            ),
            (_("At a bigger model."), _("No model can make up for a wrong result.")),
        ],
    ),
]
