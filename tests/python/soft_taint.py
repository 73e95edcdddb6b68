"""Follows secrets through RV32IM machine code, a byte of memory and a register at a time.

Whatever is computed from a secret is secret. So a call in which no branch, address or division
meets one takes the same path, through the same addresses, for every value of the secrets.
"""

from collections import Counter
from functools import cache

import unicorn
from unicorn import riscv_const as riscv

from frodosim.vp.elf import read_elf

RAM, RAM_BYTES, ENTROPY = 0x80000000, 0x400000, 0x10001000
STACK_TOP, STACK_BYTES = RAM + RAM_BYTES, 0x10000
LOAD, STORE, BRANCH, JALR, IMMEDIATE, REGISTER = 0x03, 0x23, 0x63, 0x67, 0x13, 0x33
LUI, AUIPC, JAL = 0x37, 0x17, 0x6F


class Machine:
    """Calls a program's functions. The first `secret_entropy` bytes of entropy are secret."""

    def __init__(self, path):
        self.cpu = unicorn.Uc(unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV32)
        self.cpu.mem_map(RAM, RAM_BYTES)
        self.cpu.mem_map(ENTROPY, 0x1000)
        self.elf = read_elf(path)
        for segment in self.elf.segments:
            self.cpu.mem_write(segment.address, segment.data)
        self.symbols = {symbol.name: symbol.address for symbol in self.elf.symbols}
        self.secret, self.secret_entropy = set(), 0
        self._free = RAM + RAM_BYTES // 2
        self._decode = cache(self._decode_block)

    def place(self, data):
        """Puts bytes in memory, and returns their addresses."""
        span = range(self._free, self._free + len(data))
        self.cpu.mem_write(span.start, data)
        self._free += len(data) // 16 * 16 + 16
        return span

    def call(self, function, *arguments):
        for index, value in enumerate(arguments):
            number = value.start if isinstance(value, range) else value
            self.cpu.reg_write(riscv.UC_RISCV_REG_A0 + index, number)
        self.cpu.reg_write(riscv.UC_RISCV_REG_SP, STACK_TOP)
        self.cpu.reg_write(riscv.UC_RISCV_REG_RA, self.elf.entry)
        self.cpu.emu_start(self.symbols[function], self.elf.entry)
        return self.cpu.reg_read(riscv.UC_RISCV_REG_A0)

    def follow(self, function, *arguments):
        """Calls, and sets `leaks`, `reads`, `writes` and `secret_registers`."""
        blocks, accesses = [], []
        self.cpu.hook_add(unicorn.UC_HOOK_BLOCK, lambda _, at, size, __: blocks.append((at, size)))
        self.cpu.hook_add(
            unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE,
            lambda _, kind, at, size, *__: accesses.append(range(at, at + size)),
        )
        self.cpu.ctl_flush_tb()
        status = self.call(function, *arguments)
        self._replay(blocks, iter(accesses))
        return status

    def _decode_block(self, start, size):
        decoded = []
        for pc in range(start, start + size, 4):
            word = int.from_bytes(self.cpu.mem_read(pc, 4), "little")
            divides = word & 0xFE00407F == 0x02004033
            decoded.append(
                (pc, word & 127, word >> 7 & 31, word >> 15 & 31, word >> 20 & 31, divides)
            )
        return decoded

    def _replay(self, blocks, accesses):
        held, memory = [False] * 32, self.secret
        self.leaks, self.reads, stores = set(), set(), []
        for block in blocks:
            for pc, opcode, rd, rs1, rs2, divides in self._decode(*block):
                if opcode == REGISTER:
                    held[rd] = held[rs1] or held[rs2]
                    leak = divides and held[rd]
                elif opcode == IMMEDIATE:
                    leak, held[rd] = False, held[rs1]
                elif opcode == LOAD:
                    leak, span = held[rs1], next(accesses)
                    self.reads.add(span)
                    held[rd] = not memory.isdisjoint(span)
                    if span.start == ENTROPY:
                        held[rd] = self.secret_entropy > 0
                        self.secret_entropy -= 1
                elif opcode == STORE:
                    leak, span = held[rs1], next(accesses)
                    stores.append(span)
                    (memory.update if held[rs2] else memory.difference_update)(span)
                elif opcode == BRANCH:
                    leak = held[rs1] or held[rs2]
                else:
                    assert opcode in (LUI, AUIPC, JAL, JALR), f"unknown instruction at {pc:#x}"
                    leak, held[rd] = opcode == JALR and held[rs1], False
                held[0] = False
                if leak:
                    self.leaks.add(self.elf.describe(pc))
        assert next(accesses, None) is None
        self.reads = {at for span in self.reads for at in span}
        self.writes = Counter(at for span in stores for at in span)
        self.secret_registers = [number for number in range(32) if held[number]]
