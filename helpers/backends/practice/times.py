"""Read the ways people name a time, and the ways tools write one."""

import re
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from dateutil import parser

from helpers.backends.practice.numbers import number

MAX_LENGTH = 80
UNITS = {
    "seconds": "seconds?|secs?|秒钟?",
    "minutes": "minutes?|mins?|分钟",
    "hours": "hours?|hrs?|个?小时|个?钟头",
    "days": "days?|天",
    "weeks": "weeks?|周|个?星期|个?礼拜",
    "months": "months?|个月",
    "years": "years?|年",
}
UNIT = "|".join(UNITS.values())
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
WEEKDAYS_ZH = "一二三四五六日"
WEEKDAY_ZH = "[下这本]?个?(?:周|星期|礼拜)[一二三四五六日天]"
NEAR_DAYS = {"today": 0, "tomorrow": 1, "yesterday": -1, "the day after tomorrow": 2}
NEAR_DAYS |= {"今天": 0, "明天": 1, "后天": 2, "大后天": 3, "昨天": -1, "前天": -2}
MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
DAY = r"\d\d?(?:st|nd|rd|th)?"
ISO = r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?"
CLOCK = r"\d\d?(?::\d\d)? ?[ap]\.?m\.?|\d\d?:\d\d(?::\d\d)?|noon"
CLOCK_ZH = (
    r"(凌晨|早上|早晨|上午|中午|下午|傍晚|晚上)?([\d零一二两三四五六七八九十]{1,3})"
    r"(?:点[钟整]?|:)(半|[\d零一二三四五六七八九十]{1,3})?分?"
)


class Moment(NamedTuple):
    text: str  # As the question or the tool wrote it.
    value: datetime | None  # None for a date that does not exist: the tool will say so.

    @property
    def has_time(self) -> bool:
        return ":" in self.text


class When(NamedTuple):
    """A starting day, durations to add to it, and a time of day to end on."""

    start: Moment | None = None  # None starts from the clock.
    day: str = ""  # A day that the clock settles, such as "tomorrow" or "next friday".
    shifts: tuple[tuple[Decimal, str], ...] = ()
    at: time | None = None


def unit_named(word: str) -> str | None:
    return next((unit for unit, names in UNITS.items() if re.fullmatch(names, word, re.I)), None)


@lru_cache(maxsize=1024)  # Phrasings overlap, so the same words are tried many times.
def when(text: str) -> When | None:
    text = re.sub(r"^(?:on |for |在|于)", "", text.strip(" ,"), flags=re.I)
    text = re.sub("^([今明])([早晚])上?", r"\1天\2上", text)
    text = re.sub(r"(?i)^tonight at (\d\d?(?::\d\d)?)(?: ?pm)?$", r"today at \1pm", text)
    if len(text) > MAX_LENGTH:
        return None
    if found := _day(text) or _shifted(text):
        return found
    for pattern in (
        rf"(?:(?P<day>.+?),? )??(?:at )?(?P<at>{CLOCK})",
        rf"(?:at )?(?P<at>{CLOCK}),? (?:on )?(?P<day>.+)",
        rf"(?P<day>.*?)的?(?P<at>{CLOCK_ZH})",
    ):
        if (match := re.fullmatch(pattern, text, re.I)) and (at := _time_of_day(match["at"])):
            day = match["day"]
            found = _day(day) or _shifted(day) if day else When(day="soonest")
            if found and found.at is None:
                return found._replace(at=at)
    return None


def _day(text: str) -> When | None:
    lower = text.lower()
    if lower in ("now", "right now", "现在"):
        return When()
    weekday = rf"(?:next |this )?(?:{'|'.join(WEEKDAYS)})|{WEEKDAY_ZH}"
    if lower in NEAR_DAYS or re.fullmatch(weekday, text, re.I):
        return When(day=lower)
    if re.fullmatch(ISO, text):
        return When(Moment(text, _parsed(text)))
    if match := re.fullmatch(r"(\d{4})[年/.-](\d\d?)[月/.-](\d\d?)[日号]?", text):
        return When(Moment(text, _parsed("{}-{:0>2}-{:0>2}".format(*match.groups()))))
    month_and_day = rf"(?:{MONTH} {DAY}|(?:the )?{DAY} (?:of )?{MONTH})"
    if re.fullmatch(rf"{month_and_day},? \d{{4}}", lower):
        return When(Moment(text, _parsed(lower.removeprefix("the "))))
    if match := re.fullmatch(rf"{month_and_day}|(\d\d?)月(\d\d?)[日号]", lower):
        day = f"{match[1]:0>2}-{match[2]:0>2}" if match[1] else lower.removeprefix("the ")
        date = _parsed(f"2000-{day}" if match[1] else f"{day} 2000")
        return When(day=f"{date:%m-%d}") if date else None
    return None


