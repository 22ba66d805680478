"""The script that a search engineer would write instead: scroll, pytextrank, bulk.

`python -m benchmarks.scroll_script URL INDEX SLICE SLICES` prints its seconds, loading left out.
"""

import sys
import time

import pytextrank  # noqa: F401  Importing it registers the spaCy component.
import spacy
from opensearchpy import OpenSearch, helpers

from enricher.text.models import spacy_folder


def main(url: str, index: str, part: str, parts: str) -> None:
    nlp = spacy.load(spacy_folder("en"))
    nlp.add_pipe("textrank")
    client = OpenSearch(url)
    started = time.monotonic()
    hits = helpers.scan(client, {"slice": {"id": int(part), "max": int(parts)}}, index=index)
    texts = ((f"{hit['_source']['title']}. {hit['_source']['text']}", hit["_id"]) for hit in hits)
    updates = (
        {"_op_type": "update", "_id": id, "doc": {"tags": [p.text for p in doc._.phrases[:10]]}}
        for doc, id in nlp.pipe(texts, as_tuples=True, batch_size=64)
    )
    helpers.bulk(client, updates, index=index)
    print(time.monotonic() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])
