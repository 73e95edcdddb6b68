"""The C header, the model's table and the docs page all follow from the SystemRDL file."""

import runpy


def test_the_generated_files_are_current(root):
    made = runpy.run_path(str(root / "tools" / "generate_registers.py"))["generate"]()
    stale = [path.name for path, text in made.items() if path.read_text() != text]
    assert len(made) == 3
    assert stale == [], "run: python tools/generate_registers.py"
