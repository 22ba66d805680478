"""Taxonomies as they are published, with their faults, and the parts that a user chooses."""

import json
import re

import pytest

from enricher import UsageError, read_taxonomy
from enricher.subjects.concepts import taxonomy_of
from tests.subjects.topics import TABLE, written
from tests.support.gateway import gateway, refusal

SKOS = "http://www.w3.org/2004/02/skos/core#"
GOOGLE = """# Google_Product_Taxonomy_Version: 2021-09-21
412 - Food, Beverages & Tobacco
413 - Food, Beverages & Tobacco > Beverages
499 - Food, Beverages & Tobacco > Beverages > Accessories
166 - Apparel
167 - Apparel > Accessories
168 - Apparel > Accessories > 12" Fans - Folding
"""
BILINGUAL = "id,label_en,label_de,parent\n1,Economy,Wirtschaft,\n2,Oil,Erdöl,1\n3,Software,,\n"


def read(folder, text, name="topics.csv", **asked):
    return taxonomy_of(read_taxonomy(written(folder, text, name), **asked))


def outline(taxonomy):
    return {each.id: (each.labels[0].text, *each.parents) for each in taxonomy.concepts}


def paths(taxonomy):
    lineages = (taxonomy.with_ancestors([id])[::-1] for id in taxonomy.numbers)
    return sorted(" > ".join(taxonomy.label(id, ["en"]) for id in ids) for ids in lineages)


def test_googles_product_taxonomy_with_and_without_ids(tmp_path):
    lines = GOOGLE.splitlines()
    expected = [line.split(" - ", 1)[1] for line in lines[1:]]
    found = read(tmp_path, GOOGLE, "taxonomy-with-ids.en-US.txt")
    assert outline(found)["168"] == ('12" Fans - Folding', "167")
    assert paths(found) == sorted(expected)
    typeset = re.sub(r"(?m)^(\d+) - ", "\\1 \N{EN DASH} ", GOOGLE)
    assert outline(read(tmp_path, typeset, "taxonomy.txt")) == outline(found)
    leaves = [expected[2], expected[5]]
    for others in ([lines[0], *expected], expected, lines[1:], leaves):
        assert paths(read(tmp_path, "\r\n".join(others), "taxonomy.txt")) == sorted(expected)


def test_a_table_whose_labels_hold_the_mark_of_paths_is_still_a_table(tmp_path):
    assert [*read(tmp_path, "label\nAge > 65\nAge > 18\n").numbers] == ["Age > 18", "Age > 65"]


def test_tiers_as_columns(tmp_path, caplog):
    title = "Relational ID System\t\t\tTiered Categories\t\tExtension\n"
    whole = "Unique ID\tParent\tName\tTier 1\tTier 2\t\n1\t\tFood\tFood\t\t\nX\t1\tBread\tFood\tBread\tSCD\n"  # noqa: E501
    tiers_alone = "Our list\nUnique ID,Tier 1,Tier 2\n1,Food,\nX,Food,Bread\n"
    for text in (title + whole, tiers_alone):
        assert outline(read(tmp_path, text)) == {"1": ("Food",), "X": ("Bread", "1")}
    assert "left out the columns" not in caplog.text


def test_a_column_of_ids_that_no_parent_names_gives_no_ids(tmp_path):
    """Such a table was always read with its labels for ids, and documents hold those."""
    found = read(tmp_path, "Unique ID,Name,Parent\n1,Food,\n2,Bread,Food\n")
    assert outline(found) == {"Food": ("Food",), "Bread": ("Bread", "Food")}


def test_iab_and_physh_as_they_are_published(shared):
    iab = taxonomy_of(read_taxonomy(shared / "data/subjects/iab-content-3.1.tsv"))
    assert len(iab.concepts) == 704 and outline(iab)["179"] == ("Bars & Restaurants", "150")
    physh = taxonomy_of(read_taxonomy(shared / "data/subjects/physh.json.gz"))
    assert len(physh.concepts) == 3839 and physh.ids_for("CO2 capture")
    assert not physh.ids_for("Axis specification")


@pytest.mark.parametrize(
    "document",
    [
        [
            {"@id": "urn:a", f"{SKOS}prefLabel": [{"@language": "en", "@value": "Energy"}]},
            {"@id": "urn:b", f"{SKOS}prefLabel": "Oil", f"{SKOS}broader": {"@id": "urn:a"}},
        ],
        {
            "@context": {"s": SKOS, "under": {"@id": "s:broader", "@type": "@id"}},
            "@id": "urn:graph",
            "format": "JSON-LD",
            "@graph": [
                {"@id": "urn:a", "@type": "s:Concept", "s:prefLabel": "Energy"},
                {"@id": "urn:b", "@type": "s:Concept", "s:prefLabel": "Oil", "under": "urn:a"},
            ],
        },
    ],
)
def test_json_ld_in_its_forms(tmp_path, document):
    found = read(tmp_path, json.dumps(document, indent=1), "a.jsonld")
    assert outline(found) == {"urn:a": ("Energy",), "urn:b": ("Oil", "urn:a")}


