import bz2
import gzip
import io
import json
import re
from datetime import UTC, datetime
from email.message import EmailMessage

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from newsloom.errors import InputError, TooLargeError
from tests.unit.ingest.news import FIRE, FIRE_TEXT, FIRE_TITLE, STRIKE, STRIKE_TEXT, STRIKE_TITLE
from tests.unit.ingest.site import page

EIGHT = datetime(2026, 10, 6, 8, tzinfo=UTC)
ISO, URL, OUTLET = "2026-10-06T08:00:00Z", "https://courier.example/fire", "Ellery Courier"
HTML = "".join(f"<p>{paragraph}</p>" for paragraph in FIRE)
BOTH = [(FIRE_TITLE, FIRE_TEXT), (STRIKE_TITLE, STRIKE_TEXT)]


def mail(subject, text, html=None, **encoding):
    message = EmailMessage()
    message["From"], message["Subject"] = f"{OUTLET} <letter@courier.example>", subject
    message["Date"] = "Tue, 06 Oct 2026 10:00:00 +0200"
    message.set_content(text, **encoding)
    if html:
        message.add_alternative(html, subtype="html")
        message.add_attachment(b"%PDF-1.7", "application", "pdf")
    return message.as_bytes()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.eml", mail(FIRE_TITLE, FIRE_TEXT, cte="quoted-printable").replace(b"=\n", b"= \n")),
        ("a.txt", mail(FIRE_TITLE, FIRE_TEXT, cte="base64").replace(b"\n", b"\r\n")),
        ("a.eml", mail(FIRE_TITLE, f"{FIRE_TEXT}\n-- \nInes", charset="cp1252", cte="8bit")),
        (
            "a.eml",
            mail(
                FIRE_TITLE,
                "View this mail in your browser.",
                f'<div style="display:none">Today</div>{HTML}<a href="/u">Unsubscribe</a>',
            ),
        ),
    ],
    ids=["quoted-printable", "base64", "signed", "html"],
)
def test_a_mail_is_an_article(read, name, content):
    [article] = read(name, content)
    assert (article.title, article.text) == (FIRE_TITLE, FIRE_TEXT)
    assert (article.published, article.source) == (EIGHT, OUTLET)


def test_an_mbox_gives_each_message(read):
    box = b"".join(b"From a@b.example Tue Oct  6 08:00:00 2026\n" + mail(*each) for each in BOTH)
    assert [(article.title, article.text) for article in read("inbox", box)] == BOTH


def test_a_page_saved_as_mhtml_is_read_as_a_page(read):
    saved = EmailMessage()
    saved["From"], saved["MIME-Version"] = "<Saved by Blink>", "1.0"
    saved.add_related(page(FIRE_TITLE, *FIRE), subtype="html", headers=[f"Content-Location: {URL}"])
    [article] = read("a.mhtml", saved.as_bytes())
    assert (article.title, article.text) == (FIRE_TITLE, FIRE_TEXT)


def test_a_report_that_opens_with_labels_is_not_a_mail(read):
    text = f"From: our correspondent\nDate: Monday\n\n{FIRE_TEXT}"
    assert read("a.txt", text)[0].text == text


def warc(compressed):
    writer = WARCWriter(archive := io.BytesIO(), gzip=compressed)
    for path, status, media_type, body in [
        ("fire", "200 OK", "text/html; charset=cp1252", page(FIRE_TITLE, *FIRE).encode("cp1252")),
        ("gone", "404 Not Found", "text/html", page("Not found", "Try our search.").encode()),
        ("logo", "200 OK", "image/png", b"\x89PNG" + bytes(range(256))),
        ("strike", "200 OK", "text/html", page(STRIKE_TITLE, *STRIKE).encode()),
    ]:
        http = StatusAndHeaders(status, [("Content-Type", media_type)], protocol="HTTP/1.1")
        url = f"https://courier.example/{path}"
        record = writer.create_warc_record(
            url, "response", io.BytesIO(body), len(body), http_headers=http
        )
        writer.write_record(record)
    return archive.getvalue()


