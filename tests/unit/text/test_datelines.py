import pytest

from newsloom.domain import Article
from newsloom.models.text.analysis import analyse

FRENCH = "Le port de Halden a rouvert vendredi après six jours de grève."
GERMAN = "Die Hafenarbeiter haben ihren Streik am Freitag beendet."
SPANISH = "Los estibadores pusieron fin el viernes a una huelga de seis días."
ITALIAN = "Il porto ha riaperto venerdì dopo sei giorni di sciopero."
RUSSIAN = "Докеры в пятницу завершили шестидневную забастовку."


def reports(text, title=""):
    article = Article("a", text, title)
    found = analyse(article).reports
    assert all(each.span.quote(article) == each.text for each in found)
    return " ".join(each.text for each in found)


@pytest.mark.parametrize(
    ("dateline", "report"),
    [
        ("PARIS (AFP) - ", FRENCH),
        ("Le Havre (France) (AFP) – ", FRENCH),
        ("PARIS, 5 mai (Reuters) - ", FRENCH),
        ("MONTRÉAL — ", FRENCH),
        ("• ", FRENCH),
        ("Berlin (dpa) - ", GERMAN),
        ("Berlin (dpa) - ", "Der Streik - der längste seit Jahren - ist seit Freitag beendet."),
        ("Frankfurt am Main (dpa/lhe) - ", GERMAN),
        ("St. Gallen (sda) - ", GERMAN),
        ("FRANKFURT/BERLIN (dpa-AFX) - ", GERMAN),
        ("HALDEN (Hafenfunk) - ", GERMAN),
        ("Berlin, 05. Mai (Reuters) - ", GERMAN),
        ("Madrid, 5 may (EFE).- ", SPANISH),
        ("MADRID, 5 May. (EUROPA PRESS) - ", SPANISH),
        ("CIUDAD DE MÉXICO (AP) — ", SPANISH),
        ("(ANSA) - ROMA, 05 MAG - ", ITALIAN),
        ("Roma, 5 mag. (Portopress) - ", ITALIAN),
        ("ROMA - ", ITALIAN),
        ("МОСКВА, 5 мая - РИА Новости. ", RUSSIAN),
        ("МОСКВА, 5 мая. /ТАСС/. ", RUSSIAN),
        ("Москва. 5 мая. INTERFAX.RU - ", RUSSIAN),
        ("القاهرة (رويترز) - ", "أنهى عمال الميناء إضرابهم يوم الجمعة بعد ستة أيام."),
        ("नई दिल्ली, 5 मई (भाषा) ", "बंदरगाह के कर्मचारियों ने शुक्रवार को हड़ताल समाप्त कर दी।"),
        ("(서울=연합뉴스) 김가람 기자 = ", "항만 노동자들이 금요일 파업을 끝냈다."),
        ("【ワシントン共同】", "港湾労働者は金曜日、六日間のストライキを終えた。"),
    ],
)
def test_a_dateline_is_trimmed_in_a_language_without_a_judge(dateline, report):
    assert reports(dateline + report) == report


@pytest.mark.parametrize(
    "text",
    [
        "Ana Roth (SPD) - Ministerin seit Mai - tritt nach dem Streik zurück.",
        "Roth (SPD): Wir werden den Hafen nicht verkaufen.",
        "Roth (SPD) - Eine Ministerin kämpft um den Hafen und um ihr Amt.",
        "NATO – Europas wichtigstes Bündnis – berät über den Hafen.",
        "Montag, 5. Mai - Die Hafenarbeiter legen die Arbeit nieder.",
        "Associated Press (AP) - Amerikas größte Agentur - baut Stellen ab.",
        "Die Deutsche Presse-Agentur (dpa) berichtete zuerst über den Streik.",
        "PSG - Le Havre a été reporté à cause de la grève des dockers.",
        "MARSK - Je ne vendrai pas le port. ROTH - Et la grève ? MARSK - Elle est finie.",
        "ЦСКА - Спартак перенесли на пятницу из-за забастовки.",
        "НАТО — это военный союз, который обсуждает забастовку в порту.",
        "Москва, 5 мая принявшая докеров, готовится к переговорам.",
    ],
)
def test_no_word_of_a_report_is_taken_for_a_dateline(text):
    assert reports(text) == text


@pytest.mark.parametrize("credit", ["(dpa)", "(dpa/AFP)", "© 2026 Hafenfunk"])
def test_a_closing_credit_is_no_report(credit):
    assert reports(f"{GERMAN}\n{credit}") == GERMAN
