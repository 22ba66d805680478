"""Fits the shipped weights for subjects, and writes them to `enricher/subjects/data/weights.json`.

The shipped file was fitted on the training part of Inspec:

    python -m fitting.subjects ../shared/data/subjects/{inspec.tsv,inspec-train.jsonl.gz}

That gives the weights under `labels` exactly. Those under `meaning` depend on the encoder's
rounding. With the model that version 0.1.0 installed, they come within 0.01 of the shipped ones.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import enricher.subjects
from enricher.evaluation.datasets import Labelled, Layout, read_labelled
from enricher.evaluation.subjects import read_judged
from enricher.extractor import Extractor
from enricher.files.taxonomies import read_taxonomy
from enricher.options import AUTO_ENCODER, NO_ENCODER
from enricher.subjects.model import Model, weights_by_name, weights_in_order
from enricher.subjects.training import FIXED_WEIGHTS, fit_weights

SHIPPED = Path(enricher.subjects.__file__).with_name("data") / "weights.json"
# The weight of the feature `stray`, set by hand. An abstract has few stray words, so the other
# weights are fitted without it. They would else make up for it.
_STRAY_WEIGHT = -5.0


def fit(taxonomy: Path, documents: Sequence[Labelled], encoder: str) -> dict[str, float]:
    """Returns the weights that suit the English documents, fitted from zero."""
    extractor = Extractor(language="en", taxonomy=read_taxonomy(taxonomy), encoder=encoder)
    judged = read_judged(extractor, documents)["en"]
    untaught = extractor.stages.assigner("en").with_model(Model(weights_in_order({})))
    return weights_by_name(fit_weights(untaught, judged, FIXED_WEIGHTS | {"stray": 0}))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("taxonomy", type=Path)
    parser.add_argument("documents", type=Path, help="English documents with their `subjects`")
    parser.add_argument("--encoder", default=AUTO_ENCODER, help="a folder, in place of the usual")
    parser.add_argument("--output", type=Path, default=SHIPPED)
    arguments = parser.parse_args()
    documents = read_labelled([arguments.documents], print, Layout(labels=["subjects"]))
    weights = json.loads(SHIPPED.read_text()) | {
        "labels": fit(arguments.taxonomy, documents, NO_ENCODER),
        "meaning": fit(arguments.taxonomy, documents, arguments.encoder) | {"stray": _STRAY_WEIGHT},
    }
    arguments.output.write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
