"""Jobs that are claimed together, run by the real tasks in this process."""

from dataclasses import replace

import pytest
from sqlalchemy import select

from harness.samples import story
from newsloom.db.tables.jobs import DraftRow
from newsloom.domain import Options, Step
from newsloom.errors import ModelError
from newsloom.models.pipeline import FixedRegistry, Pipeline
from newsloom.models.text.facts import FactJudge
from newsloom.services.inputs import parse_inputs
from newsloom.tasks import grouping
from newsloom.tasks.context import WorkerContext
from newsloom.tasks.leased import run_step
from newsloom.workers.lanes import MODEL_STEPS
from tests.integration.queue.test_leases import let_time_pass


@pytest.fixture
def context(client, pipeline):
    made = WorkerContext(client.settings, "tester", steps=MODEL_STEPS)
    made.backend, made.pipeline = client.backend, pipeline
    return made


def lone(number):
    return {"id": f"lone-{number}", "documents": story(number)["documents"][:1]}


def submit(client, stories, **options):
    return [job.id for job in client.submit(stories, **options)]


def progress(client, ids):
    return [(job.state, job.step) for job in client.jobs.get_many(ids)]


def test_a_batch_goes_through_every_stage_at_once_and_each_stays_visible(client, context, pipeline):
    stories = [story(1), lone(2), story(3)]
    ids = submit(client, stories)

    assert not run_step(context, Step.EXTRACT, ids)

    plain = [pipeline.summarize(s.id, s.documents, Options()) for s in parse_inputs(stories)]
    assert client.wait(ids, timeout=0) == plain
    assert progress(client, ids) == [("done", "cohere")] * 3
    assert [each.stage for each in client.jobs.stages(ids[1])] == ["extract", "fuse", "cohere"]
    handovers = client.backend.database.read(lambda c: c.scalars(select(DraftRow.handover)).all())
    assert handovers == [None] * 9


def test_lone_articles_are_compared_ahead_and_not_again(client, context, pipeline, monkeypatch):
    # The judge remembers what it compared for the other database.
    town = client.backend.database.read(lambda connection: connection.dialect.name).title()
    sentences = [f"Crew {n} cleared road {n + 7} of mud in {town}." for n in range(12)]
    loose = [{"id": f"a{n}", "text": " ".join(sentences[n::2])} for n in range(2)]
    events = []

    def all_pairs(judge, texts, healthy=FactJudge._all_pairs):
        events.append("compare")
        return healthy(judge, texts)

    def run(stage, *rest, healthy=pipeline.run):
        events.append(stage)
        return healthy(stage, *rest)

    monkeypatch.setattr(FactJudge, "_all_pairs", all_pairs)
    monkeypatch.setattr(pipeline, "run", run)
    ids = submit(client, loose, grouping="each")

    run_step(context, Step.EXTRACT, ids)

    assert events[:4] == ["compare", "compare", "extract", "fuse"]
    plain = Pipeline(pipeline.runtime, FixedRegistry())
    expected = [plain.summarize(each.id, [each], Options()) for each in parse_inputs(loose)]
    assert client.wait(ids, timeout=0) == expected


def test_a_worker_runs_only_the_stages_whose_queues_it_serves(client, context):
    context.steps = (Step.EXTRACT, Step.FUSE)
    ids = submit(client, lone(1))

    assert not run_step(context, Step.EXTRACT, ids)

    assert progress(client, ids) == [("queued", "cohere")]
    assert client.backend.dispatcher.depth(Step.COHERE) == 1
    run_step(context, Step.COHERE, ids)
    assert "sector 1" in client.wait(ids, timeout=0)[0].text


def test_an_error_is_charged_to_its_own_stage_and_job(client, context, pipeline, monkeypatch):
    def run(stage, draft, articles, *rest, healthy=pipeline.run):
        if stage == "fuse" and articles[0].id == "1-0":
            raise ModelError("it broke")
        return healthy(stage, draft, articles, *rest)

    monkeypatch.setattr(pipeline, "run", run)
    ids = submit(client, [lone(1), lone(2)])

    assert run_step(context, Step.EXTRACT, ids)
    run_step(context, Step.FUSE, ids)

    assert progress(client, ids) == [("queued", "fuse"), ("done", "cohere")]
    assert client.jobs.get(ids[0]).error == "it broke"


def test_an_interactive_job_passes_a_grouping_that_has_begun(client, context, monkeypatch):
    monkeypatch.setitem(grouping.READ_AT_ONCE, "cpu", 2)
    loose = [document for number in range(3) for document in story(number)["documents"]]
    [job] = submit(client, loose)
    encoder = context.pipeline.runtime.encoder(client.settings.encoder)
    urgent, seen = [], []

    def encode(texts, healthy=encoder.encode):
        urgent.extend([] if urgent else submit(client, story("urgent"), interactive=True))
        seen.extend(state for state, _ in progress(client, urgent))
        return healthy(texts)

    monkeypatch.setattr(encoder, "encode", encode)
    run_step(context, Step.GROUP, [job])

    assert seen == ["queued", "done", "done"]
    assert client.jobs.get(job).state == "done"


def test_the_encoder_gets_the_articles_of_a_backlog_in_one_call(client, context, monkeypatch):
    encoder, sizes = context.pipeline.runtime.encoder(client.settings.encoder), []

    def encode(texts, healthy=encoder.encode):
        sizes.append(len(texts))
        return healthy(texts)

    monkeypatch.setattr(encoder, "encode", encode)
    ids = [job for number in range(6) for job in submit(client, lone(number)["documents"])]
    let_time_pass(client)

    run_step(context, Step.GROUP, ids[:1])

    assert sizes == [6]
    assert progress(client, ids) == [("done", "group")] * 6


def test_messages_are_filled_by_articles_and_the_last_ones_less(client, monkeypatch):
    [ready] = parse_inputs(story(0))
    documents = [replace(ready.documents[0], id=f"a{n}") for n in range(20)]
    sent = []
    monkeypatch.setattr(client.backend.dispatcher, "send", lambda _, ids: sent.append(len(ids)))

    client.submit(replace(ready, id=f"s{n}", documents=tuple(documents)) for n in range(40))
    client.submit(map(lone, range(200)))

    assert sent[:14] == [4] * 7 + [3, 3, 2, 1, 1, 1, 1]
    assert sent[14:] == [25] * 5 + [19, 16, 16, 16, 8]
