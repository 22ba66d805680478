"""Writes what a tagger knows before it is fitted: its dictionary, and its word pieces' vectors."""

import gzip
import json
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from distillation.downloads import spacy_model
from distillation.teacher import TEACHERS, transformer
from enricher.text.tagger.spacy_model import load_spacy_model
from enricher.text.vectors import INNER

DICTIONARIES = {"en": "en_core_web_sm", "fr": "fr_core_news_md"}
DIMENSIONS = 128
_MINILM = "sentence-transformers/all-MiniLM-L6-v2"
# Before this row, its pieces are single characters and spare slots, in no order of frequency.
_MINILM_FIRST_WORD = 1996


def write_dictionary(language: str, work: Path, folder: Path) -> None:
    found = load_spacy_model(spacy_model(work, DICTIONARIES[language])).dictionary
    lists = {name: getattr(found, name) for name in ("stop_words", "nouns", "verbs", "adjectives")}
    lists["others"] = set(found.words).difference(found.nouns, found.verbs, found.adjectives)
    stored = {name: sorted(words) for name, words in lists.items()}
    text = json.dumps(stored | {"irregular": found.irregular}, ensure_ascii=False, indent=0)
    (folder / "dictionary.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def write_vectors(language: str, work: Path, folder: Path) -> None:
    pieces, table = _minilm() if language == "en" else _teachers_own(language, work)
    rows: dict[str, int] = {}
    for row, piece in enumerate(pieces):
        if piece.removeprefix(INNER).isalnum() and max(piece) < "\u0250":
            rows.setdefault(piece.lower(), row)
    kept = table[list(rows.values())].astype(np.float64)
    kept -= kept.mean(axis=0)
    reduced = kept @ np.linalg.eigh(kept.T @ kept).eigenvectors[:, : -DIMENSIONS - 1 : -1]
    small = np.rint(16 * reduced / reduced.std()).clip(-127, 127)
    np.savez_compressed(
        folder / "vectors.npz",
        pieces=np.frombuffer("\n".join(["", *rows]).encode(), np.uint8),
        table=np.vstack([np.zeros(DIMENSIONS), small]).astype(np.int8),
    )


def _minilm() -> tuple[list[str], Any]:
    pieces = Path(hf_hub_download(_MINILM, "vocab.txt")).read_text("utf-8").split("\n")[:-1]
    weights = load_file(hf_hub_download(_MINILM, "model.safetensors"))
    order = np.roll(np.arange(len(pieces)), -_MINILM_FIRST_WORD)
    return [pieces[row] for row in order], weights["embeddings.word_embeddings.weight"][order]


def _teachers_own(language: str, work: Path) -> tuple[list[str], Any]:
    """CamemBERT's pieces, whose rows lie four after their numbers."""
    nlp = spacy.load(spacy_model(work, TEACHERS[language][0]), enable=["transformer"])
    layers = nlp.get_pipe("transformer").model.walk()
    splitter = next(
        each.attrs["sentencepiece_processor"]
        for each in layers
        if "sentencepiece_processor" in each.attrs
    )
    table = transformer(nlp).curated_encoder.embeddings.inner.word_embeddings.weight[4:32_000]
    pieces = map(splitter.id_to_piece, range(len(table)))
    return [p[1:] if p[0] == "▁" else INNER + p for p in pieces], table.detach().numpy()
