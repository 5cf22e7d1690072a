"""Every test runs on the practice backend, in a folder and a home of its own."""

import json
import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def learner_folder(tmp_path_factory, monkeypatch):
    folder, home = tmp_path_factory.mktemp("learner"), tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "AWS_", "COURSE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("COURSE_DIR", str(folder))
    monkeypatch.setenv("COURSE_TIMEZONE", "Europe/Berlin")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    return folder


@pytest.fixture
def recorded():
    """A function from a file's name to its real Claude exchanges. Without them, the test skips."""
    folder = os.environ.get("RECORDED_EXCHANGES")
    if not folder:
        pytest.skip("RECORDED_EXCHANGES does not name a folder of recorded exchanges")

    def rows(name):
        with Path(folder, name).open(encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    return rows
