import numpy as np
import pytest

from newsloom.models.pipeline import FixedRegistry
from newsloom.services.direct import open_pipeline
from newsloom.settings import Settings

REPORTS = {
    "en": [
        "A storm closed the harbour of Port Lyr on Monday, and three sailors are missing.",
        "Rescuers found the three sailors alive on Tuesday, the coast guard said.",
        "The port was shut by a gale, officials said.",
        "Ferries to the islands will run again on Friday if the wind drops.",
        "Harbour master Ann Veld put the damage at $4 million.",
    ],
    "zh": [
        "青湾港周一因风暴关闭，三名船员失踪。",
        "海警表示，三名船员周二已获救。",
        "官员称，大风导致港口停运。",
        "前往离岛的渡轮预计周五复航。",
        "港务局长林远估计损失达400万元。",
    ],
}


@pytest.mark.parametrize("language", REPORTS)
def test_a_pair_gets_the_very_same_chances_whatever_was_compared_before(language):
    def new_judge():
        return open_pipeline(Settings(), FixedRegistry()).fact_judge(language)

    texts, seasoned = REPORTS[language], new_judge()
    seasoned.compare(texts, texts)

    for earlier, later in ([texts[2]], [texts[0]]), (texts[3:0:-1], texts[:2]):
        expected = new_judge().compare(earlier, later)
        np.testing.assert_array_equal(seasoned.compare(earlier, later), expected)
