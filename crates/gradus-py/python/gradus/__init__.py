"""Grades for large classes, from peer reviews and a few grades by the teacher.

>>> import gradus
>>> invented = gradus.simulate(students=60, reviews=4, known=15)
>>> results = gradus.grade(invented.reviews, invented.teacher, scale=(0, 10))
>>> list(results.grades.columns[:5])
['assignment', 'submission', 'grade', 'low', 'high']

Wherever a table goes in, it may be a pandas frame or the path of a file. Ids are text, and a missing value is no grade.
Wrong input raises `InputError`, and what is doubtful gives a `GradusWarning`.
"""

from . import _native, _reader
from ._draws import Draws, draws
from ._essays import EssayResults, grade_essays
from ._evaluation import Evaluation, evaluate
from ._grading import Explanation, Results, explain, grade
from ._grading import next as next
from ._messages import GradusError, GradusWarning, InputError, Message
from ._reading import Records, read
from ._simulation import Simulation, simulate

__version__: str = _native.VERSION

# `next` is left out, so that `from gradus import *` does not hide the built-in.
__all__ = [
    "Draws",
    "EssayResults",
    "Evaluation",
    "Explanation",
    "GradusError",
    "GradusWarning",
    "InputError",
    "Message",
    "Records",
    "Results",
    "Simulation",
    "draws",
    "evaluate",
    "explain",
    "grade",
    "grade_essays",
    "read",
    "simulate",
]

if _reader.can_be_started():
    _native.isolate_readers(*_reader.command())
