import os
import subprocess
import sys

import pytest

PROGRAM = """
import os, signal, sys
from sayso_verifiers.model import ModelChoice

model = ModelChoice(sys.argv[1], precision="float32").load()
expected = model.judge([("a", "b"), ("b", "a")])
for uses_the_model in (False, True):
    if not (child := os.fork()):
        signal.alarm(60)
        sys.exit(uses_the_model and model.judge([("a", "b"), ("b", "a")]) != expected)
    assert os.waitpid(child, 0)[1] == 0
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_child_forked_after_loading_can_judge_and_exits(folder):
    subprocess.run([sys.executable, "-c", PROGRAM, str(folder)], check=True, timeout=180)
