"""Living in an interpreter: threads, Ctrl-C, forks, and what is imported."""

import doctest
import os
import subprocess
import sys
from pathlib import Path

import pytest

import gradus

# Far longer than any of these takes: it only keeps a broken test from hanging.
GIVE_UP_SECONDS = 120

INTERRUPTED = """
import _thread, threading, time
import gradus

invented = gradus.simulate(40, 4, known=14)
records = gradus.read(invented.reviews, invented.teacher, (0, 10))

def interrupt_the_fit():
    # This thread runs only while the fit has released the GIL, and that fit would take hours.
    while time.process_time() < started + 0.5:
        time.sleep(0.01)
    _thread.interrupt_main()

started = time.process_time()
threading.Thread(target=interrupt_the_fit).start()
try:
    gradus.draws(records, warmup=10**9, draws=10)
except KeyboardInterrupt:
    print("interrupted")

while True:
    before = time.process_time()
    time.sleep(0.2)
    if time.process_time() - before < 0.01:
        break
print("idle", len(gradus.grade(records).grades))
"""

FORKED = """
import multiprocessing
import gradus

def count(seed):
    invented = gradus.simulate(40, 4, known=14, seed=seed)
    return len(gradus.grade(invented.reviews, invented.teacher, (0, 10)).graders)

count(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(*pool.map(count, [1, 2]))
"""


def python(*arguments):
    environment = os.environ | {"MPLBACKEND": "agg"}
    command = [sys.executable, *arguments]
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=GIVE_UP_SECONDS, env=environment, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_long_fit_releases_the_gil_and_stops_on_ctrl_c():
    assert python("-c", INTERRUPTED).split() == ["interrupted", "idle", "40"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_forked_process_can_grade():
    assert python("-c", FORKED).split() == ["40", "40"]


def test_the_command_starts_without_pandas():
    assert python("-c", "import sys, gradus.__main__; print('pandas' in sys.modules)").strip() == "False"


def test_the_packages_own_example():
    assert doctest.testmod(gradus) == (0, 4)


def test_the_worked_example(tmp_path):
    printed = python(Path(__file__).parents[1] / "examples" / "a_study.py", tmp_path / "study.svg")
    assert "ICC(1,1)" in printed
    assert "mean + offset" in (tmp_path / "study.svg").read_text(encoding="utf-8")
