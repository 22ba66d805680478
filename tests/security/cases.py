"""What several of these tests share."""

import json

from tests.connections.services import ENGLISH

# An update would respell the number.
WRITTEN_WHOLE = '{"title": "The heat pump replaces an old gas boiler.", "n": 1.10}'


def is_quiet(done):
    return "warning" not in done.stderr.lower()


def beir_folder(folder):
    corpus = [{"_id": "a", "text": "The heat pump is new."}, {"_id": "b", "text": "A spring tide."}]
    (folder / "corpus.jsonl").write_text("\n".join(map(json.dumps, corpus)))
    (folder / "queries.jsonl").write_text(json.dumps({"_id": "1", "text": "pump"}))
    (folder / "qrels.tsv").write_text("query-id\tcorpus-id\tscore\n1\ta\t1\n")
    return folder


def evaluate(site, folder, code=0):
    options = ("--url", site.url, "--analyzer", "standard", *ENGLISH, "--json")
    return site.enricher("evaluate", folder, *options, code=code)
