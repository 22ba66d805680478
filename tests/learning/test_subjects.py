"""The subjects that learning drafts, and those that people's tags teach."""

import csv
import json
import random

import pytest

from enricher import Extractor, UsageError, read_taxonomy
from enricher.files.taxonomy_export import write_taxonomy
from enricher.learning.subjects.ids import with_ids
from enricher.subjects.concepts import ALTERNATIVE, PREFERRED, Concept, Label, taxonomy_of
from tests.learning.shop import PRAISE, listing, listings


def learn(texts, earlier=None, language="en", **more):
    return Extractor(language=language, learnt=earlier).learn(texts, themes="none", **more)


def concepts(learnt):
    return {each.id: each for each in taxonomy_of(learnt["taxonomy"]).concepts}


def subjects(texts, language="en", **options):
    results = Extractor(language=language, **options).extract_many(texts)
    return [[each.id for each in result.subjects] for result in results]


@pytest.fixture(scope="module")
def shop():
    return learn(listings(360))


def test_a_subject_finds_the_new_listings_that_have_it_inside_a_longer_phrase(shop):
    for number, found in enumerate(subjects(listings(150, start=1000), learnt=shop), 1000):
        product = listing(number)[1].replace("fridge", "refrigerator").removesuffix("s")
        assert product in found and len(found) <= 5


def test_a_word_that_only_ever_ends_a_longer_phrase_is_a_subject():
    draws = map(random.Random, range(300))
    goods = (
        "Necklace",
        "Wallet",
        "Backpack",
        "Desk Lamp",
        "Water Bottle",
        "Blanket",
        "Candle",
        "Scarf",
    )
    parts = (
        ("Small", "Large", "Handmade", "Vintage", "Modern"),
        ("Silver", "Red", "Blue", "Green", "Black"),
        goods,
    )
    titles = [
        f"{' '.join(map(draw.choice, parts))} for {draw.choice(('Men', 'Women', 'Kids'))}"
        for draw in draws
    ]
    for title, found in zip(titles, subjects(titles, learnt=learn(titles)), strict=True):
        (sold,) = (each.lower().replace(" ", "-") for each in goods if each in title)
        assert sold in found, title


def test_adjectives_and_what_every_document_says_are_no_subjects(shop):
    assert concepts(shop).keys().isdisjoint({*PRAISE, "parcel", "gram", "hand"})


def test_twins_are_one_subject_and_a_word_is_shown_in_its_usual_number(shop):
    drafted = concepts(shop)
    assert "fridge" not in drafted
    assert Label(ALTERNATIVE, "en", "fridge") in drafted["refrigerator"].labels
    assert [drafted[id].labels[0].text for id in ("earring", "necklace")] == [
        "earrings",
        "necklace",
    ]


def test_a_result_depends_neither_on_its_group_nor_on_the_run(shop):
    extractor, texts = Extractor(language="en", learnt=shop), listings(40, start=500)
    assert extractor.extract_many(texts) == list(map(extractor.extract, texts))
    assert learn(listings(360)) == shop == json.loads(json.dumps(shop))


def test_a_word_of_the_same_stem_or_inside_a_name_is_not_the_subject(shop):
    texts = ["The silvery moon and the toasted bread.", "We sailed past Pearl Harbor at dawn."]
    assert subjects(texts, learnt=shop) == [[], []]


def test_the_same_subjects_keep_their_ids_when_the_collection_has_changed(shop):
    before, after = concepts(shop), concepts(learn(listings(500, start=200), shop))
    assert {"necklace", "refrigerator", "wool", "earring"} <= before.keys() & after.keys()


