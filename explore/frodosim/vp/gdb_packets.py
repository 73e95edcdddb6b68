"""The framing of gdb's remote protocol: `$text#checksum`, acknowledgements, and Ctrl-C."""

import re
import select
import socket

MAX_PACKET_BYTES = 0x4000
_PACKET = re.compile(rb"\$([^$#]*)#([^$]{2})", re.DOTALL)


def frame(text: str) -> bytes:
    body = text.encode()
    return b"$%s#%02x" % (body, sum(body) % 256)


class Connection:
    """Raises ConnectionError once the debugger has gone."""

    def __init__(self, peer: socket.socket) -> None:
        self._peer = peer
        self._unread = b""

    def receive(self) -> str:
        while True:
            while not (match := _PACKET.search(self._unread)):
                self._fill()
            self._unread = self._unread[match.end() :]
            intact = match[2].lower() == b"%02x" % (sum(match[1]) % 256)
            self._peer.sendall(b"+" if intact else b"-")
            if intact:
                return match[1].decode("latin-1")

    def send(self, text: str) -> None:
        self._peer.sendall(frame(text))

    def is_interrupted(self) -> bool:
        """Whether Ctrl-C has been pressed in the debugger. Does not wait."""
        if select.select([self._peer], [], [], 0)[0]:
            self._fill()
        before, pressed, after = self._unread.partition(b"\x03")
        self._unread = before + after
        return bool(pressed)

    def _fill(self) -> None:
        if not (more := self._peer.recv(MAX_PACKET_BYTES)):
            raise ConnectionError
        self._unread = self._unread[-2 * MAX_PACKET_BYTES :] + more
