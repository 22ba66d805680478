"""A large profile is fetched, and sent to an extraction process, only when it has changed."""

from dataclasses import replace
from functools import partial

import pytest
from pydantic import SecretStr

from enricher import KeyphraseIndex, Vocabulary, read_taxonomy
from enricher.app import status
from enricher.engine.cluster import connect
from enricher.enrichment.enrich import enrich
from enricher.enrichment.profile import Profile
from enricher.options import Options
from enricher.pipeline.state import profiles
from enricher.settings import Settings
from enricher.web import messages
from enricher.web.messages import LENGTH, JobReader, JobWriter
from tests.subjects.topics import written
from tests.support.gateway import gateway

LARGE = 100_000
TABLE = "label\n" + "".join(f"Subject number {n}\n" for n in range(3000))


@pytest.fixture
def watched(site):
    """A connection, and the list of the large answers that it has had."""
    large = []

    def measuring(call, onward):
        reply = onward(call)
        if len(reply.body) > LARGE:
            large.append(call.route)
        return reply

    with gateway(site.url, measuring) as front:
        state_index = site.environment["ENRICHER_STATE_INDEX"]
        yield connect(Settings(url=SecretStr(front.url), state_index=state_index)), large


def with_large_profile(site, folder):
    name = site.create()
    site.put(name, {"1": {"text": "The heat pump failed."}})
    taxonomy = written(folder, TABLE)
    site.enricher("init", name, "--language", "en", "--taxonomy", taxonomy, "--encoder", "none")
    return name


def test_an_unchanged_profile_is_fetched_once(site, watched, tmp_path):
    (cluster, large), name = watched, with_large_profile(site, tmp_path)
    site.ask("PUT", f"/{name}/_alias/{site.name('alias')}")
    first = profiles.load(cluster, name)
    assert profiles.load_all(cluster)[0] is profiles.scope(cluster, name).profile is first
    assert profiles.scope(cluster, site.name("alias")).profile is first
    assert KeyphraseIndex.on(cluster, name).search("pump")["total"] == 1
    assert status.rows(cluster, status.scopes(cluster))
    assert len(large) == 1


def test_another_indexs_profile_is_never_fetched(site, watched, tmp_path):
    (cluster, large), name = watched, with_large_profile(site, tmp_path)
    assert profiles.sharing(cluster, profiles.existing(cluster, site.create("other"))) == []
    rival = Profile(name="rival", id="2")
    assert list(profiles.claim(cluster, rival, profiles.existing(cluster, name))) == [name]
    assert large == []


def test_a_change_is_seen_at_once_and_shares_what_did_not_change(site, watched, tmp_path):
    (cluster, _), name = watched, with_large_profile(site, tmp_path)
    first, vocabulary = profiles.load(cluster, name), Vocabulary(block=["pump"])
    # Its digest stays, so only the record's version shows the change.
    profiles.change(cluster, name, lambda stored: stored.with_vocabulary(vocabulary))
    second = profiles.load(cluster, name)
    assert second.options.vocabulary == vocabulary
    assert second.options.taxonomy is first.options.taxonomy


def test_a_state_index_that_is_made_again_is_not_taken_for_the_old_one(site, watched):
    cluster, _ = watched
    for id in ("first", "second"):
        profiles.change(cluster, "news", lambda _, id=id: Profile(name="news", id=id))
        assert profiles.load(cluster, "news").id == id
        site.ask("DELETE", f"/{cluster.state_index}")
    assert profiles.load(cluster, "news") is None


def test_a_process_is_sent_each_large_part_once(tmp_path):
    vocabulary = Vocabulary(block=[f"phrase number {n}" for n in range(10_000)])
    options = Options(taxonomy=read_taxonomy(written(tmp_path, TABLE)), vocabulary=vocabulary)
    profile, writer, reader = Profile(name="a", id="1", options=options), JobWriter(), JobReader()

    def sent(argument):
        message = writer.framed(partial(enrich, argument))[LENGTH.size :]
        (received,) = reader.job(message).args
        assert received == argument
        return len(message), received

    size, first = sent(profile)
    assert size > 2 * LARGE and sent(profile)[1] is first
    for similar in (profile, replace(options, top=3), profile.with_vocabulary(Vocabulary())):
        assert sent(similar)[0] < 1000
    for _ in range(messages._MOST_KEPT):
        sent(replace(options, vocabulary=Vocabulary()))
    assert len(reader._kept) < messages._MOST_KEPT and sent(profile)[1] is not first