def test_an_id_follows_its_labels_and_never_goes_to_another_subject():
    def concept(id, *labels):
        kinds = [PREFERRED, *[ALTERNATIVE] * len(labels)]
        return Concept(
            id, [Label(kind, "en", text) for kind, text in zip(kinds, labels, strict=False)]
        )

    earlier = [concept("fridge", "fridge", "refrigerator"), concept("c", "C")]
    now = [
        concept("refrigerator", "refrigerator"),
        concept("c!", "C!"),
        concept("c++", "C++"),
        concept("café", "café"),
    ]
    assert [each.id for each in with_ids(now, earlier)] == ["fridge", "c-2", "c-plus-plus", "cafe"]


def test_a_subject_that_is_renamed_in_the_exported_table_keeps_its_documents(shop, tmp_path):
    file, texts = tmp_path / "subjects.csv", listings(30, start=700)
    write_taxonomy(shop["taxonomy"], file)
    added = {"kettle": {"synonyms_en": "Samovar"}}
    with file.open(encoding="utf-8-sig", newline="") as lines:
        rows = list(csv.DictReader(lines))
    with file.open("w", encoding="utf-8", newline="") as lines:
        writer = csv.DictWriter(lines, rows[0])
        writer.writeheader()
        writer.writerows(
            row | {"label_en": f"Shelf {at}"} | added.get(row["id"], {})
            for at, row in enumerate(rows)
        )
    plain = {name: part for name, part in shop.items() if name != "taxonomy"}
    assert subjects(texts, learnt=plain, taxonomy=read_taxonomy(file)) == subjects(
        texts, learnt=shop
    )
    assert subjects(["A samovar boils."], taxonomy=read_taxonomy(file)) == [["kettle"]]


@pytest.mark.parametrize(
    "texts", [[], [""], listings(10), ["It is so."] * 50, [f"{n} or so" for n in range(50)]]
)
def test_too_little_text_gives_no_subjects_and_no_error(texts):
    learnt = learn(texts)
    assert not concepts(learnt) and subjects(listings(1), learnt=learnt) == [[]]


def test_a_users_taxonomy_is_not_drafted_over(shop):
    assert "taxonomy" not in learn(listings(60), subjects=False)
    assert "taxonomy" not in Extractor(language="en", taxonomy=shop["taxonomy"]).learn(listings(60))


def _notes(count, forms, groups):
    """Returns texts that each speak of three things of one group."""
    draws = map(random.Random, range(count))
    return [
        " ".join(
            form.format(*things) + f" {draw.randrange(10**6)}." for form in draw.sample(forms, 2)
        )
        for draw in draws
        for things in [draw.sample(draw.choice(groups), 3)]
    ]


@pytest.mark.french
def test_each_language_has_its_own_subjects():
    forms = (
        "Le {} est près du {} et du {}",
        "Nous aimons le {}, le {} et le {}",
        "Il a vu le {} avec le {} et le {}",
    )
    groups = [
        ("pain", "fromage", "jambon", "beurre"),
        ("chat", "chien", "cheval", "lapin"),
        ("violon", "piano", "tambour", "saxophone"),
    ]
    texts = [*listings(150), *_notes(90, forms, groups)]
    learnt = Extractor(languages=["en", "fr"]).learn(
        texts, ["en"] * 150 + ["fr"] * 90, themes="none"
    )
    extractor = Extractor(languages=["en", "fr"], learnt=learnt)
    french = extractor.extract("Le pain est sur la table avec le chat.", "fr").subjects
    assert {each.id for each in french} == {"pain", "chat"}
    assert not extractor.extract("The chat was about pain.", "en").subjects


def test_a_name_that_is_written_solid_is_one_subject_with_its_capitals():
    forms = ("We use {} with {} and {}", "They like {}, {} and {}", "It needs {} or {}, not {}")
    groups = [
        ("JavaScript", "JavaScript", "JS", "Firefox", "Chrome", "Safari"),
        ("flour", "yeast", "butter", "sugar"),
        ("violins", "pianos", "drums", "saxophones"),
        ("helmets", "saddles", "pedals", "tyres"),
    ]
    drafted = concepts(learn(_notes(160, forms, groups)))
    assert "js" not in drafted
    assert Label(ALTERNATIVE, "en", "JS") in drafted["javascript"].labels


