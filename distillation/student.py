"""Fits the network that `enricher.text.tagger.distilled` runs, and writes it in whole numbers."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from distillation.examples import BREAK, Sentence
from distillation.stock import Stock
from distillation.variations import Variations
from enricher.text.tagger.distilled import CONTEXT, DISTANCES, LARGEST, UNIT
from enricher.text.tagger.name_labels import NAME_LABELS
from enricher.text.tagger.word_features import HASHED_ROWS, WordReader
from enricher.text.tokens import Pos

_FORM, _HIDDEN, _WIDTH = 64, 256, 96
_STEP_TOKENS = 4096
_MOST = LARGEST / UNIT
# A verb inside a phrase does more harm than a noun left out of one, so the fitted network gives a
# finite verb this much more in log odds. It was chosen by `make bench ARGS=grammar`.
_VERB_BIAS = 1.0
# What a name label counts for in the loss, beside a part of speech.
_NAME_WEIGHT = 0.7
# How often a word's own hash is swapped for any other, as an unseen word's will be.
_FORGOTTEN = 0.3


class Student(nn.Module):
    def __init__(self, dimensions: int, labels: int) -> None:
        super().__init__()
        self.hashed = nn.EmbeddingBag(HASHED_ROWS, _FORM, mode="sum")
        nn.init.normal_(self.hashed.weight, std=0.02)
        self.hidden = nn.Linear(dimensions + _FORM, _HIDDEN)
        self.word = nn.Linear(_HIDDEN, _WIDTH)
        self.windows = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in DISTANCES)
        self.head = nn.Linear(_WIDTH, labels + len(NAME_LABELS))

    def forward(self, hashes: Tensor, meanings: Tensor, places: Tensor) -> Tensor:
        read = functional.dropout(torch.cat([meanings / UNIT, self.hashed(hashes)], 1), 0.1)
        words = self.word(self.hidden(read).clamp(0, _MOST)).clamp(-_MOST, _MOST)
        rows = functional.dropout(words, 0.1).index_select(0, places)
        for far, window in zip(DISTANCES, self.windows, strict=True):
            middle = rows[far:-far]
            seen = torch.cat([rows[: -2 * far], middle, rows[2 * far :]], 1)
            rows = middle + functional.hardtanh(window(seen), 0, _MOST)
        return self.head(rows)


def fit(
    sentences: Sequence[Sentence],
    language: str,
    stock: Stock,
    reader: WordReader,
    file: Path,
    passes: int,
) -> None:
    torch.manual_seed(0)
    counts = Counter((each.pos, each.features) for sentence in sentences for each in sentence)
    labels = {label: at for at, label in enumerate(sorted({*counts, (BREAK.pos, 0)}))}
    words: dict[str, int] = {}
    rng, variations = random.Random(0), [Variations(each, language, stock) for each in sentences]
    stream = np.concatenate(
        [
            np.array(
                [
                    (words.setdefault(each.word, len(words)), labels[each[1:3]], each.name)
                    for sentence in _one_pass(variations, rng)
                    for each in sentence
                ],
                np.int32,
            )
            for _ in range(passes)
        ]
    )
    hashes, meanings = map(torch.from_numpy, reader(list(words)))
    student = Student(meanings.shape[1], len(labels))
    _train(student, torch.from_numpy(stream), hashes, meanings, len(labels))
    student.head.bias.data[labels[Pos.VERB, 0]] += _VERB_BIAS
    pos, features = np.array(list(labels), np.uint8).T
    np.savez_compressed(file, pos=pos, features=features, **_in_whole_numbers(student))


def _one_pass(variations: Sequence[Variations], rng: random.Random) -> Iterator[Sentence]:
    drawn = [sentence for each in variations for sentence in each.draw(rng) if sentence]
    rng.shuffle(drawn)
    for sentence in drawn:
        yield sentence
        if sentence[-1].word not in '.?!"' or rng.random() < 0.35:
            yield [BREAK] * (CONTEXT if rng.random() < 0.08 else 1)


def _train(
    student: Student, stream: Tensor, hashes: Tensor, meanings: Tensor, label_count: int
) -> None:
    matrices = [each.weight for each in (student.hidden, student.word, *student.windows)]
    others = [each for each in student.parameters() if not any(each is m for m in matrices)]
    optimisers = [
        torch.optim.Muon(matrices, lr=0.012, weight_decay=0.02),
        torch.optim.AdamW(others, lr=0.005, weight_decay=0.02, fused=True),
    ]
    steps = stream.split(_STEP_TOKENS)[:-1]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda n: min((n + 1) / 100, 1 - n / len(steps)))
        for each in optimisers
    ]
    for number, step in enumerate(steps):
        words, places = step[:, 0].unique(return_inverse=True)
        forms = hashes[words]
        forgotten = torch.rand(len(words)) < _FORGOTTEN
        forms[forgotten, 0] = torch.randint(HASHED_ROWS, (int(forgotten.sum()),))
        with torch.autocast("cpu"):
            scores = student(forms, meanings[words], places).float()
        _, labels, names = step[CONTEXT:-CONTEXT].long().T
        loss = functional.cross_entropy(scores[:, :label_count], labels)
        named = functional.cross_entropy(scores[:, label_count:], names)
        (loss + _NAME_WEIGHT * named).backward()
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        if not number % 500:
            print(f"Step {number} of {len(steps)}: {loss:.3f}, names {named:.3f}", flush=True)


def _in_whole_numbers(student: Student) -> dict[str, Any]:
    stored = {"hashed": _small(student.hashed.weight.detach().numpy() * 4 * UNIT)}
    layers = {name: getattr(student, name) for name in ("hidden", "word", "head")}
    layers |= {f"window{n}": each for n, each in enumerate(student.windows)}
    for name, layer in layers.items():
        weights, bias = layer.weight.detach().numpy().T.copy(), layer.bias.detach().numpy() * UNIT
        if name == "hidden":
            weights[-_FORM:] /= 4  # The hashed rows are stored four times as finely.
        exponents = np.ceil(np.log2(np.abs(weights).max(axis=0) / 255)).astype(np.int8)
        step = np.exp2(exponents.astype(np.float32))
        stored[f"{name}.weights"] = np.rint(weights / step).astype(np.int16)
        stored[f"{name}.bias"] = np.rint(bias / step).astype(np.int32)
        stored[f"{name}.exponents"] = exponents
    return stored


def _small(values: Any) -> Any:
    return np.rint(values).clip(-LARGEST, LARGEST).astype(np.int8)
