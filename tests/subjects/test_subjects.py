"""Subjects by label and by meaning, and training."""

import json
from dataclasses import replace
from importlib.resources import files

import pytest

from enricher import Extractor, UsageError, read_taxonomy
from enricher.enrichment.choices import Choices
from enricher.enrichment.profile import Profile
from enricher.enrichment.tagging_config import TaggingConfig
from enricher.errors import MissingModelError
from enricher.options import Options
from enricher.subjects.encoders import choice
from enricher.subjects.encoders.running import Encoder
from tests.subjects.topics import CAKE, MATCH, OIL, written
from tests.support.product import Site


@pytest.fixture
def topics(tmp_path):
    return read_taxonomy(written(tmp_path))


def labels(extractor, source):
    return [each.label for each in extractor.extract(list(source.values())).subjects]


def test_labels_alone_find_what_is_spelt_out_and_its_ancestors(topics):
    extractor = Extractor(language="en", taxonomy=topics, encoder="none")
    found = extractor.extract(list(OIL.values()))
    assert [(e.id, e.reason) for e in found.subjects] == [
        ("3", "The text names it 3 times, first as “Oil prices”.")
    ]
    assert found.broader == (("2", "Energy price"), ("4", "Petroleum"), ("1", "Economy"))
    assert labels(extractor, MATCH) == labels(extractor, CAKE) == []
    assert labels(extractor, {"text": "Our IT budget grows, since IT matters."}) == ["IT"]
    assert extractor.extract("").to_json()["subjects"] == []
    assert "subjects" not in Extractor(language="en").extract(MATCH["text"]).to_json()


def test_meaning_finds_what_is_not_spelt_out_and_nothing_where_nothing_fits(topics, encoder):
    extractor = Extractor(language="en", taxonomy=topics)
    assert (labels(extractor, MATCH), labels(extractor, CAKE)) == (["Football"], [])
    texts = [list(each.values()) for each in (OIL, MATCH, CAKE)]
    assert extractor.extract_many(texts) == list(map(extractor.extract, texts))
    assert labels(Extractor(language="en", taxonomy=topics, encoder=encoder), MATCH) == ["Football"]


def test_a_label_that_is_given_twice_counts_once(tmp_path):
    twice = read_taxonomy(written(tmp_path, "label,synonyms\nVideo games,Video-games\n"))
    extractor = Extractor(language="en", taxonomy=twice, encoder="none")
    assert labels(extractor, {"text": "The team lost both games this week."}) == []


def test_a_passing_word_or_a_mere_sibling_is_no_subject(tmp_path, encoder):
    table = "label,synonyms\nFootball,soccer\nRugby,\nTennis,\nPolitics,\n"
    extractor = Extractor(language="en", taxonomy=read_taxonomy(written(tmp_path, table)))
    bread = (
        "Feed the starter with rye flour and water on the evening before. In the morning, mix it "
        "with the white flour, the salt and more water, and knead the dough until it is smooth. "
        "Let it rise for five hours, shape it, and bake it in a hot oven until the crust is dark. "
        "The recipe comes from a neighbour, who bakes it after talking politics."
    )
    assert labels(extractor, {"title": "A sourdough loaf", "text": bread}) == []
    assert labels(extractor, MATCH) == ["Football"]


@pytest.mark.french
def test_another_language_gets_meaning_if_its_encoder_is_there_when_the_options_are_made(
    topics, encoder, tmp_path, monkeypatch, caplog
):
    folders = {"en": encoder, "fr": tmp_path}
    monkeypatch.setattr(choice, "usual_folder", folders.get)
    in_english = Extractor(languages=["en", "fr"], taxonomy=topics)
    assert "Documents in fr get subjects by labels alone" in caplog.text
    folders["fr"] = encoder
    assert not Extractor.from_options(in_english.options).stages.assigner("fr").encoder_name
    every = Extractor(languages=["en", "fr"], taxonomy=topics)
    assert every.stages.assigner("fr").encoder_name
    folders["fr"] = tmp_path
    with pytest.raises(MissingModelError, match="models install fr"):
        Extractor.from_options(every.options)
    folders["fr"] = encoder
    trained = topics | {"trained": {"fr": {"encoder": ""}}}
    assert (
        choice.resolve_encoder(
            replace(in_english.options, taxonomy=trained, encoder="auto")
        ).encoder
        == "own"
    )


