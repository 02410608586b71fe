"""An HTTP server that records what it is sent."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        receiver.requests.append((body, dict(self.headers)))
        if receiver.drips:
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\nslow: ")
                while not receiver.stopped.wait(0.1):
                    self.wfile.write(b"x")
            return
        self.send_response(receiver.statuses.pop(0) if receiver.statuses else 200)
        self.send_header("location", receiver.location)
        self.send_header("content-length", str(len(receiver.page)))
        self.end_headers()
        self.wfile.write(receiver.page)

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """Answers with each of `statuses`, then with 200. One that `drips` never finishes its headers."""

    def __init__(self, host="127.0.0.1", port=0, statuses=(), location="/", drips=False, page=b""):
        super().__init__((host, port), Handler)
        self.statuses, self.location, self.drips, self.page = list(statuses), location, drips, page
        self.requests, self.connections, self.stopped = [], 0, threading.Event()
        self.url = f"http://{host}:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def verify_request(self, *_):
        self.connections += 1
        return True

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()
