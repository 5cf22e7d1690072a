"""`course translate`: update the catalogues, and generate the Chinese edition from them."""

from pathlib import Path

from helpers.cli.lessons import code_cells, lesson_numbered, lessons_in, read, write_whole
from helpers.cli.translation import CATALOGUES, COMMON, COMPILED, EDITION
from helpers.cli.translation.catalogues import (
    Entries,
    as_mo,
    as_po,
    finished,
    read_catalogues,
    updated,
)
from helpers.cli.translation.edition import lesson_files
from helpers.cli.translation.english import Text, english_texts
from helpers.cli.translation.review import problems


def run(lessons: list[str]) -> int:
    texts, catalogues = english_texts(), read_catalogues()
    names = {name if name == COMMON else lesson_numbered(name, "en").name[:2] for name in lessons}
    names = names or {text.home for text in texts}
    for path, content in files_for(names, texts, catalogues).items():
        if is_stale(path, content):
            write_whole(path, content)

    asked_for = [text for text in texts if names & {text.home, *text.owners}]
    left = list(problems(asked_for, finished(read_catalogues().values())))
    print(*left, f"Texts: {len(asked_for)}. Left to do: {len(left)}.", sep="\n")
    if unrun := [number for number in sorted(names - {COMMON}) if not _has_been_run(number)]:
        print(f"To save the outputs: course refresh --lang zh {' '.join(unrun)}")
    return 0


def files_for(
    names: set[str], texts: list[Text], catalogues: dict[str, Entries]
) -> dict[Path, bytes]:
    """What should be on disk for the named catalogues. Each has files of its own."""
    changed = names | _moving(texts, catalogues)
    fresh = {name: updated(name, texts, catalogues) for name in sorted(changed)}
    translations = finished((catalogues | fresh).values())
    files = {}
    for name, entries in fresh.items():
        files[CATALOGUES / f"{name}.po"] = as_po(entries)
        files[COMPILED / f"{name}.mo"] = as_mo(entries)
    for lesson in lessons_in("en"):
        if lesson.name[:2] in names:
            files |= lesson_files(lesson, translations)
    return files


def is_stale(path: Path, content: bytes) -> bool:
    return not path.is_file() or path.read_bytes() != content


def _moving(texts: list[Text], catalogues: dict[str, Entries]) -> set[str]:
    """Catalogues that a text is moving between. Updating only one could lose its translation."""
    names = set()
    for name, entries in catalogues.items():
        for text in texts:
            if text.key in entries and text.home != name:
                names |= {name, text.home}
    return names


def _has_been_run(number: str) -> bool:
    notebook = read(EDITION / lesson_numbered(number, "en").name)
    return any(cell.execution_count for cell in code_cells(notebook))
