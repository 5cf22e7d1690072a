"""The language of what the course says to a learner."""

import gettext
from functools import cache
from pathlib import Path

from helpers.backends.paths import DATA
from helpers.backends.settings import learner_folder, setting

# Both editions share their code cells, so the folder says which edition it holds.
EDITION_FILE = ".edition"


def language() -> str:
    """Either "en" or "zh"."""
    return setting("COURSE_LANG") or _edition_of(learner_folder())


def _(english: str) -> str:
    """`english` in the learner's language. The name is the one gettext's tools look for."""
    return _catalogue(language()).gettext(english)


def compiled_folder(code: str) -> Path:
    """Where a language's .mo files are: one for each lesson, and one for the rest."""
    return DATA / "locale" / code / "LC_MESSAGES"


@cache
def _edition_of(folder: Path) -> str:
    marker = folder / EDITION_FILE
    return marker.read_text(encoding="utf-8-sig").strip() if marker.is_file() else "en"


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    catalogue = gettext.NullTranslations()
    for path in sorted(compiled_folder(code).glob("*.mo")):
        with path.open("rb") as file:
            catalogue.add_fallback(gettext.GNUTranslations(file))
    return catalogue
