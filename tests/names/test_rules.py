"""The rules that turn a tagger's marks into entities, on tokens that are built by hand."""

import pytest

from enricher.keys.labels import Labels, label_in_text
from enricher.keys.rules import KeyRules
from enricher.name_types import NameType
from enricher.names.choice import EntityChooser
from enricher.options import Options, Vocabulary
from tests.extraction.built import default_spans, group_of

KNOWN = "japan dublin park news limited apple party labour bank of new york"


def entities(tagged, language="en", **usual_types):
    """Returns each entity's label, with the first three letters of its type."""
    group = group_of(tagged, language, KNOWN)
    rules = KeyRules(Vocabulary(), group.lexicon)
    (found,) = EntityChooser(10, rules, Labels(Options()), usual_types)(group, group.tokens)
    assert all(each.key == each.label.lower() for each in found)
    return {each.label: each.type[:3] for each in found}


def people(*labels):
    return dict.fromkeys(labels, "per")


@pytest.mark.parametrize(
    ("tagged", "labels"),
    [
        ("by Varga/PP ,/Xp Ilona/Pp", ["Ilona Varga"]),
        ("Varga/PP ,/Xp Ilona/Pp met Ilona/PP Varga/Pp and Varga/PP", ["Ilona Varga"]),
        ("van/PP Dorn/Pp ,/Xp Piet/Pp ; Osei/PP ,/Xp Kofi/Pp", ["Piet van Dorn", "Kofi Osei"]),
        ("ask/V Varga/PP , Anna/PP to sign/V", ["Anna Varga"]),
        ("by VARGA/PP , ANNA/PP", ["Anna Varga"]),
        ("by Varga/PP ,/Xp Ilona/PL", ["Ilona Varga"]),
        ("we met/V Varga/PP , Anna/PP left/V", ["Varga", "Anna"]),
        ("we met/V Varga/PP , Anna/PP , Tom/PP", ["Varga", "Anna", "Tom"]),
        ("by VARGA/PP ,/Xp ILONA/Pp", ["Ilona Varga"]),
        ("by Varga/PP ,/Xp Imre/Pp ,/Xp Jr./Pp", ["Imre Varga Jr"]),
        ("by Ilona/PP Varga/Pp ,/Xp Kofi/Pp Osei/Pp", ["Ilona Varga", "Kofi Osei"]),
    ],
)
def test_the_forename_comes_first(tagged, labels):
    assert entities(tagged) == people(*labels)


def test_a_keyphrase_has_the_forename_first_too():
    group = group_of("by Varga/PP ,/Xp Ilona/Pp , as Varga/PP knows/V")
    spans = default_spans(group)
    assert spans.keys == ["ilona varga"] * 2
    assert label_in_text(group, 1, 4, "ilona varga") == "Ilona Varga"


@pytest.mark.parametrize(
    ("tagged", "label"),
    [
        ("SEAN/PP O'TOOLE/Pp", "Sean O'Toole"),
        ("IAN/PP MCADAM/Pp III/Pp", "Ian McAdam III"),
        ("ILONA/P VARGA/PP", "Ilona Varga"),
        ("Ilona/PP VARGA/Pp", "Ilona Varga"),
        ("JP/PP DeWitt/Pp", "JP DeWitt"),
        ("tom/PP hobbs/Pp", "Tom Hobbs"),
        ("piet/PP van/Pp dorn/Pp jr/Pp", "Piet van Dorn Jr"),
        ("dublin/PL", "Dublin"),
        ("NEW/PL YORK/Pl", "New York"),
        ("UAE/PL", "UAE"),
        ("UNESCO/PO", "UNESCO"),
        ("RBX/PO BANK/Po", "RBX Bank"),
        ("bank/PO of/Po japan/Po", "Bank of Japan"),
    ],
)
def test_a_label_is_in_ordinary_case(tagged, label):
    assert list(entities(f"for {tagged} now")) == [label]


@pytest.mark.parametrize(
    "tagged",
    [
        "from Brenvik/PO Ltd/Po",
        "from Brenvik/PO ,/Xo Inc./Po",
        "from Brenvik/PP GmbH/P & Co./P KG/P",
        "from Brenvik/PL S.p.A./P",
        "from Brenvik/PO Pty/Po Ltd/PO",
        "from Brenvik/PO AB/Po",
        "from brenvik/PO ltd/Po",
        "Brenvik/PP said/V that Brenvik/PP and Brenvik/PO Limited/Po are Brenvik/PO Ltd/Po",
        "from Brenvik/PO Corporation/Po , or Brenvik/PP",
    ],
)
def test_a_legal_form_is_dropped_and_settles_the_type(tagged):
    assert entities(tagged) == {"Brenvik": "org"}


def test_legal_forms_hold_in_any_language_and_outrank_the_collection():
    assert entities("von Brenvik/PP GmbH/Pp", "de") == {"Brenvik": "org"}
    assert entities("from Brenvik/PO Ltd/Po", brenvik=NameType.OTHER) == {"Brenvik": "org"}


