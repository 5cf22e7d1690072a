"""Questions that need no tool."""

import re

from helpers.backends.practice.phrases import ASKING, knows, plain
from helpers.backends.practice.steps import Chat, Words

# Country/capital in English, then in Chinese.
TABLE = """
Argentina/Buenos Aires/阿根廷/布宜诺斯艾利斯, Australia/Canberra/澳大利亚/堪培拉,
Austria/Vienna/奥地利/维也纳, Belgium/Brussels/比利时/布鲁塞尔, Brazil/Brasília/巴西/巴西利亚,
Canada/Ottawa/加拿大/渥太华, China/Beijing/中国/北京, Denmark/Copenhagen/丹麦/哥本哈根,
Egypt/Cairo/埃及/开罗, Finland/Helsinki/芬兰/赫尔辛基, France/Paris/法国/巴黎,
Germany/Berlin/德国/柏林, Greece/Athens/希腊/雅典, India/New Delhi/印度/新德里,
Ireland/Dublin/爱尔兰/都柏林, Italy/Rome/意大利/罗马, Japan/Tokyo/日本/东京,
Kenya/Nairobi/肯尼亚/内罗毕, Mexico/Mexico City/墨西哥/墨西哥城, Nigeria/Abuja/尼日利亚/阿布贾,
the Netherlands/Amsterdam/荷兰/阿姆斯特丹, New Zealand/Wellington/新西兰/惠灵顿,
Norway/Oslo/挪威/奥斯陆, Peru/Lima/秘鲁/利马, Poland/Warsaw/波兰/华沙,
Portugal/Lisbon/葡萄牙/里斯本, Russia/Moscow/俄罗斯/莫斯科, South Korea/Seoul/韩国/首尔,
Spain/Madrid/西班牙/马德里, Sweden/Stockholm/瑞典/斯德哥尔摩, Thailand/Bangkok/泰国/曼谷,
Turkey/Ankara/土耳其/安卡拉, the United Kingdom/London/英国/伦敦, the UK/London/英国/伦敦,
the United States/Washington/美国/华盛顿, the USA/Washington/美国/华盛顿, Vietnam/Hanoi/越南/河内
"""
ROWS = [row.strip().split("/") for row in TABLE.split(",")]
COUNTRIES = {name.lower().removeprefix("the "): row for row in ROWS for name in row[::2]}
NAME = r"[^\W\d][\w'-]*(?: (?-i:[A-Z])[\w'-]*){0,2}"
INTRODUCTION = (
    rf"(?:my name is|my name's|call me|i am(?= (?-i:[A-Z]))|i'm(?= (?-i:[A-Z]))) ({NAME})"
)
INTRODUCTION_ZH = r"(?:我叫|我的名字[是叫])(?!什么|啥)([A-Za-z ]{1,30}|\w{1,4})"


@knows(
    [
        "(?:say )?(?:hello|hi|hey|good (?:morning|afternoon|evening))(?:,? (?:there|claude))?",
        "how are you|who are you|what can you do",
    ],
    ["你好|您好|嗨|早上好|你是谁"],
)
def greet(chat: Chat) -> Words:
    return "Hello! I am a scripted stand-in for Claude.", "你好！我是按规则作答的 Claude 替身。"


@knows(["thanks(?: a lot)?|thank you(?: very much)?"], ["谢谢你?|多谢"])
def accept_thanks(chat: Chat) -> Words:
    return "You are welcome.", "不客气。"


@knows(
    [INTRODUCTION.replace(f"({NAME})", f"(?P<name>{NAME})")],
    [INTRODUCTION_ZH.replace("([A-Z", "(?P<name>[A-Z")],
)
def meet(chat: Chat, name: str) -> Words:
    return f"Nice to meet you, {name}.", f"很高兴认识你，{name}。"


@knows(
    [f"(?:{ASKING}|do you (?:know|remember)) my name|who am i"],
    ["(?:你还?记得)?(?:我叫什么(?:名字)?|我的名字(?:是什么|叫什么)?)|我是谁"],
)
def recall_name(chat: Chat) -> Words:
    for text in reversed(chat.said):
        english = re.search(rf"\b{INTRODUCTION}", plain(text), re.I)
        if match := english or re.search(INTRODUCTION_ZH, plain(text, chinese=True)):
            return f"Your name is {match[1]}.", f"你叫{match[1]}。"
    return (
        "I do not know: you have not told me your name in this conversation.",
        "我不知道：在这段对话里你没有告诉过我你的名字。",
    )


@knows(
    [
        f"{ASKING} the capital(?: city)? of (?:the )?(?P<country>.+)",
        f"{ASKING} (?P<country>.+)'s capital",
    ],
    ["(?P<country>.+?)的?首都(?:是|在)(?:什么|哪里?|哪儿|哪[个座]城市)"],
    country=lambda name: COUNTRIES.get(name.lower()),
)
def capital(chat: Chat, country: list[str]) -> Words:
    return "The capital of {} is {}.".format(*country), "{2}的首都是{3}。".format(*country)
