"""The real gdb-multiarch, against `frodosim vp --gdb`."""

import re
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from frodosim.vp.gdb_packets import Connection, frame


@contextmanager
def waiting(*words):
    """The platform's process, and the command that it says will connect to it."""
    command = [sys.executable, "-m", "frodosim", "vp", *words, "--gdb=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as vp:
        try:
            assert vp.stderr.readline().startswith("Waiting for gdb")
            yield vp, shlex.split(vp.stderr.readline())
        finally:
            vp.kill()


def debug(connect, *commands):
    script = [word for command in commands for word in ("-ex", command)]
    done = subprocess.run(
        [*connect, "-nx", "-batch", *script], capture_output=True, text=True, timeout=120
    )
    return done.stdout + done.stderr


def port_of(connect):
    return int(connect[-1].rpartition(":")[2])


def test_gdb_stops_in_the_driver_reads_variables_and_steps():
    with waiting("--parameter-set=FrodoKEM-976-AES") as (vp, connect):
        shown = debug(
            connect,
            *("break frodo_start", "continue", "continue", "print request->set"),
            *("print request->operation", "backtrace", "print/x *(int *)0x40000000"),
            *("set $before = $minstret", "stepi 3", "print $minstret - $before", "next", "finish"),
            *("set var frodo_accelerator.retries = 77", "delete", "continue"),
        )
        output = vp.communicate()[0]
    assert re.findall(r"(?m)^\$[1-4] = (.*)", shown) == ["2", "1", "0x46524f44", "3"]
    assert "if (is_busy(device))" in shown
    assert re.search(r"#\d .* main \(\)", shown)
    assert "exited normally" in shown
    assert ("retries: 77" in output, vp.returncode) == (True, 0)


def test_a_watch_stops_just_after_a_store_and_sees_the_dma_too():
    with waiting("--record=0") as (vp, connect):
        shown = debug(
            connect,
            *("watch frodo_accelerator.events", "continue", "x/i $pc - 4", "backtrace 1", "delete"),
            *("watch *(int *)received", "continue", "print/x received[0]", "delete", "continue"),
        )
        output = vp.communicate()[0]
    assert re.search(r"(?s)New value = 1\n.*\tsw\t.*#0 .*frodo_interrupt", shown)
    assert "$1 = 0x2e" in shown  # the known secret's first byte
    assert "recovered" not in output
    assert "exited normally" in shown


def test_a_crash_stops_in_gdb_and_is_reported_when_gdb_leaves(build):
    elf = build("int main(void) {\n  return *(volatile int *)16;\n}")
    with waiting(elf) as (vp, connect):
        shown = debug(connect, "continue")
        message = vp.communicate()[1]
    assert "SIGSEGV" in shown
    assert "return *(volatile int *)16;" in shown
    assert ("load from 0x00000010" in message, vp.returncode) == (True, 1)


def test_after_a_detach_the_program_runs_to_its_end():
    with waiting() as (vp, connect):
        debug(connect, "break frodo_wait", "continue", "detach")
        assert "The secrets match" in vp.communicate()[0]


def test_ctrl_c_in_gdb_stops_an_endless_loop_and_at_the_terminal_ends_it(assemble):
    with (
        waiting(assemble("1: j 1b")) as (vp, connect),
        socket.create_connection(("127.0.0.1", port_of(connect))) as peer,
    ):
        peer.sendall(frame("c") + b"\x03")
        assert Connection(peer).receive() == "S02"
        peer.sendall(frame("c"))
        vp.send_signal(signal.SIGINT)
        assert vp.wait(60) == 130


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="needs Linux's table of sockets")
def test_it_listens_on_loopback_only_and_names_a_port_in_use(cli):
    with waiting() as (_, connect):
        port = port_of(connect)
        table = Path("/proc/net/tcp").read_text()
        assert re.findall(rf"(\w+):{port:04X} 00000000:0000 0A", table) == ["0100007F"]
        ran = cli("vp", "--gdb", port)
    assert ran.status == 2
    assert f"port {port}: address already in use" in ran.err
