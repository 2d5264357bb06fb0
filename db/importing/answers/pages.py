"""Web pages: the questions that one marks up as schema.org's, and HTML as the text that a reader sees."""

import html
import re
from html.parser import HTMLParser
from typing import Any

from db.text import text_of

_BREAKS = frozenset(["br", "p", "div", "li", "tr", "ul", "ol", "table", "h1", "h2", "h3", "h4", "h5", "h6"])
_VOID = frozenset(
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"]
)
_PROPERTIES = {("Question", "name"): "question", ("Answer", "text"): "answer"}
_MARKUP = re.compile(rf"</?(?:{'|'.join(_BREAKS)}|a|b|i|em|strong|span|img)(?:[\s/][^<>]*)?>", re.I)
Attributes = list[tuple[str, str | None]]


def plain_text(cell: Any) -> str:
    """A cell's text, with its line breaks. Of any HTML, the words and the addresses of links are kept."""
    if not isinstance(cell, str):
        return "" if isinstance(cell, dict | list) else text_of(cell)
    if "&lt;" in cell and _MARKUP.search(unescaped := html.unescape(cell)):
        cell = unescaped
    if _MARKUP.search(cell):
        return _tidied("".join(Page(cell).text))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(text_of, cell.splitlines()))).strip()


class Page(HTMLParser):
    """`scripts` is its JSON-LD, and `questions` its microdata, as pairs of a question and its answer."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.text: list[str] = []
        self.scripts: list[str] = []
        self.questions: list[dict[str, str]] = []
        self._open: list[tuple[str, dict[str, str], int]] = []  # each tag, its attributes, where it began
        self._scopes: list[str] = []
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        attributes = {name: value or "" for name, value in attrs}
        self.text.append("\n" if tag in _BREAKS else " " if tag == "td" else "")
        if "itemscope" in attributes and tag not in _VOID:
            self._scopes.append(attributes.get("itemtype", "").rpartition("/")[2])
            self.questions += [{}] * (self._scopes[-1] == "Question")
        if tag not in _VOID:
            self._open.append((tag, attributes, len(self.text)))
        elif "content" in attributes:
            self._note_property(attributes, attributes["content"])

    def handle_data(self, data: str) -> None:
        tag, attributes, _ = self._open[-1] if self._open else ("", {}, 0)
        if tag not in ("script", "style"):
            self.text.append(re.sub(r"\s+", " ", data))
        elif "ld+json" in attributes.get("type", "").lower():
            self.scripts.append(data)

    def handle_endtag(self, tag: str) -> None:
        """It also closes what was left open inside it, as a list's items may be."""
        nearby = [name for name, _, _ in self._open[:-100:-1]]
        for _ in range(nearby.index(tag) + 1 if tag in nearby else 0):
            self._close(*self._open.pop())

    def _close(self, tag: str, attributes: dict[str, str], began: int) -> None:
        if "itemscope" in attributes:
            self._scopes.pop()
        elif "itemprop" in attributes:
            self._note_property(attributes, "".join(self.text[began:]))
        link = attributes.get("href", "")
        if link.startswith("http") and "".join(self.text[began:]).strip().rstrip("/") not in link:
            self.text.append(f" ({link})")
        self.text.append("\n" * (tag in _BREAKS))

    def _note_property(self, attributes: dict[str, str], text: str) -> None:
        scope = self._scopes[-1] if self._scopes else ""
        if self.questions and (field := _PROPERTIES.get((scope, attributes.get("itemprop", "")))):
            self.questions[-1].setdefault(field, _tidied(text))


def _tidied(text: str) -> str:
    return "\n".join(filter(None, map(text_of, text.split("\n"))))
