"""First use of a hub name, against a stand-in for the hub on this machine."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

COMMIT = "c" * 40
PROGRAM = """
from sayso.records.errors import VerifierUnavailableError
from sayso_verifiers.model import ModelChoice
choice = ModelChoice("owner/tiny", precision="float32")
try:
    print(choice.fingerprint, choice.load().judge([("a", "b")]))
except VerifierUnavailableError as error:
    print(error)
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        files, name = self.server.files, self.path.rpartition("/")[2]
        if self.server.status != 200:
            body = b"{}"
        elif "/resolve/" in self.path:
            body = files[name]
        elif "/tree/" in self.path:
            listing = [{"type": "file", "path": path, "size": len(files[path]), "oid": "0"} for path in files]
            body = json.dumps(listing).encode()
        else:
            body = json.dumps({"id": "owner/tiny", "sha": COMMIT}).encode()
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(folder, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {file.name: file.read_bytes() for file in folder.iterdir()}
        server.requests, server.status = [], 200
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")} | {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
            "no_proxy": "127.0.0.1",
        }
        command = [sys.executable, "-c", PROGRAM]
        server.use = lambda command=command: subprocess.run(
            command, env=environment, capture_output=True, text=True, check=True
        )
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_model_is_downloaded_once_and_then_needs_no_network(hub):
    hub.files["pytorch_model.bin"] = b"not wanted"
    first = hub.use()
    assert "Judgement(" in first.stdout
    assert "Downloading owner/tiny" in first.stderr
    assert all("owner/tiny" in path and ".bin" not in path for path in hub.requests)
    hub.requests.clear()
    second = hub.use()
    assert (second.stdout, second.stderr, hub.requests) == (first.stdout, "", [])


def test_after_prepare_a_check_needs_no_network_and_builds_nothing(hub, cache, pytestconfig):
    def sayso(*arguments):
        return hub.use([sys.executable, "-m", "sayso", *arguments, "--model", "owner/tiny"])

    assert "is ready" in sayso("prepare").stdout
    built = {file: file.stat().st_mtime_ns for file in cache.rglob("*.onnx*")}
    hub.requests.clear()
    example = pytestconfig.rootpath / "examples" / "transcript.json"
    report = json.loads(sayso("check", example, "--json", "--fail-on", "never").stdout)
    assert (hub.requests, report["self_evaluation"]["verifier"]["id"]) == ([], "local")
    assert built and built == {file: file.stat().st_mtime_ns for file in cache.rglob("*.onnx*")}


def test_a_failed_download_says_why_and_what_to_do(hub):
    hub.status = 404
    message = hub.use().stdout
    assert all(part in message for part in ("download failed", "404", "--verifier rules", "--model FOLDER"))
