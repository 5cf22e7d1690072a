"""The course's tools. Each is a plain function, and its docstring is what the model reads."""

from helpers.toolbox.clock import (
    add_duration_to_datetime,
    get_current_datetime,
    get_current_datetime_schema,
)
from helpers.toolbox.reminders import (
    delete_reminder,
    export_reminders,
    list_reminders,
    set_reminder,
)

__all__ = [
    "add_duration_to_datetime",
    "delete_reminder",
    "export_reminders",
    "get_current_datetime",
    "get_current_datetime_schema",
    "list_reminders",
    "set_reminder",
]
