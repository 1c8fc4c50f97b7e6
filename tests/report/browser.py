"""Headless Chromium, found on PATH or named by $CHROMIUM."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

QUIET = ["--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


def evaluate(page, expression, *, width):
    """The value of a JavaScript expression of `page`, the document of that file in a frame of that width."""
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not installed")
    # The report forbids scripts, so the question is asked from a page around it.
    frame = page.with_name("frame.html")
    frame.write_text(
        f"""<iframe src="{page.name}" style="width: {width}px; height: 800px; border: 0"></iframe>
        <output></output>
        <script>onload = () => {{
            const page = frames[0].document;
            page.querySelectorAll("details").forEach(each => each.open = true);
            document.querySelector("output").textContent = JSON.stringify({expression});
        }}</script>"""
    )
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    options = ["--headless", "--disable-gpu", "--allow-file-access-from-files", *QUIET, *as_root]
    command = [program, *options, f"--user-data-dir={page.parent / 'profile'}", "--dump-dom", frame.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=300).stdout
    return json.loads(html.unescape(re.search("<output>(.*)</output>", dom, re.DOTALL)[1]))
