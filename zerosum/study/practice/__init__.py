"""Exercises. Each is rebuilt from its topic and seed, so nothing need be remembered.

>>> problem = exercise("indifference", seed=1)
>>> mark(problem, {field.name: field.answer for field in problem.fields})["value"].status
'right'

To add a topic, write a function from `Dice` to `Problem` and list it in `topics.py`.
"""

from zerosum.study.marking import Verdict
from zerosum.study.practice.model import Exercise, Field, mark
from zerosum.study.practice.topics import TOPICS, exercise, exercises

__all__ = ["TOPICS", "Exercise", "Field", "Verdict", "exercise", "exercises", "mark"]
