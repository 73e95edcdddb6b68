"""The C driver on a board that is not ours: its barrier, and its wait for a burst in flight."""

import shutil
import subprocess

import pytest

# The registers are an array, and the device goes idle at a given reading of the port's clock.
BOARD = """
#include <stdio.h>
#include "frodo.h"
static volatile uint32_t registers[32];
static uint32_t now, idle_at;
#define REGISTER(name) registers[FRODO_##name / 4]
static uint32_t cycles(void) {
  if (++now == idle_at) REGISTER(STATUS) = FRODO_STATUS_DONE;
  return now;
}
static void barrier(void) { printf("barrier %u %u\\n", REGISTER(COMMAND), REGISTER(STATUS)); }
static void busy_for(uint32_t time) { REGISTER(STATUS) = FRODO_STATUS_BUSY, idle_at = now + time; }
int main(void) {
  REGISTER(CAPABILITIES) = 1;
  frodo_device device = {(uintptr_t)registers, cycles, NULL, 1000000};
  frodo_request request = {0};
"""


@pytest.fixture
def on_host(root, tmp_path):
    def run(code):
        (tmp_path / "main.c").write_text(f"{BOARD}{code}}}")
        driver = root / "firmware/driver"
        subprocess.run(
            ["cc", f"-I{driver}", "main.c", driver / "frodo.c"], cwd=tmp_path, check=True
        )
        return subprocess.check_output([tmp_path / "a.out"], text=True).splitlines()

    return run


def test_the_ports_barrier_comes_before_start_and_after_done(on_host):
    shown = on_host(
        "device.barrier = barrier; frodo_start(&device, &request); busy_for(50);"
        "return frodo_wait(&device);"
    )
    assert shown == ["barrier 0 0", "barrier 1 2"]  # COMMAND, then STATUS


def test_zeroize_and_a_timeout_wait_for_the_burst_in_flight_but_not_for_ever(on_host):
    show = 'printf("%d ", {}); printf("%u\\n", REGISTER(STATUS) & FRODO_STATUS_BUSY);'
    shown = on_host(
        f"busy_for(500); {show.format('frodo_zeroize(&device)')}"
        f"busy_for(300000); {show.format('frodo_wait(&device)')}"
        f"busy_for(0); {show.format('frodo_zeroize(&device)')}"
    )
    assert shown == ["0 0", "17 0", "17 1"]  # 17 is FRODO_TIMED_OUT


@pytest.mark.parametrize(
    ("compiler", "instruction"),
    [
        (["riscv64-unknown-elf-gcc"], "fence iorw, iorw"),
        (["arm-none-eabi-gcc", "-mcpu=cortex-m4"], "dsb sy"),
    ],
)
def test_the_default_barrier_orders_device_registers_too(root, compiler, instruction):
    if not shutil.which(compiler[0]):
        pytest.skip(f"needs {compiler[0]}")
    command = [*compiler, "-ffreestanding", "-S", "-o-", root / "firmware/driver/frodo.c"]
    assert instruction in subprocess.check_output(command, text=True)
