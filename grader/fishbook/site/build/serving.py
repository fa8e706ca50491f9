"""Serve a site to this computer only."""

import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from fishbook.authoring import FishbookError, say

THIS_COMPUTER = "127.0.0.1"


class Handler(SimpleHTTPRequestHandler):
    # Windows's registry may call a script plain text, which a browser then refuses to run.
    extensions_map = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}

    def log_message(self, format: str, *arguments: object) -> None:
        """A line for each file would bury the address."""


class Server(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # there, it would let two servers take one port

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser that leaves in the middle of a file is no news."""


def server_for(folder: Path, port: int) -> Server:
    """It never takes another port by itself. A browser keeps work by address, so the work would seem to be gone."""
    try:
        return Server((THIS_COMPUTER, port), partial(Handler, directory=str(folder)))
    except OSError as error:
        wording = (
            "Port {port} cannot be used: {reason}. Is the site being served already? You can choose another with "
            "--port, but a browser keeps the work of each port apart."
        )
        raise FishbookError(say(wording, port=port, reason=str(error.strerror))) from error
