"""People, organisations and places."""

import pytest

from enricher import Extractor, Vocabulary
from tests.learning.stories import texts
from tests.subjects.topics import OIL

STORY = list(OIL.values())


def names(text, **options):
    found = Extractor(**{"language": "en", "entities": True} | options).extract(text)
    return {each.key: (each.type, each.phrase, each.label) for each in found.entities}


def test_a_name_has_one_key_and_one_type_and_no_article_title_or_possessive():
    assert names(STORY) == {
        "tony blair": ("person", "Tony Blair", "Tony Blair"),
        "international monetary fund": ("organization", *["International Monetary Fund"] * 2),
        "london": ("place", "London", "London"),
    }
    assert names("On Monday, Dr Angela Merkel's plane left the Netherlands.") == {
        "angela merkel": ("person", "Angela Merkel", "Angela Merkel"),
        "netherlands": ("place", "Netherlands", "Netherlands"),
    }


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("The plan was backed by Home Secretary Charles Clarke.", {"charles clarke"}),
        ("He said that Labour and the Lib Dems both attacked the plan.", {"labour"}),
        ("The Briton, who lives in Spain, wrote to the Commission.", {"spain"}),
        ("He met Paris Mayor Anne Hidalgo.", {"paris", "anne hidalgo"}),
        ("Barack Obama won. Later, B. Obama spoke, and Obama left.", {"barack obama"}),
        ("Paris Hilton flew to Paris on Monday, and stayed in Paris.", {"paris hilton", "paris"}),
        ("Hazel Blears met reporters. Ms Blears said no.", {"hazel blears"}),
        ("Broadcasters feared a Janet Jackson-style controversy at the show.", set()),
        ("They seized UK-issued passports in Spain.", {"spain"}),
        ("Chung Mong-koo met Mohamed al-Fayed.", {"chung mong-koo", "mohamed al-fayed"}),
        ("On Monday China raised its rates.", {"china"}),
        ("Shares in Microsoft Corp rose after Microsoft said that sales grew.", {"microsoft"}),
    ],
)
def test_a_piece_of_a_name_or_a_kind_of_thing_is_no_entity(text, keys):
    assert names(text).keys() - {"lib dem"} == keys


def test_the_name_after_firm_is_an_organisations():
    assert names("Shares in the drinks firm Robert Mondavi rose.")["robert mondavi"][0] == (
        "organization"
    )


def test_a_name_takes_its_usual_type_in_the_collection_unless_it_has_a_title():
    def learnt(extra):
        return Extractor(language="en").learn(texts(4, extra) + texts(2, odd, start=50))

    odd = "She lives in the town of Kestrelby, at number {n}."
    assert names(odd.format(n=1))["kestrelby"][0] == "place"
    firm = learnt("Shares in the software firm Kestrelby rose {n}%.")
    assert names(odd.format(n=1), learnt=firm)["kestrelby"][0] == "organization"
    assert names("We asked Mr Kestrelby about it.", learnt=firm)["kestrelby"][0] == "person"
    assert names("Shares in Kestrelby Group fell.", learnt=firm) == {
        "kestrelby": ("organization", "Kestrelby", "Kestrelby")
    }


def test_the_most_important_come_first_and_each_type_is_bounded():
    text = "She flew from Paris to Berlin. Berlin was cold, so she left Berlin for Madrid and Rome."
    assert list(names(text, top=2)) == ["berlin", "paris"]
    assert next(iter(names(text, vocabulary=Vocabulary(prefer=["Rome"])))) == "rome"


def test_the_vocabulary_blocks_merges_and_labels_names():
    listed = Vocabulary(
        block=["London"],
        synonyms={"imf": ["International Monetary Fund"]},
        labels={"imf": "The Fund"},
    )
    assert {key: each[2] for key, each in names(STORY, vocabulary=listed).items()} == {
        "tony blair": "Tony Blair",
        "imf": "The Fund",
    }


def test_entities_change_no_keyphrase_and_do_not_depend_on_the_batch():
    texts = [STORY, "", "1 2 3", "Rain fell.", "Blair met Jacques Chirac in Paris"]
    plain, named = (Extractor(language="en", entities=each) for each in (False, True))
    found = named.extract_many(texts)
    assert found == list(map(named.extract, texts))
    assert [e.keyphrases for e in found] == [e.keyphrases for e in plain.extract_many(texts)]
    assert found[1].to_json()["entities"] == [] and "entities" not in plain.extract("").to_json()


@pytest.mark.french
def test_french_names():
    found = names(
        "Le président Jacques Chirac est arrivé lundi à Marseille. M. Chirac a parlé.",
        language="fr",
    )
    assert {key: each[0] for key, each in found.items()} == {
        "jacques chirac": "person",
        "marseille": "place",
    }


@pytest.mark.french
def test_a_french_name_keeps_its_own_article():
    text = "Marine Le Pen a tenu un meeting à La Rochelle. La Rochelle est un port de la France."
    assert {key: each[:2] for key, each in names(text, language="fr").items()} == {
        "marine le pen": ("person", "Marine Le Pen"),
        "la rochelle": ("place", "La Rochelle"),
        "france": ("place", "France"),
    }


@pytest.mark.french
def test_a_place_before_a_french_article_is_no_forename():
    found = names("Il travaille à Paris Le Bourget.", language="fr")
    assert {key: each[0] for key, each in found.items()} == {
        "paris": "place",
        "le bourget": "place",
    }


def test_a_person_who_runs_a_company_is_none():
    assert names("The company Tony Blair runs is big.")["tony blair"][0] == "person"


def test_a_name_that_no_document_is_about_keeps_its_capitals():
    learnt = Extractor(language="en").learn(texts(4, "He lives in London {n}."))
    learnt["languages"]["en"]["subjects"] = "london\t0\t9\t"
    extractor = Extractor(language="en", entities=True, learnt=learnt)
    found = extractor.extract("She lives in London.")
    assert [each.label for each in (*found.keyphrases, *found.entities)] == ["London"] * 2


def test_another_language_uses_its_models_recogniser(more_languages):
    found = names(
        "Am Montag flog Angela Merkel nach Paris. Dort sprach Merkel lange.", language="de"
    )
    assert {key: each[0] for key, each in found.items()} == {
        "angela merkel": "person",
        "paris": "place",
    }
    found = names(
        "Frau Merkel reist in die Vereinigten Staaten. Merkels Amt lobt das.", language="de"
    )
    assert found.keys() >= {"merkel", "vereinigten staaten"} and "merkels" not in found
    text = "Frau Wei traf Herrn Weis und Herrn Weiss in Berlin. Wei lobte Weis, und Weiss schwieg."
    assert names(text, language="de").keys() >= {"wei", "weis", "weiss"}