@pytest.mark.parametrize("compressed", [False, True])
def test_a_web_archive_gives_its_pages(read, compressed):
    articles = read("crawl", warc(compressed))
    assert [(article.title, article.text) for article in articles] == BOTH
    assert articles[0].id == articles[0].url == URL


def test_a_wet_file_gives_its_texts(read):
    writer = WARCWriter(archive := io.BytesIO())
    text = "\n".join([FIRE_TITLE, *FIRE]).encode()
    writer.write_record(writer.create_warc_record(URL, "conversion", io.BytesIO(text), len(text)))
    [article] = read("a.wet.gz", archive.getvalue())
    assert (article.title, article.text) == (FIRE_TITLE, FIRE_TEXT)


def test_a_web_archive_that_is_cut_off_keeps_its_whole_pages(read):
    article, error = read("a.warc", warc(False)[:-80])
    assert article.text == FIRE_TEXT and "strike: is cut off" in str(error)


@pytest.mark.parametrize("kind", ["resource", "conversion"])
def test_a_record_of_any_wrong_length_is_whole_or_reported(read, kind):
    writer = WARCWriter(archive := io.BytesIO(), gzip=False)
    for number, (title, *text) in enumerate([(FIRE_TITLE, *FIRE), *[(STRIKE_TITLE, *STRIKE)] * 2]):
        body = ("\n".join([title, *text]) if kind == "conversion" else page(title, *text)).encode()
        payload = io.BytesIO(body), len(body), "text/html"
        writer.write_record(writer.create_warc_record(f"{URL}{number}", kind, *payload))
    content = archive.getvalue()
    length = re.search(rb"Content-Length: \d+", content)
    up_to_the_third = content.rindex(b"WARC/1") - content.index(b"\r\n\r\n") - 4

    for wrong in range(up_to_the_third):
        stated = b"Content-Length: %d" % wrong
        items = read("a.warc", content.replace(length[0], stated, 1))
        texts = [each.text.strip() for each in items if not isinstance(each, InputError)]
        assert set(texts) <= {FIRE_TEXT, STRIKE_TEXT} and texts[-1:] == [STRIKE_TEXT], (
            wrong,
            items,
        )
        assert len(texts) == 3 or "fire0: its Content-Length is wrong" in str(items[0])


def test_a_page_that_the_crawler_cut_short_is_read_and_reported(read):
    cut = warc(False).replace(b"WARC-Type", b"WARC-Truncated: length\r\nWARC-Type", 1)
    article, error, _ = read("a.warc", cut)
    assert article.text == FIRE_TEXT and "fire: was cut short" in str(error)


NEXIS = """{title}
Ellery Courier
October 6, 2026 Tuesday 8:00 AM GMT

Copyright 2026 Courier Newspapers Ltd All Rights Reserved

Section: NEWS; Pg. 4
Length: 310 words
Byline: Ines Rook

Body

{text}

Load-Date: October 7, 2026

End of Document

"""
OLD_NEXIS = """
                               1 of 2 DOCUMENTS

                                 Ellery Courier

                        October 6, 2026 Tuesday 8:00 AM GMT

{title}

BYLINE: Ines Rook

LENGTH: 310 words

{text}

LOAD-DATE: October 7, 2026

                 Copyright 2026 Courier Newspapers Ltd
"""


@pytest.mark.parametrize("layout", [NEXIS, OLD_NEXIS], ids=["present", "old"])
def test_a_nexis_export_gives_each_document(read, layout):
    articles = read("a.txt", "".join(layout.format(title=title, text=text) for title, text in BOTH))
    assert [(article.title, article.text) for article in articles] == BOTH
    assert (articles[0].published, articles[0].source) == (EIGHT, OUTLET)


