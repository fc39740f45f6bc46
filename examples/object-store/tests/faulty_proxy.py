"""Stands between the program and the store, and breaks connections on request."""

import hashlib
import http.client
import http.server
import threading
import urllib.parse


class Proxy(http.server.ThreadingHTTPServer):
    def __init__(self, store_port: int) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.store_port: int = store_port
        # How many more times to cut a long response, to cut part 2, and to lose the answer to part 2.
        self.responses_to_cut: int = 0
        self.parts_to_cut: int = 0
        self.answers_to_lose: int = 0
        # The hash of each copy of part 2 that reached the store.
        self.copies: list[bytes] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(http.server.BaseHTTPRequestHandler):
    """It speaks HTTP/1.0, so the connection closes when a method returns."""

    server: Proxy

    def forward(self) -> None:
        proxy = self.server
        query = urllib.parse.parse_qs(urllib.parse.urlsplit(self.path).query)
        is_part_2 = query.get("partNumber") == ["2"]
        length = int(self.headers.get("Content-Length", 0))
        if is_part_2 and proxy.parts_to_cut:
            proxy.parts_to_cut -= 1
            self.rfile.read(length // 2)
            return
        body = self.rfile.read(length)
        if len(body) < length:
            return
        store = http.client.HTTPConnection("127.0.0.1", proxy.store_port)
        store.request(self.command, self.path, body, dict(self.headers))
        response = store.getresponse()
        answer = response.read()
        store.close()
        if is_part_2:
            proxy.copies.append(hashlib.sha256(body).digest())
            if proxy.answers_to_lose:
                proxy.answers_to_lose -= 1
                return
        self.send_response_only(response.status)
        for name, value in response.getheaders():
            if name.lower() not in ("connection", "content-length", "transfer-encoding"):
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        if len(answer) > 50_000 and proxy.responses_to_cut:
            proxy.responses_to_cut -= 1
            answer = answer[: len(answer) // 2]
        self.wfile.write(answer)

    do_GET = do_PUT = do_POST = do_DELETE = forward

    def log_message(self, format: str, *args: object) -> None:
        """Keeps the tests' output short."""