@pytest.mark.parametrize(
    ("tagged", "found"),
    [
        (
            "Mr Osei/PP owns/V Osei/PO Ltd/Po , or Osei/PO Limited/Po",
            {"Osei": "per", "Osei Ltd": "org"},
        ),
        ("Kofi/PP Osei/Pp owns/V Osei/PO Ltd/Po", {"Kofi Osei": "per", "Osei Ltd": "org"}),
        ("Mr Osei/PP owns/V Osei/PO Pumps/Po Ltd/Po", {"Osei": "per", "Osei Pumps": "org"}),
        ("in Japan/PL , Japan/PO Inc/Po", {"Japan": "pla", "Japan Inc": "org"}),
        ("at News/PO Corp/Po", {"News Corp": "org"}),
        ("the/D Labour/PO Party/Po", {"Labour Party": "org"}),
        ("at Apple/PO and Apple/PO Corps/Po", {"Apple": "org", "Apple Corps": "org"}),
        ("in Reno/PL , NV/P", {"Reno": "pla"}),
        ("in Reno/PL limited/V sales/N", {"Reno": "pla"}),
        ("the/D Brenvik/PO Spa/Po", {"Brenvik Spa": "org"}),
    ],
)
def test_a_suffix_stays_where_the_bare_name_is_something_else(tagged, found):
    assert entities(tagged) == found


@pytest.mark.parametrize(
    ("tagged", "labels"),
    [
        ("Imre/PP Varga/Pp II/Pp and Imre/PP Varga/Pp III/Pp", ["Imre Varga II", "Imre Varga III"]),
        ("Imre/PP Varga/Pp , Jr./PO and Imre/PP Varga/Pp Sr/P", ["Imre Varga Jr", "Imre Varga Sr"]),
        ("Imre/PP Varga/Pp ,/Xp Jr./Pp left/V , and Mr Varga/PP waved/V", ["Imre Varga Jr"]),
        ("Imre/PP Varga/Pp , Sr./P Engineer/P", ["Imre Varga"]),
        ("then Jr/PP said/V so", []),
    ],
)
def test_a_generation_tells_people_apart_and_is_no_surname(tagged, labels):
    assert entities(tagged) == people(*labels)


@pytest.mark.parametrize(
    ("tagged", "labels"),
    [
        ("then Zorvex/PP crashed/V again", []),
        ("then Zorvex/PP said/V no", ["Zorvex"]),
        ("so ask/V Zorvex/PP now", ["Zorvex"]),
        ("then Zorvex/PP left/V with her/R bag/N", ["Zorvex"]),
        ("then Dr Zorvex/PP left/V", ["Zorvex"]),
        ("the/D Zorvexian/PP , who won/V", []),
        ("then Ilona/PP Reeds/V left/V , said/V Ms Reeds/N", ["Ilona Reeds"]),
        ("then Sophie/PP left/V", ["Sophie"]),
        ("so ask/V why Jenkins/PP fails/V", []),
        ("then Jenkins/PP said/V no", ["Jenkins"]),
        ("Ann/PP Jenkins/Pp left/V , and Jenkins/PP won/V", ["Ann Jenkins"]),
    ],
)
def test_one_word_needs_a_reason_to_be_a_person(tagged, labels):
    assert entities(tagged) == people(*labels)


def test_the_collection_is_such_a_reason():
    assert entities("then Zorvex/PP left/V", zorvex=NameType.PERSON) == people("Zorvex")


@pytest.mark.parametrize(
    ("tagged", "labels"),
    [
        ("the/D QXR/PO failed/V , so buy/V a/D new/A QXR/P", []),
        ("the/D QXR/PO failed/V , as QXRs/N do/V", []),
        ("the/D QXR/PO sent/V a/D QXR/PO reporter/N", ["QXR"]),
        ("the/D API/PO runs/V on Kubernetes/PL", []),
        ("it runs/V in Zx9q/PL", []),
        ("we use/V Zorvex/PO 2.5.1 now", []),
    ],
)
def test_a_thing_is_no_organisation(tagged, labels):
    assert list(entities(tagged)) == labels


def test_a_plural_is_not_the_surname_that_it_ends_like():
    group = group_of("Band/PP Aid/Pp sang/V . Aids/N spread/V", known="aid band")
    assert default_spans(group).keys.count("band aid") == 1


def test_a_filter_takes_a_name_as_it_is_written():
    keys_for = Labels(Options(languages=("en",))).keys_for
    assert "ilona varga" in keys_for("Varga, Ilona", NameType.PERSON)
    assert "imre varga jr" in keys_for("Imre Varga, Jr.", NameType.PERSON)
    assert "brenvik" in keys_for("Brenvik Co., Ltd.", NameType.ORGANIZATION)
