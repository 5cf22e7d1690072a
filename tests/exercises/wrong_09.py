WRONG = {
    "09.1": [
        ("escape(str(value))", "escape(value)", "into a string"),
        ("escape(str(value))", "str(value).replace('<', '&lt;')", "`&` has a meaning"),
    ],
    "09.2": [
        ("before + tag", "before", "Keep the closing"),
        ("partition", "rpartition", "not the last"),
    ],
    "09.3": [
        ("HOW_TO_CALL + ", "", "how to write a call"),
        (', ["</function_calls>"]', "", "invent a result"),
        ("in calls:", "in calls[:1]:", "every call"),
        ('text + "</function_calls>"', "text", "closing tag"),
        (", is_error=True", "", "`is_error`"),
    ],
}
