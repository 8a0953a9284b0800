import hashlib
import os
import socket
import ssl
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests

from fracturebook.data import downloads
from fracturebook.errors import InputError, RunError

CONTENT = b"a,b\n1,2\n" * 1000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        """A path names a fault. With `?once`, only its first request meets it."""
        fault, _, once = self.path.partition("?")
        if once and self.path in self.server.asked:
            fault = "/good"
        self.server.asked.append(self.path)
        if fault == "/silent":
            self.server.finished.wait()
        if fault in ("/silent", "/dropped"):
            return
        self.send_response({"/gone": 404, "/busy": 503}.get(fault, 200))
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        bodies = {"/good": CONTENT, "/altered": CONTENT[::-1]}
        self.wfile.write(bodies.get(fault, CONTENT[:100]))
        if fault == "/stalled":
            self.server.finished.wait()

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(downloads, "PATIENCE_SECONDS", 0.3)
    monkeypatch.setattr(downloads, "BACK_OFF_SECONDS", 0)


@pytest.fixture
def asked():
    return []


@pytest.fixture
def server(monkeypatch, asked):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        http.asked = asked
        http.finished = threading.Event()
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.finished.set()
        http.shutdown()


@pytest.fixture
def list_files(monkeypatch):
    def install(*urls):
        digest = hashlib.sha256(CONTENT).hexdigest()
        sources = [downloads.Source("toy", f"toy/{n}.csv", url, digest) for n, url in enumerate(urls)]
        monkeypatch.setattr(downloads, "catalogue", lambda: sources)

    return install


def cached():
    return [path.name for path in downloads.cache_folder().rglob("*") if path.is_file()]


def test_a_download_is_checked_and_a_damaged_copy_replaced(server, list_files):
    list_files(f"{server}/good")
    downloads.fetch()
    downloads.locate("toy/0.csv").write_bytes(b"damaged")
    assert downloads.present() == []
    with pytest.raises(InputError, match="fracturebook fetch"):
        downloads.locate("toy/0.csv")
    downloads.fetch()
    assert downloads.locate("toy/0.csv").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("path", "cause"),
    [("altered", "checksum"), ("cut", "was cut"), ("gone", "404"), ("stalled", "stalled"), ("silent", "reached")],
)
def test_a_bad_download_leaves_nothing_and_spares_the_others(server, list_files, path, cause):
    list_files(f"{server}/{path}", f"{server}/good")
    with pytest.raises(RunError, match=rf"\ACould not fetch toy/0.csv: .*{cause}.*\Z"):
        downloads.fetch()
    assert cached() == ["1.csv"]


@pytest.mark.parametrize("listening", [False, True], ids=["refused", "silent"])
def test_no_network_is_one_message(list_files, monkeypatch, listening):
    tried = []
    retrieve = downloads._retrieve
    monkeypatch.setattr(downloads, "_retrieve", lambda *arguments: tried.append(1) or retrieve(*arguments))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        list_files(*[f"http://127.0.0.1:{port.getsockname()[1]}/"] * 60)
        with pytest.raises(RunError, match=r"\A.*and 59 more: the server could not be reached.*\Z"):
            downloads.fetch()
    assert cached() == []
    assert len(tried) == downloads.ATTEMPTS


@pytest.mark.parametrize("fault", ["altered", "cut", "busy", "stalled", "silent", "dropped"])
def test_a_passing_fault_is_retried(server, list_files, fault):
    list_files(f"{server}/{fault}?once")
    downloads.fetch()
    assert downloads.present() == ["toy"]


def test_only_what_may_yet_come_is_asked_for_again(server, list_files, asked):
    list_files(f"{server}/gone", f"{server}/busy", f"{server}/good")
    with pytest.raises(RunError, match=r"404.*\n.*503"):
        downloads.fetch()
    assert asked == ["/gone", "/busy", "/good", "/busy", "/busy"]


def test_a_certificate_error_is_named(list_files, monkeypatch):
    def distrust(*_, **__):
        raise requests.exceptions.SSLError(ssl.SSLCertVerificationError(1, "[SSL: CERTIFICATE_VERIFY_FAILED] failed"))

    monkeypatch.setattr(requests, "get", distrust)
    list_files(*["https://127.0.0.1/"] * 5)
    with pytest.raises(RunError, match=r"\A.*and 4 more: the server's certificate.*REQUESTS_CA_BUNDLE.*\Z"):
        downloads.fetch()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no umask")
@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o007, 0o660)])
def test_saved_files_follow_the_umask(server, list_files, umask, mode):
    list_files(f"{server}/good")
    before = os.umask(umask)
    try:
        downloads.fetch()
    finally:
        os.umask(before)
    assert downloads.locate("toy/0.csv").stat().st_mode & 0o777 == mode


def test_copying_from_a_folder(list_files, tmp_path):
    list_files("unused", "unused")
    (tmp_path / "mirror/toy").mkdir(parents=True)
    (tmp_path / "mirror/toy/0.csv").write_bytes(CONTENT)
    with pytest.raises(RunError, match=r"toy/1\.csv: it is not in that folder"):
        downloads.fetch(tmp_path / "mirror")
    assert cached() == ["0.csv"]


def test_the_catalogue_pins_a_commit_and_a_checksum():
    for source in downloads.catalogue():
        assert len(source.url.split("/")[5]) == 40
        assert len(bytes.fromhex(source.sha256)) == 32
