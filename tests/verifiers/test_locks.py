import os
import subprocess
import sys

import pytest

PROGRAM = """
import os, signal, threading
from snowballstemmer.english_stemmer import EnglishStemmer
from sayso_verifiers.model import on_demand
from sayso_verifiers.values import UNSETTLED
from sayso.text.words import stem
from sayso_verifiers.fields import source

class Choice:
    name = "fake"
    load = object

parent, inside, second = os.getpid(), threading.Semaphore(0), on_demand.OnDemand(Choice)

def stuck_in_the_parent(function):
    def stuck(*arguments):
        if os.getpid() == parent:
            inside.release()
            threading.Event().wait()
        return function(*arguments)
    return stuck

EnglishStemmer.stemWord = stuck_in_the_parent(EnglishStemmer.stemWord)
source.Source, on_demand._Load = map(stuck_in_the_parent, (source.Source, on_demand._Load))
jobs = [lambda: stem("parcels"), lambda: source.source_of("Fee: 5", UNSETTLED), second.get]
for job in jobs:
    threading.Thread(target=job, daemon=True).start()
    inside.acquire()
if not (child := os.fork()):
    signal.alarm(30)
    os._exit(not all(job() for job in jobs))
assert os.waitpid(child, 0)[1] == 0
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_child_does_not_wait_for_threads_that_were_stemming_reading_or_loading():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True, timeout=120)
