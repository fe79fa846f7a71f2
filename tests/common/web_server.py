"""A static web server on loopback, which can be made to misbehave."""

import ssl
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        with suppress(OSError):  # The client has given up.
            (self.server.answer or SimpleHTTPRequestHandler.do_GET)(self)

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder, certificate=None):
    """Yields a server with `url` and `requests`. Set `answer` to a function of the handler."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        if certificate:
            certificate.configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.url = f"http{'s' if certificate else ''}://127.0.0.1:{server.server_port}/"
        server.requests, server.answer = [], None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