ANSWERS = {
    "event registry": lambda a: {
        "articles": {
            "page": 1,
            "results": [a | {"body": FIRE_TEXT, "date": "2026-10-06", "dateTime": ISO}],
        }
    },
    "newsapi": lambda a: {
        "status": "ok",
        "articles": [a | {"content": FIRE_TEXT, "publishedAt": ISO}],
    },
    "guardian": lambda _: {
        "response": {
            "results": [
                {"webTitle": FIRE_TITLE, "webUrl": URL, "webPublicationDate": ISO}
                | {"fields": {"body": HTML, "publication": OUTLET}}
            ]
        }
    },
    "new york times": lambda _: {
        "response": {
            "docs": [
                {"headline": {"main": FIRE_TITLE}, "lead_paragraph": FIRE_TEXT}
                | {"web_url": URL, "pub_date": ISO, "source": OUTLET}
            ]
        }
    },
    "feedly": lambda _: {
        "title": "Starred",
        "items": [
            {"title": FIRE_TITLE, "published": 1791273600000, "alternate": [{"href": URL}]}
            | {"summary": {"content": f'<img src="a.jpg">{HTML}'}, "origin": {"title": OUTLET}}
        ],
    },
    "wordpress": lambda a: [
        a | {"title": {"rendered": FIRE_TITLE}, "content": {"rendered": HTML}, "date_gmt": ISO}
    ],
    "elasticsearch": lambda a: {
        "hits": {"hits": [{"_source": a | {"text": FIRE_TEXT, "date": ISO}}]}
    },
}


@pytest.mark.parametrize("name", ANSWERS)
def test_an_apis_answer_gives_its_articles(read, name):
    usual = {"title": FIRE_TITLE, "url": URL, "source": {"id": None, "name": OUTLET}}
    [article] = read("a.json", json.dumps(ANSWERS[name](usual)))
    assert (article.title, article.text) == (FIRE_TITLE, FIRE_TEXT)
    assert (article.published, article.url, article.source) == (EIGHT, URL, OUTLET)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "Fire.", "source": "Post", "metadata": {"Client": "acme"}}'),
        ("a.csv", 'text,Outlet,metadata\nFire.,Post,"{""Client"": ""acme""}"\n'),
        ("a.csv", "text,source,metadata.Client,metadata.desk\nFire.,Post,acme,\n"),
    ],
)
def test_a_record_keeps_its_source_and_metadata(read, name, content):
    [article] = read(name, content)
    assert (article.source, article.metadata) == ("Post", {"Client": "acme"})


def test_metadata_must_be_a_small_object(read):
    records = [{"text": "Fire.", "metadata": value} for value in ([1], {"note": "x" * 20_000})]
    wrong, large = read("a.json", json.dumps(records))
    assert "must be an object" in str(wrong) and isinstance(large, TooLargeError)


@pytest.mark.parametrize(
    ("split", "whole"),
    [
        ("the grain termi-\nnal burned", "the grain terminal burned"),
        ("it was esti-  \n  mated", "it was estimated"),
        ("near Tol-\nvane", "near Tolvane"),
        ("a well-\nknown port", "a well-known port"),
        ("an anti-\nAmerican speech", "an anti-American speech"),
        ("pre-\nand post-war", "pre-\nand post-war"),
        ("in 2019-\n2020", "in 2019-\n2020"),
    ],
)
def test_words_split_at_a_lines_end_are_joined(read, split, whole):
    assert read("a.txt", split)[0].text == whole


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.txt", bz2.compress(b"News."), "bzip2"),
        ("a.gz", gzip.compress(b"%!PS-Adobe-3.0", mtime=0), "PostScript"),
        ("a.nitf", '<?xml version="1.0"?><nitf><body>News.</body></nitf>', "XML (<nitf>)"),
        ("a.txt", "1\n00:00:01,000 --> 00:00:03,000\nGood evening.\n", "subtitle"),
        ("a.txt", "TY  - NEWS\nTI  - Fire\nER  -\n", "RIS"),
        ("a.txt", "Fire.\n\nDocument ELLC000020261006ema600001\n", "Factiva"),
        ("a.eml", mail(*BOTH[0]).replace(b"\n", b"\r"), "a mail"),
        ("a.yaml", "- title: Fire\n", "YAML"),
    ],
    ids=lambda value: value if len(value) < 14 else "",
)
def test_a_format_that_is_not_read_is_refused_by_name(read, name, content, format):
    [error] = read(name, content)
    assert isinstance(error, Exception) and format in str(error)
