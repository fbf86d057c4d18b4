"""Fails if a page logs an error, fetches anything or scrolls sideways, at desktop, tablet or phone width.

Chromium is driven over its debugging pipe, so this needs no package and opens no port. Before the pages it opens one
faulty page for each check, and fails if the fault goes unseen.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

Message = dict[str, Any]

WIDTHS = (1280, 768, 390, 320)
SECONDS_A_PAGE = 120

FAULTY_PAGES = {
    "console error": "<script>console.error('on purpose')</script>",
    "request": "<img src='missing.png'>",
    "scrolls sideways": "<details><summary>More</summary><div style='width:500px'>Too wide for a phone</div></details>",
}

# Whatever is folded away must fit too.
OVERFLOW = """
    document.querySelectorAll('details').forEach(fold => fold.open = true);
    document.documentElement.scrollWidth - document.documentElement.clientWidth
"""


class Browser:
    """One end of the DevTools protocol."""

    def __init__(self, commands: BinaryIO, replies: BinaryIO) -> None:
        self.commands, self.replies = commands, replies
        self.unread = b""
        self.sent = 0
        self.events: list[Message] = []

    def receive(self) -> Message:
        while b"\0" not in self.unread:
            more = self.replies.read(1 << 16)
            if not more:
                sys.exit("Chromium stopped before it had answered")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message: Message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, tab: str | None = None, **params: object) -> Message:
        self.sent += 1
        command = {"id": self.sent, "method": method, "params": params} | ({"sessionId": tab} if tab else {})
        self.commands.write(json.dumps(command).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.sent:
            pass
        if "error" in reply:
            sys.exit(f"Chromium refused {method}: {reply['error']}")
        result: Message = reply["result"]
        return result

    @contextmanager
    def open(self, page: Path, width: int) -> Iterator[str]:
        """A new tab with the page loaded. It is offline, so a request is seen but goes nowhere."""
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        tab = self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable", tab)
        self.call("Network.emulateNetworkConditions", tab, offline=True, latency=0, downloadThroughput=0, uploadThroughput=0)
        self.call("Emulation.setDeviceMetricsOverride", tab, width=width, height=900, deviceScaleFactor=1, mobile=False)
        self.events.clear()
        self.call("Page.navigate", tab, url=page.resolve().as_uri())
        while not any(event["method"] == "Page.loadEventFired" for event in self.events):
            self.receive()
        yield tab
        self.call("Target.closeTarget", targetId=target)


@contextmanager
def chromium(profile: Path) -> Iterator[Browser]:
    (theirs_to_read, commands), (replies, theirs_to_write) = os.pipe(), os.pipe()
    flags = ["--headless", "--remote-debugging-pipe", f"--user-data-dir={profile}", "--hide-scrollbars", "--disable-gpu"]
    flags += ["--no-first-run", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    flags += ["--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"]
    # Chromium will not start as root with its sandbox on.
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    # It reads commands from descriptor 3 and writes to 4.
    launch = f'exec chromium "$@" 3<&{theirs_to_read} 4>&{theirs_to_write}'
    process = subprocess.Popen(
        ["bash", "-c", launch, "chromium", *flags], pass_fds=(theirs_to_read, theirs_to_write), stderr=subprocess.DEVNULL
    )
    os.close(theirs_to_read)
    os.close(theirs_to_write)
    # Closing the pipe tells it to quit.
    with process, open(commands, "wb", buffering=0) as writer, open(replies, "rb", buffering=0) as reader:
        yield Browser(writer, reader)


def fault_in(event: Message, address: str) -> str | None:
    method, details = event["method"], event["params"]
    if method == "Network.requestWillBeSent":
        url = details["request"]["url"]
        return None if url == address or url.startswith("data:") else f"request for {url}"
    if method == "Runtime.consoleAPICalled" and details["type"] in ("error", "assert", "warning"):
        return f"console error: {[argument.get('value') for argument in details['args']]}"
    if method == "Runtime.exceptionThrown":
        return f"console error: {details['exceptionDetails']['text']}"
    if method == "Log.entryAdded" and details["entry"]["level"] in ("error", "warning"):
        return f"console error: {details['entry']['text']}"
    return None


def faults(browser: Browser, page: Path) -> list[str]:
    signal.alarm(SECONDS_A_PAGE)
    found: list[str | None] = []
    for width in WIDTHS:
        with browser.open(page, width) as tab:
            overflow = browser.call("Runtime.evaluate", tab, expression=OVERFLOW)["result"]["value"]
            found.append(f"scrolls sideways by {overflow} pixels at a width of {width}" if overflow > 0 else None)
            found += [fault_in(event, page.resolve().as_uri()) for event in browser.events]
    return [fault for fault in dict.fromkeys(found) if fault]


def main(pages: list[Path]) -> int:
    for page in pages:
        if not page.is_file():
            sys.exit(f"there is no page {page}: `reports/remake` makes the reports")
    failed = 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, chromium(Path(scratch, "profile")) as browser:
        for kind, markup in FAULTY_PAGES.items():
            faulty = Path(scratch, "faulty.html")
            faulty.write_text(f"<!DOCTYPE html>{markup}")
            if not any(fault.startswith(kind) for fault in faults(browser, faulty)):
                sys.exit(f"this check is broken: it missed a page with the fault '{kind}'")
        for page in pages:
            found = faults(browser, page)
            failed += bool(found)
            print(f"{os.path.relpath(page)}: {'FAILED' if found else 'ok'}", *found, sep="\n  ")
    print(f"browser: {len(pages) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main([Path(argument) for argument in sys.argv[1:]]))
