"""Transcripts and widgets. Make a call to one of these the last line of a cell."""

from helpers.display.authors import who_is_answering
from helpers.display.chart import bar_chart
from helpers.display.chatting import playground
from helpers.display.progress_bar import with_progress
from helpers.display.roleplay import be_the_model
from helpers.display.sequence import stepper
from helpers.display.transcript import show, show_json
from helpers.display.workbench import schema_workbench

__all__ = [
    "bar_chart",
    "be_the_model",
    "playground",
    "schema_workbench",
    "show",
    "show_json",
    "stepper",
    "who_is_answering",
    "with_progress",
]
