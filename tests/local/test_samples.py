import json
from importlib.resources import files


def test_the_samples_have_distinct_ids_a_title_and_a_short_text():
    lines = files("enricher.local").joinpath("data/samples.jsonl").read_bytes().splitlines()
    samples = [json.loads(line) for line in lines]
    assert len({sample["id"] for sample in samples}) == len(samples) == 60
    assert all(sample["title"] and 50 <= len(sample["text"].split()) <= 90 for sample in samples)
