import subprocess

import pytest

from bench.services import BUDS

PATH = "/v1/admin/settings"
SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


def test_a_real_town_keeps_its_look_and_hides_the_inspector(serve, tmp_path):
    server = serve(admin_token="admin-secret")
    server.http.patch(PATH, json={"colour": "#123456"}, headers=server.admin)
    (tmp_path / "venues.csv").write_text("name,type\nPerlan,museum\n")
    subprocess.run([BUDS, "import", "venues.csv", "--replace"], cwd=tmp_path, check=True)
    town = server.http.get(PATH, headers=server.admin).json()
    assert (town["colour"], town["inspector"]) == ("#123456", False)
    assert server.http.patch(PATH, json={"inspector": True}, headers=server.admin).json()["inspector"]


@pytest.mark.parametrize(
    "change",
    [
        {"colour": "red;}body{display:none"},
        {"languages": []},
        {"languages": ["xx"]},
        {"timezone": "../Mars"},
        {"town": "x" * 101},
        {"town": None},
        {"contact": "a\x00b"},
        {"logo": "https://example.org/"},
    ],
)
def test_a_bad_setting_is_named(server, change):
    refusal = server.http.patch(PATH, json=change, headers=server.admin)
    assert refusal.status_code == 422
    assert refusal.json()["error"]["message"].startswith(*change)


@pytest.mark.parametrize(
    ("content", "status"),
    [(b"", 422), (b"<html>" + SVG + b"</html>", 422), (b"\x89PNG\r\n\x1a\n".ljust(2**19 + 1), 413)],
    ids=["empty", "a page", "too large"],
)
def test_only_a_small_image_is_a_logo(server, content, status):
    headers = server.admin | {"Content-Type": "image/png"}
    assert server.http.put(f"{PATH}/logo", content=content, headers=headers).status_code == status
