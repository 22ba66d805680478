"""A taxonomy's file, in each format and as people save it."""

import gzip

import pytest

from enricher import UsageError, read_taxonomy
from enricher.files import taxonomies
from enricher.subjects.concepts import taxonomy_of
from tests.subjects.topics import TABLE, written
from tests.support.gateway import gateway, refusal

TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
<urn:all> a skos:ConceptScheme ; skos:prefLabel "All" .
<urn:energy> a skos:Concept ; skos:prefLabel "Energy"@en-GB, "Énergie"@fr ; skos:narrower <urn:oil> .
<urn:oil> a skos:Concept ; skos:prefLabel "Oil"@en ; skos:altLabel "Crude"@en ;
    skos:hiddenLabel "Oyl"@en ; skos:broader <urn:old> .
<urn:old> a skos:Concept ; skos:prefLabel "Fuel"@en ; owl:deprecated true .
"""  # noqa: E501
XML = """<?xml version="1.0" encoding="ISO-8859-1"?>{doctype}
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
         xmlns:skos="http://www.w3.org/2004/02/skos/core#">
  <skos:Concept rdf:about="urn:energy">
    <skos:prefLabel xml:lang="en">Energy</skos:prefLabel>
    <skos:prefLabel xml:lang="fr">Énergie</skos:prefLabel>
  </skos:Concept>
  <skos:Concept rdf:about="urn:oil">
    <skos:prefLabel xml:lang="en">Oil{entity}</skos:prefLabel>
    <skos:altLabel xml:lang="en">Crude</skos:altLabel>
    <skos:hiddenLabel xml:lang="en">Oyl</skos:hiddenLabel>
    <skos:broader rdf:resource="urn:energy"/>
  </skos:Concept>
