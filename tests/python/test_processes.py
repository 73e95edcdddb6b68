"""Simulating beside threads, across fork and at exit. Each runs in a Python of its own."""

import subprocess
import sys

import pytest

BUSY_THREADS = """
import os, signal, threading, time
import frodosim

accelerator = frodosim.Accelerator("dls26-t64", "FrodoKEM-640-AES")
expected = accelerator.keygen(bytes(64)).pk

def work():
    while True:
        accelerator.keygen(bytes(64))

for _ in range(2):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.03)
"""
FORKS = """
for _ in range(8):
    time.sleep(0.01)
    if (child := os.fork()) == 0:
        signal.alarm(20)
        os._exit(accelerator.keygen(bytes(64)).pk != expected)
    assert os.waitpid(child, 0)[1] == 0
"""


@pytest.mark.parametrize("then", [FORKS, ""], ids=["fork", "exit"])
def test_python_forks_and_exits_while_threads_simulate(then):
    command = [sys.executable, "-W", "ignore", "-c", BUSY_THREADS + then]
    ran = subprocess.run(command, capture_output=True, timeout=100)
    assert (ran.returncode, ran.stderr) == (0, b"")
