"""Exercises that check themselves. Make a call to one of these the last line of a cell."""

from helpers.exercises.catalogue import answer_cell, exercises, lessons
from helpers.exercises.hints import hint, solution
from helpers.exercises.judging import check, judge
from helpers.exercises.overview import progress
from helpers.exercises.quizzes import quiz
from helpers.exercises.store import last_lesson
from helpers.exercises.verdicts import Verdict

__all__ = [
    "Verdict",
    "answer_cell",
    "check",
    "exercises",
    "hint",
    "judge",
    "last_lesson",
    "lessons",
    "progress",
    "quiz",
    "solution",
]
