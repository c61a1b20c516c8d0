import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.samples import EXAMPLES

ROOT = EXAMPLES.parent


@pytest.mark.parametrize(("name", "shown"), [("http", "Northern Tern"), ("page", "<entry")])
def test_the_examples_run(busy, tmp_path, name, shown):
    text = (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
    script = "".join(re.findall(r"```sh\n(.*?)```", text, re.S))
    (tmp_path / "examples").symlink_to(EXAMPLES)
    programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    done = subprocess.run(
        ["bash", "-ec", script.replace("http://127.0.0.1:8000", busy.url)],
        env=busy.installation.environment(PATH=programs, no_proxy="*"),
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )

    assert done.returncode == 0, done.stderr
    assert shown in done.stdout
