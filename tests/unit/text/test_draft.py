import pytest

from newsloom.domain import Article
from newsloom.models.text.analysis import analyse
from newsloom.models.text.draft import first_draft
from newsloom.models.text.language import UNKNOWN, detect_language
from tests.cases import CASES

NEWS = "Dock workers ended a six-day strike on Friday."
CHINESE_NEWS = "青屿大桥将于下月通车。"


def texts(text):
    sentences = first_draft([Article("a", text)]).sentences
    assert all(each.text == text[each.sources[0].start : each.sources[0].end] for each in sentences)
    return [each.text for each in sentences]


def test_the_reported_dateline_is_left_out():
    case = CASES["split-en-dateline"]
    assert texts(case["input"])[0] == case["summary_first"]


@pytest.mark.parametrize(
    "page",
    [
        "WASHINGTON (AP) — {}",
        "LONDON, March 3 (Reuters) - {} (Reporting by Ann Lee; Editing by Bo Chan)",
        "(CNN){}",
        "WASHINGTON ― {}",
        "HALDEN, Norway (AP) _ {}",
        "Hello and welcome to our live coverage of the strike. {} Stay with us for updates.",
        "{}\nShare this with friends\nUnlock every article for just $2 a month.",
        "Sen. Ida Voss, speaking at a hearing in Varrow, March 3, 2026. (Lena Hart/Pool)\n{}",
        "{}\nAnn Lee is a reporter for the Ledger. She lives in Halden with her family.",
        "{} The union said that its members would […]",
        "By Jane Doe | CNN\nUpdated 10:15 AM ET, March 3\n\n{}",
        "BC-US--Strike-1stLd-Writethru\n\nBy JOHN ORR\n\nAssociated Press Writer\n\n{}",
        "{} Ann Lee contributed to this report. Copyright 2024 Norwire. All rights reserved.",
        "Cranes stand idle at the port on Monday. (AP Photo/Ann Lee)\n\n{}",
        "Dockers wait at the gate during a snowfall in Halden on Jan. 9.\n\n{}",
        "Mayor Ida Voss, left, waves to supporters at a rally in Varrow last month.\n\n{}",
        "Skip to main content{}",
    ],
)
def test_english_furniture_is_left_out(page):
    assert texts(page.format(NEWS)) == [NEWS]


@pytest.mark.parametrize(
    "page",
    [
        "新华社北京3月5日电（记者张远 李文）{}（完）",
        "中新网青屿8月1日电 (记者 王明){}责任编辑：李明",
        "本报讯（记者王晶）{}",
        "路透6月16日 - {}",
        "（青嶼社記者林曉嵐川12日電）{}",
        "{}交通局表示，通车后将... 《詳全文...》",
        "8月1日，工人在桥面上施工。视觉中国 资料图{}",
    ],
)
def test_chinese_furniture_is_left_out(page):
    assert texts(page.format(CHINESE_NEWS)) == [CHINESE_NEWS]


@pytest.mark.parametrize(
    "glued",
    [
        "Pressure on the owners ",
        "‘A long week’",
        "Cranes have stood idle since SundayImage: Lena Hart/AFP Talks resume ",
    ],
)
def test_a_heading_or_caption_glued_to_a_sentence_is_trimmed(glued):
    last = "The union said that its members would vote on the offer next week."
    assert texts(f"{NEWS} {glued}{last}") == [NEWS, last]


def test_a_sentence_in_brackets_ends_before_the_next():
    parts = [NEWS, "(The last strike at the port was in 1998.)", "The owners have not commented."]
    assert [each.text for each in analyse(Article("a", " ".join(parts))).sentences] == parts


