"""What the tests share. They run against the installed package."""

import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def root():
    """The checkout, for its examples and its manual."""
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def distances():
    """Between 12 points on a circle, in a scrambled order. The shortest tour costs 12."""
    places = np.arange(12) * 5 % 12
    apart = abs(places[:, None] - places)
    return np.minimum(apart, 12 - apart)


@pytest.fixture
def python(tmp_path):
    """Starts a script in an interpreter of its own."""

    def start(script):
        (tmp_path / "script.py").write_text(textwrap.dedent(script))
        command = [sys.executable, "-B", "script.py"]
        return subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True)

    return start
