from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import select

from newsloom import Client
from newsloom.artifact import shipped
from newsloom.db import analyses
from newsloom.db.tables.stories import AnalysisRow, ArticleRow
from newsloom.domain import Options
from newsloom.kinds import Kind
from newsloom.models.pipeline import FixedRegistry, Pipeline
from newsloom.models.text import analysis
from newsloom.services.inputs import parse_inputs
from newsloom.services.moving import copy_database
from tests.integration.monitoring.news import FACTORY, FERRY, FERRY_AGAIN, article, ready
from tests.integration.operations.records import let_pass


@pytest.fixture
def restart(monkeypatch):
    """Forgets what this process has read, and returns the list of the texts that it reads next."""
    read, split = [], analysis.split_sentences
    monkeypatch.setattr(
        analysis, "split_sentences", lambda text, *rest: read.append(text) or split(text, *rest)
    )

    def forget():
        analysis._analysis.cache_clear()
        read.clear()
        return read

    return forget


def analysed(client):
    query = select(ArticleRow.id, AnalysisRow.content).outerjoin_from(AnalysisRow, ArticleRow)
    return dict(client.backend.database.read(lambda c: c.execute(query).all()))


@pytest.mark.parametrize("listed", [True, False])
def test_the_stages_do_not_read_what_grouping_has_read(newsroom, client, restart, listed):
    long = f"{FERRY} {' '.join(f'Tug {n} stood by all night.' for n in range(80))}"
    read = restart()
    [job] = client.submit([article("a", long), article("b", FACTORY)], listed=listed)
    made = newsroom.run(job.id)
    assert sorted(read) == [long, FACTORY]

    read = restart()
    newsroom.work()

    assert len(client.wait(made, timeout=0)) == 2
    assert read == []


def test_a_new_version_or_a_view_reads_only_the_newcomer(newsroom, pipeline, restart):
    newsroom.summarize(ready("ferry", FERRY, title="Ferry runs aground"))
    longer = ready("ferry", FERRY, FERRY_AGAIN, title="Ferry runs aground")

    read = restart()
    [summary] = newsroom.summarize(longer)
    assert read == [FERRY_AGAIN]
    read = restart()
    [view] = newsroom.summarize(longer, words=30)
    assert read == []

    restart()
    [story] = parse_inputs([longer])
    assert summary == pipeline.summarize("ferry", story.documents, Options())
    assert view == pipeline.summarize("ferry", story.documents, Options(words=30))


def test_an_analysis_goes_with_its_article_and_a_late_one_is_dropped(newsroom, client):
    newsroom.summarize([ready("ferry", FERRY), ready("factory", FACTORY)])
    revisions = newsroom.database.read(lambda c: c.scalars(select(AnalysisRow.revision)).all())

    client.articles.delete("ferry-0")
    newsroom.database.write(analyses.store, dict.fromkeys(revisions, b"late"))
    assert analysed(client) == {"factory-0": b"late"}

    let_pass(client, timedelta(days=30))
    client.prune(timedelta(days=7))
    assert analysed(client) == {}


def test_a_takedown_leaves_no_revisions_analysis_in_a_table_or_a_file(newsroom, client, settings):
    newsroom.summarize([article("a", FERRY), article("b", FACTORY)])
    first = analysed(client)
    newsroom.summarize([article("a", f"{FERRY} {FERRY_AGAIN}")], replace=True)
    contents = newsroom.database.read(lambda c: set(c.scalars(select(AnalysisRow.content))))
    gone = contents - {first["b"]}
    assert len(gone) == 2

    client.articles.delete("a")

    assert analysed(client) == {"b": first["b"]}
    on_disk = b"".join(path.read_bytes() for path in settings.home.glob("newsloom.db*"))
    assert settings.database_url or first["b"][-64:] in on_disk
    assert not any(content[-64:] in on_disk for content in gone)


def test_other_weights_under_the_same_card_read_the_article_again(newsroom, client, restart):
    """As they are after retraining, or in a release that ships another judge."""
    story, judge = ready("ferry", FERRY, FERRY_AGAIN), shipped(Kind.SENTENCES, "network", "en")
    newsroom.summarize(story)
    before = analysed(client)
    other = replace(judge, arrays=judge.arrays | {"worth.bias": judge.arrays["worth.bias"][::-1]})
    newsroom.context.pipeline = Pipeline(newsroom.context.pipeline.runtime, FixedRegistry(other))

    read = restart()
    newsroom.summarize(story, words=30)

    assert sorted(read) == sorted([FERRY, FERRY_AGAIN])
    assert all(content != before[id] for id, content in analysed(client).items())
    read = restart()
    newsroom.summarize(story, words=40)
    assert read == []


def test_a_copy_of_the_database_keeps_the_analyses(newsroom, client, settings, tmp_path):
    newsroom.summarize(ready("ferry", FERRY, FERRY_AGAIN))
    url = f"sqlite:///{tmp_path / 'copy.db'}"

    assert copy_database(client.backend, url)["analyses"] == 2

    with Client(settings.model_copy(update={"database_url": url})) as copy:
        assert analysed(copy) == analysed(client)
