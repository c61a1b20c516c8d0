"""Loose articles become stories, and each story that changed gets a job."""

from sqlalchemy import Connection

from newsloom.db import articles, intake, jobs, members
from newsloom.db.leases import Claim
from newsloom.db.members import Membership
from newsloom.domain import Ticket, story_id_for
from newsloom.models.stories import group_articles
from newsloom.tasks.leased import Store
from newsloom.tasks.workshop import Workshop


def group(workshop: Workshop, claim: Claim) -> Store:
    loose = workshop.backend.database.read(articles.load, claim.payload["revisions"])
    stories = [
        Membership(
            story_id_for(article.id for article in story),
            tuple(map(articles.revision_of, story)),
            sources=len({article.text for article in story}),
        )
        for story in group_articles(loose, workshop.pipeline.runtime)
    ]

    def store(connection: Connection) -> list[Ticket]:
        saved = members.save(connection, stories, live=claim.payload["live"])
        accepted = intake.add_summaries(connection, saved, intake.Order.from_payload(claim.payload))
        jobs.set_result(connection, claim.job, {"jobs": accepted.jobs})
        return accepted.tickets

    return store
