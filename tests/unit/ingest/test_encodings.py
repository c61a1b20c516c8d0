import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from newsloom.ingest import read_url
from newsloom.ingest.decoding import open_text
from tests.unit.ingest.site import rss

TEXT = st.text(st.characters(exclude_categories=("Cc", "Cs"), exclude_characters="\ufeff"))
PROLOGS = ["", '<?xml version="1.0" encoding="ISO-8859-1"?>', '<meta charset="gb2312">']


@given(TEXT, st.sampled_from(PROLOGS), st.sampled_from([None, "iso-8859-1", "big5", "nonsense"]))
@example("The damage was put at €45 million.", "", None)
@example("A fire in Łódź halted exports.", "", None)
@example("BMW cut 4,000 jobs in München.", "", "iso-8859-1")
def test_valid_utf8_is_always_utf8(text, prolog, charset):
    assert open_text(io.BytesIO((prolog + text).encode()), charset).read() == prolog + text


def test_utf8_is_known_by_one_character_far_from_the_start():
    text = "Plain words. " * 50_000 + "€45"
    assert open_text(io.BytesIO(text.encode())).read() == text


def test_one_stray_byte_does_not_garble_the_rest(read):
    lines = [f'{{"text": "“Łódź” lost €{n} million."}}\n'.encode() for n in range(20)]
    *articles, error = read("a.jsonl", b"".join(lines) + b'{"text": "it\x92s"}\n')
    assert articles[0].text == "“Łódź” lost €0 million." and "line 21" in str(error)


def test_an_undeclared_western_feed_is_not_taken_for_chinese(read):
    title = "La qualità dell'aria in città è peggiorata, però nessuno sa perché"
    assert read("a.xml", rss({"title": title}).encode("cp1252"))[0].title == title


@pytest.mark.parametrize(("header", "declared"), [("koi8-r", "windows-1251"), ("utf-8", "koi8-r")])
def test_the_servers_charset_outranks_the_declaration_unless_it_cannot_be(site, header, declared):
    feed = f'<?xml version="1.0" encoding="{declared}"?>' + rss({"title": "Мост открыт"})
    headers = {"Content-Type": f"text/xml; charset={header}"}
    [article] = read_url(site.put("/", feed.encode("koi8-r"), headers=headers), [site.host])
    assert article.title == "Мост открыт"


JAPANESE = "フェリーが座礁し、乗客二百十二人が救助された。けが人はいなかった。"
RUSSIAN = "Паром сел на мель, пассажиры спасены. Никто не пострадал."


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("shift_jis", JAPANESE),
        ("euc_jp", JAPANESE),
        ("cp1251", RUSSIAN),
        ("cp1251", "Мост открыт"),
        ("koi8-r", RUSSIAN),
        ("euc_kr", "서울시는 월요일 새 다리를 개통했다고 밝혔다. 공사에는 3년이 걸렸다."),
        ("cp1253", "Η νέα γέφυρα άνοιξε τη Δευτέρα. Η κατασκευή διήρκεσε τρία χρόνια."),
        ("cp1252", "The café’s owner, Ana Núñez, said that the repairs had cost €45,000."),
        ("gbk", "大桥今天正式通车。"),
        ("big5", "大橋今天正式通車。"),
    ],
)
def test_an_undeclared_encoding_gives_the_right_text(read, encoding, text):
    assert read("a.txt", text.encode(encoding))[0].text == text
    assert read("a.jsonl", f'{{"text": "{text}"}}'.encode(encoding))[0].text == text


@pytest.mark.parametrize(
    "content",
    [
        "W poniedziałek w Łodzi otwarto nowy most. Budowa kosztowała pięć milionów złotych.".encode(
            "cp1250"
        ),
        "大桥今天正式通车，车流量超过两万辆。".encode() + b" It\x92s open.",
    ],
)
def test_an_encoding_that_cannot_be_told_is_refused_by_name(read, content):
    [error] = read("a.txt", content)
    assert "unknown or mixed encoding" in str(error)
