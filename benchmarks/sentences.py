"""The sentence judge's accuracy on outlets that it was not trained on, and the cost of analysis."""

import argparse
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from newsloom.domain import Article
from newsloom.kinds import TRAINED_LANGUAGES, Kind
from newsloom.models.text.analysis import analyse
from newsloom.models.text.judge import NEEDS, SentenceJudge, shipped_judge
from newsloom.models.text.sentences import split_sentences
from newsloom.training.run import TrainingRun
from newsloom.training.sentences.trainer import fit
from recipes.build import make_runtime
from recipes.data import Row
from recipes.sentences import labelled_articles, labelled_headlines, records

HELD_OUT = {
    *("nbcnews.com", "NBC News", "npr.org", "NPR", "DW", "latimes.com", "theguardian.com"),
    *("TechCrunch", "techcrunch.com", "法广", "联合早报", "美国之音", "ltn", "自由亚洲电台"),
}


def accuracy(
    judge: SentenceJudge, articles: list[Row], *, headlines: bool = False
) -> dict[str, float]:
    pairs = []
    for article in articles:
        text, title = ("", article["text"]) if headlines else (article["text"], article["title"])
        analysis = analyse(Article("", text, title), lambda _: judge)
        read = filter(None, [analysis.headline] if headlines else analysis.sentences)
        by_end = {sentence.span.end: sentence for sentence in read}
        # A label of what the splitter takes for two sentences says nothing of a trim.
        cuts = [start for start, _ in split_sentences(text, analysis.language)]
        for label in article["labels"]:
            true_start = label["start"] + label.get("trim", 0)
            is_parted = label["kind"] == "report" and any(
                true_start < n < label["end"] for n in cuts
            )
            if label["end"] in by_end and not is_parted:
                pairs.append((label, by_end[label["end"]]))
    reports = [(label, each) for label, each in pairs if label["kind"] == "report"]
    junk = [each for label, each in pairs if label["kind"] != "report"]
    trimmed = [(label, each) for label, each in reports if label["trim"]]
    figures = {
        "sentences": len(pairs),
        "junk": len(junk),
        "to trim": len(trimmed),
        "kind right": np.mean([label["kind"] == each.kind for label, each in pairs]),
        "reports kept": np.mean([each.kind == "report" for _, each in reports]),
        "trim right": np.mean([s.span.start == it["start"] + it["trim"] for it, s in trimmed]),
        "left whole": np.mean([s.span.start <= it["start"] for it, s in reports if not it["trim"]]),
    }
    if junk:
        figures["junk caught"] = np.mean([each.kind != "report" for each in junk])
    if "needs" in reports[0][0]:
        needs = np.array([NEEDS.index(label["needs"]) for label, _ in reports])
        given = np.array([each.needs for _, each in reports])
        worths = np.array([(label["worth"], each.worth) for label, each in reports])
        figures |= {
            "needs right": np.mean(given.argmax(axis=1) == needs),
            "needs nothing, AUC": roc_auc_score(needs == 0, given[:, 0]),
            "needs previous or more, AUC": roc_auc_score(needs >= 3, given[:, 3:].sum(axis=1)),
            "worth, correlation": np.corrcoef(worths.T)[0, 1],
        }
    return {name: round(float(value), 3) for name, value in figures.items()}


def milliseconds_per_thousand_chars(articles: list[Row]) -> float:
    started = time.process_time()
    for number, article in enumerate(articles):
        _ = analyse(Article(str(number), article["text"], article["title"])).sentences
    return 1e6 * (time.process_time() - started) / sum(len(each["text"]) for each in articles)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public data sets")
    data = parser.parse_args().data
    for language in TRAINED_LANGUAGES:
        run = TrainingRun(Kind.SENTENCES, "network", language, make_runtime())
        judge = SentenceJudge(fit(records(language, data, without=HELD_OUT), run))
        # The other labels were chosen for being hard, so they are no fair sample.
        articles = labelled_articles(language, data, ["sentences"])
        print(language, accuracy(judge, [each for each in articles if each["outlet"] in HELD_OUT]))
        titles = [each for each in labelled_headlines(language, data) if each["outlet"] in HELD_OUT]
        if titles:
            print(language, "headlines", accuracy(judge, titles, headlines=True))
        if unseen := labelled_articles(language, data, ["sentences-unseen"]):
            print(language, "unseen, shipped judge", accuracy(shipped_judge(language), unseen))
        full = [each for each in articles if each["set"].endswith("full_text")]
        print(language, f"{milliseconds_per_thousand_chars(full):.2f} ms per 1,000 characters")


if __name__ == "__main__":
    main()
