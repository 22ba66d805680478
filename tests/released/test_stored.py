"""An upgrade opens all that the release stored, and rewrites no document."""

import json
import re

import pytest
from redis import Redis

from enricher import Extractor, KeyphraseIndex
from enricher.local.server import free_port
from tests.released import observed, texts
from tests.released.snapshots import broken, read, restore, state_index
from tests.support.product import wait_until

UPDATED = ("news", "notes", "counted", "fitted")


def stored_profiles(records):
    return {each["profile"]["name"]: each["profile"] for each in records if "profile" in each}


def recorded_options(suffix):
    snapshot = read("tagged")
    profiles = stored_profiles(snapshot["state"]["records"].values())
    return profiles[f"{snapshot['prefix']}-{suffix}"]["options"]


def status(run, *names):
    rows = json.loads(run("status", *names, "--json"))["indices"]
    return {row["index"].partition("-")[2]: row for row in rows}


def test_every_document_is_fresh_or_still_failed(site, run):
    restored = restore(site, "tagged")
    rows = status(run)
    assert rows.keys() == {*UPDATED, "ingested"}
    for suffix, row in rows.items():
        failed = {"slow", "own"} if suffix == "news" else set()
        fresh = len(restored.sources(suffix)) - len(failed)
        assert (row["fresh"], row["stale"], row["problem"]) == (fresh, 0, None), suffix
        assert {each["example"] for each in row["failures"]} == failed
    assert rows["news"]["statuses"].keys() == {"ok", "empty", "failed", "unsupported_language"}
    assert [rows[each]["lag"] for each in UPDATED] == [0] * len(UPDATED)


def test_a_backfill_writes_nothing_and_an_edit_is_still_noticed(site, run):
    restored = restore(site, "tagged")
    before = restored.writes()
    for suffix in UPDATED:
        assert json.loads(run("backfill", site.name(suffix), "--json"))["processed"] == 0, suffix
    assert restored.writes() == before

    notes = restored.sources("notes")
    edits = {"nested": {"lang": "fr"}, "unstated": {"name": "Ferries"}, "dotted": {"year": 2020}}
    site.put(site.name("notes"), {id: notes[id] | edit for id, edit in edits.items()})
    assert status(run, site.name("notes"))["notes"]["stale"] == 2


def test_repeating_init_keeps_each_digest(site, run, tmp_path):
    restored = restore(site, "tagged")

    def identities():
        profiles = stored_profiles(site.sources(state_index(site)).values())
        return {name: (p["id"], p["digest"], p["ingest_only"]) for name, p in profiles.items()}

    before = identities(), restored.writes()
    for suffix, flags in texts.init_flags(tmp_path).items():
        for given in ([], flags):
            stale = json.loads(run("init", site.name(suffix), *given, "--json"))["stale"]
            # The document with keyphrases of its own was never tagged.
            assert stale == (suffix == "news"), (suffix, given)
    assert (identities(), restored.writes()) == before


def test_the_same_flags_give_the_same_digest_after_the_state_is_lost(site, run, tmp_path):
    # Word counts are taken anew, and may differ as the tagger improves.
    flags = {name: each for name, each in texts.init_flags(tmp_path).items() if name != "counted"}
    restore(site, "tagged", flags, state=False)
    for suffix, given in flags.items():
        stale = json.loads(run("init", site.name(suffix), *given, "--json"))["stale"]
        assert stale == (suffix == "news"), suffix


def test_a_watcher_goes_on_from_the_cursors_under_the_released_names(site, run, valkey):
    restored = restore(site, "tagged")
    # Most are written again as they are, so that the watcher has to judge them.
    again = 0
    for suffix in UPDATED:
        sources = {id: s for id, s in restored.sources(suffix).items() if id not in ("own", "r0")}
        site.put(site.name(suffix), sources)
        again += len(sources)
    names, port = list(map(site.name, UPDATED)), free_port()
    watch = site.service("watch", *names, "--metrics-port", port, ENRICHER_BROKER=valkey.url)
    with watch, Redis.from_url(valkey.url) as redis:

        def queues():
            return [each.decode() for each in redis.keys(f"{site.prefix}*")]

        wait_until(lambda: observed.fetch(port, "/healthz"), "the watcher")
        wait_until(lambda: queues() or not any(row["lag"] for row in status(run).values()))
        assert queues() == []
        shown = observed.fetch(port, "/metrics")
        assert float(re.search(r"\nenricher_scanned_documents_total (.*)", shown)[1]) == again
        assert broken("watcher", {"metrics": observed.metrics(shown)}) == []

        site.put(site.name("news"), {"new": texts.report(2)})
        assert wait_until(queues, "a message") == [f"{site.prefix}.live"]
        sent = json.loads(redis.lindex(f"{site.prefix}.live", 0))
    _, recorded = read("interrupted")["messages"]["watched"]
    assert sent["headers"]["task"] == recorded["headers"]["task"]


