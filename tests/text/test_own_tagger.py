"""The taggers that ship in the package."""

import random
from functools import cache

import numpy as np
import pytest

from enricher import Extractor
from enricher.name_types import NameType
from enricher.text.models import SHIPPED_MODELS, spacy_folder
from enricher.text.tagger.distilled import DistilledTagger
from enricher.text.tagger.model import split_passages
from enricher.text.tagger.shipped_model import load_shipped_model
from enricher.text.tagger.word_features import WordReader
from enricher.text.vectors import read_vectors


@cache
def model(language):
    return load_shipped_model(SHIPPED_MODELS / language)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_tagger_is_small_and_has_a_card(language):
    files = {file.name: file.stat().st_size for file in (SHIPPED_MODELS / language).iterdir()}
    assert sum(files.values()) <= 15_000_000 and "CARD.md" in files


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("en", "Dr. Lee's e-bike can't cost $5,000.", "Dr. Lee 's e-bike ca n't cost $ 5,000 ."),
        (
            "en",
            "(C#, .NET, R&D and Node.js in the U.S.)",
            "( C# , .NET , R&D and Node.js in the U.S. )",
        ),
        (
            "en",
            "a rake,2 hoes.prices fell.Then notes.txt",
            "a rake , 2 hoes . prices fell . Then notes.txt",
        ),
        ("fr", "L'eau qu'a-t-il aujourd'hui ?", "L' eau qu' a -t-il aujourd'hui ?"),
        ("fr", "d'un chef-d'œuvre au rendez-vous", "d' un chef-d'œuvre au rendez-vous"),
    ],
)
def test_tokens(language, text, tokens):
    assert [each.text for each in model(language).split(text)] == tokens.split()


@pytest.mark.parametrize("language", ["en", "fr"])
def test_tokens_spell_out_any_text(language):
    draw, pieces = (
        random.Random(0),
        [*"aB1.,-'()#+/&$_é中😀", "can't", "l'", "U.S.", "not", "x" * 70],
    )
    for _ in range(2000):
        text = "".join(draw.choices(pieces, k=draw.randint(1, 7)))
        assert "".join(token.text for token in model(language).split(text)) == text


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "en",
            "On Friday Maria Okafor of the World Health Organization flew to New Zealand.",
            {
                "Maria Okafor": "PERSON",
                "World Health Organization": "ORGANIZATION",
                "New Zealand": "PLACE",
            },
        ),
        (
            "fr",
            "Hier, Marie Dupont est arrivée au Portugal.",
            {"Marie Dupont": "PERSON", "Portugal": "PLACE"},
        ),
    ],
)
def test_names_have_edges_and_types(language, text, expected):
    tokens = model(language).tag([[text]])
    assert {tokens.written(a, b): NameType(kind).name for a, b, kind in tokens.names()} == expected


def test_neither_a_full_cache_nor_the_batch_changes_a_tag():
    shipped, draw = model("en"), random.Random(0)
    with np.load(SHIPPED_MODELS / "en/tagger.npz") as stored:
        small = DistilledTagger(
            stored, WordReader(shipped.dictionary, read_vectors(SHIPPED_MODELS / "en")), 1
        )
    texts = [
        " ".join("".join(draw.choices("aeilnrst", k=6)) for _ in range(n)) for n in (3, 2500, 1)
    ]
    documents = [split_passages(shipped.split, [text, "Fares rose."]) for text in texts]
    for document, together in zip(documents, small(documents), strict=True):
        (alone,) = shipped.tagger([document])
        assert np.array_equal([alone.pos, alone.name_labels], [together.pos, together.name_labels])


def test_a_model_that_the_user_names_wins(monkeypatch):
    def has_names():
        (tagged,) = Extractor(language="en").stages.tag_each(["Maria Okafor flew to New Zealand."])
        return tagged.tokens.name_type.any()

    assert has_names()
    monkeypatch.setenv("ENRICHER_MODEL_EN", str(spacy_folder("en")))
    assert not has_names()
