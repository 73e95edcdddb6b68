"""A board as the source of a device tree."""

from frodosim.vp.board_file import CONSOLES, CORTEX_M4, INTERRUPTING, KINDS
from frodosim.vp.boards import Board, Device

_CELLS = ["#address-cells = <1>;", "#size-cells = <1>;"]
_CONTROLLER = ["interrupt-controller;", "#address-cells = <0>;"]
# The interrupts of a RISC-V hart that a device drives, by their bits in mip.
_LOCAL_INTERRUPTS = {"timer": [7], "clint": [3, 7], "plic": [11]}


def device_tree(board: Board) -> str:
    (console,) = (_node_name(k, d) for k, d in board.devices.items() if k in CONSOLES)
    name = board.identifier
    root = [*_CELLS, f'model = "{name}";', f'compatible = "frodosim,{name}";']
    root += _node("chosen", [f'stdout-path = "/soc/{console}";'])
    root += _node("cpus", ["#address-cells = <1>;", "#size-cells = <0>;", *_cpu(board)])
    for address, size in board.memories.values():
        root += _node(f"memory@{address:x}", ['device_type = "memory";', _reg(address, size)])
    soc = [*_CELLS, 'compatible = "simple-bus";', "ranges;"]
    if board.cpu == CORTEX_M4:
        nvic = ['compatible = "arm,v7m-nvic";', _reg(0xE000E100, 0xC00), *_CONTROLLER]
        nvic += ["#interrupt-cells = <2>;", "arm,num-irq-priority-bits = <8>;"]
        soc += _node("nvic: interrupt-controller@e000e100", nvic)
        soc += _node("timer@e000e010", ['compatible = "arm,armv7m-systick";', _reg(0xE000E010, 16)])
    for kind, device in board.devices.items():
        label = "plic: " * (kind == "plic")
        soc += _node(label + _node_name(kind, device), _device(board, kind, device))
    return "\n".join(["/dts-v1/;", *_node("/", root + _node("soc", soc)), ""])


def _cpu(board: Board) -> list[str]:
    cpu = ['device_type = "cpu";', "reg = <0>;", f"clock-frequency = <{board.clock_hz}>;"]
    if board.cpu == CORTEX_M4:
        return _node("cpu@0", [*cpu, 'compatible = "arm,cortex-m4f";'])
    cpu += ['compatible = "riscv";', 'riscv,isa = "rv32imac_zicsr_zifencei";']
    hart = ['compatible = "riscv,cpu-intc";', *_CONTROLLER, "#interrupt-cells = <1>;"]
    cpu += _node("hart: interrupt-controller", hart)
    return [f"timebase-frequency = <{board.timer_hz}>;", *_node("cpu@0", cpu)]


def _device(board: Board, kind: str, device: Device) -> list[str]:
    compatible = '", "'.join(KINDS[kind].compatible.split())
    lines = [f'compatible = "{compatible}";', _reg(device.address, KINDS[kind].size)]
    if device.interrupt is not None:
        arm = board.cpu == CORTEX_M4
        lines.append(f"interrupt-parent = <&{'nvic' if arm else 'plic'}>;")
        lines.append(f"interrupts = <{device.interrupt}{' 0' * arm}>;")
    elif numbers := _LOCAL_INTERRUPTS.get(kind, [11] * (kind in INTERRUPTING)):
        lines.append(f"interrupts-extended = {', '.join(f'<&hart {n}>' for n in numbers)};")
    if kind == "plic":
        lines += [*_CONTROLLER, "#interrupt-cells = <1>;", "riscv,ndev = <63>;"]
    if kind in CONSOLES:
        lines.append(f"clock-frequency = <{board.clock_hz}>;")
    return lines


def _node_name(kind: str, device: Device) -> str:
    generic = "serial" if kind in CONSOLES else "interrupt-controller" if kind == "plic" else kind
    return f"{generic}@{device.address:x}"


def _reg(address: int, size: int) -> str:
    return f"reg = <{address:#x} {size:#x}>;"


def _node(name: str, lines: list[str]) -> list[str]:
    return ["", f"{name} {{", *(f"\t{line}" if line else "" for line in lines), "};"]
