"""Stands between the program and the store, and breaks connections on request."""

import contextlib
import hashlib
import http.client
import http.server
import threading
import time
import typing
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
        # A long response comes in 40 pieces, with so many seconds between them.
        self.pause: float = 0
        # Part 2 is refused, while part 1 takes two seconds.
        self.refuses_part_2: bool = False
        self.parts_in_flight: int = 0
        self.aborts_in_flight: int = 0
        # It is called when the store has answered a GET.
        self.after_get: typing.Callable[[], object] = lambda: None
        self.ranges: list[str] = []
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
        if self.command == "DELETE":
            proxy.aborts_in_flight += proxy.parts_in_flight
        if proxy.refuses_part_2 and query.get("partNumber") == ["1"]:
            proxy.parts_in_flight += 1
            time.sleep(2)
            proxy.parts_in_flight -= 1
        if proxy.refuses_part_2 and is_part_2:
            time.sleep(0.5)
            return self.send_error(403)
        store = http.client.HTTPConnection("127.0.0.1", proxy.store_port)
        store.request(self.command, self.path, body, dict(self.headers))
        response = store.getresponse()
        answer = response.read()
        store.close()
        if self.command == "GET":
            proxy.ranges.append(self.headers["Range"])
            proxy.after_get()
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
        step = len(answer) // 40 + 1 if len(answer) > 50_000 else 50_000
        with contextlib.suppress(ConnectionError):
            for start in range(0, len(answer), step):
                time.sleep(proxy.pause if start else 0)
                self.wfile.write(answer[start : start + step])

    do_GET = do_PUT = do_POST = do_DELETE = forward

    def log_message(self, format: str, *args: object) -> None:
        """Keeps the tests' output short."""
