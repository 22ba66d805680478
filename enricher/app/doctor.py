"""`doctor`: the checks of start-up, all run and reported. No request here can change anything."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal

from enricher.broker.queue import CeleryQueue
from enricher.engine import by_query, documents, state, writes
from enricher.engine.cluster import Cluster, connect
from enricher.engine.errors import DeniedError, EngineError, is_unoffered
from enricher.engine.indexed_markup import fields_with_indexed_markup, markup_notice
from enricher.engine.indices import Index
from enricher.engine.mappings import read_mapping
from enricher.engine.privileges import check_may_create, check_may_map
from enricher.engine.shards import RefreshRefusedError, read_checkpoints, refresh
from enricher.engine.text_fields import semantic_notice, text_fields
from enricher.enrichment.choices import Choices
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError, MissingModelError
from enricher.options import Options
from enricher.pipeline.setup import init, learning, preflight, tenants, writers
from enricher.pipeline.state import profiles, stamps
from enricher.settings import Settings
from enricher.subjects.encoders.choice import needed_folders
from enricher.text.models import resolve_languages

Status = Literal["ok", "warning", "failed"]
Verdict = tuple[Status, str]

_OLDEST_RABBITMQ = 4


@dataclass(frozen=True)
class Finding:
    """One check's result. Unless `status` is ok, `detail` ends with the remedy."""

    check: str
    subject: str
    status: Status
    detail: str


def diagnose(settings: Settings, names: Sequence[str]) -> Iterator[Finding]:
    """Runs the checks on these names; with none, on those of every profile."""
    try:
        cluster = connect(settings)
    except EnricherError as error:
        yield Finding("connection", "cluster", "failed", str(error))
        yield _finding("models", "installed", partial(_models, Options()))
    else:
        yield _finding("connection", "cluster", partial(_connection, cluster, settings))
        yield from _in_cluster(cluster, settings, names)
    yield _finding("broker", "queue", partial(_broker, settings))


def _finding(check: str, subject: str, judge: Callable[[], Verdict]) -> Finding:
    try:
        return Finding(check, subject, *judge())
    except EnricherError as error:
        return Finding(check, subject, "failed", str(error))


def _connection(cluster: Cluster, settings: Settings) -> Verdict:
    said = f"{cluster.described}."
    if settings.aws_service == "aoss":
        return "warning", f"{said} Amazon's Serverless is not supported: use a managed domain."
    if cluster.address.startswith("https:") and not settings.verify_tls:
        return "warning", f"{said} Its certificate is not checked: use ENRICHER_CA_FILE instead."
    return "ok", said


def _in_cluster(cluster: Cluster, settings: Settings, names: Sequence[str]) -> Iterator[Finding]:
    saved: list[Profile] = []

    def state_index() -> Verdict:
        verdict = _state_index(cluster)
        saved.extend(profiles.load_all(cluster))
        return verdict

    state_finding = _finding("privileges", cluster.state_index, state_index)
    yield state_finding
    names = list(dict.fromkeys(names or [each.name for each in saved]))
    if not names and state_finding.status == "ok":
        advice = "No index has a profile. To check one before `init`, run: enricher doctor INDEX"
        yield Finding("mapping", "profiles", "warning", advice)
    for name in names:
        yield from _of_name(cluster, settings, name)
    # A worker serves every profile, and does not start if it lacks the model of any.
    served = [each for each in saved if not each.retired]
    for profile in served:
        yield _finding("models", profile.name, partial(_models, profile.options))
    if not served:
        yield _finding("models", "installed", partial(_models, Options()))


def _state_index(cluster: Cluster) -> Verdict:
    try:
        state.check_index(cluster)
    except state.MissingStateError:
        check_may_create(cluster, cluster.state_index)
        return "ok", "May create the state index, which `init` will do."
    preflight.check_writable(cluster, Index(cluster.state_index, ""))
    return "ok", "May read and write the state index."


def _of_name(cluster: Cluster, settings: Settings, name: str) -> Iterator[Finding]:
    try:
        scope, is_saved = _scope(cluster, name)
    except EnricherError as error:
        check = {DeniedError: "privileges", MissingModelError: "models"}.get(type(error), "mapping")
        yield Finding(check, name, "failed", str(error))
        return
    profile = scope.profile
    for index in scope.indices:
        yield _finding("mapping", index.name, partial(_mapping, cluster, profile, index, is_saved))
        if not index.write_block:
            yield _finding("privileges", index.name, partial(_access, cluster, profile, index))
    with suppress(EngineError):  # The checks above have reported it.
        for index_name, warning in writers.warnings(cluster, profile, scope.indices, is_saved):
            yield Finding("writers", index_name, "warning", warning)
        if is_saved and (
            advice := learning.advice(profile, documents.count(cluster, scope.indices))
        ):
            yield Finding("learning", name, "warning" if profile.has_learnt else "ok", advice)
        if advice := tenants.advice(cluster, profile):
            yield Finding("learning", name, "warning", advice)
        for index in sorted(scope.indices, key=lambda each: each.created)[-1:]:
            mapping = read_mapping(cluster, index.name)
            for found in fields_with_indexed_markup(cluster, index, profile.fields, mapping):
                yield Finding("analyzer", index.name, "warning", markup_notice(*found))
    if not profile.ingest_only:
        yield _finding("watching", name, partial(_watching, cluster, settings, scope))
        yield from _optional_rights(cluster, scope)


