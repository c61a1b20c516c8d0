"""The code that a GPU runs, on torch's `--device`, with a backlog of small jobs in one process."""

from functools import partial
from statistics import median
from time import perf_counter, sleep
from unittest.mock import patch

from benchmarks.workers import fresh_installation, read_articles, work_here, worker_here
from newsloom.db.portable import batches
from newsloom.models.extraction.baselines import ETSDG_ENCODER
from newsloom.tasks.grouping import READ_AT_ONCE

_ARTICLES_A_POLL = 10
# Longer than a job must wait before a worker takes it along with another.
_BACKLOG_SECONDS = 2.1
# Half precision is very slow on a CPU.
_PEER_TEXTS = {"cpu": 40, "cuda": 10_000}


def under_a_backlog(chosen):
    teasers = read_articles(chosen.data, "days/en_us_feeds")[:610]
    openings = read_articles(chosen.data, "headlines/en")[:65]
    openings = [{"id": each["id"], "text": each["text"][:500]} for each in openings]
    as_on_a_card = patch.dict(READ_AT_ONCE, cpu=READ_AT_ONCE["cuda"])
    with as_on_a_card, fresh_installation(chosen.servers, burst_seconds=0) as installation:
        context, submit = worker_here(installation), installation.client.submit
        backlogs = {
            "Polls of ten teasers": (
                context.settings.encoder,
                [
                    partial(submit, poll, replace=True)
                    for poll in batches(teasers, _ARTICLES_A_POLL)
                ],
            ),
            "Short articles by `etsdg`": (
                ETSDG_ENCODER,
                [
                    partial(submit, each, grouping="each", listed=False, method="etsdg")
                    for each in openings
                ],
            ),
        }
        for name, (model, submissions) in backlogs.items():
            encoder = _timed_encoder(model, chosen)
            context.pipeline.runtime.encoders[model] = encoder
            submissions[0]()
            work_here(context)
            encoder.calls.clear()
            for each in submissions[1:]:
                each()
            sleep(_BACKLOG_SECONDS)
            started = perf_counter()
            work_here(context)
            seconds, encoding = perf_counter() - started, sum(s for _, s in encoder.calls)
            texts = [text for batch, _ in encoder.calls for text in batch]
            yield {
                "backlog": name,
                "median batch": median(len(batch) for batch, _ in encoder.calls),
                "share of time in the encoder": encoding / seconds,
                "texts a second": len(texts) / encoding,
                "sentence-transformers in half precision": _peer_speed(model, texts, chosen.device),
            }


def _timed_encoder(model, chosen):
    import torch

    from newsloom.models.runtime.torch_encoder import TorchEncoder

    class Timed(TorchEncoder):
        def __init__(self):
            self.calls = []
            super().__init__(model, chosen.device)

        def _embed(self, texts):
            started = perf_counter()
            vectors = super()._embed(texts)
            self.calls.append((texts, perf_counter() - started))
            return vectors

    torch.set_num_threads(chosen.cores)
    return Timed()


def _peer_speed(model, texts, device):
    from sentence_transformers import SentenceTransformer

    from newsloom.models.runtime.pretrained import load_pretrained

    peer = load_pretrained(model, partial(SentenceTransformer, device=device)).half()
    sample = texts[:: 1 + len(texts) // _PEER_TEXTS[device]]
    peer.encode(sample[:2])
    started = perf_counter()
    peer.encode(sample)
    return len(sample) / (perf_counter() - started)
