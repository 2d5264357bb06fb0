import socket
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("client", ["http_client.py", "websocket_client.py"])
def test_both_take_the_address_as_a_browser_shows_it(server, client):
    command = [sys.executable, EXAMPLES / client, f"{server.url}/"]
    assert "Goodbye" in subprocess.check_output(command, input="bye\n", text=True)


def test_the_http_client_sends_again_when_the_connection_drops():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(10)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with subprocess.Popen([sys.executable, EXAMPLES / "http_client.py", url]) as client:
            try:
                for _ in range(2):
                    with listener.accept()[0] as connection:
                        assert connection.recv(1024).startswith(b"POST /v1/sessions ")
            finally:
                client.kill()
