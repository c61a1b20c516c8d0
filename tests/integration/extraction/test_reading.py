"""What a reader gets: words that point where they did, citations that support, one script."""

import pytest

from newsloom.domain import Article, Options
from newsloom.lexical.scripts import Script, fold, to_script
from newsloom.producers.formats import summary_as_text

ADMISSION = (
    "Prosecutors charged the shipping magnate Anders Holm with tax fraud in Lyr on Monday. "
    "His son Erik Holm was questioned for six hours. "
    "Holm said he had signed the false accounts himself."
)
CHARGE = (
    "Shipping magnate Anders Holm was charged on Monday with evading $40 million in tax. "
    "The trial is due to open at Lyr District Court in May."
)


@pytest.fixture
def summarize(pipeline):
    def run(*reports, **options):
        articles = [Article(str(n), text, title) for n, (title, text) in enumerate(reports)]
        return pipeline.summarize("story", articles, Options(**options)), articles

    return run


@pytest.mark.parametrize("words", [25, 30, 35, 40, 50, 100])
def test_a_sons_admission_does_not_become_his_fathers(summarize, words):
    summary, _ = summarize(("", ADMISSION), ("", CHARGE), words=words)
    before, admitted, _ = summary.text.partition("signed the false accounts")
    assert "Holm" in summary.text
    assert not admitted or "Erik Holm" in before


def test_fusion_completes_a_surname_and_cites_where_it_found_the_name(summarize):
    text = (
        "A landslide closed the main railway between Lyr and Halden on Monday. "
        "Transport Minister Ines Okoro grew up nearby. "
        "Okoro said the railway would stay closed for three weeks and repairs will cost $9 million."
    )
    summary, (article,) = summarize(("", text), words=34)
    completed = summary.sentences[-1]
    assert completed.text.startswith("Transport Minister Ines Okoro said the railway")
    assert completed.fused
    assert "grew up" in completed.sources[1].quote(article)


@pytest.mark.parametrize(
    ("other", "supports"),
    [
        (
            "The senate ratified the fisheries treaty with Orvania on Monday by 61 votes to 39.",
            True,
        ),
        (
            "The senate rejected the fisheries treaty with Orvania on Monday by 61 votes to 39.",
            False,
        ),
        (
            "The senate ratified the fisheries treaty with Orvania on Monday by 16 votes to 9.",
            False,
        ),
        ("The senate has not ratified the fisheries treaty with Orvania on Monday.", False),
    ],
)
def test_a_second_citation_states_the_fact(summarize, other, supports):
    lead = "The senate ratified the fisheries treaty with Orvania on Monday by 61 votes to 39."
    summary, _ = summarize(
        ("", f"{lead} It opens the northern banks to both fleets from next spring."),
        ("", f"{other} Fishing unions have called a protest in the capital for Friday."),
        sentences=1,
    )
    (sentence,) = summary.sentences
    assert (len(sentence.sources) == 2) == supports


def test_a_headline_is_evidence_when_it_is_all_there_is(summarize):
    summary, (article,) = summarize(("Storm closes Port Ellery for two days", ""))
    (sentence,) = summary.sentences
    assert summary.text == "Storm closes Port Ellery for two days."
    assert summary.title == sentence.sources[0].quote(article) == article.title
    assert sentence.fused


def test_a_teaser_that_breaks_off_gives_way_to_its_headline(summarize):
    teaser = "The harbour master said on Monday that the port would not reopen unless the…"
    summary, _ = summarize(("Storm closes Port Ellery for two days", teaser))
    assert summary.text == "Storm closes Port Ellery for two days."


def test_teasers_without_stops_do_not_run_together(summarize):
    summary, _ = summarize(
        ("", "Harbour master shuts Port Ellery as gusts reach 90 mph, leaving 14 ships waiting"),
        ("", "Ferry operator cancels all Port Ellery crossings until Friday and offers refunds"),
        method="lead",
    )
    assert [each.text[-1] for each in summary.sentences] == [".", "."]


@pytest.mark.parametrize("traditional_sources", [1, 2])
def test_a_chinese_summary_and_its_title_are_in_the_script_of_most_sources(
    summarize, traditional_sources
):
    simplified = [
        ("岚川大桥因台风封闭", "受台风影响，岚川大桥12日上午起全线封闭。"),
        ("台风逼近 航班取消", "台风逼近岚川，岚川机场12日取消了全部86个航班。"),
    ]
    traditional = [
        ("颱風來襲 遊客滯留", "嵐川大橋封閉後，島上約3000名遊客滯留，縣政府已開放5所學校安置。"),
        ("嵐川縣停課一天", "嵐川縣政府宣布，因颱風來襲，全縣中小學13日停課一天。"),
    ]
    reports = simplified[: 3 - traditional_sources] + traditional[:traditional_sources]
    summary, _ = summarize(*reports, method="lead")
    printed = summary.title + summary.text
    assert len(summary.sentences) == 3
    assert (fold(printed) == printed) == (traditional_sources == 1)
    assert ("岚" in printed) != ("嵐" in printed)