def test_a_solid_compound_says_its_parts(more_languages):
    forms = (
        "Die {} steht neben der {} und der {}",
        "Wir sahen die {} mit der {} und der {}",
        "Ohne die {} fehlt der {} die {}",
    )
    groups = [
        ("Schule", "Lehrerin", "Tafel", "Prüfung"),
        ("Polizei", "Waffe", "Anzeige", "Wache"),
        ("Musik", "Geige", "Flöte", "Oper"),
    ]
    learnt = learn(_notes(90, forms, groups), language="de")
    (found,) = subjects(["Der Polizeieinsatz dauerte lange."], "de", learnt=learnt)
    assert found == ["polizei"]


_DEPARTMENTS = (["Fine jewellery", "fine-jewellery"], ["Appliances", "appliance"], ["knitwear"])


def _tags(number):
    spellings = _DEPARTMENTS[number % 3]
    return [] if number % 4 == 0 else [spellings[-(number % 10 == 1)], f"lot {number}"]


def test_tags_are_learnt_though_no_text_says_them_and_their_spellings_are_one():
    learnt = learn(listings(240), tags=map(_tags, range(240)))
    assert {id: each.labels[0].text for id, each in concepts(learnt).items()} == {
        "fine-jewellery": "Fine jewellery",
        "appliances": "Appliances",
        "knitwear": "knitwear",
    }
    expected = [["fine-jewellery"], ["appliances"], ["knitwear"]] * 20
    assert subjects(listings(60, start=900), learnt=learnt) == expected
    # Each held-out document also has a lot, which is too rare to learn, so it is half found.
    assert learnt["taxonomy"]["held_out"] == {
        "tags": 3,
        "left_out": 180,
        "documents": 36,
        "precision": 100,
        "recall": 50,
        "f1": 66.7,
    }


def test_a_tag_that_every_tagged_document_has_is_not_given_to_all_the_others():
    learnt = learn(listings(120), tags=[["featured"] * (number % 2) for number in range(120)])
    assert list(concepts(learnt)) == ["featured"]
    assert subjects(listings(20, start=900), learnt=learnt) == [[]] * 20


@pytest.mark.french
def test_two_tagged_documents_do_not_teach_a_whole_language():
    french = [f"Le ministre a parlé de la loi {number} avec le député." for number in range(3)]
    tags = [*map(_tags, range(120)), *[["politics"]] * 3]
    extractor = Extractor(languages=["en", "fr"])
    learnt = extractor.learn([*listings(120), *french], themes="none", tags=tags)
    text = "Le boulanger a parlé de la farine avec le meunier."
    assert not Extractor(languages=["en", "fr"], learnt=learnt).extract(text, "fr").subjects


def test_the_held_out_figure_shows_tags_that_cannot_be_learnt():
    draw = random.Random(0)
    tags = [[f"shelf {draw.randrange(12)}"] for _ in range(240)]
    assert learn(listings(240), tags=tags)["taxonomy"]["held_out"]["f1"] < 25


@pytest.mark.parametrize("tags", [[[]] * 40, [[f"lot {n}"] for n in range(40)], [["x" * 300]] * 40])
def test_no_tag_that_can_be_learnt_gives_no_subjects(tags):
    assert not concepts(learn(listings(40), tags=tags))


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"tags": [["a"]] * 3}, "differ in number"),
        ({"tags": [["a"]] * 5}, "differ in number"),
        ({"tags": ["a, b"] * 4}, "a list of strings"),
        ({"tags": [["a"]] * 4, "subjects": False}, "Tags become the subjects"),
    ],
)
def test_tags_that_do_not_fit_are_refused(more, message):
    with pytest.raises(UsageError, match=message):
        learn(listings(4), **more)
