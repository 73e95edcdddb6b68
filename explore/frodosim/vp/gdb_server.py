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
from frodosim.vp.board_file import KINDS
from frodosim.vp.gdb_packets import MAX_PACKET_BYTES, Connection
from frodosim.vp.gdb_registers import Register, description, registers
from frodosim.vp.programs import SOURCES
from frodosim.vp.target import Target
from frodosim.vp.watches import Watch

_SIGINT, _SIGTRAP = 2, 5
_SIGNALS = {"illegal": 4, "bus": 11, "limit": 24, "deadlock": 6, "entropy": 6, "reset": 6}
_REGISTER_BYTES = KINDS["accelerator"].size
_NUMBER = "([0-9a-fA-F]{1,8})"
_BYTES = "((?:[0-9a-fA-F]{2})*)"
_WATCHES = {"2": (False, True), "3": (True, False), "4": (True, True)}  # reads and writes
_WATCH_NAMES = {(False, True): "watch", (True, False): "rwatch", (True, True): "awatch"}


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


class Stub:
    def __init__(self, target: Target, connection: Connection) -> None:
        self._target, self._connection = target, connection
        self._registers = registers(target.board.cpu)
        self._general = [
            each for each in self._registers if each.feature == self._registers[0].feature
        ]
        self._failure: _core.Stop | None = None  # that the program is stopped at
        self._end: _core.Stop | None = None
        self._detached = False
        self._breakpoints: set[int] = set()
        self._watch_hit = False  # at the last stop
        self._handlers: dict[str, Callable[..., str]] = {
            r"\?": lambda: f"S{_SIGTRAP:02x}",
            "qSupported.*": lambda: f"PacketSize={MAX_PACKET_BYTES:x};qXfer:features:read+",
            f"qXfer:features:read:target.xml:{_NUMBER},{_NUMBER}": self._describe,
            "qAttached.*": lambda: "0",  # so that quitting gdb ends the run
            f"qRcmd,{_BYTES}": self._monitor,
            "H.*": lambda: "OK",
            "g": lambda: "".join(map(self._value, self._general)),
            f"G{_BYTES}": lambda data: self._assign(self._general, data),
            f"p{_NUMBER}": lambda number: (
                "".join(map(self._value, self._numbered(number))) or "E01"
            ),
            f"P{_NUMBER}={_BYTES}": lambda number, data: self._assign(self._numbered(number), data),
            f"m{_NUMBER},{_NUMBER}": self._read_memory,
            f"M{_NUMBER},{_NUMBER}:{_BYTES}": self._write_memory,
            f"([Zz])[01],{_NUMBER},.*": self._set_breakpoint,
            f"([Zz])([234]),{_NUMBER},{_NUMBER}": self._set_watch,
            "c|C[0-9a-fA-F]{2}": lambda: self._resume(step=False),
            "s|S[0-9a-fA-F]{2}": lambda: self._resume(step=True),
            "D.*": self._detach,
            "k|vKill.*": self._kill,
            "[GmMpP].*": lambda: "E01",
        }
        target.cpu.set_debugged(True)

    @property
    def _cpu(self) -> _core.Cpu:
        return self._target.cpu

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
        rest = description(self._target.board.cpu)[int(offset, 16) :]
        return ("m" if len(rest) > int(length, 16) else "l") + rest[: int(length, 16)]

    def _monitor(self, command: str) -> str:
        words = bytes.fromhex(command).split()
        if words[:1] not in ([b"reset"], [b"system_reset"]):
            return b"The one command is `monitor reset`.\n".hex()
        self._target.reset()
        self._failure = None
        self._cpu.set_debugged(True)
        for address in self._breakpoints:
            self._cpu.set_breakpoint(address, True)
        return "OK"

    def _numbered(self, number: str) -> list[Register]:
        return [each for each in self._registers if each.number == int(number, 16)]

    def _value(self, register: Register) -> str:
        words = (self._cpu.get(part) or 0 for part in register.parts)
        return "".join(word.to_bytes(4, "little").hex() for word in words)

    def _assign(self, chosen: list[Register], data: str) -> str:
        parts, values = [part for each in chosen for part in each.parts], bytes.fromhex(data)
        if not parts or len(values) != 4 * len(parts):
            return "E01"
        for index, part in enumerate(parts):
            word = int.from_bytes(values[4 * index : 4 * index + 4], "little")
            if word != self._cpu.get(part) and not self._cpu.set(part, word):
                return "E01"
        return "OK"

    def _read_memory(self, address: str, length: str) -> str:
        size = min(int(length, 16), MAX_PACKET_BYTES // 2)
        return self._cpu.peek(int(address, 16), size).hex() or "E0e"

    def _write_memory(self, address: str, length: str, data: str) -> str:
        if len(data) != 2 * int(length, 16):
            return "E01"
        return "OK" if self._cpu.poke(int(address, 16), bytes.fromhex(data)) else "E0e"

    def _set_breakpoint(self, letter: str, address: str) -> str:
        if not self._cpu.set_breakpoint(int(address, 16), letter == "Z"):
            return "E0e"
        (self._breakpoints.add if letter == "Z" else self._breakpoints.discard)(int(address, 16))
        return "OK"

    def _set_watch(self, letter: str, kind: str, address: str, length: str) -> str:
        watch = Watch(int(address, 16), int(length, 16), *_WATCHES[kind], dma=True)
        if not watch.size or watch.address + watch.size > 1 << 32:
            return "E0e"
        others = [each for each in self._target.watches if each != watch]
        self._target.watches = others + [watch] * (letter == "Z")
        return "OK"

    def _resume(self, step: bool) -> str:
        target = self._target
        # gdb expects a watch to stop before the access, so it lifts its watches and steps once.
        # Here the access is already done, and so is that step.
        after_watch, self._watch_hit = self._watch_hit, False
        if after_watch and step and not target.watches:
            return f"S{_SIGTRAP:02x}"

        before = self._watched_registers()
        while (stop := target.step() if step else target.advance()).kind == "paused":
            now = self._watched_registers()
            changed = [(watch, watch.address) for watch in now if now[watch] != before[watch]]
            for watch, address in [hit[:2] for hit in target.hits] + changed:
                self._watch_hit = True
                return f"T{_SIGTRAP:02x}{_WATCH_NAMES[watch.reads, watch.writes]}:{address:x};"
            if step:
                break
            if self._connection.is_interrupted():
                return f"S{_SIGINT:02x}"
        return self._report(stop)

    def _watched_registers(self) -> dict[Watch, bytes]:
        """The accelerator changes its registers with no access to them."""
        base = self._target.board.devices["accelerator"].address
        return {
            watch: self._cpu.peek(watch.address, min(watch.size, _REGISTER_BYTES))
            for watch in self._target.watches
            if watch.writes and 0 <= watch.address - base < _REGISTER_BYTES
        }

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
        self._target.watches = []
        self._cpu.set_debugged(False)
        for address in self._breakpoints:
            self._cpu.set_breakpoint(address, False)
        return "OK"

    def _kill(self) -> str:
        self._end = self._failure or _core.Stop("killed", "gdb ended the run", self._cpu.pc)
        return "OK"
