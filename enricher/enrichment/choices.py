"""What a user asked for, to be laid over a saved profile or over the defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from enricher.enrichment.drafting import Drafting
from enricher.enrichment.profile import Profile
from enricher.enrichment.tagging_config import TaggingConfig
from enricher.errors import UsageError
from enricher.keys.vocabulary.edits import SPARED
from enricher.methods import method_using, uses
from enricher.options import ALL_ENCODERS, AUTO_ENCODER, NO_THEMES, OWN_ENCODERS, Options
from enricher.subjects.encoders.choice import pinned_encoder

Config = TypeVar("Config", bound=TaggingConfig)
_USUAL_ENCODERS = {AUTO_ENCODER, ALL_ENCODERS, OWN_ENCODERS}


@dataclass(frozen=True)
class Choices:
    """The settings that were given; `options` holds fields of `Options`. The rest stay as they are.

    `drafting` holds fields of `Drafting`.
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
    drafting: Mapping[str, Any] = field(default_factory=dict)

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
        drafting = self._drafting(base, options)
        options = drafting.trimmed(options)
        if not options.taxonomy:
            is_for_themes = options.themes is not None and options.encoder not in _USUAL_ENCODERS
            if base.options.taxonomy and "encoder" not in self.options and not is_for_themes:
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
        return replace(
            base, fields=fields, language_field=stated or None, options=options, drafting=drafting
        )

    def _drafting(self, base: TaggingConfig, options: Options) -> Drafting:
        drafting = replace(base.drafting, **self.drafting)
        is_new = drafting.tags_from not in (None, base.drafting.tags_from)
        if is_new and options.taxonomy and "taxonomy" not in self.options:
            raise UsageError(
                "The subjects now come from a taxonomy's file. To learn them from the tags "
                "instead, add --taxonomy auto. To keep them, name that file again with --taxonomy."
            )
        return drafting

    def need_learning(self, base: TaggingConfig, chosen: TaggingConfig) -> bool:
        """Whether these choices, which made `chosen` of `base`, ask for what is not learnt yet.

        Raises UsageError if they also forbid learning.
        """
        before, now, options = base.drafting, chosen.drafting, chosen.options
        of_subjects = (
            now.subjects
            and not options.taxonomy
            and (
                now.tags_from != before.tags_from
                or ("subjects" in self.drafting and options.taxonomy_in_use is None)
            )
        )
        of_themes = now.themes != NO_THEMES and (
            now.themes != before.themes
            or ("themes" in self.drafting and options.themes is None)
            or (options.themes is not None and not _have_same_encoder(base.options, options))
        )
        if (of_subjects or of_themes) and self.learn is False:
            raise UsageError(
                f"The {'subjects' if of_subjects else 'themes'} that are asked for have yet to be "
                "learnt. Leave out --no-learn."
            )
        return of_subjects or of_themes

    def must_learn(self, base: TaggingConfig | None = None) -> bool:
        """Whether a command that has no index is to learn from its input first."""
        base = base or TaggingConfig()
        return self.need_learning(base, self.over(base)) or bool(self.learn)

    def config(self) -> TaggingConfig:
        """Returns these choices laid over the defaults."""
        return self.over(TaggingConfig())


def _is_trained_from(saved: Options, given: Options) -> bool:
    """Whether `given` only names the taxonomy's file again, as a restarted service does."""
    kept, named = (
        {k: v for k, v in (each.taxonomy or {}).items() if k != SPARED} for each in (saved, given)
    )
    untrained = {k: v for k, v in kept.items() if k != "trained"}
    return _have_same_encoder(saved, given) and named in (kept, untrained)


def _have_same_encoder(saved: Options, given: Options) -> bool:
    return saved.encoder == given.encoder or {saved.encoder, given.encoder} <= _USUAL_ENCODERS
