"""Which documents a typed query finds, in which order, and what is marked in them."""

import pytest

from enricher import UsageError, Vocabulary
from enricher.search.typed import read_typed
from tests.pipeline.forum import PLAIN, SUBJECTS, Forum, post, posts
from tests.search.library import MAPPINGS, TEXT, document, fill, ids, opened
from tests.search.tenants import Tenants

BANKS = {
    "phrase": document(f"The Bank of England met. {'Nothing else happened. ' * 60}", "meeting"),
    "tagged": document(f"The Bank of England rose. {'So it went. ' * 90}", "bank of england"),
    "apart": document("England, land of one bank.", "land") | {"title": "England: bank of bank"},
    "fields": document("News of England.", "news") | {"title": "A bank"},
    "key": document("The Old Lady spoke.", "bank of england"),
    "river": document("The bank of a river.", "river"),
    "cricket": document("England won.", "cricket", team="blue"),
}
EVERY_WORD = {"phrase", "tagged", "apart", "fields", "key"}


def filled(rig, documents, mappings=MAPPINGS, **choices):
    rig.name = rig.site.create(mappings=mappings)
    fill(rig, rig.init(rig.name, **choices), rig.name, documents)
    return opened(rig)


@pytest.fixture
def banks(rig):
    return filled(rig, BANKS)


def outcome(answer):
    return ids(answer), answer["match"], answer["fell_back"]


@pytest.mark.parametrize(
    ("q", "words", "phrases"),
    [
        ('"heat pump" noise', ["noise"], ["heat pump"]),
        ("“heat pump” „gas boiler“", [], ["heat pump", "gas boiler"]),
        ('"heat pump noise', ['"heat', "pump", "noise"], []),
        ('12" pizza or 14" pie', ['12"', "pizza", "or", '14"', "pie"], []),
        ('"a b" c "d', ["c", '"d'], ["a b"]),
        ('"" - "?" x', ["x"], []),
    ],
)
def test_only_a_pair_of_quotes_is_syntax(q, words, phrases):
    assert read_typed(q)[1:] == (words, phrases)


def test_a_short_query_wants_every_word_in_any_field_and_facets_follow(banks):
    assert outcome(banks.search("bank of england")) == (EVERY_WORD, "all", False)
    assert outcome(banks.search("bank of england", match="any")) == (set(BANKS), "any", False)
    assert "river" not in {each["key"] for each in banks.facets("bank of england")}
    assert "river" in {each["key"] for each in banks.facets("bank of england", match="any")}
    with pytest.raises(UsageError, match="auto, all, any"):
        banks.search("bank", match="most")


@pytest.mark.parametrize("expand", [False, True])
def test_the_phrase_and_the_key_come_first(banks, expand):
    order = [hit["id"] for hit in banks.search("Bank of England", expand=expand)["hits"]]
    assert order[0] == "tagged" and set(order[1:3]) == {"phrase", "key"}


def test_quotes_ask_for_the_phrase(banks):
    assert ids(banks.search('"bank of england"', expand=True)) == {"phrase", "tagged"}
    assert ids(banks.search('rose "bank of england"')) == {"tagged"}
    assert outcome(banks.search('zebra "bank of england"')) == ({"phrase", "tagged"}, "any", True)
    assert ids(banks.search('won "bank of england"', match="any")) == {
        "phrase",
        "tagged",
        "cricket",
    }
    assert ids(banks.search('"england of bank"')) == set()
    assert ids(banks.search('"bank of england')) >= EVERY_WORD - {"key"}


def test_a_long_query_wants_most_of_its_telling_words(library):
    index = opened(library)
    for q in ("noisy heat pump replaces boiler", "why does a noisy heat pump replace the boiler"):
        assert outcome(index.search(q)) == ({"pump", "both"}, "most", False)
        assert ids(index.search(q, match="all")) == set()


def test_a_query_that_finds_nothing_falls_back_and_says_so(banks, rig):
    assert outcome(banks.search("bank river zebra")) == ({"river"}, "most", True)
    assert outcome(banks.search("river won")) == ({"river", "cricket"}, "any", True)
    assert outcome(banks.search("of zeppelin")) == (set(), "any", True)
    assert banks.search("of zeppelin", match="any")["total"]
    assert outcome(banks.search("river won", match="all")) == (set(), "all", False)
    # A click on a facet must not loosen the search that counted it.
    assert outcome(banks.search("bank england", keyphrases=["river"])) == (set(), "all", False)
    assert "these have some of them" in rig.site.enricher("search", rig.name, "river won").stdout
    strict = rig.site.enricher("search", rig.name, "river won", "--match", "all").stdout
    assert strict == "0 documents match.\n"


def test_a_description_falls_back_if_hardly_any_hit_has_most_of_it(rig):
    documents = {str(n): document(f"A pump, number {n}.", "pump") for n in range(200)}
    index = filled(rig, documents | {"lone": document("Quiet heat pump repair.", "repair")})
    answer = index.search("where can I get a quiet heat pump")
    assert (answer["total"], answer["fell_back"], answer["hits"][0]["id"]) == (201, True, "lone")


