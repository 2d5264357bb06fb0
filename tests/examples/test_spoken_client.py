import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CLIENT = Path(__file__).parents[2] / "examples/spoken_client.py"


def test_a_wav_file_reaches_the_server_as_an_n_best_list(server, tmp_path):
    pytest.importorskip("pocketsphinx", reason="pocketsphinx is not installed")
    if not (shutil.which("espeak-ng") and shutil.which("sox")):
        pytest.skip("espeak-ng and sox are not installed")
    files = []
    for number, text in enumerate(["i want greek food in the east", "what is the phone number"]):
        files.append(tmp_path / f"{number}.wav")
        subprocess.run(
            ["espeak-ng", "-v", "en-us", "-s", "150", "-w", tmp_path / "raw.wav", text], check=True
        )
        subprocess.run(
            ["sox", "-R", tmp_path / "raw.wav", "-r", "16000", files[-1], "pad", "0.2"], check=True
        )
    command = [sys.executable, CLIENT, "--url", server.url, *files]
    answer = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[-1]
    [venue, *_] = server.http.get("/v1/venues?food=greek&area=east").json()["venues"]
    assert venue["name"] in answer and "phone number" in answer
