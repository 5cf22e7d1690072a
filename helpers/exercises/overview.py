"""The learner's progress through the course, and where to go next."""

from pathlib import Path
from urllib.parse import quote

from helpers.backends.language import _
from helpers.backends.paths import NOTEBOOKS
from helpers.backends.settings import learner_folder
from helpers.display.html import View, inline, page, prose
from helpers.exercises import store
from helpers.exercises.catalogue import lessons, outline

STYLE = """
div.tu table{margin:.4em 0;font-size:inherit;table-layout:auto}
div.tu table th,div.tu table td{text-align:left!important;padding:.25em .8em;max-width:none}
div.tu table th,div.tu table td:first-child{white-space:nowrap}
.tu a{color:var(--jp-content-link-color,#1976d2)}
"""


def progress() -> View:
    """What you have passed in each lesson, and where to go next."""
    folder, warning = learner_folder(), ""
    try:
        passed = store.attempts(folder)
    except store.StoreError as error:
        passed, warning = {}, str(error)
    rows, lines, unfinished = "", [], {}
    for lesson in lessons():
        title, ids = outline(lesson)
        name, left = f"{lesson} {title}", [id for id in ids if not passed.get(id)]
        link = _link(name, lesson, folder)
        score = f"{len(ids) - len(left)}/{len(ids)}"
        rows += _row("td", link, score if left else f"{score} ✓", ", ".join(left))
        lines.append(f"{score:<6} {name}")
        if left:
            unfinished[lesson] = name, link
    if unfinished:
        # Carry on from the latest work, so that a lesson skipped on purpose is not pressed.
        latest = store.last_lesson(folder) or ""
        name, link = unfinished[min(unfinished, key=lambda lesson: (lesson < latest, lesson))]
        advice = _("Next: {lesson}")
        advice, advice_html = advice.format(lesson=name), inline(advice).format(lesson=link)
    else:
        advice = _("You have passed every exercise.")
        advice_html = inline(advice)
    head = _row("th", *map(inline, (_("Lesson"), _("Passed"), _("Still to do"))))
    table = f"<table><thead>{head}</thead><tbody>{rows}</tbody></table>"
    html = page(f"<p><b>{advice_html}</b></p>{prose(warning)}{table}", STYLE)
    return View(html, "\n".join(filter(None, [advice, warning, *lines])))


def _row(tag: str, *cells_html: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells_html) + "</tr>"


def _link(name: str, lesson: str, folder: Path) -> str:
    for place in (folder, NOTEBOOKS):
        # A copy of a lesson has a longer name than the lesson.
        if files := [path.name for path in place.glob(f"{lesson}_*.ipynb")]:
            return f'<a href="{quote(min(files, key=len))}">{inline(name)}</a>'
    return inline(name)