def test_what_lies_outside_an_alias_does_not_keep_a_query_from_falling_back(banks, rig):
    alias = rig.site.name("blue")
    rig.site.ask("PUT", f"/{rig.name}/_alias/{alias}", {"filter": {"term": {"team": "blue"}}})
    assert outcome(opened(rig, alias).search("bank england")) == ({"cricket"}, "any", True)


def test_a_word_that_the_analyzer_drops_is_not_needed(rig):
    settings = {"analysis": {"analyzer": {"short": {"type": "standard", "stopwords": ["of"]}}}}
    fields = dict.fromkeys(("title", "text"), TEXT | {"analyzer": "short"})
    rig.name = rig.site.create(settings=settings, mappings={"properties": fields})
    fill(rig, rig.init(rig.name), rig.name, BANKS)
    assert outcome(opened(rig).search("bank of england")) == (EVERY_WORD, "all", False)


def test_fragments_are_escaped_and_html_is_shown_as_it_reads(rig):
    texts = {
        "code": "If a<b && c>d, the \ue000 pump \ue001\ue001 says \"onerror='x'\".",
        "page": '<p>A <a href="/pump">heat <b>pump</b></a> &amp; <img src=x onerror=y()>more.</p>',
        "escaped": "<p>The pump &lt;img src=x onerror=y()&gt; &lt;3</p>",
    }
    index = filled(rig, {id: document(text, "thing") for id, text in texts.items()})
    found = {hit["id"]: hit["highlights"]["text"] for hit in index.search("pump")["hits"]}
    assert found == {
        "code": [
            "If a&lt;b &amp;&amp; c&gt;d, the  <mark>pump</mark>  says "
            "&quot;onerror=&#x27;x&#x27;&quot;."
        ],
        "page": ["A heat <mark>pump</mark> &amp; more."],
        "escaped": ["The <mark>pump</mark> &lt;3"],
    }
    assert "highlights" not in index.search("pump", highlight=False)["hits"][0]
    assert index.search()["hits"][0]["highlights"] == {}


def test_a_literal_angle_bracket_in_html_takes_no_fragment_with_it(rig):
    index = filled(rig, {"menu": document("The pump fails at Edit > Copy.<br>Then it stops.", "x")})
    (hit,) = index.search("pump")["hits"]
    assert hit["highlights"]["text"][0].startswith("The <mark>pump</mark> fails at Edit &gt; Copy.")


def test_nested_fields_and_huge_texts_are_highlighted(rig):
    mappings = {"properties": {"parts": {"type": "nested", "properties": {"body": TEXT}}}}
    parts = [{"body": "A boiler."}, {"body": "A pump. " + "More. " * 200_000}]
    index = filled(rig, {"a": {"parts": parts, "keyphrases": []}}, mappings, fields=("parts",))
    (hit,) = index.search("pump boiler")["hits"]
    assert "<mark>pump</mark>" in "".join(hit["highlights"]["parts.body"])


def test_expansion_finds_a_merged_phrase_by_either_form(rig):
    documents = {
        "car": document("An electric car with a tow bar.", "tow bar"),
        "ev": document("My EV has a tow bar.", "hitch"),
        "bare": document("An EV.", "thing", team="blue"),
    }
    vocabulary = Vocabulary(synonyms={"electric car": ["EV"]})
    index = filled(rig, documents, options={"vocabulary": vocabulary})
    assert ids(index.search("electric car")) == {"car"}
    answer = index.search("electric car", expand=True)
    assert {hit["id"] for hit in answer["hits"] if hit["added"]} == {"ev", "bare"}
    assert answer["expansion"][0]["term"] == "ev"
    assert ids(index.search("ev", expand=True, terms=1)) == set(documents)
    assert ids(index.search("ev tow bar", expand=True, terms=1)) == {"car", "ev"}
    red = {"term": {"team": "red"}}
    assert ids(index.search("electric car", expand=True, query=red)) == {"car", "ev"}
    assert ids(index.search("electric car", expand=True, reach="reorder")) == {"car"}


def test_expansion_finds_a_learnt_acronym_by_its_long_form(rig):
    index = opened(rig, Tenants.made(rig).index)
    rig.site.put(index.name, {"new": {"text": "The XQT has closed."}})
    assert "new" not in ids(index.search("Xylophone Quince Trust", size=100))
    assert "new" in ids(index.search("Xylophone Quince Trust", size=100, expand=True))


def test_expansion_finds_a_subjects_documents_that_lack_its_name(site, tmp_path):
    (table := tmp_path / "topics.csv").write_text("label,parent\nAstronomy,\nComet,Astronomy\n")
    forum = Forum(site, posts(20) | {"named": post(0) | {"text": "Astronomy is fun."}})
    forum.tag(*PLAIN, "--taxonomy", table)
    on_subject = {id for id, subjects in forum.values(SUBJECTS).items() if subjects}
    assert ids(forum.index.search("astronomy")) == {"named"} and len(on_subject) > 2
    assert ids(forum.index.search("astronomy", expand=True, size=100)) >= on_subject
