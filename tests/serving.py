"""A folder served on loopback, and a browser page that notes whatever goes wrong."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def served(folder, policy=None):
    """`policy` is a Content-Security-Policy."""

    class Handler(SimpleHTTPRequestHandler):
        def end_headers(self):
            if policy:
                self.send_header("Content-Security-Policy", policy)
            super().end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def watched_page(browser, base, **options):
    """Fails on a script error, a failed request, or any request outside `base`, which is also blocked."""
    faults = []

    def block(route):
        faults.append(route.request.url)
        route.abort()

    with browser.new_context(**options) as context:
        page = context.new_page()
        page.route(lambda url: not url.startswith(base), block)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("response", lambda response: response.status < 400 or faults.append(response.url))
        yield page
    assert faults == []
