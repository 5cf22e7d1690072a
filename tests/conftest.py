"""Every test runs on the practice backend, in a folder and a home of its own."""

import os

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
