"""`connect`: has OpenSearch tag and expand through its own pipelines, or takes that away."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from enricher.access_tokens import narrowed_token
from enricher.connect import definitions, models, pipelines, placing, record, settings, trial
from enricher.connect.changes import Changes
from enricher.connect.messages import INGEST, ROUTES, SEARCH, fields_to_send
from enricher.connect.models import Model
from enricher.connect.pipelines import INGEST_API, SEARCH_API, Stored
from enricher.connect.undoing import take_out_pipelines
from enricher.engine.aliases import filters_by_alias
from enricher.engine.cluster import Cluster
from enricher.engine.errors import DeniedError, EngineError
from enricher.errors import EnricherError, UsageError
from enricher.pipeline.state import profiles
from enricher.pipeline.state.profiles import Scope
from enricher.types import Json

_INSTEAD = "tag before indexing: see docs/guides/ingest.md."


@dataclass(frozen=True)
class Wishes:
    """What the user asks of `connect`.

    `default` says whether to make the ingest pipeline the indices' default, and None leaves it to
    what is safe. `options` are those of expansion, as the search pipeline's route takes them.
    """

    service: str
    token: str | None = field(default=None, repr=False)
    trust_service: bool = False
    default: bool | None = None
    options: Json = field(default_factory=dict)


def checked_service(url: str) -> str:
    """Returns the service's address with no closing slash. An error never quotes it."""
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w./~%-]*)?", url, re.ASCII)
        if is_plain and parts.hostname and parts.port != 0:
            return url.rstrip("/")
    raise UsageError(
        "--service takes the address at which the cluster reaches `enricher serve`, such as "
        "http://enricher:8000. Give its token in ENRICHER_TOKEN, and not in the address."
    )


def connect(changes: Changes, name: str, wishes: Wishes) -> None:
    """Sets everything up. The pipelines change only once the trial has passed."""
    cluster = changes.cluster
    with _naming_the_role():
        _check_engine(cluster)
        scope = profiles.scope(cluster, name)
        if wishes.default and any(index.filter for index in scope.indices):
            raise UsageError(
                f"{name!r} is a filtered alias, and a default pipeline would tag the documents "
                "outside it too. Leave --default out, or connect the index itself."
            )
        if pipelines.is_searched_through_ours(scope.indices):
            raise EnricherError(
                f"Our search pipeline is a default of {name!r}, where it would catch the service's "
                f"own searches. Unset {pipelines.SEARCH_DEFAULT}, and name it in each request."
            )
        ingest, search = Stored.read(cluster, INGEST_API), Stored.read(cluster, SEARCH_API)
        places = placing.places(ingest, scope, wishes.default)
        # One that no index needs any more is kept working, since a request may still name it.
        firsts = {id: ingest.users_own(id) for id in ingest.of(name)}
        firsts |= {each.id: each.first for each in places if each.is_made}
        for id in firsts:
            ingest.check_free(id, name)
        search.check_free(pipelines.id_for(name), name)
        chosen = _working_models(changes, scope, wishes)
        if not changes.dry_run:
            record.note_name(cluster, name, scope.profile.name)
        tagging = definitions.tagging(str(chosen[INGEST].id), fields_to_send(scope.profile))
        for id, first in firsts.items():
            ingest.put(changes, id, name, pipelines.ingest_body(first, tagging))
        expanding = definitions.expanding(str(chosen[SEARCH].id))
        body = pipelines.search_body(search, scope.indices, expanding)
        search.put(changes, pipelines.id_for(name), name, body)
        for place in places:
            placing.settle(changes, ingest, name, place)
        models.delete_all(changes, name, but=list(chosen.values()))
        if wishes.trust_service and not changes.dry_run:  # The service may have moved.
            settings.take_back(changes, models.called_urls(cluster))
        for line in placing.advice(name, places, wishes.default):
            changes.remark(line)
        for line in _search_advice(cluster, scope, wishes):
            changes.remark(line)


def _check_engine(cluster: Cluster) -> None:
    if cluster.product != "OpenSearch":
        raise EnricherError(
            f"{cluster.described} has no processor that can call our service. Instead, {_INSTEAD}"
        )
    if not settings.has_ml_commons(cluster):
        raise EnricherError(
            f"{cluster.described} lacks the ML Commons plugin. Install opensearch-ml on every "
            f"node, or else {_INSTEAD}"
        )


@contextmanager
def _naming_the_role() -> Iterator[None]:
    try:
        yield
    except DeniedError as error:
        if error.status != 403:
            raise
        said = str(error).partition(" Grant the privileges")[0]
        raise DeniedError(
            f"{said} Pipelines need more than our usual role: see "
            "docs/guides/inside-the-engine.md.",
            error.status,
        ) from None


