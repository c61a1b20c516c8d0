import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness.installation import COMMAND
from harness.samples import EXAMPLES
from newsloom.settings import Settings
from tests.integration.http.serving import serving

ROOT = EXAMPLES.parent
PAGES = {
    path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
}
INTERPRETERS = {"sh": ["bash", "-ec"], "python": [sys.executable, "-c"]}
SCRIPTS = [
    pytest.param(command, script, id=f"{path.stem}-{language}")
    for path, text in sorted(PAGES.items())
    for language, command in INTERPRETERS.items()
    if (script := "".join(re.findall(rf"```{language}\n(.*?)```", text, re.S)))
]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("docs")) as served:
        served.installation.start("worker", "--queues", "extract,fuse,cohere,group")
        yield served


@pytest.mark.parametrize(("command", "script"), SCRIPTS)
def test_the_examples_run(served, tmp_path, command, script):
    if "curl " in script and not shutil.which("curl"):
        pytest.skip("curl is not installed")
    (tmp_path / "examples").symlink_to(EXAMPLES)
    programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    done = subprocess.run(
        [*command, script.replace("http://127.0.0.1:8000", served.url)],
        env=served.installation.environment(PATH=programs, no_proxy="127.0.0.1"),
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )

    assert done.returncode == 0, done.stderr
    assert done.stdout or len(list(tmp_path.iterdir())) > 1


def test_the_readme_shows_what_the_examples_give(served):
    blocks = re.findall(r"```text\n(.*?)```", PAGES[ROOT / "README.md"], re.S)
    [shown] = (block for block in blocks if "[1]" in block)

    printed = subprocess.check_output(
        [*COMMAND, "summarize", EXAMPLES], env=served.installation.environment(), encoding="utf-8"
    )

    for story in shown.strip().split("\n\n"):
        assert story in printed
        assert "[2]" in story


def test_every_link_leads_somewhere():
    for path, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text):
            target = (path.parent / file).resolve() if file else path
            assert target.exists(), f"{path.name} links to {file}"
            headings = re.findall(r"^#+ (.*)", PAGES.get(target, "").lower(), re.M)
            anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
            assert not anchor or anchor in anchors, f"{path.name} links to {file}#{anchor}"


def test_every_setting_is_documented():
    listed = re.findall(r"^\| `NEWSLOOM_(\w+)`", PAGES[ROOT / "docs/configuration.md"], re.M)

    assert sorted(listed) == sorted(name.upper() for name in Settings.model_fields)
