"""Transcripts and widgets. Make a call to one of these the last line of a cell."""

from helpers.display.authors import who_is_answering
from helpers.display.transcript import show, show_json

__all__ = ["show", "show_json", "who_is_answering"]
