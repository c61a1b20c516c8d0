from copy import copy
from dataclasses import fields

import numpy as np
import pytest

from newsloom.domain import Article
from newsloom.models.text import stored_analysis
from newsloom.models.text.analysis import Analysis
from newsloom.models.text.judge import shipped_judge
from newsloom.models.text.stored_analysis import pack_analysis, restore_analysis

ARTICLES = {
    "en": Article(
        "a",
        'By Ann Lee\nHALDEN (AP) — Dockers ended their  strike today.\n\n"We won. We are glad," '
        "their leader said.\nSubscribe to our newsletter",
        "Strike ends",
    ),
    "zh": Article(
        "a",
        "〔記者林遠／青灣報導〕青灣港週一因風暴關閉。\n港務局表示，週五將重開。",
        "快訊／青灣港關閉",
    ),
    "de": Article(
        "a", "Halden (dpa) - Die Hafenarbeiter haben ihren Streik beendet. Sie sind froh."
    ),
}


def fresh(language):
    return Analysis(ARTICLES[language], language, shipped_judge(language))


def everything(analysis):
    sentences = filter(None, [*analysis.sentences, analysis.headline])
    values = [getattr(each, field.name) for each in sentences for field in fields(each)]
    exact = [(v.dtype, v.tobytes()) if isinstance(v, np.ndarray) else (type(v), v) for v in values]
    return exact, analysis.sketch, analysis.script


@pytest.mark.parametrize("language", ARTICLES)
def test_a_restored_analysis_is_the_very_same_and_reads_nothing(language, monkeypatch):
    first, second = fresh(language), fresh(language)
    expected = everything(first)
    monkeypatch.delattr(Analysis, "_read")

    restore_analysis(second, pack_analysis(first))

    assert everything(second) == expected


def test_only_what_is_new_needs_storing_and_it_joins_what_was_stored():
    first, second, third = fresh("en"), fresh("en"), fresh("en")
    assert pack_analysis(first) is None
    assert first.sentences
    stored = pack_analysis(first)
    assert pack_analysis(first, stored) is None

    assert second.headline
    restore_analysis(third, pack_analysis(second, stored))

    assert {"sentences", "headline"} <= vars(third).keys()


@pytest.mark.parametrize("changed", ["judge", "code"])
def test_what_another_judge_or_other_code_made_is_ignored_and_replaced(changed, monkeypatch):
    old, judge = fresh("en"), copy(shipped_judge("en"))
    everything(old)
    stored = pack_analysis(old)
    if changed == "judge":
        judge.version = "sentences-network-en-retrained"
    else:
        monkeypatch.setattr(stored_analysis, "_READING_CODE", "edited")
    new = Analysis(old.article, "en", judge)

    restore_analysis(new, stored)

    assert "sentences" not in vars(new)
    assert new.sentences
    assert pack_analysis(new, stored) == pack_analysis(new) != stored
