"""Who gets in, and what is served."""

import http.client
import re
import shlex
import shutil
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import psutil
import pytest
from browsing import HOSTILE, button, cards
from platforms import needs_links
from playwright.sync_api import expect

from lookalike.web.uploads import UPLOAD_LIMIT


def test_it_listens_on_loopback_alone(site):
    sockets = [x for each in site.processes() for x in each.net_connections()]
    assert {x.laddr.ip for x in sockets if x.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


@pytest.mark.parametrize("path", ["", "main.js", "api/status", "api/openapi.json"])
def test_every_request_needs_the_token_or_the_cookie_with_its_path(path, site):
    with httpx.Client(base_url=site.origin, trust_env=False) as stranger:
        assert stranger.get(path).status_code == 401
        assert stranger.get(path, params={"token": "é" + site.token}).status_code == 401
        assert stranger.get(path, params={"token": site.token}).status_code == 200
        welcome = stranger.get(site.address, headers={"Sec-Fetch-Dest": "document"})
        home, cookie = welcome.headers["location"], welcome.headers["set-cookie"]
        assert "HttpOnly" in cookie and site.token not in cookie + home
        assert stranger.get(home + path).status_code == 200
        assert stranger.get(path, headers={"Cookie": cookie.split(";")[0]}).status_code == 401
        stranger.cookies.clear()
        assert stranger.get(home + path).status_code == 401


def test_another_port_is_sent_no_cookie(site, browser):
    seen = []

    class Neighbour(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(str(self.headers))
            self.send_error(404)

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Neighbour) as other,
        browser.new_context() as context,
    ):
        threading.Thread(target=other.serve_forever, daemon=True).start()
        context.add_cookies([{"name": "lookalike-8765", "value": site.token, "url": site.origin}])
        page = context.new_page()
        page.goto(site.address)
        expect(cards(page).first).to_be_visible()
        assert site.token not in page.url
        page.goto(f"http://127.0.0.1:{other.server_port}/api/status")
        other.shutdown()
    assert seen and "cookie" not in "".join(seen).lower()


def test_a_tunnel_on_another_port_gets_in_but_opens_no_file_manager(site):
    tunnel = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert site.get("status")["can_reveal"]
    assert site.client.get("/api/status", headers=tunnel).json()["can_reveal"] is False
    reveal = f"/api/pictures/{site.id_of('scene.png')}/reveal"
    assert site.client.post(reveal, headers=tunnel).status_code == 403


@pytest.fixture
def tls(tmp_path, lacking):
    """The options for a certificate that is made by the manual's own command."""
    if not shutil.which("openssl"):
        lacking("openssl is not on PATH")
    manual = (Path(__file__).parents[2] / "docs" / "web.md").read_text(encoding="utf-8")
    command = re.search("^openssl .*", manual.replace("\\\n", ""), re.MULTILINE)[0]
    command = command.replace("192.168.1.20", "127.0.0.1")
    subprocess.run(shlex.split(command), cwd=tmp_path, check=True, capture_output=True)
    return "--certificate", tmp_path / "certificate.pem", "--key", tmp_path / "key.pem"


def test_beyond_loopback_it_does_not_start_without_a_usable_certificate(folder, tls, run):
    for options, reason in {
        (): "needs --certificate and --key",
        tls[:2]: "go together",
        (*tls[:3], folder / "0.png"): "must be a PEM certificate",
        (*tls[:3], folder / "absent"): "cannot read",
    }.items():
        result = run("serve", folder, "--no-browser", "--host", "0.0.0.0", *options, status=1)
        assert reason in " ".join(result.stderr.split())


def test_beyond_loopback_files_move_only_if_allowed(folder, indexed, tls, serve, visit):
    shutil.copy(folder / "0.png", folder / "copy.png")
    trusting = ssl.create_default_context(cafile=tls[1])
    options = folder, "--host", "0.0.0.0", *tls
    served = serve(*options, verify=trusting).wait_for(7)
    assert served.address.startswith("https://")
    assert served.client.get("/api/status", headers={"Host": "nas.example:8765"}).is_success
    assert served.client.get("/api/status", headers={"Authorization": ""}).status_code == 401
    assert served.post(f"pictures/{served.id_of('1.png')}/reveal").status_code == 403
    assert served.post("clean/apply", id=served.post("clean/plan").json()["id"]).status_code == 403
    assert served.post("clean/restore").status_code == 403
    page = visit(served, ignore_https_errors=True)
    cards(page).first.click()
    expect(button(page, "Download")).to_be_visible()
    expect(button(page, "Show in folder")).to_have_count(0)
    assert [cookie["secure"] for cookie in page.context.cookies()] == [True]
    assert len(list(folder.glob("*.png"))) == 7
    served = serve(*options, "--allow-changes", verify=trusting)
    assert served.post("clean/apply", id=served.post("clean/plan").json()["id"]).is_success
    assert len(list(folder.glob("*.png"))) == 6


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "pictures.example"},
        {"Host": "127.0.0.1.pictures.example"},
        {"Origin": "http://pictures.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_foreign_hosts_and_origins_are_refused_even_with_the_token(headers, site):
    assert site.client.get("/api/status", headers=headers).status_code == 403


def test_only_indexed_files_are_served(site, indexed):
    other = indexed.pictures()[0]
    content = site.id_of("scene.png").partition("-")[0]
    for id in (other.id, content, f"{content}-000000000000", "9" * 30, "..%2Fscene.png"):
        assert site.client.get(f"/api/pictures/{id}/file").status_code == 404
    assert site.client.get("/%2e%2e/guard.py").status_code == 404


@needs_links
def test_a_file_swapped_for_a_link_is_not_served(serve, folder, indexed, tmp_path):
    served = serve(folder, "--no-update")
    address = f"/api/pictures/{served.id_of('0.png')}/file"
    assert served.client.get(address).content == (folder / "0.png").read_bytes()
    (tmp_path / "secret.txt").write_text("secret")
    (folder / "0.png").unlink()
    (folder / "0.png").symlink_to(tmp_path / "secret.txt")
    assert served.client.get(address).status_code == 404
    assert served.client.get(address.replace("/file", "/view")).status_code == 404


def test_a_file_is_never_active_content(site):
    headers = site.client.get(f"/api/pictures/{site.id_of('active.svg')}/file").headers
    assert headers["content-type"] == "application/octet-stream"
    assert headers["content-disposition"].startswith("attachment")
    assert headers["x-content-type-options"] == "nosniff"


def test_a_file_name_stays_text_in_a_header(site):
    headers = site.client.get(f"/api/pictures/{site.id_of(HOSTILE)}/file").headers
    assert not set('<>"') & set(headers["content-disposition"])


def test_a_large_upload_is_refused_before_it_is_sent(site):
    connection = http.client.HTTPConnection(site.origin.removeprefix("http://"), timeout=30)
    headers = {"Content-Length": UPLOAD_LIMIT + 1}
    connection.request("POST", f"/api/search?token={site.token}", headers=headers)
    assert connection.getresponse().status == 413
    connection.close()


def test_a_large_upload_of_unstated_length_is_refused(site):
    chunks = (bytes(1 << 20) for _ in range(UPLOAD_LIMIT // (1 << 20) + 1))
    assert site.client.post("/api/search", content=chunks).status_code == 413
