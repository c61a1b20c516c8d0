"""Invented datelines, captions, notices and plugs, composed onto labelled real articles.

Real pages show too few of them, from too few outlets, for a judge to learn their kinds. In a
template of `labels/furniture-LANGUAGE.txt`, `<a|b>` is a choice and `{slot}` is a line of that
section, or a name or a headline from the articles at hand.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from newsloom.lexical.scripts import fold
from newsloom.lexical.vocabulary import FUNCTION_WORDS
from newsloom.models.text.names import find_names
from recipes.data import Row

_CHOICE = re.compile(r"<([^<>]*)>")
_SLOT = re.compile(r"\{(\w+)\}")
_FIRST_VERB = re.compile(
    r"(?<=\w) (?:said|says|told|was|were|has|have|had|will|is|[a-z]{3,}ed) "
    r"|(?<=\w\w)(?:表示|指出|认为|强调|宣布|呼吁|说|称|将|已)"
)
_TEMPLATE_MARK = re.compile(r"[<>{}\n]")
_PLAIN_SENTENCE = re.compile(r"""(?!.*\b(?:said|told|I|we|you)\b)[A-Z][^"“”]{30,200}\w\.""")
_NOT_PICTURED = re.compile(
    r"^(?:He|She|They|It|But|And)\b|\b(?:was|were|has|have|had|will|would|also|not|when|is|are)\b"
)
_NAMED_SUBJECT = re.compile(
    r"(?!(?:The|This|That|It|He|She|There|But|And|What) )(?:[A-Z]\w+ ){1,2}(?:is|has|said|will) "
)
_ABOVE = ("caption", "caption", "credit", "credit", "heading", "biography", "notice", "plug")
_AMONG = ("caption", "caption", "heading", "heading", "notice", "plug", "plug")
_BELOW = ("credit", "heading", "biography", "biography", "notice", "notice", "plug", "plug")


