"""Exported models, made once and shared by every process on the host."""

import hashlib
import logging
import os
import re
import shutil
import subprocess
import sys
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from filelock import FileLock

from newsloom.errors import HostError, ModelError
from newsloom.models.runtime.pretrained import REVISIONS, locate
from newsloom.watchdog import off_the_clock

if TYPE_CHECKING:
    import onnxruntime

log = logging.getLogger(__name__)
# A command shows these on its progress bar.
progress = logging.getLogger("newsloom.progress")
_PROGRESS_SECONDS = 0.25
# The exit statuses of an export whose last line of output is a message for the user.
EXPLAINED = {ModelError: 3, HostError: 4}
_CHECKSUM = "checksum"
Result = TypeVar("Result")


def cached_export(
    cache: Path, model: str, version: str, write: Callable[[Path], None], part: str = "encoder"
) -> Path:
    """The folder that `write` fills. It appears whole or not at all, and is made only once.

    A folder whose files have changed since is damaged, and is made again.
    """
    folder = export_folder(cache, model, version)
    if _is_whole(folder):
        return folder
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with off_the_clock(), FileLock(folder.with_suffix(".lock")):
            if not _is_whole(folder):
                if folder.exists():
                    log.warning("%s is damaged, and is made again", folder)
                log.info("Downloading and preparing the %s of %s (once)", part, model)
                _replace(folder, write)
    except OSError as error:
        raise HostError(
            f"cannot write to the cache {cache} ({error.strerror}); set NEWSLOOM_CACHE to a "
            "folder with room"
        ) from error
    return folder


def export_folder(cache: Path, model: str, version: str) -> Path:
    identity = [model, version, metadata.version("onnxruntime"), REVISIONS.get(model, "")]
    if Path(model).is_dir():
        files = sorted(path for path in Path(model).resolve().rglob("*") if path.is_file())
        identity += [f"{path} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in files]
    digest = hashlib.sha256("\n".join(identity).encode()).hexdigest()[:16]
    label = re.sub(r"[^\w-]", "-", Path(model).name)[:60]
    return cache / f"{label}-{digest}"


def _replace(folder: Path, write: Callable[[Path], None]) -> None:
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    write(partial)
    (partial / _CHECKSUM).write_bytes(_checksum(partial))
    shutil.rmtree(folder, ignore_errors=True)
    partial.rename(folder)


def _is_whole(folder: Path) -> bool:
    try:
        return (folder / _CHECKSUM).read_bytes() == _checksum(folder)
    except OSError:
        return False


def _checksum(folder: Path) -> bytes:
    """CRC-32, which finds accidents and is quick enough for every start."""
    crc = 0
    for path in sorted(each for each in folder.iterdir() if each.name != _CHECKSUM):
        with path.open("rb") as file:
            while block := file.read(2**20):
                crc = zlib.crc32(block, crc)
    return b"%08x" % crc


def run_export(module: str, model: str, folder: Path) -> None:
    """Export in a process of its own, so that torch's memory is not the worker's for life."""
    command = [sys.executable, "-P", "-m", module, model, str(folder)]
    quiet = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}

    def export() -> "subprocess.CompletedProcess[str]":
        locate(model)  # Here, so that a host without the files finds out before it loads torch.
        return subprocess.run(command, capture_output=True, text=True, errors="replace", env=quiet)

    if (done := _showing_progress(export)).returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        for kind, status in EXPLAINED.items():
            if done.returncode == status:
                raise kind(cause)
        cause = f"cannot prepare {model} for ONNX Runtime: {cause or 'it was killed'}"
        raise (HostError if model in REVISIONS else ModelError)(cause)


def _showing_progress(work: Callable[[], Result]) -> Result:
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        while not wait([running], _PROGRESS_SECONDS).done:
            progress.debug("%s", _activity())
    progress.debug("")
    return running.result()


def _activity() -> str:
    from huggingface_hub.constants import HF_HUB_CACHE

    with suppress(FileNotFoundError):  # A download is renamed when it ends.
        arriving = Path(HF_HUB_CACHE).glob("*/blobs/*.incomplete")
        if size := sum(path.stat().st_size for path in arriving):
            return f"Downloading a model: {size // 10**6} MB"
    return "Preparing a model"


def open_session(graph: Path | bytes) -> "onnxruntime.InferenceSession":
    """A session that computes on its caller's thread. Sentences, not layers, run in parallel."""
    import onnxruntime  # Producers read word vectors from this cache, and load no model library.

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    # On a CPU the fused sum and normalisation takes five times as long as the two apart.
    return onnxruntime.InferenceSession(
        graph, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
