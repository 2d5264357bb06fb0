import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import static
from ontology.schema import LANGUAGES
from static import page_strings

FILES = [path for path in Path(static.__file__).parent.rglob("*.*") if path.suffix in (".js", ".html")]
SPEECH = Path(__file__).with_name("scripted_speech.js")


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_each_language_has_every_string_with_the_same_fields(language):
    def fields(strings):
        return {key: set(re.findall(r"{\w+}", text)) for key, text in strings.items() if text}

    assert fields(page_strings(language)) == fields(page_strings("en"))


def test_every_string_that_the_page_names_exists():
    source = "".join(path.read_text() for path in FILES)
    named = set(re.findall(r'(?:\bt\(|\bnotify\w*\(|data-(?:text|label|hint)=)"([\w.]+)"', source))
    assert len(named) > 40
    assert named <= page_strings("en").keys()


def test_the_page_starts_in_the_browsers_language_and_has_a_menu(visit, server, check_access):
    visitor = visit(server, width=390, locale="de-AT", before=lambda page: page.add_init_script(path=SPEECH))
    page = visitor.page
    expect(visitor.replies).to_contain_text(["illkommen"])
    visitor.tap("Entdecken")
    visitor.tap("Museum")
    visitor.field = page.get_by_role("textbox")
    visitor.say("Erzählen Sie mir vom Wrenbury Museum")
    expect(visitor.card).to_contain_text("Öffnungszeiten")
    check_access(page)
    visitor.button("Sprechen").click()
    visitor.button("Mikrofon einschalten").click()
    page.wait_for_function("() => speech.open?.lang === 'de-AT'")
    visitor.button("Auflegen").click()

    visitor.answer_to(lambda: page.get_by_label("Sprache").select_option("fr"))
    assert visitor.transcript(server)["turns"][-1]["reply"]["language"] == "fr"
    expect(visitor.replies.last).to_contain_text("musée")
    page.reload()
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    visitor.button("Recommencer").click()
    expect(visitor.replies).to_contain_text(["ienvenue"])
    visitor.button("Parler").click()
    visitor.button("Activer le micro").click()
    page.wait_for_function("() => speech.open?.lang === 'fr-FR'")


def test_without_a_choice_the_page_follows_the_replies(visit, server):
    visitor = visit(server)
    visitor.replies.wait_for()
    server.say(visitor.session, "inform(type=bar)", language="it")
    visitor.type("a cheap one")
    expect(visitor.page.get_by_label("Lingua")).to_have_value("it")
    assert "language" not in visitor.transcript(server)["turns"][-1]["input"]


def test_only_the_towns_languages_are_offered(visit, server, configure):
    configure(languages=["es", "fr"])
    visitor = visit(server, locale="de-DE")
    expect(visitor.page.get_by_label("Idioma").get_by_role("option")).to_have_text(["Español", "Français"])
    expect(visitor.replies).to_contain_text(["ienvenid"])
