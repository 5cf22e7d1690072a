"""`course check`: try the chosen backend and name the fix for what fails."""

from pathlib import Path

from helpers.backends.diagnosis import diagnose
from helpers.backends.settings import overridden
from helpers.cli.errors import CommandError
from helpers.cli.folders import chosen_folder


def run(folder: Path | None, lang: str | None) -> int:
    chosen = chosen_folder(folder, lang)
    if folder and not chosen.is_dir():
        raise CommandError(f"There is no folder {chosen}.")
    settings = chosen / ".env"
    print(f"Settings: {settings}{'' if settings.is_file() else ' (no such file yet)'}", flush=True)
    with overridden(COURSE_DIR=str(chosen)):
        diagnosis = diagnose()
        print(diagnosis)
    return 0 if diagnosis.ok else 1