def test_a_worker_takes_the_messages_and_interrupted_backfills_resume(
    site, run, valkey, monkeypatch
):
    """One story, as a worker takes seconds to start."""
    restored = restore(site, "interrupted")
    watched, forced, original, copy = map(site.name, ("watched", "forced", "original", "copy"))
    monkeypatch.setenv("ENRICHER_BROKER", valkey.url)
    monkeypatch.setenv("ENRICHER_POLL_INTERVAL", "0.05")
    before = restored.writes()
    stamps = [each["keyphrases_meta"]["generation"] for each in restored.sources("forced").values()]
    generation, total = max(stamps), len(stamps)
    left = total - stamps.count(generation)
    assert 0 < left < total and 0 < len(restored.sources("copy")) < total

    def written(index, batch):
        sources = site.sources(index)
        metas = [sources.get(id, {}).get("keyphrases_meta", {}) for id, *_ in batch["refs"]]
        wanted = ("ok", batch["digest"], batch["redo"]["generation"])
        return all(
            (m.get("status"), m.get("profile"), m.get("generation")) == wanted for m in metas
        )

    with site.service("worker", "--workers", 1), Redis.from_url(valkey.url) as redis:
        for read_from, index in {"watched": watched, "forced": forced, "original": copy}.items():
            queue, message, batch = restored.message(read_from)
            assert not written(index, batch)
            redis.lpush(queue, message)
            wait_until(lambda i=index, b=batch: written(i, b), f"the batch for {index}")

        run("backfill", forced, "--force")
        copied = run("backfill", original, "--to", copy, "--json")

    # Begun afresh, the one would have rewritten every document, and the other been refused.
    assert site.writes(forced) == before["forced"] + left
    assert {s["keyphrases_meta"]["generation"] for s in site.sources(forced).values()} == {
        generation
    }
    assert site.writes(copy) == len(site.tagged(copy, total)) == total
    assert site.writes(original) == before["original"]
    assert broken("printed by a copy", {"backfill --to": observed.fields(copied)}) == []


@pytest.mark.french
def test_tagging_before_indexing_gives_the_same_fingerprints_and_fields(site):
    restored = restore(site, "tagged")
    for suffix in restored.snapshot["indices"]:
        index = KeyphraseIndex(site.name(suffix))
        target = "topics" if suffix == "notes" else "keyphrases"
        meta = f"{target}_meta"
        for id, source in restored.sources(suffix).items():
            if id in ("own", "slow"):
                continue
            now = index.enrich({k: v for k, v in source.items() if k not in (target, meta)})
            assert now[meta].keys() >= source[meta].keys()
            for name in ("fingerprint", "profile", "status"):
                assert now[meta][name] == source[meta][name], (suffix, id, name)
            assert bool(now[target]) == bool(source[target])


@pytest.mark.parametrize("place", ["file", "profile"])
def test_the_fitted_scorer_still_prefers_what_it_was_taught(place):
    in_file = json.loads(texts.SCORER.read_text())
    scorer = in_file if place == "file" else recorded_options("fitted")["scorer"]
    unseen = texts.report(59)
    fitted, shipped = (
        Extractor(language="en", top=2, scorer=each).extract([unseen["title"], unseen["text"]])
        for each in (scorer, None)
    )
    assert {each.key for each in fitted.keyphrases} == set(unseen["tags"])
    assert fitted.keyphrases != shipped.keyphrases


def test_the_word_counts_still_tell_common_words_from_rare_ones():
    def best(counts):
        extractor = Extractor(language="en", method="tfidf", counts=counts)
        text = "The council met. The council has a turbine."
        return extractor.extract(text).keyphrases[0].key

    assert (best(None), best(recorded_options("counted")["counts"])) == ("council", "turbine")
