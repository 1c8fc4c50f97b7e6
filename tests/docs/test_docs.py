"""The docs' examples run, their commands parse, and their links and ids lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from verify.claims.loading import load_claims
from verify.cli.main import parse

ROOT = Path(__file__).parents[2]
PAGES = {
    str(path.relative_to(ROOT)): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


def blocks(language, text):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands(page):
    """The calls of loo-verify in a page's code blocks, less synopses."""
    text = "".join(blocks("(?:sh|bash|console|text|yaml)", page)).replace("\\\n", "")
    lines = re.findall(r"^(?:\$ | *- run: )?loo-verify (.*)", text, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines if not re.search(r"[\[({]|\.\.\.", line)]


def succeeds(*arguments, folder):
    run = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if blocks("python", text)])
def test_python_examples_run(page, tmp_path):
    """Claims in them get their expected verdicts, and tests in them pass."""
    for number, source in enumerate(blocks("python", PAGES[page])):
        named = re.match(r"# (\w+\.py)", source)
        example = tmp_path / (named[1] if named else f"example_{number}.py")
        example.write_text(source, encoding="utf-8")
        if re.search(r"^(def )?test_", source, re.MULTILINE):
            succeeds("-m", "pytest", example.name, folder=tmp_path)
        elif re.search(r'^@\w+\(\s*"[a-z]+/', source, re.MULTILINE):
            succeeds("-m", "verify", "check", "--claims", example.name, "--jobs", "1", folder=tmp_path)
        else:
            succeeds(example.name, folder=tmp_path)


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if commands(text)])
def test_commands_parse(page):
    for arguments in commands(PAGES[page]):
        assert callable(parse(arguments).run)


def test_links_lead_to_files():
    links = [(page, to) for page, text in PAGES.items() for to in re.findall(r"\]\(([\w./-]+)[#)]", text)]
    assert len(links) > 20
    assert [(page, to) for page, to in links if not ((ROOT / page).parent / to).exists()] == []


def test_ids_name_bundled_claims():
    ids = [claim.id for claim in load_claims()]
    named = {id for text in PAGES.values() for id in re.findall(r"[` ]((?:mlsa|alo)/[\w./-]*\w)", text)}
    assert len(named) > 10
    assert [id for id in named if not any(known.startswith(id) for known in ids)] == []


def test_readme_commands_work_in_an_empty_folder(tmp_path):
    for source in blocks("python", PAGES["README.md"]):
        if named := re.match(r"# (\w+\.py)", source):
            (tmp_path / named[1]).write_text(source, encoding="utf-8")
    rows = [f"{k % 7},{k * k % 11},{k % 7 + k % 3}" for k in range(40)]
    (tmp_path / "table.csv").write_text("\n".join(["a,b,y", *rows]))
    # The full check has a tox environment of its own.
    calls = [arguments for arguments in commands(PAGES["README.md"]) if arguments != ["check"]]
    assert {arguments[0] for arguments in calls} == {"list", "check", "show", "replay", "audit", "data"}
    for arguments in calls:
        succeeds("-m", "verify", *arguments, folder=tmp_path)