def _working_models(changes: Changes, scope: Scope, wishes: Wishes) -> dict[str, Model]:
    """Returns a model for each route that has passed its trial. A failure leaves nothing new."""
    cluster, name = changes.cluster, scope.name
    earlier = models.of(cluster, name)
    urls = [definitions.route_url(wishes.service, name, route) for route in ROUTES]
    needed = settings.lacking(cluster, wishes.service, urls)
    try:
        if needed and wishes.trust_service:
            settings.allow(changes, wishes.service, needed)
        elif needed and changes.dry_run:
            changes.remark(str(_untrusted(wishes.service, needed)))
        return {route: _working_model(changes, scope, wishes, route) for route in ROUTES}
    except (EnricherError, KeyboardInterrupt) as error:
        with suppress(EnricherError):
            models.delete_all(Changes(cluster, lambda _: None, changes.dry_run), name, but=earlier)
            if needed and wishes.trust_service:
                settings.take_back(changes, models.called_urls(cluster))
        if isinstance(error, EngineError) and "trusted connector endpoint" in str(error):
            raise _untrusted(wishes.service, needed or {settings.TRUSTED: None}) from None
        raise


def _untrusted(service: str, needed: Json) -> EnricherError:
    steps = {
        settings.TRUSTED: f"add {settings.pattern_for(service)} to {settings.TRUSTED}",
        settings.PRIVATE: f"turn on {settings.PRIVATE}",
    }
    return EnricherError(
        f"The cluster's settings do not let it call {service}. Pass --trust-service to "
        f"{' and '.join(steps[name] for name in needed)}, or do that yourself."
    )


def _working_model(changes: Changes, scope: Scope, wishes: Wishes, route: str) -> Model:
    cluster, name, service = changes.cluster, scope.name, wishes.service
    definition = definitions.connector(service, name, route, bool(wishes.token), wishes.options)

    def tried(model: Model, verb: str) -> Model:
        if changes.dry_run:
            return model
        if route == INGEST:
            keys = trial.tag_document(cluster, scope, service, str(model.id))
            outcome = f"A trial document was tagged: {', '.join(keys[:3]) or 'no keyphrases'}."
        else:
            trial.expand_query(cluster, scope, service, str(model.id))
            outcome = "A trial query came back from the service."
        job = "tagging" if route == INGEST else "expansion"
        changes.say(f"{verb} the connector {model.connector_id} and model {model.id}, for {job}.")
        changes.say(outcome)
        return model

    for model in models.find(cluster, models.connector_name(name, route)):
        if model.id and model.description == models.description_of(definition):
            with suppress(trial.TrialError):  # The token may have changed.
                return tried(model, "Kept")
    token = wishes.token and narrowed_token(wishes.token, name)
    return tried(
        models.create(changes, models.connector_name(name, route), definition, token), "Made"
    )


def _search_advice(cluster: Cluster, scope: Scope, wishes: Wishes) -> Iterator[str]:
    yield f"To expand a query, add ?search_pipeline={pipelines.id_for(scope.name)} to the search."
    is_alone = wishes.options.get("ignore_aliases") or any(i.filter for i in scope.indices)
    if not is_alone and filters_by_alias(cluster, scope.name):
        yield (
            f"{scope.name} has filtered aliases, so expansion is cautious. Connect each alias for "
            "a search pipeline of its own: see docs/guides/inside-the-engine.md."
        )


def undo(changes: Changes, name: str) -> None:
    """Takes away all that `connect` set up for a name, whether or not that still has a profile."""
    cluster = changes.cluster
    with _naming_the_role():
        _check_engine(cluster)
        had_pipelines = take_out_pipelines(changes, name, keep=False)
        deleted = models.delete_all(changes, name)
        if not (had_pipelines or deleted):
            changes.remark(f"{name} is not connected.")
        settings.take_back(changes, models.called_urls(cluster, but=deleted))
    if not changes.dry_run:
        record.forget_name(cluster, name)


def switch_off(cluster: Cluster, name: str, say: Callable[[str], None]) -> None:
    """For `remove`: stops the tagging, but keeps the pipelines, which requests may still name."""
    changes = Changes(cluster, say)
    with _naming_the_role():
        take_out_pipelines(changes, name, keep=True)
        if settings.has_ml_commons(cluster):
            models.delete_all(changes, name)
    record.forget_name(cluster, name)
    say(f"Once no request names its pipelines, run: enricher connect '{name}' --undo")
