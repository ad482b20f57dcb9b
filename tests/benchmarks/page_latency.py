"""Timing the served page, by the browser's own clock."""

import sys
from pathlib import Path
from statistics import median

CLICK_AND_WAIT = """async (button) => {
    while (button.ariaDisabled) await new Promise(requestAnimationFrame);
    const began = performance.now();
    button.click();
    do await new Promise(requestAnimationFrame);
    while (document.getElementById("answer").ariaBusy === "true");
    return performance.now() - began;
}"""


def page_latency(_bench, change, address, buttons):
    sys.path.append(str(Path(__file__).parent.parent))
    from serving import chromium, served

    with served() as server, chromium() as browser:
        page = browser.new_page()
        page.goto(f"{server.url}#{address}")
        page.wait_for_selector("#answer[aria-busy=false]")
        page.wait_for_timeout(1000)  # as a reader would
        times = [page.get_by_role("button", name=name, exact=True).evaluate(CLICK_AND_WAIT) for name in buttons]
        assert not page.inner_text("#message")
    return [change, f"{median(times):.0f} ms", f"{max(times):.0f} ms"]