@pytest.mark.parametrize(
    "sentence",
    [
        "NASA — the space agency — launched a rocket on Monday.",
        "Harbour Watch — Norvia’s app for pilots — went offline on Monday.",
        "Swedish ferry operator Ellery Lines has cancelled all crossings until Friday.",
        "JD Harbourline has issued its fourth profit warning of the year.",
        "青湾的渡轮——如海鸥号和另一家公司的白鹭号——周一全部停航。",
        "青湾警方将打击提供摄像头破解工具、买卖隐私视频的行为。",
        "By Friday, the strike had ended.",
        "The regulator fined Norvia 150 million euros on Thursday over its use of cookies.",
        "ADAIR: I have never taken money from the port.",
        "记者从市交通局获悉，大桥下月通车。",
        "该馆为读者提供图书和期刊。",
    ],
)
def test_news_that_looks_like_furniture_is_kept(sentence):
    assert texts(sentence) == [sentence]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Markets rally", "en"),
        ("Singai Ramachandran quits AIADMK", "en"),
        ("Influencer dies in Zanzibar with fiancé days after proposal", "en"),
        ("Varanasi police book Pappu Yadav and Awadesh Prasad for insulting Sanatan Dharma", "en"),
        ("Regeringen vil have flere til at arbejde", "da"),
        ("Incendio en Madrid deja tres muertos", "es"),
        ("大桥通车", "zh"),
        ("苹果发布iPhone 15 Pro，售价7999元起。", "zh"),
        ("東京で地震が発生しました。", "ja"),
        ("Le président a parlé lundi à Paris devant les députés.", "fr"),
        ("Die Regierung hat am Montag ein neues Gesetz beschlossen.", "de"),
        ("De film The Crown is in Nederland een groot succes geworden, zegt de zender.", "nl"),
        ("12:30 ...", UNKNOWN),
    ],
)
def test_language(text, language):
    assert detect_language(text) == language


def test_a_story_is_read_in_the_language_of_most_of_its_articles():
    articles = [Article("a", CHINESE_NEWS), Article("b", NEWS), Article("c", NEWS)]
    draft = first_draft(articles)
    assert draft.language == "en"
    assert [each.sources[0].document for each in draft.sentences] == ["b", "c"]


def test_a_chinese_subject_with_its_date_is_not_taken_for_a_dateline():
    text = "青屿港12日关闭，14艘货轮在外海等待。"
    assert [each.text for each in first_draft([Article("a", text)]).sentences] == [text]


@pytest.mark.parametrize(
    ("text", "reports"),
    [
        (
            "【岚川电气：净利润增长32%】岚川电气公告，前三季度净利润为5.6亿元。",
            ["岚川电气公告，前三季度净利润为5.6亿元。"],
        ),
        ("上百名居民高喊「还我公道！」要局长辞职，引发各界热议。", None),
    ],
)
def test_chinese_brackets_and_cries_are_not_parted_in_the_middle(text, reports):
    found = [each.text for each in first_draft([Article("a", text)]).sentences]
    assert found == (reports or [text])


@pytest.mark.parametrize(
    ("source", "headline"), [("Courier", "Port shuts"), ("Herald", "Port shuts - The Courier")]
)
def test_a_headline_loses_only_its_own_outlets_name(source, headline):
    article = Article("a", "", "Port shuts - The Courier", source=source)
    assert analyse(article).headline.text == headline


@pytest.mark.parametrize(
    ("title", "headline"),
    [
        ("青嶼跨海大橋今天正式通車| 政治", "青嶼跨海大橋今天正式通車"),
        ("青嶼跨海大橋今天正式通車 | 羅啟帆 | 生活", "青嶼跨海大橋今天正式通車"),
        ("青嶼跨海大橋今天正式通車- 財經", "青嶼跨海大橋今天正式通車"),
        ("青嶼跨海大橋通車首日直擊｜兩萬輛車湧入嵐川島", None),
        ("青嶼跨海大橋今天正式通車｜LIVE", "青嶼跨海大橋今天正式通車"),
        (
            "快訊》青嶼跨海大橋今天正式通車 首日湧入兩萬輛車",
            "青嶼跨海大橋今天正式通車 首日湧入兩萬輛車",
        ),
        (
            "獨／青嶼跨海大橋今天正式通車 首日湧入兩萬輛車",
            "青嶼跨海大橋今天正式通車 首日湧入兩萬輛車",
        ),
        ("嵐川鋼財報／第2季獲利翻倍 上半年每股賺3元", None),
        ("渡輪最新班次8／11起全面調整", None),
        ("《青嶼之歌》今天上映 首日票房破千萬", None),
        ("Police: Bridge fire was set on purpose", None),
    ],
)
def test_a_headline_loses_its_section_but_no_news(title, headline):
    assert analyse(Article("a", "", title)).headline.text == (headline or title)
