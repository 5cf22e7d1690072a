"""`course refresh`: run the lessons as the tests do, and save their outputs."""

import sys
from pathlib import Path

from nbformat import NotebookNode

from helpers.cli.environment import lesson_environment
from helpers.cli.lessons import (
    as_bytes,
    code_cells,
    drop_widget_views,
    edition_of,
    lesson_numbered,
    lessons_in,
    read,
    write_whole,
)
from helpers.cli.runner import CellFailed, execute

# The kernel's own account of itself would name a Python version.
KERNEL = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"file_extension": ".py", "name": "python", "pygments_lexer": "ipython3"},
}


def run(lessons: list[str], lang: str | None) -> int:
    lang, status = lang or "en", 0
    for path in [lesson_numbered(number, lang) for number in lessons] or lessons_in(lang):
        try:
            print(f"{path.name}: {'saved' if refresh(path) else 'unchanged'}", flush=True)
        except CellFailed as failure:
            print(f"{path.name}: not saved. {failure}\n", file=sys.stderr)
            status = 1
    return status


def refresh(path: Path) -> bool:
    """Run one notebook and save it. Returns whether the file changed."""
    before, notebook = path.read_bytes(), read(path)
    with lesson_environment(edition_of(path)) as variables:
        execute(notebook, variables)
    notebook.metadata.update(KERNEL)
    notebook.metadata.pop("widgets", None)
    drop_widget_views(notebook)
    for cell in code_cells(notebook):
        cell.metadata.pop("execution", None)
        cell.outputs = _stable(cell.outputs)
    write_whole(path, as_bytes(notebook))
    return path.read_bytes() != before


def _stable(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """`outputs` without whatever differs between runs or machines."""
    kept: list[NotebookNode] = []
    for output in outputs:
        if output.output_type == "error":
            output.traceback = [f"{output.ename}: {output.evalue}"]
        if output.output_type == "stream" and kept and kept[-1].get("name") == output.name:
            kept[-1].text += output.text  # timing decides where the kernel splits printed text
        else:
            kept.append(output)
    return kept
