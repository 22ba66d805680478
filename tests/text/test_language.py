import pytest

from enricher.files import read_documents
from enricher.languages.codes import language_code
from enricher.text.detection import choose_language
from enricher.text.fields import DEFAULT_FIELDS, field_values

ENGLISH = "The council said that it would buy heat pumps for the schools, and they will be cheap. "
GERMAN = "Die Regierung plant neue Windparks in der Nordsee, weil der Strom knapp wird. "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ENGLISH, "en"),
        ("Les énergies renouvelables progressent dans toute la région.", "fr"),
        ("LES PRIX DE L'ESSENCE AUGMENTENT", "fr"),
        ("Pompe à chaleur", "fr"),
        (GERMAN, "de"),
        (GERMAN.upper(), "de"),
        ("Wärmepumpen sparen Energie.", "de"),
        ("Solarmodule senken die Stromkosten.", "de"),
        ("Uusi kirjasto avataan", "fi"),
        ("Kaupungin talousarvio", "fi"),
        ("Las bombas de calor ahorran dinero.", "es"),
        ("Regjeringen vil bygge flere vindmøller, men mange av innbyggerne er ikke enige.", "nb"),
        ("พลังงานลมต้องการระบบกักเก็บพลังงาน", "th"),
        ("2024年风力发电增长很快", "zh"),
        (ENGLISH + GERMAN * 30, "de"),
        (GERMAN + ENGLISH * 30, "en"),
    ],
)
def test_clear_text(text, expected):
    assert choose_language(text, ("en", "fr")) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "12345 678.90 2024-01-01",
        "Solar panels.",
        "RAIL FARES ARE RISING",
        "Samsung Galaxy S24 Ultra 256GB Titanium Grey",
        "Spaghetti alla carbonara",
        "Quantum computation",
        "Chicken tikka masala",
        "Giuseppe Verdi, Luciano Pavarotti, Riccardo Muti",
        "Hans Müller and Jürgen Schröder visit Düsseldorf",
        "for (int i = 0; i < n; i++) { sum += arr[i]; }",
        "α-β pruning \ud800",
    ],
)
def test_names_code_and_numbers_are_not_turned_away(text):
    assert choose_language(text, ("en", "fr")) == "en"


def test_the_order_and_the_list_matter():
    assert choose_language("Radio", ("en", "fr")) == "en"
    assert choose_language("Radio", ("fr", "en")) == "fr"
    assert choose_language("Wärmepumpe", ("en", "de")) == "de"
    assert choose_language(ENGLISH, ("fr",)) == "en"
    assert choose_language(GERMAN, ("en", "xx")) == "xx"
    assert choose_language(GERMAN, ("hsb",)) == "hsb"


@pytest.mark.parametrize(("name", "code"), [("inspec-test", "en"), ("wikinews-fr-test", "fr")])
def test_accuracy(shared, name, code):
    documents = read_documents([shared / f"data/keyphrases/{name}.jsonl.gz"], pytest.fail)
    texts = ["\n".join(field_values(each.source, DEFAULT_FIELDS)) for each in documents]
    right = sum(choose_language(text, ("en", "fr")) == code for text in texts)
    assert right / len(texts) >= 0.99


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("en", ["en-GB", " EN ", "en_US.UTF-8", "eng", "English (US)", "en-US,fr;q=0.8"]),
        ("fr", ["FR", "fr_CA", "fra", "fre", "French", "Français", "francais"]),
        ("nb", ["no", "nb-NO", "nor", "Norwegian"]),
        ("zh", ["zh-Hans-CN", "中文"]),
        ("ko", ["한국어"]),
        ("ru", ["Русский"]),
        (None, ["", "und", "unknown", "n/a", "zz", "7", "auto"]),
    ],
)
def test_stated_languages(code, spellings):
    assert {language_code(each) for each in spellings} == {code}
