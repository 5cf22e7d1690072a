"""`course test`: pytest, with every notebook under nbval."""

import os
import subprocess
import sys
from pathlib import Path

from helpers.backends.paths import ROOT
from helpers.cli.folders import chosen_folder


def run(folder: Path | None, lang: str | None, live: bool, extra: list[str]) -> int:
    command = [sys.executable, "-m", "pytest", *(["--live"] if live else []), *extra]
    # Only --live reads the learner's folder, for its .env.
    variables = os.environ | {"COURSE_DIR": str(chosen_folder(folder, lang))}
    return subprocess.call(command, cwd=ROOT, env=variables)
