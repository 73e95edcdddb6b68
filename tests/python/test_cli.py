"""What holds for every command: messages, statuses, start-up, limits and Ctrl-C."""

import re
import resource
import signal
import subprocess
import sys

import pytest

from frodosim.cli import COMMANDS
from frodosim.cli.printing import format_table

FRODOSIM = [sys.executable, "-m", "frodosim"]
MEMORY_CAP = 512 << 20


def test_the_version_has_its_section_of_the_changelog(cli, root):
    newest = re.search(r"(?m)^## (\S+)", (root / "CHANGELOG.md").read_text())[1]
    assert cli("--version").out == f"frodosim {newest}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_json(cli, capfd, command):
    assert f"  {command} " in cli("--help").out
    with pytest.raises(SystemExit, match="0"):
        cli(command, "--help")
    assert "--json" in capfd.readouterr().out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("shwo", "Did you mean show?"),
        ("show", "required: DESIGN"),
        ("show dls26-t17", "Did you mean dls26-t16?"),
        ("show gone.toml --json", "no design file gone.toml"),
        ("show dls26-t16 --set lanes", "KEY=VALUE"),
        ("show dls26-t16 --set matrix.lane=3", "Did you mean matrix.lanes?"),
        ("show dls26-t16 --set matrix.lanes=513", "512"),
        ("show dls26-t16 --set matrix.lanes=", "matrix.lanes"),
        ("kat dls26-t16 --parameter-set FrodoKEM-641-AES", "Did you mean FrodoKEM-640-AES?"),
        ("kat dls26-t16 --cuont 3", "Did you mean --count?"),
        ("kat dls26-t16 --count 0", "1 or more"),
        ("kat dls26-t16 --count 101", "1 to 100"),
        ("kat dls26-t16 --check .", "is a directory"),
        ("bench fast", "unknown benchmark"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, line, message):
    status, out, err = cli(*line.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_table_aligns_numbers_and_disarms_control_characters():
    assert format_table(["name", "cycles"], [("\x1b[2Ja\nb", 1234567), ("c", 8)]).split("\n") == [
        "name           cycles",
        "──────────  ─────────",
        "\\x1b[2Ja b  1,234,567",
        "c                   8",
    ]


def test_a_run_imports_nothing_heavy():
    script = (
        "import sys, frodosim.cli; frodosim.cli.main(['run', 'dls26-t16']);"
        "sys.exit(' '.join({'pydantic', 'pandas', 'matplotlib'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_closed_pipe_is_no_traceback():
    with subprocess.Popen([*FRODOSIM, "designs"], stdout=-1, stderr=-1) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_ctrl_c_stops_a_long_run_and_leaves_no_file(tmp_path):
    line = [*FRODOSIM, "kat", "dls26-t16", "--resolution", "cycle", "--out", tmp_path]
    with subprocess.Popen(
        line,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert "/1,200" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("frodosim: interrupted.\n", 130)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("command", "content", "message"),
    [
        ("show", None, "limit of 1 MiB"),
        ("show", lambda: "a = " + "[" * 200_000, "nested too deeply"),
        ("show", lambda: "a." * 400_000 + "a = 1", "more than 16 parts"),
        ("show", lambda: "a = " + "9" * 900_000, "not valid TOML"),
        ("kat dls26-t16 --check", None, "limit of 64 MiB"),
        ("kat dls26-t16 --check", lambda: "#\n" * 2_000_000, "limit of 1,000,000 lines"),
        ("kat dls26-t16 --check", lambda: "count = 0\n" * 20_000, "limit of 10,000 records"),
        ("kat dls26-t16 --check", lambda: "seed = " + "00 " * 20_000_000, "longer than"),
    ],
)
def test_a_file_past_a_limit_is_refused_under_a_cap_on_memory(tmp_path, command, content, message):
    path = tmp_path / "large"
    with path.open("w") as file:
        file.write(content()) if content else file.truncate(8 << 30)
    done = subprocess.run(
        [*FRODOSIM, *command.split(), path],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
    )
    path.unlink()
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.parametrize(
    "words",
    [
        "run array-t32",
        "equations array-t32",
        "compare array-t32 array-t64",
        "serve array-t32 --rate=10 --requests=100",
        "rtl array-t32 --out=ip --bus=axi",
        "vp kem --design=array-t32",
    ],
)
def test_a_design_that_lacks_the_usual_set_runs_its_own(cli, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = cli(*words.split(), "--set=supports.parameter_sets=eFrodoKEM-640-AES")
    assert ran.status == 0 and "eFrodoKEM-640-AES" in ran.out.replace("=[eFrodoKEM-640-AES]", "")
