import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from fracturebook.data import downloads
from fracturebook.errors import InputError, RunError

CONTENT = b"a,b\n1,2\n" * 1000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"/cut": CONTENT[:100], "/altered": CONTENT[::-1]}.get(self.path, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{http.server_port}"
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


@pytest.mark.parametrize(("path", "cause"), [("altered", "checksum"), ("cut", "was cut"), ("gone", "404")])
def test_a_bad_download_leaves_nothing_and_spares_the_others(server, list_files, path, cause):
    list_files(f"{server}/{path}", f"{server}/good")
    with pytest.raises(RunError, match=rf"\ACould not fetch toy/0.csv: .*{cause}.*\Z"):
        downloads.fetch()
    assert cached() == ["1.csv"]


@pytest.mark.parametrize("listening", [False, True], ids=["refused", "silent"])
def test_no_network_is_one_message(list_files, monkeypatch, listening):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads, "PATIENCE_SECONDS", 0.2)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        list_files(*[f"http://127.0.0.1:{port.getsockname()[1]}/"] * 3)
        with pytest.raises(RunError, match=r"\A.*and 2 more: the server could not be reached.*\Z"):
            downloads.fetch()
    assert cached() == []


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
