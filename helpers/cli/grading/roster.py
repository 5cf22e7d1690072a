"""Work out who handed in what."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from helpers.cli.grading.files import File, Parts, Refused
from helpers.cli.grading.marks import Job, Marks
from helpers.cli.grading.notebooks import Course, parse

MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_.*")
CANVAS = re.compile(r"(?P<name>[^_]*)(?:_(?i:late))?_(?P<id>\d+)_\d{3,}_.+")
ENDINGS = re.compile(r"(\s*\(\d+\))?\.(ipynb(\.txt|\.json)?|zip)$", re.IGNORECASE)


@dataclass
class Submission:
    file: str
    job: Job
    marks: Marks = field(default_factory=Marks)


@dataclass
class Student:
    name: str
    submissions: list[Submission] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on files that were not graded

    def best(self, lesson: str) -> Submission | None:
        """Of several notebooks for one lesson, the one that counts."""
        handed_in = [each for each in self.submissions if each.job.lesson == lesson]
        return max(handed_in, key=lambda each: each.marks.score, default=None)

    def passed(self, exercise_id: str) -> bool:
        best = self.best(exercise_id[:2])
        return best is not None and best.marks.passed(exercise_id)


@dataclass
class Roster:
    students: list[Student]
    unowned: list[str]  # notes on files that belong to nobody
    other_lessons: list[str]  # files that --lessons left out

    @property
    def notes(self) -> list[str]:
        return self.unowned + [note for student in self.students for note in student.notes]


@dataclass(frozen=True)
class _Item:
    parts: Parts
    jobs: list[Job]
    problem: str


def roster_of(files: Iterable[File], course: Course, lessons: list[str]) -> Roster:
    items = [_recognised(file, course) for file in files]
    depth = _wrapping_folders(items)
    owned: dict[tuple[str, str] | None, list[_Item]] = defaultdict(list)
    for item in items:
        owned[_owner(item, depth, course)].append(item)

    roster = Roster([], [], [])
    for item in owned.pop(None, []):
        if item.problem or item.jobs:
            problem = item.problem or "Its name does not say whose it is. Put it in their folder."
            roster.unowned.append(f"{'/'.join(item.parts)}: {problem}")
        elif item.parts[-1]:
            roster.unowned.append(f"{'/'.join(item.parts)}: It is not a notebook.")
    namesakes = Counter(owner[0] for owner in owned if owner)
    for name, id in sorted(filter(None, owned), key=lambda owner: (owner[0].casefold(), owner)):
        student = Student(f"{name} ({id})".strip() if id and namesakes[name] > 1 else name or id)
        _hand_in(student, owned[name, id], lessons, roster)
        roster.students.append(student)
    return roster


def _hand_in(student: Student, items: list[_Item], lessons: list[str], roster: Roster) -> None:
    for item in items:
        file = "/".join(item.parts)
        wanted = [job for job in item.jobs if job.lesson in lessons]
        student.submissions += [Submission(file, job) for job in wanted]
        if item.problem:
            student.notes.append(f"{file}: {item.problem}")
        elif item.jobs and not wanted:
            roster.other_lessons.append(f"{file}: It is lesson {item.jobs[0].lesson}.")
    if not student.submissions and not student.notes:
        found = ", ".join([item.parts[-1] for item in items if item.parts[-1]][:5]) or "nothing"
        student.notes.append(f"{student.name}: No notebook to grade. Handed in: {found}.")


def _recognised(file: File, course: Course) -> _Item:
    if file.content is None:
        return _Item(file.parts, [], file.problem)
    try:
        notebook = parse(file.content)
        lessons = course.lessons_of(notebook)
    except Refused as error:
        return _Item(file.parts, [], str(error))
    jobs = []
    for lesson in lessons:
        written = [n for n, cell in enumerate(notebook.code) if cell not in course.cells[lesson]]
        jobs.append(Job(lesson, notebook.code, written))
    return _Item(file.parts, jobs, "")


def _wrapping_folders(items: list[_Item]) -> int:
    """How many folders stand around the whole class. A class of one has its folder kept."""
    notebooks = [item for item in items if item.jobs]
    depth = 0
    while len({item.parts[depth] for item in notebooks}) == 1:
        if _platform_match(notebooks[0].parts[depth]) or len(notebooks[0].parts) == depth + 1:
            return depth if _platform_match(notebooks[0].parts[depth]) else 0
        depth += 1
    if not depth:
        return 0
    tops = {item.parts[depth] for item in notebooks}
    folders = {item.parts[depth] for item in notebooks if len(item.parts) > depth + 1}
    lessons = Counter(job.lesson for item in notebooks for job in item.jobs)
    is_class = len(folders) > 1 or any(map(_platform_match, tops)) or max(lessons.values()) > 2
    return depth if is_class else depth - 1


def _owner(item: _Item, depth: int, course: Course) -> tuple[str, str] | None:
    """A name, and the id that tells namesakes apart."""
    if len(item.parts) <= depth or item.parts[depth] in ("", ".."):
        return None
    top = item.parts[depth]
    if match := _platform_match(top):
        return match["name"], match["id"]
    if top.lower().endswith(".zip"):
        return top[: -len(".zip")], ""
    if len(item.parts) > depth + 1:
        return top, ""
    if not item.jobs:
        return None
    # A loose notebook is named after its student, perhaps with the lesson: "ada_04.ipynb".
    name = ENDINGS.sub("", top)
    for stem in course.file_stems:
        name = name.replace(stem, "")
    number = rf"(?i)(?<![^\W_])(lesson[ _-]?)?{item.jobs[0].lesson}(?![^\W_])"
    name = re.sub(number, "", name).strip(" _-")
    return (name, "") if name else None


def _platform_match(name: str) -> re.Match[str] | None:
    return MOODLE.fullmatch(name) or CANVAS.fullmatch(name)
