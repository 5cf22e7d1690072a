"""The `course` command.

A subcommand is a few lines in `_parser` and a module of the same name in this folder. The module
is imported only when asked for, and its `run` takes the options and returns the exit status.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from helpers.backends.paths import ROOT
from helpers.backends.settings import SettingError
from helpers.cli.errors import CommandError

# These hand the arguments that they do not know to JupyterLab and to pytest.
PASS_ON = ("launch", "test")
# The wheel has no tests and no catalogues.
NEED_A_CLONE = ("test", "refresh", "translate")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    words = _command_first(list(sys.argv[1:] if arguments is None else arguments))
    known, extra = parser.parse_known_args(words)
    options = vars(known)
    command = options.pop("command")
    if command in PASS_ON:
        options["extra"] = extra
    elif extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    try:
        if command in NEED_A_CLONE and not (ROOT / "tests").is_dir():
            raise CommandError(f"This needs a clone. Run `python start.py {command}` in one.")
        return int(import_module(f"helpers.cli.{command}").run(**options))
    except (CommandError, SettingError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python start.py" if Path(sys.argv[0]).stem == "__main__" else "course",
        description="A Jupyter course on Claude tool use. With no command, it opens the lessons.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *shared: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if "--dir" in shared:
            about = "your folder (default: ~/claude-tool-use)"
            added.add_argument("--dir", dest="folder", metavar="DIR", type=Path, help=about)
        if "--lang" in shared:
            added.add_argument("--lang", choices=["en", "zh"], help="the edition")
        return added

    command("launch", "open the lessons; other options go to JupyterLab", "--dir", "--lang")

    init = command("init", "copy the lessons to a folder, overwriting nothing", "--lang")
    init.add_argument("folder", metavar="DIR", type=Path)
    init.add_argument("--solved", action="store_true", help="fill in the answers")

    reset = command("reset", "start a lesson again, keeping your old copy", "--dir", "--lang")
    reset.add_argument("lesson", metavar="NN")

    command("check", "try the chosen backend and name the fix for what fails", "--dir", "--lang")

    serve = command("serve", "run the practice endpoint for any client on this machine")
    serve.add_argument("--port", type=int, default=0, help="default: any free port")

    grade = command("grade", "mark a class's notebooks with the course's own checks", "--lang")
    grade.add_argument("submissions", metavar="SUBMISSIONS", type=Path, help="a folder or a zip")
    grade.add_argument("--out", metavar="DIR", type=Path, required=True, help="for the results")
    grade.add_argument("--lessons", metavar="02-05", help="default: all that were handed in")
    grade.add_argument("--jobs", metavar="N", type=int, help="default: one for each core")
    about = "computing time for one statement (default: 10)"
    grade.add_argument("--timeout", metavar="SECONDS", type=float, default=10.0, help=about)
    about = "where there is no sandbox, run students' code with your own rights"
    grade.add_argument("--allow-unconfined", action="store_true", help=about)

    export = command("export", "write the course as an HTML handout and slides", "--lang")
    export.add_argument("folder", metavar="DIR", type=Path)

    test = command("test", "run the tests; other options go to pytest", "--dir", "--lang")
    test.add_argument("--live", action="store_true", help="run the lessons on your own backend")

    refresh = command("refresh", "run the course's own notebooks and save the outputs", "--lang")
    refresh.add_argument("lessons", nargs="*", metavar="NN")

    translate = command("translate", "update the catalogues and generate the Chinese edition")
    translate.add_argument("lessons", nargs="*", metavar="NN", help='or "common" (default: all)')

    return parser


def _command_first(words: list[str]) -> list[str]:
    """Let `--dir` and `--lang` come before the command, and let the command be left out."""
    start = 0
    while start < len(words) and words[start].partition("=")[0] in ("--dir", "--lang"):
        start += 1 if "=" in words[start] else 2
    if start < len(words) and (words[start] in ("-h", "--help") or words[start][:1] != "-"):
        return [words[start], *words[:start], *words[start + 1 :]]
    return ["launch", *words]
