"""One file for each kind of task. Importing a file lists its phrasings."""

from helpers.backends.practice.tasks import dates, reminders, talk

__all__ = ["dates", "reminders", "talk"]