class Composer:
    def __init__(self, language: str, articles: Sequence[Row], headlines: Sequence[str]) -> None:
        self._random = Random(0)
        self._language, self._own_names = language, []
        self._space = " " if language == "en" else ""
        self._lines: dict[str, list[str]] = defaultdict(list)
        path = Path(__file__).with_name("labels") / f"furniture-{language}.txt"
        for section in path.read_text(encoding="utf-8").split("\n# ")[1:]:
            name, *lines = filter(None, section.splitlines())
            self._lines[name] = lines
        for article in articles[::3]:
            self._lines["headline"] += filter(None, [article["title"]])
            text = article["text"][:600]
            for name, start, _ in find_names(text, language):
                if re.fullmatch(r"[A-Z][a-z]+ [A-Z][a-z]+|[\u4e00-\u9fff]{3}", name):
                    self._lines["person"].append(name)
                if fold(text[:start]).endswith((" in ", "在")):
                    self._lines["place"].append(name)
        self._lines["phrase"] = [phrase for each in headlines for phrase in _phrases(each)]
        self._present = {past: forms for past, *forms in map(str.split, self._lines["tenses"])}
        reports = (
            article["text"][label["start"] + (label.get("trim") or 0) : label["end"]]
            for article in articles
            for label in article["labels"]
            if label["kind"] == "report"
        )
        for report in reports if language == "en" else ():
            if _TEMPLATE_MARK.search(report) or not _PLAIN_SENTENCE.fullmatch(report):
                continue
            self._lines["statement"].append(report[:-1])
            self._lines["retold"] += filter(None, [self._in_present(report)])

    def _in_present(self, report: str) -> str | None:
        """A report of something seen, told as a caption tells it: "met" becomes "meets"."""
        words = report.split()
        for number, word in enumerate(words[:12]):
            if number and word in self._present:
                subject = words[:number]
                plural = "and" in subject or re.search(r"(?:\b[a-z]+s|eople|olice)$", subject[-1])
                words[number] = self._present[word][bool(plural)]
                caption = " ".join(words)
                return None if _NOT_PICTURED.search(caption) else caption
        return None

    def write(self, slot: str) -> str:
        """A slot in capitals is written in capitals."""
        if slot == "n":
            return str(self._random.randint(1, 28))
        # A dateline or a local paper often bears a name that the headline and the report use too.
        if slot.lower() == "city" and self._own_names and self._random.random() < 0.5:
            name = self._random.choice(self._own_names)
            return name.upper() if slot.isupper() else name
        line = self._random.choice(self._lines[slot.lower()])
        while _CHOICE.search(line):
            line = _CHOICE.sub(lambda choice: self._random.choice(choice[1].split("|")), line)
        line = (
            _SLOT.sub(lambda inner: self.write(inner[1]), line).replace("¦", "|").replace("␣", " ")
        )
        return line.upper() if slot.isupper() else line

    def compose(self, article: Row) -> Row:
        """The article's first labelled sentences, with furniture above, among and below them."""
        chance, choose = self._random.random, self._random.choice
        names = find_names(article["title"], self._language)
        self._own_names = [name for name, _, _ in names if name in article["text"][:400]]
        self._own_names += [article["title"][:2]] * (self._language == "zh" and bool(names))
        parts: list[tuple[str, str, Row]] = []
        line_break = choose(["\n", "\n\n", "\n\n", self._space])
        title = article["title"] if chance() < 0.8 else ""

        def add(kinds: Sequence[str], share: float) -> bool:
            added = False
            while chance() < share:
                kind, share, added = choose(kinds), share * 0.7, True
                text = self.write(kind).strip()
                has_own_line = kind == "caption" and text[-1] == "." and "\n" in line_break
                if has_own_line and chance() < 0.25:
                    # A caption's second sentence gives the news, as a report would.
                    text += f" {self.write('statement')}."
                elif has_own_line and chance() < 0.15:
                    text = self.write("credited_statement")
                if text[-1] in ".!?。！？" or "\n" in line_break:
                    parts.append((line_break, text, {"kind": kind}))
                else:
                    parts.extend([("\n", text, {"kind": kind}), ("\n", "", {})])
            return added

        add(_ABOVE, 0.5)
        end = None
        for label in article["labels"][: choose([1, 2, 3, 4, 6])]:
            gap = article["text"][end : label["start"]] if end else line_break
            if gap.strip():
                break
            if end and add(_AMONG, 0.12):
                gap = line_break
            text = article["text"][label["start"] : label["end"]]
            if label["kind"] == "report" and label.get("trim", 0) is not None:
                if chance() < (0.08 if end else 0.5):
                    prefix = self.write("glued" if end or chance() < 0.2 else "dateline")
                    text, label = (
                        prefix + text[label.get("trim", 0) :],
                        label | {"trim": len(prefix)},
                    )
                if chance() < 0.04:
                    parts.append((gap, self.write("report"), {"kind": "report"}))
                    gap, label = self._space, label | {"needs": None}
                elif self._space and title and not end and "\n" in line_break and chance() < 0.1:
                    # A standfirst tells the news, though it has no full stop.
                    parts.append((gap, self.write("statement"), {"kind": "report"}))
            parts.append((gap, text, label))
            end = label["end"]
        if add(_BELOW, 0.55) and chance() < 0.3:
            # Some pages lose the line break before their last line too.
            last = max(number for number, part in enumerate(parts) if part[1])
            if parts[last - 1][1].endswith((".", "。")):
                parts[last] = (self._space, *parts[last][1:])
        return _record(parts, title)

    def run_together(self, article: Row) -> Row:
        """The article as pages give it that lose their line breaks, with headings and captions."""
        chance, choose = self._random.random, self._random.choice
        parts: list[tuple[str, str, Row]] = []
        gap, between = choose([(" ", " "), (" ", " "), ("", " "), ("", "")])
        end = None
        for label in article["labels"][:12]:
            if end and article["text"][end : label["start"]].strip():
                break
            text, end = article["text"][label["start"] : label["end"]], label["end"]
            # Only a word that is seldom capitalised shows plainly that a heading has ended.
            is_plain = text.split()[0].strip(",").lower() in FUNCTION_WORDS["en"]
            share = (0.3 if is_plain else 0.1) if parts else 0.1
            if label["kind"] == "report" and label.get("trim") == 0 and chance() < share:
                prefix = self.write("stuck" if parts else "stuck_above").rstrip() + gap
                text, label = prefix + text, label | {"trim": len(prefix)}
            elif label.get("trim") == 0 and _NAMED_SUBJECT.match(text) and chance() < 0.4:
                # It looks like a heading before a name, but is part of the sentence.
                role = self.write("role")
                text = f"{role[0].upper()}{role[1:]} {text}"
            elif label.get("trim") == 0 and parts and chance() < 0.01:
                # Without the speaker of a transcript, the claim would be the outlet's own.
                text = f"{self.write('PERSON').split()[-1]}: {text}"
            parts.append((between, text, label))
        return _record(parts, article["title"])

    def cut_short(self, article: Row) -> Row | None:
        """A teaser that its feed cut in the middle of a sentence, and left without a mark."""
        *whole, last = article["labels"][: self._random.randint(1, 4)]
        end = self._random.randint(last["start"], last["end"] - 1)
        kept = article["text"][last["start"] : end]
        if "，" not in kept or not kept[-1].isalpha() or (not whole and len(kept) < 60):
            return None
        broken = {"start": last["start"], "end": end, "kind": "broken"}
        return article | {"text": article["text"][:end], "labels": [*whole, broken]}

    def with_references(self, article: Row) -> Row:
        """The article with some sound sentences reworded to lean on the one before them."""
        text, labels, end = "", [], 0
        for label in article["labels"]:
            sentence = article["text"][label["start"] : label["end"]]
            verb = _FIRST_VERB.search(fold(sentence[:60]))
            is_sound = label.get("needs") in ("nothing", "event", "name") and not label["trim"]
            share = 0.35 if label["start"] else 0.08
            if not is_sound or self._random.random() > share or not sentence[0].isalpha():
                continue
            way = (
                self._random.choice(["opener", "opener", "aside", "subject"]) if verb else "opener"
            )
            if verb and way != "opener":
                subject = sentence[: verb.start()] * (way == "aside")
                sentence = subject + self.write(way) + sentence[verb.start() :]
            else:
                if sentence.split()[0].lower() in FUNCTION_WORDS["en"]:
                    sentence = sentence[0].lower() + sentence[1:]
                sentence = self.write(way) + sentence
            text += article["text"][end : label["start"]]
            span = {"start": len(text), "end": len(text) + len(sentence)}
            labels.append(span | {"kind": "report", "needs": "previous"})
            text, end = text + sentence, label["end"]
        return article | {"text": text + article["text"][end : end + 600], "labels": labels}

    def with_section(self, headline: Row) -> Row:
        """The headline after a section's name, or after a label that names its subject."""
        is_section = self._random.random() < 0.8
        prefix = self.write("section" if is_section else "subject_label")
        label = {"kind": "report", "trim": len(prefix) * is_section}
        return _record([("", prefix + headline["text"], label)], "")

    def short_article(self) -> Row:
        """A few plain sentences, or teasers without full stops, each on its line."""
        if self._space and self._random.random() < 0.2:
            return lone_line(self.write("statement"), self.write("headline"))
        gap, slot = self._random.choice([(self._space, "report"), ("\n", "headline")])
        count = self._random.choice([1, 1, 2, 2, 3])
        # Some headlines start with a label, such as "Exclusive:".
        label = {"kind": "report", "trim": 0 if slot == "report" else None}
        return _record([(gap, self.write(slot), label) for _ in range(count)], "")


def lone_line(text: str, title: str = "") -> Row:
    """A headline or a teaser that is all that its article says."""
    return _record([("", text, {"kind": "report", "trim": None})], title)


def _phrases(headline: str) -> Iterator[str]:
    """The headline's clauses and their last words, which read like subheadings."""
    for clause in re.split(r"[:;,|?!.] | [-–—] ", headline):
        words = clause.split()
        is_sentence_case = sum(word[0].isupper() for word in words) <= len(words) / 2
        if is_sentence_case and clause[-1:].isalnum() and not _TEMPLATE_MARK.search(clause):
            for size in {len(words), 2, 3, 4, 6}:
                phrase = " ".join(words[-size:])
                is_whole = size == len(words) <= 10
                if is_whole or (size < len(words) and words[-size] not in FUNCTION_WORDS["en"]):
                    yield phrase[0].upper() + phrase[1:]


def _record(parts: Sequence[tuple[str, str, Row]], title: str) -> Row:
    text, labels = "", []
    for gap, sentence, label in parts:
        text += gap if text and not text.endswith("\n") else ""
        if sentence:
            labels.append(label | {"start": len(text), "end": len(text) + len(sentence)})
        text += sentence
    return {"title": title, "text": text, "labels": labels}
