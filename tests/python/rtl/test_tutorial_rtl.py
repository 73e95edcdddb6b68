"""The RTL tutorial, run as its reader would: each quoted output is what the last command said."""

import re
import shlex
import subprocess

import pytest

pytestmark = pytest.mark.full


def blocks(page):
    return re.findall(r"```(\w*)\n(.*?)```", page.read_text(), re.DOTALL)


def test_the_tutorial_leads_from_a_design_file_to_the_bug(cli, root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    statuses, said = [], ""
    for kind, block in blocks(root / "docs/tutorial-rtl.md"):
        if kind == "toml":
            (tmp_path / "mine.toml").write_text(block)
        elif kind == "text":
            assert " ".join(block.split()) in " ".join(said.split())
        else:
            for line in block.splitlines():
                if line.startswith("./run "):
                    ran = cli(*shlex.split(line)[1:])
                    statuses.append(ran.status)
                    said = ran.out + ran.err
                else:
                    subprocess.run(line, shell=True, check=True)
    assert statuses == [0, 0, 1, 0, 0, 0, 1, 0]


def test_the_python_on_the_reference_page_runs(root):
    [example] = (block for kind, block in blocks(root / "docs/rtl.md") if kind == "python")
    exec(example, {})
