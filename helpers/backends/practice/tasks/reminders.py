"""Set, list and delete reminders."""

import re

from helpers.backends.practice.numbers import NUMBER_ZH, number
from helpers.backends.practice.phrases import ASKING, ASKING_ZH, HAN, Each, knows
from helpers.backends.practice.steps import Chat, GiveUp, Task, shown
from helpers.backends.practice.tasks.dates import settle, spoken
from helpers.backends.practice.times import MONTH, UNIT, WEEKDAYS, When, moment_in, when
from helpers.backends.practice.using import ask, require, use

SET = "(?:remind me|(?:set|create|add|make|schedule)(?: up| me)? (?:a|another) reminder)"
SET_ZH = "(?:提醒我一?下?|(?:设置?|添加|创建|加|定)一?[个条]?提醒[,:]?(?:提醒我)?)"
REPEATS = r"\b(?:every|each) \w+|\b(?:daily|weekly|monthly)\b|每[天周月年个隔]"
# Words about time that are left in the content mean that the time was only partly understood.
LOOSE_TIME = (
    rf"\b(?:tomorrow|tonight|(?:next|this) (?:week|month|year|morning|afternoon|evening)"
    rf"|{'|'.join(WEEKDAYS)}|the \d+(?:st|nd|rd|th)|{MONTH} \d+|at \d+)(?!'s)\b"
    rf"|\b(?:{UNIT}) (?:before|after)\b|\b(?:before|after|by|until)$"
    r"|\d[-/]\d+[-/]\d|\bin \w+ (?:hour|day|week)|^(?:[上中下]午|[早晚]上|下个?[周月]|[前后半]|\d)"
)
SECOND_SENTENCE = r"[?!;。]|(?<!\bDr)(?<!\bMr)(?<!\bMs)(?<!\bMrs)(?<!\bSt)\. "


def plan(text: str) -> tuple[str, When | None] | None:
    """What to be reminded of, and when, whichever comes first."""
    if (match := re.fullmatch(r"(.+)[.,] it(?:'s| is) (.+)", text, re.I)) and when(match[2]):
        text = f"{match[1]} {match[2]}"  # "Remind me about the exam. It is in 3 days."
    if re.search(SECOND_SENTENCE, text):
        return None
    text = text.strip(" ,:")
    cuts = [0, *(each.end() for each in re.finditer(f"(?={HAN})|{HAN}|[ ,:]", text)), len(text)]
    splits = [(text[cut:], text[:cut]) for cut in cuts] + [(text[:cut], text[cut:]) for cut in cuts]
    for content, time in sorted(splits, key=lambda split: len(split[0])):
        if wanted := when(time.rstrip(": ")):
            if not re.search(LOOSE_TIME, _trimmed(content), re.I) or re.search(REPEATS, text, re.I):
                return _trimmed(content), wanted
            break
    return _trimmed(text), None


def plans(text: str) -> Each | None:
    """One plan, or each in "to pay in 3 days and to call Sam in 5 days"."""
    found = [plan(piece) for piece in re.split(",? and (?=to |about )", text)]
    if not all(each and each[1] for each in found):
        found = [plan(text)]
    return Each(found) if all(found) else None


def _time_given(reply: str) -> When | None:
    return when(reply) or when(f"in {reply}")


def _trimmed(content: str) -> str:
    content = re.sub(r"^(?:to|about|that|of|for) |^的", "", content.strip(" ,:"), flags=re.I)
    return content[1:-1] if re.fullmatch('["“\'][^"]+["”\']', content) else content


@knows(
    [f"(?:(?P<first>.+?),? (?:please )?)??{SET}(?P<rest>[ :,].+)?"],
    [
        "(?:设置?|添加|创建|加|定)一?[个条](?P<first>.+?)的提醒[,:]?(?P<rest>.+)?",
        f"(?P<first>.+?)??,?(?:请|记得)?{SET_ZH}(?P<rest>.+)?",
    ],
    first=when,
    rest=plans,
)
def remind(
    chat: Chat, first: When | None = None, rest: tuple[str, When | None] = ("", None)
) -> Task:
    require(chat, "set_reminder")
    content, wanted = rest
    if re.search(REPEATS, content, re.I):
        raise GiveUp("I cannot set a reminder that repeats.", "我无法设置重复的提醒。")
    if first and wanted:  # "Tomorrow, remind me to call Sam at 9am."
        wanted = first._replace(at=wanted.at) if wanted.day == "soonest" else None
    else:
        wanted = first or wanted
    if not content:
        content = yield from ask(("What should I remind you about?", "要提醒你什么？"), _trimmed)
    if not wanted:
        wanted = yield from ask(("When should I remind you?", "要在什么时候提醒你？"), _time_given)
    moment = yield from settle(chat, wanted)
    result = yield from use(chat, "set_reminder", content=content, time=moment)
    if isinstance(result, dict) and (stored := moment_in(result)):
        content, (english, chinese) = result.get("content", content), spoken(stored)
        return (
            f'Your reminder "{content}" is set for {english}.',
            f"已设好提醒“{content}”：{chinese}。",
        )
    return (
        f'I asked for the reminder "{content}" at {moment.text}. The tool said: {shown(result)}',
        f"我已请求在 {moment.text} 提醒“{content}”。工具返回：{shown(result)}",
    )


@knows(
    [
        f"(?:{ASKING}|list) (?:all )?(?:of )?(?:my |the )?reminders",
        "(?:what|which) reminders (?:do i have|are set|have i set)|do i have any reminders",
    ],
    [f"(?:{ASKING_ZH}|列出|显示)我?的?(?:所有|全部)?的?提醒", "我(?:现在)?都?有(?:哪些|什么)提醒"],
)
def list_reminders(chat: Chat) -> Task:
    result = yield from use(chat, "list_reminders")
    if not result:
        return "You have no reminders.", "你没有提醒。"
    lines = "".join(
        f"\n- {shown(each)}" for each in (result if isinstance(result, list) else [result])
    )
    return f"Your reminders:{lines}", f"你的提醒：{lines}"


@knows(
    [
        "(?:delete|remove|cancel) (?:the |my |a )?reminder"
        "(?: (?:number |with id |id |#)?(?P<id>.+))?"
    ],
    [
        f"(?:删除|删掉|取消)第?(?P<id>{NUMBER_ZH})[号个条]提醒",
        f"(?:删除|删掉|取消)提醒(?P<id>{NUMBER_ZH})?",
    ],
    id=number,
)
def delete_reminder(chat: Chat, id: object = None) -> Task:
    require(chat, "delete_reminder")
    if id is None:
        id = yield from ask(("What is the reminder's number?", "提醒的编号是多少？"), number)
    result = shown((yield from use(chat, "delete_reminder", id=id)))
    return (
        f"I asked to delete reminder {id}. The tool said: {result}",
        f"我已请求删除提醒 {id}。工具返回：{result}",
    )
