"""Give each name in a file a Unix account. Prints `name,password` for each new one."""

import argparse
import grp
import os
import pwd
import re
import secrets
import subprocess
import sys
from pathlib import Path

NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")


def newcomers(roster: str, group: str) -> list[str]:
    """The names with no account yet. One bad name refuses the whole roster."""
    names = list(dict.fromkeys(filter(None, map(str.strip, roster.splitlines()))))
    enrolled = {name for each in grp.getgrall() if each.gr_name == group for name in each.gr_mem}
    # Each account gets a group of its own name, so that must be free too.
    taken = {each.pw_name for each in pwd.getpwall()} | {each.gr_name for each in grp.getgrall()}
    for name in names:
        if not NAME.fullmatch(name):
            raise ValueError(
                f"{name!r} cannot be a login. Use up to 32 of a-z, 0-9, _ and -, a letter first."
            )
        if name in (taken | {group}) - enrolled:
            raise ValueError(f"{name!r} is in use on this machine, and is not in {group}.")
    return [name for name in names if name not in enrolled]


def enrol(name: str, group: str) -> str:
    """Make one account, and return its password."""
    password = secrets.token_urlsafe(12)
    home = ["--create-home", "--key", "HOME_MODE=0700", "--shell", "/bin/bash"]
    subprocess.run(["useradd", *home, "--user-group", "--groups", group, name], check=True)
    subprocess.run(["chpasswd"], input=f"{name}:{password}", text=True, check=True)
    return password


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roster", type=Path, help="a text file with one login name a line")
    parser.add_argument("--group", default="course-students", help="default: %(default)s")
    options = parser.parse_args()
    try:
        names = newcomers(options.roster.read_text(encoding="utf-8-sig"), options.group)
    except (OSError, ValueError) as error:
        sys.exit(f"{error} No account was made.")
    if os.geteuid() != 0:
        sys.exit("Only root can make accounts. Run this with sudo.")
    try:
        subprocess.run(["groupadd", "--force", options.group], check=True)
        for name in names:
            print(f"{name},{enrol(name, options.group)}", flush=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{error} The accounts printed so far are ready.")


if __name__ == "__main__":
    main()
