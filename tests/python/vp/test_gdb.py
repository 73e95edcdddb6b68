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
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # `&` would ignore it
    ) as vp:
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


@pytest.mark.full
def test_gdb_sees_the_rtls_registers_and_its_dma():
    with waiting("--design=array-t64", "--rtl") as (vp, connect):
        shown = debug(
            connect,
            *("break frodo_start", "continue", "delete", "watch -l *(char*)request->pk"),
            *("continue", "print/x *(unsigned*)0x40000014", "delete", "continue"),
        )
        assert "New value" in shown and "$1 = 0x1\n" in shown, shown  # STATUS.BUSY
        assert vp.wait(60) == 0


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


def test_reads_and_accesses_can_be_watched_and_the_program_started_afresh(each_board):
    with waiting("--record=0", "--board", each_board) as (vp, connect):
        shown = debug(
            connect,
            *(
                "rwatch received[3]",
                "continue",
                "delete",
                "monitor reset",
                "maint flush register-cache",
            ),
            *("print/x received[0]", "awatch frodo_accelerator.retries", "continue", "delete"),
            *("break frodo_wait", "continue", "stepi 9", "backtrace", "delete", "continue"),
        )
        output = vp.communicate()[0]
    assert re.search(r"(?s)read watchpoint 1: received.3.\n\nValue = 231 .*board_print_hex", shown)
    assert "$1 = 0x0" in shown
    assert re.search(r"(?s)access .read/write. watchpoint 2: \S*\n\nValue = 0", shown)
    assert re.search(r"(?s)#0 .*frodo_wait.*#\d .* main \(\)", shown)
    assert (output.count("keygen:"), "exited normally" in shown) == (2, True)


def test_gdb_writes_csrs_device_registers_and_all_registers_at_once(assemble):
    code = "ebreak; csrr a0, mscratch; li t0, 0x40000034; lw t0, 0(t0); add a0, a0, t0"
    with waiting(assemble(f"{code}; add a0, a0, s1; exit")) as (_, connect):
        shown = debug(
            [*connect[:2], "-ex", "set remote set-register-packet 0", *connect[2:]],
            *("continue", "set $s1 = 1", "set remote set-register-packet 1", "set $mscratch = 2"),
            *("set *(int *)0x40000034 = 4", "set *(int *)0x40000014 = 1", "continue"),
        )
    assert "SIGTRAP" in shown
    assert "Cannot access memory at address 0x40000014" in shown  # STATUS is read-only
    assert "exited with code 07" in shown


def test_gdb_sees_the_cortex_m4s_own_registers_and_breaks_within_an_it_block(thumb):
    code = """bkpt 1; mrs r0, basepri; cmp r0, r0; itt eq; addeq r0, #1; inside: addeq r0, #2
        svc 0; exit; svc: bx lr"""
    with waiting(thumb(code), "--board=mps2-an386") as (_, connect):
        shown = debug(
            connect,
            *("continue", "set $basepri = 32", "set $s3 = 1.5", "break *inside", "continue"),
            *(
                "print $r0",
                "print $s3",
                "print/x $msp",
                "stepi 2",
                "print $xpsr & 0xff",
                "continue",
            ),
        )
    assert "SIGTRAP" in shown
    assert re.findall(r"(?m)^\$\d = (.*)", shown) == ["33", "1.5", "0x20001000", "11"]
    assert "exited with code 043" in shown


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
