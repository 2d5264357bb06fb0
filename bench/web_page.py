"""The web chat's size, and the time from a cold start of the page until an opener can be tapped.

python -m bench.web_page [OPTIONS OF buds serve]
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Playwright, sync_playwright

from bench.services import Server

LOADS = 7
# The headless shell draws no window of its own, and so opens a page for half the CPU.
CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium-headless-shell", "chromium", "chromium-browser"])), None
)
# Without these, Chromium calls home at every start.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
NETWORKS = {"loopback": (0, -1), "4G (50 ms, 10 Mbit/s)": (50, 1_250_000)}

_WATCH = """new MutationObserver(() => {
  if (document.querySelector("#suggestions button")) window.usable ??= performance.now();
}).observe(document, {childList: true, subtree: true})"""
_BYTES = "performance.getEntries().reduce((sum, entry) => sum + (entry.decodedBodySize ?? 0), 0)"


def launch(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, "--disable-gpu"])


def load(browser: Browser, url: str, latency: int, speed: int) -> tuple[float, int]:
    """Milliseconds and bytes, with an empty cache."""
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(_WATCH)
        devtools = context.new_cdp_session(page)
        conditions = {"latency": latency, "downloadThroughput": speed, "uploadThroughput": speed}
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", {"offline": False, **conditions})
        page.goto(url)
        page.locator("#suggestions button").first.wait_for()
        return page.evaluate("usable"), page.evaluate(_BYTES)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), *sys.argv[1:]) as server,
        sync_playwright() as playwright,
    ):
        browser = launch(playwright)
        for name, network in NETWORKS.items():
            times, sizes = zip(*[load(browser, server.url, *network) for _ in range(LOADS)], strict=True)
            print(f"{name}: {max(sizes) / 1000:.0f} kB, usable after {statistics.median(times):.0f} ms")


if __name__ == "__main__":
    main()