def test_a_new_language_has_its_encoder_looked_for(topics):
    saved = TaggingConfig(options=Options(languages=("en",), taxonomy=topics, encoder="all"))
    assert Choices({"languages": ("en",)}).over(saved) == saved
    assert Choices({"languages": ("en", "fr")}).over(saved).options.encoder == "auto"


def test_a_stored_profile_leaves_no_encoder_to_each_worker(topics):
    stored = Profile(name="news", id="1", options=Options(taxonomy=topics)).to_json()
    assert Profile.from_json(stored).options.encoder == "own"


def test_naming_the_same_file_again_keeps_its_training(topics, tmp_path):
    saved = TaggingConfig(options=Options(taxonomy=topics | {"trained": {}}, encoder="own"))
    assert Choices({"taxonomy": topics}).over(saved) == saved
    for encoder, is_kept in [("auto", True), ("none", False)]:
        chosen = Choices({"taxonomy": topics, "encoder": encoder}).over(saved)
        assert ("trained" in chosen.options.taxonomy) == is_kept
    other = read_taxonomy(written(tmp_path, "label\nSailing\n"))
    assert Choices({"taxonomy": other}).over(saved).options.taxonomy == other


def test_concepts_are_encoded_once_and_a_long_text_costs_no_more(tmp_path, encoder, monkeypatch):
    topics, pieces = read_taxonomy(written(tmp_path, "label\nBeekeeping\nSailing\n")), []
    Extractor(language="en", taxonomy=topics).load()
    encode = Encoder._encode
    monkeypatch.setattr(
        Encoder, "_encode", lambda self, ids: pieces.append(len(ids[0])) or encode(self, ids)
    )
    found = Extractor(language="en", taxonomy=topics).extract("The hive gave honey. " * 5000)
    assert pieces == [200] * 3 and found.subjects[0].label == "Beekeeping"


def test_a_missing_encoder_is_named_with_its_remedy_and_never_fetched(
    topics, tmp_path, monkeypatch
):
    monkeypatch.setenv("ENRICHER_CACHE", str(tmp_path))
    with pytest.raises(MissingModelError, match=r"models install en.*--encoder none"):
        Extractor(language="en", taxonomy=topics)
    with pytest.raises(MissingModelError, match=r"lacks model\.onnx"):
        Extractor(language="en", taxonomy=topics, encoder=tmp_path)
    for name in ("model.onnx", "tokenizer.json"):
        written(tmp_path, "damaged", name)
    with pytest.raises(MissingModelError, match="cannot be loaded"):
        Extractor(language="en", taxonomy=topics, encoder=tmp_path).load()
    monkeypatch.setattr(choice, "has_libraries", lambda: False)
    with pytest.raises(MissingModelError, match=r"\[meaning\]"):
        Extractor(language="en", taxonomy=topics)


@pytest.mark.long
def test_training_teaches_subjects_that_their_labels_do_not_describe(tmp_path, encoder):
    lines = (files("enricher.local") / "data/samples.jsonl").read_text().splitlines()
    samples = [
        each | {"subjects": [each["id"].partition("-")[0]]} for each in map(json.loads, lines)
    ]
    ids = sorted({each["subjects"][0] for each in samples})
    table = written(
        tmp_path, "id,label\n" + "".join(f"{id},Shelf {n}\n" for n, id in enumerate(ids))
    )
    train, test = (
        written(
            tmp_path,
            "\n".join(json.dumps(s) for n, s in enumerate(samples) if (n % 5 > 0) == is_train),
            f"{is_train}.jsonl",
        )
        for is_train in (True, False)
    )
    site, trained = Site(""), tmp_path / "trained.json"
    site.environment = {}

    def f1(taxonomy):
        done = site.enricher("evaluate", test, "--language", "en", "--taxonomy", taxonomy, "--json")
        return json.loads(done.stdout)["results"][0]["f1"]

    site.enricher("train", train, "--language", "en", "--taxonomy", table, "--output", trained)
    assert f1(table) < 30 and f1(trained) > 75
    drill = "Tighten the chuck, mark the tile and drill slowly, with no hammer action."
    assert not Extractor(language="en", taxonomy=read_taxonomy(trained)).extract(drill).subjects
    assert "heat pump" not in trained.read_text()
    with pytest.raises(UsageError, match="trained with the encoder"):
        Extractor(language="en", taxonomy=read_taxonomy(trained), encoder="none").load()
