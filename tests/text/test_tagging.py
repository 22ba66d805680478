import gzip
import json
import random
from functools import cache
from itertools import islice

import numpy as np
import pytest
import spacy

from enricher.errors import MissingModelError
from enricher.text import models
from enricher.text.clean.passages import passages
from enricher.text.models import spacy_folder
from enricher.text.tagger import network
from enricher.text.tagger.model import split_passages
from enricher.text.tagger.spacy_model import choose_tagger, load_pipeline, load_spacy_model
from enricher.text.tagger.spacy_tagger import SpacyTagger
from enricher.text.tagger.splitting import RuleSplitter
from enricher.text.tagger.tuned_tagger import TunedTagger
from enricher.text.tokens import Pos


@cache
def pipeline(language):
    nlp = load_pipeline(spacy_folder(language))
    nlp.remove_pipe("lemmatizer")
    return nlp, RuleSplitter(nlp.tokenizer)


@pytest.mark.parametrize(("language", "name"), [("en", "inspec-dev"), ("fr", "termith-fr-train")])
@pytest.mark.french
def test_parts_of_speech_equal_spacys(shared, language, name):
    nlp, split = pipeline(language)
    with gzip.open(shared / f"data/keyphrases/{name}.jsonl.gz") as lines:
        texts = [
            each["title"] + "\n\n" + each["text"] for each in map(json.loads, islice(lines, 50))
        ]
    documents = [split_passages(split, passages(text)) for text in texts]
    tuned = choose_tagger(nlp, split)
    assert isinstance(tuned, TunedTagger)
    ours, theirs = (
        np.concatenate([tags[:2] for tags in tagger(documents)], axis=1)
        for tagger in (tuned, SpacyTagger(nlp))
    )
    assert (ours == theirs).mean(axis=1).min() >= 0.999


def test_a_full_cache_changes_no_tag_and_no_word_enters_spacys_vocabulary():
    nlp, split = pipeline("en")
    small, large = TunedTagger(nlp, capacity=1), TunedTagger(nlp)
    draw = random.Random(0)
    text = " ".join("the " + "".join(draw.choices("aeilnrst", k=6)) for _ in range(1500))
    strings = len(nlp.vocab.strings)
    document = split_passages(split, [text, "Fares rose."])
    assert small([document])[0].pos.tolist() == large([document])[0].pos.tolist()
    assert len(nlp.vocab.strings) == strings


def test_an_embedding_does_not_depend_on_its_batch():
    nlp, split = pipeline("en")
    embed, _ = network.read_encoder(nlp)
    tokens = split("The mayor's 12 e-bikes weren't bought in Tromsø, or anywhere else.")
    assert np.array_equal(embed(tokens), np.concatenate([embed([token]) for token in tokens]))


def test_a_tuned_path_that_disagrees_with_spacy_is_not_used(monkeypatch):
    monkeypatch.setattr(network.Window, "__call__", lambda self, rows: rows[1:-1])
    assert isinstance(choose_tagger(*pipeline("en")), SpacyTagger)


def test_another_architecture_runs_through_spacy(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{"SUFFIX": "mps"}]], {"POS": "NOUN"})
    nlp.to_disk(tmp_path)
    model = load_spacy_model(tmp_path)
    assert isinstance(model.tagger, SpacyTagger)
    assert model.tag([["two pumps"]]).pos.tolist() == [Pos.X, Pos.NOUN, Pos.SPACE]


def test_a_broken_model_names_the_remedy(tmp_path):
    with pytest.raises(MissingModelError, match="enricher models install"):
        load_spacy_model(tmp_path)


def test_a_missing_segmenter_names_the_pip_command(monkeypatch):
    monkeypatch.setattr(models, "find_spec", lambda name: None)
    monkeypatch.setattr(models, "installed_models", lambda: {"en": "there", "ja": "there"})
    models.model_folder("en")
    with pytest.raises(MissingModelError, match="pip install sudachipy sudachidict-core"):
        models.model_folder("ja")


def test_tokens_are_spacys_but_for_compounds_and_technical_names():
    nlp, split = pipeline("en")
    plain = "Dr. Lee's cars (e.g., in the U.S.) can't cost $5,000... \"Why?\" and/or 10km."
    assert [token.text for token in split(plain)] == [token.text for token in nlp.make_doc(plain)]
    whole = "state-of-the-art C# .NET TCP/IP R&D 5G"
    assert [token.text for token in split(f"({whole}).")] == ["(", *whole.split(), ")", "."]


def test_tokens_spell_out_any_text():
    _, split = pipeline("en")
    draw = random.Random(0)
    pieces = [*"aB1.,-'()#+/&$_é中😀", "can't", "U.S.", "x" * 70]
    for _ in range(2000):
        text = "".join(draw.choices(pieces, k=draw.randint(1, 7)))
        assert "".join(token.text for token in split(text)) == text
