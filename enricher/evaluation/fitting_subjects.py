"""Refits the shipped weights for subjects: `python -m … TAXONOMY DOCUMENTS`."""

import json
import sys
from pathlib import Path

import numpy as np

import enricher.subjects
from enricher.evaluation import subjects
from enricher.evaluation.datasets import Layout, read_labelled
from enricher.extractor import Extractor
from enricher.files.taxonomies import read_taxonomy
from enricher.options import AUTO_ENCODER, NO_ENCODER

# Added after the fit, which would else undo it: an abstract has few stray words.
_STRAY = -5.0


def main(taxonomy: str, file: str) -> None:
    documents, weights = read_labelled([Path(file)], print, Layout(labels=["subjects"])), {}
    for kind, encoder in (("labels", NO_ENCODER), ("meaning", AUTO_ENCODER)):
        extractor = Extractor(language="en", taxonomy=read_taxonomy(taxonomy), encoder=encoder)
        assigner, read = (
            extractor.assigner("en"),
            subjects.judged(extractor, documents, lambda *_: None),
        )
        start, held = np.zeros_like(assigner.weights), subjects.SET_WEIGHTS | {"stray": 0}
        weights[kind] = subjects.named(subjects.fitted(assigner, read["en"], start, held))
    weights["meaning"]["stray"] = _STRAY
    shipped = Path(enricher.subjects.__file__).with_name("data") / "weights.json"
    shipped.write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
