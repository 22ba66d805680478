"""Nothing is lost or damaged under faults, and the audit would notice if it were."""

import os
from types import SimpleNamespace

import pytest

from tests.faults import faults
from tests.faults.run import WRITERS, fault_run, tally
from tests.faults.texts import TAXONOMY
from tests.subjects.topics import written
from tests.support.cluster import THROUGHPUT, own_node, two_nodes
from tests.support.servers import private_redis, private_valkey

SEED = int(os.environ.get("ENRICHER_TEST_SEED") or 1)
ROUNDS = int(os.environ.get("ENRICHER_TEST_ROUNDS") or 1)
DOCUMENTS = int(os.environ.get("ENRICHER_TEST_DOCUMENTS") or 2000)
IS_LARGE = DOCUMENTS > 20_000
OVERWRITTEN = "user's keyphrases overwritten"
IGNORING = {"flags": ["--ignore-versions"], "writers": ["internal"] * 4}
REPEATING = ("repeating", *WRITERS[1:])

pytestmark = pytest.mark.server


@pytest.fixture(scope="module")
def node():
    with own_node(confined=False, jvm_options=THROUGHPUT) if IS_LARGE else own_node() as own:
        yield own


@pytest.fixture
def servers(node):
    node.start()  # A run that failed may have left it down.
    with private_valkey() as broker:
        yield node, broker


def whole_run(servers, rounds, without=None, **how):
    print(f"\nseed {SEED}, rounds {rounds}, without {without or 'nothing'}")
    with fault_run(*servers, seed=SEED, documents=20_000, without=without, **how) as run:
        for fault in faults.schedule(SEED, rounds):
            run.suffer(fault)
        return run.finish(), run.counts()


def assert_unharmed(findings, counts, writers=WRITERS):
    assert not findings, (tally(findings), findings[:5])
    kinds = ("delete", "edit text", "rewrite if_seq_no", "own keyphrases")
    for kind in (*kinds, *(f"by {each}" for each in writers), "with spelled numbers"):
        assert counts[kind], kind


@pytest.mark.long
def test_kills_and_a_lost_queue_lose_or_damage_no_document(cluster_url):
    shared_node = SimpleNamespace(url=cluster_url)  # It cannot be killed.
    with (
        private_valkey() as broker,
        fault_run(shared_node, broker, seed=SEED, documents=400) as run,
    ):
        run.suffer(faults.kill_child)
        run.suffer(faults.lose_all_but_the_index)
        assert_unharmed(run.finish(), run.counts())


@pytest.mark.faults
def test_no_fault_loses_or_damages_a_document(servers):
    assert_unharmed(*whole_run(servers, ROUNDS))


@pytest.mark.faults
def test_no_fault_harms_a_document_where_versions_are_ignored(servers):
    assert_unharmed(*whole_run(servers, 1, **IGNORING), IGNORING["writers"])


@pytest.mark.faults
def test_paused_workers_and_moving_shards_undo_no_write_even_at_the_same_version():
    away = {"routing.allocation.exclude._name": "first"}
    with (
        two_nodes() as (first, _),
        private_valkey() as broker,
        fault_run(
            first, broker, seed=SEED, documents=5000, settings=away, writers=REPEATING
        ) as run,
    ):
        for fault in [faults.move_shards, faults.pause_children] * (ROUNDS + 1):
            run.suffer(fault)
        assert_unharmed(run.finish(), run.counts(), REPEATING)


@pytest.mark.faults
def test_a_small_round_on_redis_loses_or_damages_no_document(node):
    node.start()
    with private_redis() as broker, fault_run(node, broker, seed=SEED, documents=1000) as run:
        for fault in faults.schedule(SEED, 1):
            run.suffer(fault)
        assert_unharmed(run.finish(), run.counts())


@pytest.mark.faults
def test_learning_entities_subjects_and_edits_leave_no_document_stale(servers, tmp_path, encoder):
    flags = ["--learn", "--entities", "--taxonomy", written(tmp_path, TAXONOMY)]
    settings = {"refresh_interval": "1s"} if IS_LARGE else None  # The engine's default.
    with fault_run(*servers, seed=SEED, documents=DOCUMENTS, settings=settings, flags=flags) as run:
        for at, fault in enumerate(faults.schedule(SEED, 1)):
            if at % 3 == 0:
                run.suffer(faults.edit_vocabulary)
            run.suffer(fault)
        assert run.blocked
        assert_unharmed(run.finish(), run.counts())


@pytest.mark.faults
def test_promoted_replicas_lose_or_damage_no_document():
    elsewhere = "routing.allocation.exclude._name"
    with (
        two_nodes() as (first, second),
        private_valkey() as broker,
        fault_run(first, broker, seed=SEED, documents=5000, settings={elsewhere: "first"}) as run,
    ):

        def wait_for_replicas():
            health = f"/_cluster/health/{run.index}"
            run.wait(lambda: run.site.ask("GET", health)["status"] == "green", "the replicas")

        def kill_the_primaries_node(run):
            run.wait(run.product.held, "a busy worker")
            second.kill()

        run.site.ask("PUT", f"/{run.index}/_settings", {elsewhere: None, "number_of_replicas": 1})
        wait_for_replicas()
        run.suffer(kill_the_primaries_node)
        second.start()
        wait_for_replicas()
        assert_unharmed(run.finish(), run.counts())
        described = run.site.ask("GET", f"/_cluster/state/metadata/{run.index}")["metadata"]
        assert described["indices"][run.index]["primary_terms"] == {"0": 2, "1": 2, "2": 2}


@pytest.mark.faults
def test_documents_stay_stale_if_the_cursor_moves_on_enqueue(servers):
    with fault_run(*servers, seed=SEED, documents=1000, without="cursor") as run:
        run.suffer(faults.lose_all_but_the_index)
        found = tally(run.finish())

    assert found["stale"]
    assert found.keys() <= {"stale", "user's keyphrases not reported"}


@pytest.mark.faults
def test_a_users_keyphrases_are_overwritten_if_updates_are_not_guarded(servers):
    with fault_run(*servers, seed=SEED, documents=1000, without="guard", **IGNORING) as run:
        run.wait(lambda: tally(run.seen_by_writers())[OVERWRITTEN], "a writer to lose a race")
        findings = run.finish()

    _, id, source = next(each for each in findings if each[0] == OVERWRITTEN)
    assert source["keyphrases"] != [f"chosen for {id}"]
    assert source["keyphrases_meta"]["status"] == "ok"


@pytest.mark.faults
@pytest.mark.parametrize(
    ("rule", "harm"), [("version", "user write refused"), ("check", "user write lost")]
)
def test_a_writer_of_versions_is_harmed_without(servers, rule, harm):
    with fault_run(*servers, seed=SEED, documents=1000, without=rule, writers=REPEATING) as run:
        run.wait(lambda: tally(run.seen_by_writers())[harm], "a writer to be harmed")


@pytest.mark.faults
@pytest.mark.parametrize(
    ("rule", "harm", "how"), [("cursor", "stale", {}), ("guard", OVERWRITTEN, IGNORING)]
)
def test_the_whole_run_fails_without(servers, rule, harm, how):
    findings, _ = whole_run(servers, 1, without=rule, **how)

    assert tally(findings)[harm]
