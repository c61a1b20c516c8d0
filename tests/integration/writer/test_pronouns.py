"""A written sentence is read after the brief's sentences, and its source after the article's."""

import pytest

from newsloom.models.fusion.networks.parser import Parser
from newsloom.models.runtime.entailment import Entailment
from newsloom.models.writer.pronouns import Pronouns
from newsloom.settings import Settings

REYES = "Mayor Tom Reyes visited the harbour on Tuesday."
BRANDT = "Captain Carl Brandt steered the ferry onto a sandbank."
BOTH = "Mayor Tom Reyes criticised Captain Carl Brandt on Tuesday."
RESIGNED = "{} resigned on Wednesday after a long meeting.".format


@pytest.fixture(scope="module")
def passes(pipeline):
    entails, registry = Entailment(Settings().cache), pipeline.registry
    pronouns = Pronouns(Parser(registry.load(registry.active()["syntax-bilstm-en"])), entails)

    def passes(article, brief):
        source, written = (pronouns.read(each[-1], each[:-1]) for each in (article, brief))
        return pronouns.agree(written, [source])

    return passes


@pytest.mark.parametrize(
    ("article", "brief"),
    [
        ([RESIGNED("Carl Brandt")], [BRANDT, RESIGNED("He")]),
        ([BRANDT, RESIGNED("He")], [REYES, BRANDT, RESIGNED("He")]),
        ([BOTH, RESIGNED("He")], [BOTH, RESIGNED("He")]),
        ([BRANDT, RESIGNED("He")], [REYES, RESIGNED("Brandt")]),
        ([RESIGNED("Ada Rook")], ["Ada Rook dined with Tom Reyes.", RESIGNED("She")]),
        (
            ["Reyes said the port will reopen."],
            ["Tom Reyes said Carl Brandt had lied.", "He said the port will reopen."],
        ),
        ([RESIGNED("Carl Brandt")], [BRANDT, "The hull held.", RESIGNED("He")]),
        (
            ["The captain lost his licence on Friday."],
            ["The captain was drunk.", "He lost his licence."],
        ),
        (["Tom Reyes said he would resign on Friday."], [BOTH, "Reyes said he would resign."]),
        (
            ["The ferry was towed to port."],
            ["Two tugs refloated the ferry.", "It was towed to port."],
        ),
        (["Divers found a crack in the hull."], ["Divers arrived at noon.", "They found a crack."]),
    ],
)
def test_a_pronoun_that_means_the_right_one_passes(passes, article, brief):
    assert passes(article, brief)


@pytest.mark.parametrize(
    ("article", "brief"),
    [
        ([RESIGNED("Carl Brandt")], [REYES, RESIGNED("He")]),
        ([BRANDT, RESIGNED("He")], [BRANDT, REYES, RESIGNED("He")]),
        ([RESIGNED("Carl Brandt")], [BOTH, RESIGNED("He")]),
        ([RESIGNED("Tom Reyes")], [BOTH, RESIGNED("He")]),
        ([RESIGNED("Carl Brandt")], [RESIGNED("He")]),
        ([RESIGNED("Carl Brandt")], [REYES, BRANDT, "Reyes protested.", RESIGNED("He")]),
        ([BRANDT, "Police said he was drunk."], [REYES, "Police said he was drunk."]),
        ([BRANDT, RESIGNED("He")], [REYES, RESIGNED("Reyes")]),
        ([RESIGNED("Tom Reyes")], ["Tom Reyes dined with Ada Rook.", RESIGNED("She")]),
        ([RESIGNED("Tom Reyes")], ["Tom Reyes said Carl Brandt had lied.", RESIGNED("He")]),
        ([RESIGNED("The mayor")], ["The captain was drunk.", RESIGNED("He")]),
        (["Police arrested Carl Brandt on Friday."], [REYES, "Police arrested him on Friday."]),
        (["Police searched Brandt's home."], [REYES, "Police searched his home."]),
        (
            ["Carl Brandt will resign on Friday, Tom Reyes said."],
            ["Tom Reyes said he will resign on Friday."],
        ),
        (["Protesters threw stones at noon."], ["Officers arrived in vans.", "They threw stones."]),
        (["The council was fined $9,000."], ["The company closed.", "It was fined $9,000."]),
    ],
)
def test_a_pronoun_that_may_mean_another_fails(passes, article, brief):
    assert not passes(article, brief)
