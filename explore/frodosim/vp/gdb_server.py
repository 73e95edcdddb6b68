"""Serves one gdb on the loopback interface: breakpoints, watches, steps, registers, memory."""

import os
import re
import shlex
import socket
import sys
from collections.abc import Callable
from pathlib import Path

from frodosim import _core
from frodosim.errors import InputError
from frodosim.vp.gdb_packets import MAX_PACKET_BYTES, Connection
from frodosim.vp.programs import SOURCES
from frodosim.vp.target import Target

_PC = 32
_FIRST_CSR = 65  # in gdb's numbering
_CSRS = {"mstatus": 0x300, "mie": 0x304, "mtvec": 0x305, "mscratch": 0x340, "mepc": 0x341}
_CSRS |= {"mcause": 0x342, "mtval": 0x343, "mip": 0x344, "mcycle": 0xB00, "minstret": 0xB02}
_SIGINT, _SIGTRAP = 2, 5
_SIGNALS = {"illegal": 4, "bus": 11, "limit": 24, "deadlock": 6, "entropy": 6}
_NUMBER = "([0-9a-fA-F]{1,8})"
_WORD = "[0-9a-fA-F]{8}"


def serve(target: Target, port: int, elf: Path) -> _core.Stop:
    """Waits for gdb with the program at its entry point. Port 0 takes any free one."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise InputError(f"cannot listen for gdb on port {port}: {cause}.") from None
    with listener:
        connect = f"target remote 127.0.0.1:{listener.getsockname()[1]}"
        command = shlex.join(["gdb-multiarch", str(elf), "-d", str(SOURCES), "-ex", connect])
        print(f"Waiting for gdb. Connect with:\n  {command}", file=sys.stderr, flush=True)
        peer, _ = listener.accept()
    with peer:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return Stub(target, Connection(peer)).serve()


def _description() -> str:
    def register(name: str, number: int) -> str:
        kind = "code_ptr" if number in (1, _PC) else "data_ptr" if number in (2, 8) else "int"
        return f'<reg name="{name}" bitsize="32" regnum="{number}" type="{kind}"/>'

    cpu = "".join(register(f"x{n}" if n < _PC else "pc", n) for n in range(_PC + 1))
    csrs = "".join(register(name, _FIRST_CSR + number) for name, number in _CSRS.items())
    return (
        '<?xml version="1.0"?><target version="1.0"><architecture>riscv:rv32</architecture>'
        f'<osabi>none</osabi><feature name="org.gnu.gdb.riscv.cpu">{cpu}</feature>'
        f'<feature name="org.gnu.gdb.riscv.csr">{csrs}</feature></target>'
    )


class Stub:
    def __init__(self, target: Target, connection: Connection) -> None:
        self._target, self._cpu, self._connection = target, target.cpu, connection
        self._failure: _core.Stop | None = None  # that the program is stopped at
        self._end: _core.Stop | None = None
        self._detached = False
        self._watched: set[tuple[int, int]] = set()  # addresses and sizes
        self._watch_hit = False  # at the last stop
        self._handlers: dict[str, Callable[..., str]] = {
            r"\?": lambda: f"S{_SIGTRAP:02x}",
            "qSupported.*": lambda: f"PacketSize={MAX_PACKET_BYTES:x};qXfer:features:read+",
            f"qXfer:features:read:target.xml:{_NUMBER},{_NUMBER}": self._describe,
            "qAttached.*": lambda: "0",  # so that quitting gdb ends the run
            "H.*": lambda: "OK",
            "g": lambda: "".join(self._read_register(f"{n:x}") for n in range(_PC + 1)),
            f"p{_NUMBER}": self._read_register,
            f"P{_NUMBER}=({_WORD})": self._write_register,
            f"m{_NUMBER},{_NUMBER}": self._read_memory,
            f"M{_NUMBER},{_NUMBER}:((?:[0-9a-fA-F]{{2}})*)": self._write_memory,
            f"([Zz])[01],{_NUMBER},.*": self._set_breakpoint,
            f"([Zz])2,{_NUMBER},{_NUMBER}": self._set_watch,
            "c|C[0-9a-fA-F]{2}": lambda: self._resume(step=False),
            "s|S[0-9a-fA-F]{2}": lambda: self._resume(step=True),
            "D.*": self._detach,
            "k|vKill.*": self._kill,
            "[mMpP].*": lambda: "E01",
        }

    def serve(self) -> _core.Stop:
        try:
            while not (self._end or self._detached):
                self._connection.send(self.answer(self._connection.receive()))
        except ConnectionError:
            if not (self._end or self._detached):
                self._kill()
        return self._end or self._target.finish()

    def answer(self, packet: str) -> str:
        """An empty answer tells gdb that a packet is not supported."""
        for pattern, handler in self._handlers.items():
            if match := re.fullmatch(pattern, packet, re.DOTALL):
                return handler(*match.groups())
        return ""

    def _describe(self, offset: str, length: str) -> str:
        rest = _description()[int(offset, 16) :]
        return ("m" if len(rest) > int(length, 16) else "l") + rest[: int(length, 16)]

    def _read_register(self, number: str) -> str:
        index = int(number, 16)
        value = self._cpu.get(index) if index <= _PC else self._cpu.csr((index - _FIRST_CSR) % 4096)
        return "E01" if value is None else value.to_bytes(4, "little").hex()

    def _write_register(self, number: str, value: str) -> str:
        if int(number, 16) > _PC:
            return "E01"
        self._cpu.set(int(number, 16), int.from_bytes(bytes.fromhex(value), "little"))
        return "OK"

    def _read_memory(self, address: str, length: str) -> str:
        size = min(int(length, 16), MAX_PACKET_BYTES // 2)
        return self._target.platform.peek(int(address, 16), size).hex() or "E0e"

    def _write_memory(self, address: str, length: str, data: str) -> str:
        if len(data) != 2 * int(length, 16):
            return "E01"
        if not self._target.platform.poke(int(address, 16), bytes.fromhex(data)):
            return "E0e"
        self._cpu.code_changed()
        return "OK"

    def _set_breakpoint(self, letter: str, address: str) -> str:
        return "OK" if self._cpu.set_breakpoint(int(address, 16), letter == "Z") else "E0e"

    def _set_watch(self, letter: str, address: str, length: str) -> str:
        place = int(address, 16), int(length, 16)
        if len(self._target.platform.peek(*place)) < place[1]:
            return "E0e"
        (self._watched.add if letter == "Z" else self._watched.discard)(place)
        return "OK"

    def _resume(self, step: bool) -> str:
        # gdb expects a watch to stop before the write, so it lifts its watches and steps once.
        # Here the write is already done, and so is that step.
        after_watch, self._watch_hit = self._watch_hit, False
        if after_watch and step and not self._watched:
            return f"S{_SIGTRAP:02x}"

        target = self._target
        before = {place: target.platform.peek(*place) for place in self._watched}
        while (stop := target.step() if step else target.advance(bool(before))).kind == "paused":
            for place, content in before.items():
                if target.platform.peek(*place) != content:
                    self._watch_hit = True
                    return f"T{_SIGTRAP:02x}watch:{place[0]:x};"
            if step:
                break
            if self._connection.is_interrupted():
                return f"S{_SIGINT:02x}"
        return self._report(stop)

    def _report(self, stop: _core.Stop) -> str:
        if stop.kind == "exit":
            self._end = stop
            return f"W{self._cpu.exit_code % 256:02x}"
        if stop.kind not in _SIGNALS:
            self._failure = None
            return f"S{_SIGTRAP:02x}"
        # As with a process: a fault stops it for a look, and to go on from there ends it.
        if self._failure and (self._failure.kind, self._failure.pc) == (stop.kind, stop.pc):
            self._end = stop
            return f"X{_SIGNALS[stop.kind]:02x}"
        self._failure = stop
        self._connection.send("O" + f"frodosim: {stop.cause}\n".encode().hex())
        return f"S{_SIGNALS[stop.kind]:02x}"

    def _detach(self) -> str:
        self._detached = True
        return "OK"

    def _kill(self) -> str:
        self._end = self._failure or _core.Stop("killed", "gdb ended the run", self._cpu.get(_PC))
        return "OK"
