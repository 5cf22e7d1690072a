"""Read the .po catalogues, bring them up to date, and compile them."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from io import BytesIO

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import PoFileError, read_po, write_po

from helpers.cli.errors import CommandError
from helpers.cli.translation import CATALOGUES, LANG, Key
from helpers.cli.translation.english import Text

Entries = dict[Key, Message]


def read_catalogues() -> dict[str, Entries]:
    catalogues = {}
    for path in sorted(CATALOGUES.glob("*.po")):
        try:
            lines = path.read_text(encoding="utf-8-sig").split("\n")
            messages = read_po(lines, abort_invalid=True)
        except (PoFileError, UnicodeDecodeError) as error:
            raise CommandError(f"{path} is not a .po file in UTF-8: {error}") from None
        catalogues[path.stem] = {(str(m.id), m.context): m for m in messages if m.id}
    return catalogues


def updated(name: str, texts: list[Text], catalogues: Mapping[str, Entries]) -> Entries:
    """Catalogue `name` for today's English. A changed text keeps its translation, as fuzzy."""
    own, current = catalogues.get(name, {}), {text.key for text in texts}
    known = {
        k: m for entries in (*catalogues.values(), own) for k, m in entries.items() if m.string
    }
    gone = [message for key, message in own.items() if key not in current and message.string]
    entries = {}
    for text in texts:
        if text.home == name:
            (english, context), same = text.key, known.get(text.key)
            old = same or _earlier_version(text, gone)
            entries[text.key] = Message(
                english,
                old.string if old else "",
                [(place, 0) for place in text.places],  # line numbers would go stale
                flags=["fuzzy"] if old and (old.fuzzy or not same) else [],
                user_comments=old.user_comments if old else [],
                context=context,
            )
    return entries


def finished(catalogues: Iterable[Entries]) -> dict[Key, str]:
    """The translations that are ready for a learner."""
    messages = (item for entries in catalogues for item in entries.items())
    return {key: str(m.string) for key, m in messages if m.string and not m.fuzzy}


def as_po(entries: Entries) -> bytes:
    file = BytesIO()
    write_po(file, _Undated(entries.values()), width=0)
    return file.getvalue().rstrip() + b"\n"


def as_mo(entries: Entries) -> bytes:
    """Only what `_()` asks for: the rest is already in the notebooks and diagrams."""
    in_code = (m for m in entries.values() if any(p.endswith(".py") for p, _ in m.locations))
    file = BytesIO()
    write_mo(file, _Undated(in_code))
    return file.getvalue()


def _earlier_version(text: Text, gone: list[Message]) -> Message | None:
    """The text that stood in the same cell, or else the one with most words in common."""
    for message in gone:
        if any("#" in place and place in text.places for place, _ in message.locations):
            return message
    by_words: dict[Sequence[str], Message] = {tuple(str(m.id).split()): m for m in gone}
    close = get_close_matches(tuple(text.key[0].split()), by_words, n=1, cutoff=0.5)
    return by_words[close[0]] if close else None


class _Undated(Catalog):
    """A catalogue whose header has no date or version, so the same entries give the same bytes."""

    def __init__(self, messages: Iterable[Message]) -> None:
        super().__init__(header_comment="# See docs/translating.md.", fuzzy=False)
        for message in messages:
            self[message.id] = message

    @property  # type: ignore[misc]
    def mime_headers(self) -> list[tuple[str, str]]:
        return [("Language", LANG), ("Content-Type", "text/plain; charset=utf-8")]
