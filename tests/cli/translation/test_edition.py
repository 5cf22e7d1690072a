"""The Chinese edition in the repository is complete, sound and up to date."""

import pytest

from helpers.backends.paths import ROOT
from helpers.cli.lessons import lessons_in
from helpers.cli.translate import files_for, is_stale
from helpers.cli.translation import CATALOGUES, COMMON, COMPILED, EDITION
from helpers.cli.translation.catalogues import finished, read_catalogues
from helpers.cli.translation.english import english_texts
from helpers.cli.translation.review import problems

NAMES = [COMMON, *(lesson.name[:2] for lesson in lessons_in("en"))]


@pytest.fixture(scope="module")
def texts():
    return english_texts()


@pytest.fixture(scope="module")
def catalogues():
    return read_catalogues()


@pytest.mark.parametrize("name", NAMES)
def test_every_text_has_a_sound_translation(name, texts, catalogues):
    own = [text for text in texts if text.home == name]
    found = list(problems(own, finished(catalogues.values())))
    assert not found, "\n".join(found)


def test_text_marked_inside_an_f_string_is_found(texts):
    assert ("Slides", None) in [text.key for text in texts]


def test_the_generated_files_are_current(texts, catalogues):
    files = files_for(set(NAMES), texts, catalogues)
    stale = [str(path.relative_to(ROOT)) for path in files if is_stale(path, files[path])]
    assert not stale, f"Run `course translate`. Out of date: {', '.join(stale)}"

    present = [*CATALOGUES.glob("*.po"), *COMPILED.glob("*.mo"), *EDITION.glob("*.ipynb")]
    left_over = {*present, *EDITION.glob("diagrams/*.svg")} - files.keys()
    assert not left_over, "These have no English source any more. Delete them."
