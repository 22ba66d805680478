"""What a user asked for, to be laid over a saved profile or over the defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from enricher.enrichment.profile import Profile
from enricher.enrichment.tagging_config import TaggingConfig
from enricher.errors import UsageError
from enricher.methods import method_using, uses
from enricher.options import ALL_ENCODERS, AUTO_ENCODER, OWN_ENCODERS, Options
from enricher.subjects.encoders.choice import pinned_encoder

Config = TypeVar("Config", bound=TaggingConfig)


@dataclass(frozen=True)
class Choices:
    """The settings that were given; `options` holds fields of `Options`. The rest stay as they are.

    An empty `language_field` clears the saved one. With no `learn`, a new profile learns by itself.
    Only `afresh` goes on where documents bear the tags of a profile that the state index lacks.
    """

    options: Mapping[str, Any] = field(default_factory=dict)
    fields: tuple[str, ...] = ()
    language_field: str | None = None
    target: str | None = None
    ingest_only: bool | None = None
    ignore_versions: bool | None = None
    recount: bool = False
    learn: bool | None = None
    afresh: bool = False

    def __bool__(self) -> bool:
        return self != Choices()

    def over(self, base: Config) -> Config:
        """Returns `base` with these choices laid over it. Raises UsageError if they do not fit."""
        options = replace(base.options, **self.options)
        if isinstance(base, Profile):
            encoder = pinned_encoder(options.encoder, base.options.encoder)
            options = replace(options, encoder=encoder)
        if self.options.get("scorer") and not uses(options.method, "scorer"):
            raise UsageError(
                f"{options.method} uses no scorer. "
                f"--scorer is for --method {method_using('scorer')}."
            )
        if not options.taxonomy:
            if "encoder" in self.options:
                raise UsageError("--encoder is for subjects. Name their --taxonomy too.")
            options = replace(options, encoder=AUTO_ENCODER)
        elif _is_trained_from(base.options, options):
            options = replace(options, taxonomy=base.options.taxonomy)
        language_settings = {(each.language, each.languages) for each in (options, base.options)}
        if (
            options.encoder == ALL_ENCODERS
            and "encoder" not in self.options
            and len(language_settings) > 1
        ):
            options = replace(options, encoder=AUTO_ENCODER)  # A new language may have none.
        if self.recount and not uses(options.method, "counts"):
            raise UsageError(
                f"{options.method} uses no word counts. "
                f"--recount is for --method {method_using('counts')}."
            )
        stated = base.language_field if self.language_field is None else self.language_field
        fields = self.fields or base.fields
        return replace(base, fields=fields, language_field=stated or None, options=options)

    def config(self) -> TaggingConfig:
        """Returns these choices laid over the defaults."""
        return self.over(TaggingConfig())


def _is_trained_from(saved: Options, given: Options) -> bool:
    """Whether `given` only names the taxonomy's file again, as a restarted service does."""
    untrained = {k: v for k, v in (saved.taxonomy or {}).items() if k != "trained"}
    encoders = {saved.encoder, given.encoder}
    is_same = len(encoders) == 1 or encoders <= {AUTO_ENCODER, ALL_ENCODERS, OWN_ENCODERS}
    return is_same and untrained == given.taxonomy
