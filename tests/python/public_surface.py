"""Describes what a program that follows the manual can rely on in the frodosim that is installed.

`python public_surface.py DOCS FOLDER`, under a release and with the released manuals, writes its
folder of tests/stored.
"""

import contextlib
import importlib
import inspect
import io
import json
import pickle
import re
import sys
import tempfile
from pathlib import Path

import frodosim
from frodosim import checked, cli

MODULES = ["", ".checked", ".costs", ".equations", ".kat", ".regress", ".rtl", ".serve", ".vp"]
# The manual uses these words, but of something else.
NOT_SHOWN = {"Cost.devices", "Cost.leakage_w", "Cost.size", "Design.core"}
SET = "--parameter-set=FrodoKEM-640-AES"
SPEC = 'parameter_sets = "FrodoKEM-640-AES"\noperations = "encaps"\naxes.matrix.lanes = [32, 64]'
COMMAND_LINES = [
    "designs",
    "show dls26-t16",
    f"run dls26-t64 {SET}",
    f"run dls26-t64 {SET} --operation=decaps --technology=nangate45 --out=keys",
    f"run hokg18 {SET}",
    f"kat dls26-t64 {SET} --count=1 --out=. && kat dls26-t64 --check=FrodoKEM-640-AES.rsp",
    f"equations dls26-t16 {SET}",
    f"regress --design=dls26-t16 {SET}",
    f"compare dls26-t32 dls26-t64 {SET}",
    "sweep spec.toml --out=swept --jobs=1",
    "reproduce hokg18 --out=reproduced",
    "study adders --out=studied --jobs=1",
    f"vp kem {SET}",
    f"sensitivity dls26-t64 {SET} --operation=keygen",
    "serve dls26-t64 --rate=500 --requests=200",
]


def arguments(function):
    """As written in a `def`, without types, and with `=` for a default."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        "*" * (each.kind is each.KEYWORD_ONLY) + each.name + "=" * (each.default is not each.empty)
        for each in parameters
        if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    ]


def shown_words(docs):
    """Every word that the manual sets as code."""
    manual = "".join(page.read_text() for page in docs.glob("*.md"))
    code = " ".join(re.findall(r"(?s)```.*?```|`[^`\n]+`", manual))
    return set(re.findall(r"\w+", code))


def python_names(shown):
    """Each name of an `__all__` that is shown, and each such member of it, with its arguments."""
    found = {}
    for suffix in MODULES:
        module = importlib.import_module(f"frodosim{suffix}")
        for name in sorted(shown & {*module.__all__}):
            value, address = getattr(module, name), f"frodosim{suffix}:{name}"
            is_made_by_users = name in ("Accelerator", "Peripheral", "Recording")
            found[address] = arguments(value) if is_made_by_users or name.islower() else None
            for member in sorted(shown & {*vars(value)}) if inspect.isclass(value) else ():
                if not member.startswith("_") and f"{name}.{member}" not in NOT_SHOWN:
                    found[f"{address}.{member}"] = arguments(getattr(value, member))
    return found


def printed(*words):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.suppress(SystemExit):
        assert cli.main(words) == 0
    return out.getvalue()


def flags(command):
    usage = printed(command, "--help").partition("\n\n")[0]
    return sorted(set(re.findall(r"--[\w-]+", usage)))


def key_paths(value, above=""):
    if isinstance(value, dict):
        inner = (key_paths(each, f"{above}/{key}") for key, each in value.items())
        return {f"{above}/{key}" for key in value}.union(*inner)
    return set().union(*(key_paths(v, above) for v in value)) if isinstance(value, list) else set()


def output_keys(command_line):
    """The keys of its JSON and the columns of its tables. Run it in an empty folder."""
    Path("spec.toml").write_text(SPEC)
    keys = set()
    for words in map(str.split, command_line.split("&&")):
        keys |= key_paths(json.loads(printed(*words, "--json")))
    for table in Path().rglob("*.csv"):
        keys |= {f"{table}:{name}" for name in table.read_text().partition("\n")[0].split(",")}
    return sorted(keys)


def words_of(key):
    """Those of a JSON key's path, or of a column's name."""
    return set(re.findall(r"\w+", key.rpartition(".csv:")[2]))


def store(docs, folder):
    shown, outputs = shown_words(docs), {}
    for line in COMMAND_LINES:
        with tempfile.TemporaryDirectory() as empty, contextlib.chdir(empty):
            outputs[line] = [k for k in output_keys(line) if shown >= words_of(k)]
    commands = {command: flags(command) for command in cli.COMMANDS}
    surface = {"python": python_names(shown), "flags": commands, "outputs": outputs}
    sections = (
        f'"{part}": {{\n' + ",\n".join(json.dumps({k: v})[1:-1] for k, v in rows.items()) + "\n}"
        for part, rows in surface.items()
    )
    (folder / "surface.json").write_text("{" + ",\n".join(sections) + "}\n")
    design = frodosim.load_design("dls26-t64", {"aes.feed": "streaming"})
    accelerator = frodosim.Accelerator(design, "FrodoKEM-640-AES")
    result = checked.run_checked(design, "FrodoKEM-640-AES")["decaps"]
    for name, value in {"design": design, "accelerator": accelerator, "result": result}.items():
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(value))


if __name__ == "__main__":
    store(*(Path(each).resolve() for each in sys.argv[1:]))
