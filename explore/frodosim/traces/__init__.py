"""Waveforms, Perfetto traces and timeline pictures of what the model recorded.

Fill a `signals.Trace` with operations, each at its offset, and with any other signals; then
`writing.write_trace` it. Nothing is imported here, since numpy would slow every `frodosim run`.
"""