def _optional_rights(cluster: Cluster, scope: profiles.Scope) -> Iterator[Finding]:
    """Yields a warning for each missing privilege that tagging can do without, at a price."""
    if denial := _refusal(partial(by_query.tasks, cluster)):
        price = "Any open scroll holds our writes, as it may be an update by query."
        yield Finding("privileges", scope.name, "warning", f"{price} {denial}")
    for index in [each for each in scope.indices if not each.write_block][-1:]:
        probe = partial(writes.probe, cluster, index.name)
        if not (scope.profile.ignore_versions or _refusal(probe)) and (
            denial := _refusal(partial(probe, deletes=True))
        ):
            price = "A document that our write brought back could be emptied, but not deleted."
            yield Finding("privileges", scope.name, "warning", f"{price} {denial}")


def _refusal(request: Callable[[], object]) -> str | None:
    """Returns the engine's message if it refuses us the request, or else None."""
    try:
        request()
    except EngineError as error:
        return str(error) if is_unoffered(error) else None
    return None


def _scope(cluster: Cluster, name: str) -> tuple[profiles.Scope, bool]:
    """The scope and whether its profile is saved; if not, it has the one that `init` would save."""
    with suppress(profiles.NoProfileError):
        scope = profiles.scope(cluster, name)
        stamps.check(cluster, scope.profile, scope.indices)
        return scope, True
    planned = init.plan(cluster, name, Choices(learn=False))
    return profiles.Scope(name, planned.profile, planned.indices), False


def _mapping(cluster: Cluster, profile: Profile, index: Index, is_saved: bool) -> Verdict:
    mapping = read_mapping(cluster, index.name)
    preflight.check(profile, index, mapping)
    if index.write_block:
        return "warning", f"It is left alone while {index.write_block} is set. Unset that."
    if semantic := text_fields(profile.fields, [mapping]).semantic:
        return "warning", semantic_notice(semantic)
    if not is_saved:
        return "ok", f"Fit for tagging. To begin, run: enricher init '{profile.name}'"
    if not preflight.has_our_mapping(profile, mapping):
        return "warning", f"Our fields are not mapped yet. Run: enricher init '{profile.name}'"
    return "ok", f"{profile.output.target} and {profile.output.meta} are mapped."


def _access(cluster: Cluster, profile: Profile, index: Index) -> Verdict:
    documents.search(cluster, index.name, {"size": 0, "track_total_hits": False})
    may = ["read"]
    if not profile.ingest_only:
        preflight.check_writable(cluster, index, preflight.must_delete(profile, index))
        may.append("update")
    if not preflight.has_our_mapping(profile, read_mapping(cluster, index.name)):
        check_may_map(cluster, index.name)
        may.append("add our fields")
    return "ok", f"May {', '.join(may)}."


def _watching(cluster: Cluster, settings: Settings, scope: profiles.Scope) -> Verdict:
    # Only an index that refreshes itself anyway: any other would show its writes too soon.
    tried = [each for each in scope.indices if each.refresh_interval and not each.write_block][-1:]
    try:
        read_checkpoints(cluster, scope.name)
        for index in tried:
            refresh(cluster, index.name)
    except EngineError as error:
        if not is_unoffered(error):
            raise
        refused = "Refresh is" if isinstance(error, RefreshRefusedError) else "Stats are"
        return "warning", (
            f"{refused} refused, so the watcher will sweep the whole index every "
            f"{settings.sweep_interval:g} s, and not follow each write. {error}"
        )
    if not tried:
        return "ok", "May read shard stats. Refresh was not tried, as it is turned off or blocked."
    return "ok", "May read shard stats and refresh, so each write is followed."


def _models(options: Options) -> Verdict:
    options = resolve_languages(options)
    encoders = {each.name for each in needed_folders(options)}
    return "ok", f"Installed: {', '.join([*options.languages, *sorted(encoders)])}."


def _broker(settings: Settings) -> Verdict:
    if not settings.broker:
        return "ok", "None is set. Only `watch` and `worker` need one."
    with closing(CeleryQueue(settings)) as queue:
        queue.check()
        address, version = queue.address, queue.rabbitmq_version()
        if version and int(version.partition(".")[0]) < _OLDEST_RABBITMQ:
            return "failed", (
                f"{address} runs RabbitMQ {version}, whose quorum queues refuse Celery's workers. "
                f"Use RabbitMQ {_OLDEST_RABBITMQ} or later."
            )
        workers = queue.workers()
    if not workers:
        return "warning", f"{address} is up, but no worker answered. Run: enricher worker"
    said = f"{address} has workers: {', '.join(workers)}."
    if address.startswith(("rediss:", "amqps:")) and not settings.broker_verify_tls:
        return "warning", f"{said} Its certificate is not checked: use ENRICHER_BROKER_CA_FILE."
    return "ok", said
