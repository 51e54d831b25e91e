import http.client

import httpx
import pytest

from lookalike.web.requests import UPLOAD_LIMIT
from lookalike.web.server import _listen


def test_it_listens_on_loopback_alone():
    with _listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize("path", ["/", "/main.js", "/api/status", "/api/openapi.json"])
def test_every_request_needs_the_token_or_its_cookie(path, site):
    with httpx.Client(base_url=site.origin, trust_env=False) as stranger:
        assert stranger.get(path).status_code == 401
        assert stranger.get(path, params={"token": "é" + site.token}).status_code == 401
        cookie = stranger.get(site.address).headers["set-cookie"]
        assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
        assert stranger.get(path).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "pictures.example"},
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


def test_a_file_swapped_for_a_link_is_not_served(serve, folder, indexed, tmp_path):
    served = serve(folder, "--no-update")
    address = f"/api/pictures/{served.id_of('0.png')}/file"
    assert served.client.get(address).content == (folder / "0.png").read_bytes()
    (tmp_path / "secret.txt").write_text("secret")
    (folder / "0.png").unlink()
    (folder / "0.png").symlink_to(tmp_path / "secret.txt")
    assert served.client.get(address).status_code == 404


def test_a_file_is_never_active_content(site):
    headers = site.client.get(f"/api/pictures/{site.id_of('active.svg')}/file").headers
    assert headers["content-type"] == "application/octet-stream"
    assert headers["content-disposition"].startswith("attachment")
    assert headers["x-content-type-options"] == "nosniff"


def test_a_file_name_stays_text_in_a_header(site):
    headers = site.client.get(f"/api/pictures/{site.id_of('<img*')}/file").headers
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