def test_no_context_is_fetched_and_skos_stands_in(tmp_path, caplog):
    asked = []
    beside = written(tmp_path, '{"@context": {"prefLabel": "urn:other"}}', "context.json")
    with gateway("", lambda call, _: asked.append(call) or refusal(404, "absent", "no")) as host:
        scoped = {"part": {"@id": "urn:part", "@context": host.url}}
        for context in (host.url, [[host.url], scoped], {"@import": host.url}, beside.as_uri()):
            concepts = [
                {"uri": "urn:a", "prefLabel": {"en-GB": "Energy"}, "part": {"@context": host.url}},
                {"uri": "urn:b", "prefLabel": {"en-GB": "Oil"}, "broader": ["urn:a"]},
                {"uri": "urn:c", "prefLabel": {"en-GB": "Peat"}, "retired": "2017-11-22T12:00:00"},
            ]
            text = json.dumps({"@context": context, "conceptSet": concepts})
            found = read(tmp_path, text, "a.json")
            assert outline(found) == {"urn:a": ("Energy",), "urn:b": ("Oil", "urn:a")}
    assert not asked and "is not fetched" in caplog.text


@pytest.mark.parametrize(
    ("mark", "is_retired"),
    [
        ("<urn:p#deprecated> true", True),
        ('<urn:p:retired> "2020-01-31"', True),
        ('<urn:p#isObsolete> "yes"', True),
        ("<urn:p#status> <urn:states/DEPRECATED>", True),
        ('<urn:p#term_status> "retired"', True),
        ("<urn:p#deprecated> false", False),
        ('<urn:p#status> "not retired"', False),
        ('<urn:p#deprecatedLabel> "1"', False),
        ('s:altLabel "retired"', False),
    ],
)
def test_a_publishers_own_mark_retires_a_concept(tmp_path, mark, is_retired):
    text = f"""@prefix s: <{SKOS}> . <a> s:prefLabel "Energy" .
    <b> s:prefLabel "Fuel"; s:broader <a>; {mark} . <c> s:prefLabel "Oil"; s:broader <b> ."""
    assert read(tmp_path, text, "a.ttl").with_ancestors(["c"]) == [*("ca" if is_retired else "cba")]


def test_a_concept_with_no_label_costs_only_itself(tmp_path, caplog):
    found = read(tmp_path, TABLE.replace("2,Energy price,", "2,,") + ",,lost,\n")
    assert [*found.numbers] == [*"13456"] and found.parents("3") == ["1", "4"]
    assert "has no label: '2' on line 3, line 8." in caplog.text
    text = f'@prefix s: <{SKOS}> . <a> a s:Concept . <b> s:prefLabel "Oil"; s:broader <a> .'
    assert outline(read(tmp_path, text, "a.ttl")) == {"b": ("Oil",)}
    assert "has no label: concept <a>." in caplog.text


def test_a_cycle_costs_only_its_links(tmp_path, caplog):
    text = TABLE.replace("1,Economy,,", "1,Economy,,3").replace("6,IT,,", "6,IT,,6")
    found = read(tmp_path, text)
    assert {id: found.parents(id) for id in found.numbers if found.parents(id)} == {"3": ["4"]}
    assert len(found.concepts) == 6
    assert "'1' on line 2, '2' on line 3, '3' on line 4, '6' on line 7." in caplog.text


def test_a_branch_is_left_out_but_not_what_also_stands_elsewhere(tmp_path):
    found = read(tmp_path, TABLE, without=["economy", "5"])
    assert outline(found) == {"3": ("Oil price", "4"), "4": ("Petroleum",), "6": ("IT",)}
    assert [*read(tmp_path, TABLE, without=["1", "Petroleum"]).numbers] == ["5", "6"]


def test_the_chosen_language_is_shown_in_every_profile(tmp_path):
    unstated = BILINGUAL.replace("label_en", "label")
    for text in (BILINGUAL, unstated):
        found = read(tmp_path, text, label_language="de")
        for languages in (["en"], ["en", "de"], ["fr"]):
            assert [found.label(id, languages) for id in "123"] == [
                "Wirtschaft",
                "Erdöl",
                "Software",
            ]
        assert "Oil" in [each.text for each in found.concepts[1].labels_in("en")]
    assert read(tmp_path, BILINGUAL, label_language="en").label("2", ["de"]) == "Oil"
    assert read(tmp_path, TABLE, label_language="French").language == "fr"


@pytest.mark.parametrize(
    ("text", "asked", "said"),
    [
        (TABLE, {"without": ["Sport"]}, "no branch 'Sport'"),
        (GOOGLE, {"without": ["Accessories"]}, "several concepts .* 167, 499"),
        (GOOGLE, {"without": ["166", "412"]}, "no concept is left"),
        (BILINGUAL, {"label_language": "fr"}, "no labels in fr. Choose one of: de, en"),
        (TABLE, {"label_language": "??"}, "is no language"),
    ],
)
def test_a_choice_that_the_file_does_not_offer_is_refused(tmp_path, text, asked, said):
    with pytest.raises(UsageError, match=said):
        read(tmp_path, text, **asked)
