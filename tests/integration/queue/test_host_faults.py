"""A fault of the host is reported, and costs no job an attempt."""

import errno
import json
import shutil
import socket
from pathlib import Path

import pytest

from harness.installation import Installation, eventually, free_port
from harness.samples import POISON, SPAWN, story
from newsloom.db import presence
from newsloom.domain import Step
from newsloom.errors import HostError, UnavailableError
from newsloom.tasks.context import WorkerContext
from newsloom.tasks.leased import run_step

STAGES = "extract,fuse,cohere"


def fault_of(installation):
    return next((each.fault for each in installation.client.workers() if each.fault), None)


def state_of(client, job):
    found = client.jobs.get(job.id)
    return found.state, found.attempts


def test_a_worker_without_its_models_claims_nothing_until_it_has_them(tmp_path, runtime):
    runtime.encoder(runtime.english_encoder)
    no_hub = {
        "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}",
        "HF_HUB_CACHE": str(tmp_path / "hub"),
    }
    with Installation(tmp_path, cache=tmp_path / "cache", max_attempts=1) as installation:
        client = installation.client
        [job] = client.submit(story(1))
        installation.start("worker", "--queues", STAGES, **no_hub)
        eventually(lambda: fault_of(installation))

        health = installation.run("health", "--worker", check=False)
        assert health.returncode == 1
        assert runtime.english_encoder in health.stderr
        assert state_of(client, job) == ("queued", 0)

        for export in runtime.cache.glob(f"{Path(runtime.english_encoder).name}-*/"):
            shutil.copytree(export, tmp_path / "cache" / export.name)
        assert "sector 1" in client.wait(job, 120)[0].text
        client.check_health(worker_on=socket.gethostname())


def test_a_gpu_that_torch_cannot_use_costs_no_job(installation, tmp_path, monkeypatch):
    tool = tmp_path / "nvidia-smi"
    tool.write_text("#!/bin/sh\necho 63\n")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    # Only the card's processes group, while the CPU's would summarise a ready story.
    [job] = installation.client.submit(story(1)["documents"])

    installation.start("worker", "--queues", "extract,group", "--gpus", "all")

    assert "cannot use the GPU" in eventually(lambda: fault_of(installation))
    assert "cannot use the GPU" in installation.run("status").stdout
    assert state_of(installation.client, job) == ("queued", 0)


def test_a_cuda_error_replaces_the_process_and_only_a_repeat_is_charged(tmp_path):
    with Installation(tmp_path, max_attempts=1) as installation:
        client = installation.client
        bad, good = client.submit([story(1, "POISON-CUDA"), story(2)])
        worker = installation.start("worker", "--queues", STAGES, **POISON)

        assert "sector 2" in client.wait(good, 120)[0].text
        eventually(lambda: state_of(client, bad) == ("failed", 1))

    entries = [json.loads(line) for line in worker.log.read_text().splitlines() if line[:1] == "{"]
    assert len({each["pid"] for each in entries if "CUDA error" in each["message"]}) == 2


@pytest.mark.parametrize(
    "fault",
    [HostError("no model"), OSError(errno.ENOSPC, "no room"), ImportError("no library")],
    ids=repr,
)
def test_a_fault_that_a_job_meets_hands_it_back_with_the_cause(client, fault, monkeypatch):
    def run(batch, claim):
        raise fault

    monkeypatch.setattr("newsloom.tasks.stages.Stages.run", run)
    context = WorkerContext(client.settings.model_copy(update={"max_attempts": 1}), "cpu@here")
    context.backend = client.backend
    worker = presence.Worker(context.name, "here", 1, "cpu", 1, ["extract"])
    client.backend.database.write(presence.report, [context.name], [worker])
    [job] = client.submit(story(1), interactive=True)

    run_step(context, Step.EXTRACT, [job.id])
    client.backend.database.write(presence.report, [context.name], [worker])

    assert state_of(client, job) == ("queued", 0)
    assert str(fault) in client.jobs.get(job.id).error
    with pytest.raises(UnavailableError, match=f"cpu@here cannot work: .*{fault.args[-1]}"):
        client.check_health(worker_on="here")


def test_jobs_run_where_processes_are_spawned_as_on_macos(installation):
    path = installation.write("in.jsonl", [story(1)])
    [printed] = installation.records("summarize", path, **SPAWN)
    worker = installation.start("worker", "--queues", STAGES, **SPAWN)
    jobs = installation.client.submit(story(2))

    assert "sector 1" in printed["text"]
    assert "sector 2" in installation.client.wait(jobs, 120)[0].text
    assert json.dumps({"job": jobs[0].id})[1:-1] in worker.log.read_text()
