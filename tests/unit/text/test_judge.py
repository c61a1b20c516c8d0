import random

import numpy as np
import pytest

from newsloom.artifact import shipped
from newsloom.kinds import Kind
from newsloom.models.text.features import read_features
from newsloom.models.text.judge import SentenceJudge

SENTENCES = {
    "en": [
        "HALDEN (Courier) — A ferry ran aground on Tuesday, the coast guard said.",
        "Photo: Nora Quill",
        'He said "the ferry is safe',
        "Ferry",
        "Nora Quill runs the ferry.\nQuill said that it ran aground.",
    ],
    "zh": ["青屿日报讯 跨海大桥8日通车。", "快訊／大橋通車", "桥", "通车后，车程缩短至20分钟。"],
}


def new_judge(language):
    return SentenceJudge(shipped(Kind.SENTENCES, "network", language))


@pytest.mark.parametrize("language", SENTENCES)
@pytest.mark.parametrize("seed", range(3))
def test_a_sentence_judged_apart_is_judged_as_a_whole_text_in_any_company(language, seed):
    texts = random.Random(seed).choices(SENTENCES[language], k=8)
    judge, other = new_judge(language), new_judge(language)

    for text, together in zip(texts, judge.judge_apart(texts), strict=True):
        whole = judge.judge(read_features("", text, [(0, len(text))]))
        [alone] = other.judge_apart([text])
        for part, expected, same in zip(together, whole, alone, strict=True):
            assert np.allclose(part, expected, atol=1e-5)
            assert np.array_equal(part, same)