</rdf:RDF>"""


def test_a_table_gives_labels_and_several_parents(tmp_path):
    found = taxonomy_of(read_taxonomy(written(tmp_path)))
    assert found.with_ancestors(["3"]) == ["3", "2", "4", "1"]
    assert found.ids_for(" Price of OIL") == found.ids_for("3") == ["3"]
    assert (found.label("3", ["en"]), found.language) == ("Oil price", "en")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TABLE.replace("\n", "\r\n"), "utf-8-sig"),
        (TABLE.replace(",", "\t"), "utf-16"),
        (TABLE.replace("; ", "|").replace(",", ";") + ";;;\n\n", "utf-8"),
        (
            "Our topics,,,\n"
            + TABLE.replace("id,label,synonyms,parent", "ID,Label ,Synonyms,Parent ID"),
            "utf-8",
        ),
        (
            TABLE.replace("2; 4", "energy price; Petroleum").replace("1,Economy", "1.0,Economy"),
            "utf-8",
        ),
        (
            TABLE.replace("crude price; price of oil,2; 4", '"crude price, price of oil","2,4"'),
            "utf-8",
        ),
        (TABLE.replace("id,label,synonyms,parent", "code,name,Synonym(s),parent_code"), "utf-8"),
        (TABLE.replace("id,label,synonyms,parent", "ID,Term,Used for,Broader term"), "utf-8"),
        (TABLE.replace("synonyms,parent", "Alternative labels,Parent(s)"), "utf-8"),
        (TABLE.replace("1,Economy,,", "1,Economy,,NULL"), "utf-8"),
        ("\n".join([TABLE.splitlines()[0], *TABLE.splitlines()[:0:-1]]), "utf-8"),
    ],
)
def test_a_spreadsheet_reads_alike_however_it_was_saved(tmp_path, text, encoding):
    assert read_taxonomy(written(tmp_path, text, "saved.csv", encoding)) == read_taxonomy(
        written(tmp_path)
    )


@pytest.mark.parametrize("ids", [["250", "250.0"], ["250.0", "250.1"]])
def test_a_code_with_a_point_is_kept_whole(tmp_path, ids):
    table = f"id,label,parent\n{ids[0]},Diabetes,\n{ids[1]},Ketoacidosis,{ids[0]}\n"
    taxonomy = taxonomy_of(read_taxonomy(written(tmp_path, table)))
    assert taxonomy.with_ancestors(ids[1:]) == ids[::-1]


@pytest.mark.parametrize(
    "table",
    [
        "id,label,parent_id,parent_name\n1,Other,,\n2,Other,1,Other\n",
        "id,label,parent_code,parent_id\n1,Energy,,\n2,Heat,E01,1\n",
        "subject_code,id,label,parent\nE,1,Energy,\nH,2,Heat,1\n",
        "Our thesaurus\nconcept_id,pref_label,parent_id\n1,Energy,\n2,Heat,1\n",
    ],
)
def test_of_several_columns_the_ids_count(tmp_path, table):
    taxonomy = taxonomy_of(read_taxonomy(written(tmp_path, table)))
    assert [(each.id, each.parents) for each in taxonomy.concepts] == [("1", []), ("2", ["1"])]


def test_a_column_that_is_not_read_is_named(tmp_path, caplog):
    read_taxonomy(written(tmp_path, "label,label_fr-CA,Filed under\nOil,Pétrole,Energy\n"))
    assert "left out the columns 'filed_under'." in caplog.text


def test_skos_passes_over_a_deprecated_parent_and_what_is_no_concept(tmp_path, caplog):
    text = """@prefix s: <http://www.w3.org/2004/02/skos/core#> .
    <a> a s:Concept; s:prefLabel "Energy"@en, "Sport"@en .
    <b> a s:Concept; s:prefLabel "Fuel"; s:broader <a>, <gone>
        ; <http://www.w3.org/2002/07/owl#deprecated> true .
    <c> a <Descriptor>; s:prefLabel "Oil"; s:broader <b> .
    <d> a <Publisher>; s:prefLabel "The library" ."""
    taxonomy = taxonomy_of(read_taxonomy(written(tmp_path, text, "a.ttl")))
    assert [(each.id, each.parents) for each in taxonomy.concepts] == [("a", []), ("c", ["a"])]
    assert "such as <a>, have several preferred labels" in caplog.text


def test_turtle_and_rdf_xml_read_alike(tmp_path):
    (tmp_path / "a.ttl.gz").write_bytes(gzip.compress(TURTLE.encode()))
    stored = read_taxonomy(tmp_path / "a.ttl.gz")
    assert stored == read_taxonomy(
        written(tmp_path, XML.format(doctype="", entity=""), "a.rdf", "latin-1")
    )
    found = taxonomy_of(stored)
    assert (
        found.with_ancestors(found.ids_for("oyl"))
        == [*found.numbers][::-1]
        == ["urn:oil", "urn:energy"]
    )
    assert [found.label("urn:energy", each) for each in (["fr"], ["de", "en"])] == [
        "Énergie",
        "Energy",
    ]


def test_annifs_tsv_and_csv(tmp_path):
    for name, text in {
        "a.tsv": "<urn:a>\toil price\t3.1\n\nurn:b\tfootball\n",
        "b.tsv": '"<urn:a>" \t"oil price"\n"<urn:b>"\t"football"\n',
        "a.csv": "uri,label_en,label_fi\nurn:a,oil price,öljyn hinta\nurn:b,football,jalkapallo\n",
    }.items():
        found = taxonomy_of(read_taxonomy(written(tmp_path, text, name)))
        assert [found.label(each, ["en"]) for each in ("urn:a", "urn:b")] == [
            "oil price",
            "football",
        ]


def test_nothing_that_a_file_names_is_fetched(tmp_path):
    asked = []
    secret = written(tmp_path, "secret", "secret.txt")
    with gateway("", lambda call, _: asked.append(call) or refusal(404, "absent", "no")) as host:
        entities = f'<!ENTITY a SYSTEM "{host.url}/a"><!ENTITY b SYSTEM "{secret.as_uri()}">'
        text = XML.format(
            doctype=f'<!DOCTYPE x SYSTEM "{host.url}/x.dtd" [{entities}]>', entity="&a;&b;"
        )
        found = taxonomy_of(read_taxonomy(written(tmp_path, text, "a.rdf", "latin-1")))
    assert (found.label("urn:oil", ["en"]), asked) == ("Oil", [])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (TABLE + "2,Again,,\n", "line 8: the id '2' is also on line 3"),
        (TABLE + "7,Lost,,99\n", "line 8: the parent '99' is no concept"),
        (TABLE + "7,Football,,\n8,Goals,,Football\n", "line 9: several concepts are named"),
        (TABLE + '7,"Open,,\n', "line 8: a quote"),
        ("code,heading\n1,Economy\n", "no column is named label"),
        ("<urn:a>\toil\nfootball\n", "line 2: expected <URI>"),
        ("", "holds no concepts"),
        ('{"format": 9}', "later release"),
        ('{"format": 1}', "damaged"),
        ('{"@graph": []}', "holds no concepts"),
        ('{"concepts": []}', "neither JSON-LD nor"),
        ('[\n{"@id": 1', "line 2: not valid JSON"),
        ("Tier 1,Tier 2\nFood,\n,Bread\n", "line 3: a tier above its label is empty"),
        ("id,path\n1,Food\n2,Food > Bread\n", "no column is named label"),
        ("id,label,weight,cues\n1,Oil,heavy,\n", "line 2: the weight 'heavy' is no number"),
        ("id,label,weight,cues\n1,Oil,nan,\n", "line 2: the weight 'nan' is no number"),
        ("id,label,weight,cues\n1,Oil,1,barrel\n", "line 2: a cue lacks"),
        (TURTLE + "<urn:a> skos:prefLabel", "not valid turtle"),
        (
            TURTLE + "<urn:oil> skos:broader <urn:gone> .",
            "concept <urn:oil>: the parent 'urn:gone'",
        ),
    ],
)
def test_a_fault_names_its_line_or_concept(tmp_path, text, said):
    with pytest.raises(UsageError, match=said):
        read_taxonomy(written(tmp_path, text))


def test_another_code_page_gets_its_words_as_read_and_the_remedy(tmp_path, caplog):
    read_taxonomy(written(tmp_path, "label\nЭкономика\nЦена нефти\n", encoding="cp1251"))
    assert "'Ýêîíîìèêà', 'Öåíà', 'íåôòè'" in caplog.text and "CSV UTF-8" in caplog.text


def test_too_many_concepts_are_turned_away(tmp_path, monkeypatch):
    monkeypatch.setattr(taxonomies, "MAX_CONCEPTS", 5)
    with pytest.raises(UsageError, match="over 5 concepts"):
        read_taxonomy(written(tmp_path))


@pytest.mark.parametrize(
    ("labels", "language"),
    [
        ("Economy|Oil price|Café culture", "en"),
        ("Économie|Prix du pétrole|Énergie solaire|Football", "fr"),
    ],
)
def test_labels_with_no_stated_language_take_that_of_most(tmp_path, labels, language):
    file = written(tmp_path, f"label|{labels}".replace("|", "\n"))
    assert taxonomy_of(read_taxonomy(file)).language == language
