"""The published figures, their reproduction, and the studies that go past them."""
