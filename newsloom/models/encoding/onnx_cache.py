"""ONNX graphs, exported once and shared by every process on the host."""

import hashlib
import logging
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import onnxruntime
from filelock import FileLock

from newsloom.errors import ModelError

log = logging.getLogger(__name__)
# The exit status of an export whose last line of output is a message for the user.
EXPLAINED = 3


def cached_export(cache: Path, model: str, version: str, write: Callable[[Path], None]) -> Path:
    """The folder that `write` fills. It appears whole or not at all, and is made only once."""
    identity = [model, version, onnxruntime.__version__]
    if Path(model).is_dir():
        files = sorted(path for path in Path(model).resolve().rglob("*") if path.is_file())
        identity += [f"{path} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in files]
    digest = hashlib.sha256("\n".join(identity).encode()).hexdigest()[:16]
    label = re.sub(r"[^\w-]", "-", Path(model).name)[:60]
    folder = cache / f"{label}-{digest}"
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():
                log.info("Downloading and preparing %s (once)", model)
                partial = folder.with_suffix(".partial")
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                write(partial)
                partial.rename(folder)
    return folder


def run_export(module: str, *arguments: str | Path) -> None:
    """Export in a process of its own, so that torch's memory is not the worker's for life."""
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    quiet = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=quiet)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        if done.returncode != EXPLAINED:
            cause = f"cannot prepare {arguments[0]} for ONNX Runtime: {cause or 'it was killed'}"
        raise ModelError(cause)


def open_session(graph: Path) -> onnxruntime.InferenceSession:
    """A session that computes on its caller's thread. Sentences, not layers, run in parallel."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(graph), options, ["CPUExecutionProvider"])