@pytest.mark.parametrize(
    ("teaser", "leans"),
    [
        ("The move comes after a month of strikes by its crews.", True),
        ("Veld Lines will close its Halden ferry route in May, the company said on Monday.", False),
    ],
)
def test_a_lone_teaser_follows_its_headline_only_if_it_leans_on_it(summarize, teaser, leans):
    headline = "Veld Lines to close Halden ferry route"
    summary, _ = summarize((headline, teaser))
    assert summary.text == f"{headline}. " * leans + teaser
    assert summary_as_text(summary).count(headline) == 1


def test_a_lead_that_tells_the_news_opens_and_a_headline_is_the_title(summarize):
    lead = "Ferry operator Veld Lines said on Monday that it will close its Halden route in May."
    summary, articles = summarize(
        ("Veld Lines to close Halden ferry route", lead),
        ("Halden loses its ferry as Veld Lines pulls out", "The move comes after a long strike."),
    )
    assert summary.sentences[0].text == lead
    assert summary.title == articles[0].title
    assert all(each.sources[0].field == "text" for each in summary.sentences)


def test_a_standfirst_is_not_given_beside_the_lead_that_retells_it(summarize):
    summary, _ = summarize(
        (
            "Library book returned 90 years late",
            "The book was handed back to Halden library by a builder who found it in a wall.\n"
            "A builder has handed a book back to Halden library 90 years late, after he found it "
            "in a wall.",
        )
    )
    assert summary.text.count("builder") == 1


@pytest.mark.parametrize("headline", ["Veld Lines quits Halden", "Will Veld Lines quit Halden?"])
@pytest.mark.parametrize("teaser", ["", "The move comes after a month of strikes by its crews."])
def test_a_card_prints_a_quoted_headline_once(summarize, headline, teaser):
    summary, _ = summarize((headline, teaser))
    card = summary_as_text(summary)
    assert card.startswith(headline)
    assert card.count(headline) == 1
    assert f"{teaser} [1]" in card


def test_a_headline_that_opens_the_summary_is_its_title_too(summarize):
    summary, _ = summarize(
        ("Veld Lines to close Halden ferry route", "The move comes after a long strike."),
        ("Veld Lines is closing its ferry route to Halden", "It had been losing money."),
    )
    assert summary.sentences[0].text == f"{summary.title}."


def test_characters_that_an_outlet_left_unconverted_are_simplified(summarize):
    summary, _ = summarize(("", "由於台风来袭，著名学者王乾所著的新书将推迟到下个月发行。"))
    assert summary.text == "由于台风来袭，著名学者王乾所著的新书将推迟到下个月发行。"


@pytest.mark.parametrize(
    ("teaser", "kept"),
    [
        ("Its crews were told on Monday, and the last boat will sail in May.", True),
        ("Veld Lines is closing its Halden route.", False),
        ("Anchors away!", False),
        ("Its crews were told on Monday that the last boat will sail at the end of the", False),
    ],
)
def test_a_teaser_that_adds_nothing_whole_leaves_its_headline_alone(summarize, teaser, kept):
    headline = "Veld Lines to close Halden ferry route after losing $4 million in a year"
    summary, _ = summarize((headline, teaser))
    assert summary.text == f"{headline}." + f" {teaser}" * kept


def test_a_chinese_teaser_that_was_cut_off_gets_no_full_stop(summarize):
    whole = "岚川大桥12日上午因台风全线封闭，约3000名游客滞留岛上。"
    summary, _ = summarize(("岚川大桥因台风封闭", f"{whole}县政府已开放5所学校安置，并将在明"))
    assert summary.text == whole


@pytest.mark.parametrize("chars", [50, 60, 70, 200])
def test_a_part_is_never_given_without_its_whole(summarize, chars):
    whole = "市政府下午公布了病人和医护人员连日来接受筛检的结果，共有9名病人确诊。"
    summary, _ = summarize(
        ("", f"岚川市两家医院12日接连爆发院内感染。{whole}其中，1名92岁病人死亡。"),
        ("", "岚川市两家医院爆发院内感染，均已暂停门诊。"),
        chars=chars,
    )
    assert "其中" not in summary.text or f"{whole}其中" in summary.text


def test_an_outlets_own_voice_is_left_out(summarize):
    summary, _ = summarize(
        (
            "",
            "岚川大桥12日因台风封闭。县长林海向本台表示，约3000名游客滞留岛上。全县13日停课一天。",
        ),
        ("", "受台风影响，岚川大桥12日上午起全线封闭。岚川机场取消了全部86个航班。"),
    )
    assert "本台" not in summary.text


def test_a_particle_keeps_its_character_in_traditional_script():
    assert to_script("他宣布了如何分配疫苗。", Script.TRADITIONAL).count("了如何") == 1