def _shifted(text: str) -> When | None:
    for pattern in (
        r"(?:in|after) (?P<length>.+?)(?:'? time| from now)?",
        r"(?:in )?(?P<length>.+?) (?P<way>from|after|before) (?P<start>.+)",
        r"(?P<length>.+) (?P<way>ago|later)",
        r"(?P<start>.+?) (?P<way>plus|minus|\+) (?P<length>.+)",
        r"过(?P<length>.+)",
        r"(?P<length>.+?)[之以]?(?P<way>[前后])",
        r"从?(?P<start>.+?)(?:起|开始|的)?[之以往]?(?P<way>[前后]|加上?|减去?)[的推]?(?P<length>.+)",
        r"从?(?P<start>.+?(?:[日号天在]|-\d\d))(?:起|开始|的| )?"
        r"(?P<length>.+?)[之以]?(?P<way>[前后])",
    ):
        if not (match := re.fullmatch(pattern, text, re.I)):
            continue
        parts = match.groupdict()
        shifts = durations(parts["length"])
        if shifts and (start := when(parts["start"]) if "start" in parts else When()):
            sign = -1 if re.match("before|ago|minus|前|减", parts.get("way", ""), re.I) else 1
            return start._replace(shifts=(*start.shifts, *((sign * n, u) for n, u in shifts)))
    return None


def durations(text: str) -> list[tuple[Decimal, str]] | None:
    """Each amount and unit in, say, "2 hours and 30 minutes"."""
    *pieces, left_over = re.split(rf"(?<![a-z])({UNIT})(?![a-z])", text.lower())
    found = []
    for amount, word in zip(pieces[::2], pieces[1::2], strict=True):
        value, unit = number(re.sub(r"^,? and |^,|^[零又](?=.)", "", amount)), unit_named(word)
        if value is None or unit is None:
            return None
        found.append((value, unit))
    return None if left_over else found


def _time_of_day(text: str) -> time | None:
    if re.fullmatch(CLOCK, text, re.I):
        parsed = _parsed("2000-01-01 " + text.lower().replace("noon", "12:00"))
        return parsed.time() if parsed else None
    part, hours, minutes = re.findall(CLOCK_ZH, text)[0]
    hour, minute = number(hours), number(minutes.replace("半", "30") or "0")
    if hour is None or minute is None or (hour == 12 and part in ("晚上", "凌晨")):
        return None
    if hour < 12 and (part in ("下午", "傍晚", "晚上") or (part == "中午" and hour < 3)):
        hour += 12
    return time(int(hour), int(minute)) if hour < 24 and minute < 60 else None


def _parsed(text: str) -> datetime | None:
    """The date in the text, if it gives a year, a month and a day."""
    try:
        if re.fullmatch(ISO, text):
            return datetime.fromisoformat(text)
        # dateutil fills gaps from a default. Two defaults that agree show that there was no gap.
        first, second = (
            parser.parse(text, default=datetime(2000 + n, n, n), ignoretz=True) for n in (1, 3)
        )
    except (ValueError, ArithmeticError):
        return None
    return first if first == second else None


def moment_in(result: Any) -> Moment | None:
    """The date and time that a tool's result holds."""
    if isinstance(result, dict):
        if {"date", "time"} <= result.keys():
            return moment_in(f"{result['date']} {result['time']}")
        keys = [key for key in reversed(result) if not re.search("start|from|orig|input", key)]
        return next(filter(None, (moment_in(result[key]) for key in keys)), None)
    if not isinstance(result, str) or len(result) > 200:
        return None
    digits = re.sub(r"(?<=\d)[年月](?=\d)", "-", result).replace("日", " ")
    found = re.findall(ISO, result)
    whole = None if len(found) > 1 else _parsed(digits)
    if whole:
        return Moment(result, whole)
    return Moment(found[-1], value) if found and (value := _parsed(found[-1])) else None
