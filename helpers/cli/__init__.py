"""The `course` command. Each subcommand is a module here with a `run` function."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from helpers.cli.errors import CommandError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="course")
    commands = parser.add_subparsers(dest="command", required=True)
    refresh = commands.add_parser("refresh", help="run the lessons and save their outputs")
    refresh.add_argument("lessons", nargs="*", metavar="NN")
    refresh.add_argument("--lang", choices=["en", "zh"], default="en")
    options = vars(parser.parse_args(arguments))
    try:
        status: int = import_module(f"helpers.cli.{options.pop('command')}").run(**options)
    except CommandError as error:
        print(error, file=sys.stderr)
        return 1
    return status
