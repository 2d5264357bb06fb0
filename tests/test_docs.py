"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from buds.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)


def against(server, example):
    return example.replace("localhost:8000", f"127.0.0.1:{server.port}")


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/words.md"])
def test_the_curl_examples_are_answered(server, page):
    examples = [block for block in blocks(ROOT / page, "sh") if "curl" in block]
    output = subprocess.check_output(["sh", "-ec", against(server, "".join(examples))], text=True)
    assert '"act":' in output
    assert '"error"' not in output


@pytest.mark.parametrize(("page", "ending"), [("README.md", "?\n"), ("docs/api.md", "960001.\n")])
def test_the_python_examples_run(server, page, ending):
    [example] = blocks(ROOT / page, "python")
    output = subprocess.check_output([sys.executable, "-c", against(server, example)], text=True)
    assert output.startswith("Hello")
    assert output.endswith(ending)


def test_every_documented_command_and_option_exists():
    text = "\n".join(page.read_text() for page in PAGES).replace("\\\n", " ")
    lines = re.findall(
        r"(?:^|`)buds ((?:serve|import|export|chat|simulate|compare|train|evaluate)[^`\n]*)", text, re.M
    )
    assert len(lines) > 30
    for line in lines:
        command, words = get_command(app), shlex.split(line, comments=True)
        while words and hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], anchor
