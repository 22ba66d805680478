"""The bodies of requests. Every field is optional, and null is the same as leaving it out."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from enricher.connect.messages import unescaped
from enricher.index import EXAMPLES, MAX_EXAMPLES
from enricher.methods import METHODS
from enricher.options import MAX_TOP, SELECTIONS
from enricher.search.expanding import MAX_TERMS, MAX_WEIGHT, REACHES, USUAL
from enricher.search.period_names import AUTO_PERIOD, PERIODS
from enricher.search.results import FACETS
from enricher.search.selection import MAX_KEYPHRASES, MAX_SIZE, MAX_TEXT
from enricher.search.typed import AUTO, MATCHES
from enricher.text.fields import encodable
from enricher.web.allowed_queries import ALLOWED

_MOST_FIELDS = 100

# JSON allows half of a surrogate pair, as when a browser cuts an emoji in two; pydantic does not.
Mended = BeforeValidator(lambda value: encodable(value) if isinstance(value, str) else value)

AnyString = Annotated[str, Mended]
Words = Annotated[str, Field(max_length=MAX_TEXT), Mended]
Name = Annotated[str, Field(min_length=1, max_length=1000), Mended]
Size = Annotated[int, Field(ge=1, le=MAX_SIZE)]


def _one_of(choices: tuple[str, ...]) -> Any:
    return Field(default=None, json_schema_extra={"enum": [*choices, None]})


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, body: Any) -> Any:
        if not isinstance(body, dict):
            return body
        # JSON has one kind of number, so 10.0 is 10.
        return {
            name: int(value) if isinstance(value, float) and value.is_integer() else value
            for name, value in body.items()
            if value is not None
        }


class Shaping(Body):
    """What is left out is as the server was started, or as the profile of `index` has it."""

    index: Name | None = Field(default=None, description="Start from this index's profile.")
    method: Name | None = _one_of(tuple(METHODS))
    selection: Name | None = _one_of(SELECTIONS)
    top: int | None = Field(default=None, ge=1, le=MAX_TOP)
    entities: bool | None = Field(
        default=None, description="List people, organisations and places."
    )
    language: Name | None = Field(
        default=None, description="`auto`, or a code such as `en`.", examples=["en"]
    )


class ExtractRequest(Shaping):
    documents: list[Any] = Field(
        default=[],
        description="Objects with text in their source fields, or plain strings.",
        examples=[[{"id": "a1", "title": "Heat pumps", "text": "A heat pump cuts heating costs."}]],
        json_schema_extra={"items": {"type": ["object", "string"]}},
    )
    fields: list[Name] | None = Field(default=None, min_length=1, max_length=_MOST_FIELDS)
    offsets: bool = Field(default=False, description="Add where each keyphrase stands.")


class ExplainRequest(Shaping):
    text: AnyString = Field(default="", examples=["A heat pump cuts heating costs."])


class Querying(Body):
    q: Words = Field(
        default="",
        description="Words, and phrases in double quotes. Empty matches all.",
        examples=["heat"],
    )
    match: Name = Field(
        default=AUTO,
        description="How many of the words a hit needs. `auto` is all of a few, and most of many.",
        json_schema_extra={"enum": [*MATCHES]},
    )
    query: dict[str, Any] | None = Field(
        default=None,
        description=f"Your own Query DSL, which must hold too. Allowed: {', '.join(ALLOWED)}.",
        examples=[{"match": {"text": "pump"}}],
    )


class _Expanding(Body):
    reach: Name = Field(
        default=USUAL.reach,
        description="Whether added words only reorder, admit close documents too, or admit any.",
        json_schema_extra={"enum": [*REACHES]},
    )
    terms: int = Field(default=USUAL.terms, ge=0, le=MAX_TERMS, description="The most to add.")
    weight: float = Field(
        default=USUAL.weight, ge=0, le=MAX_WEIGHT, description="Their share of the score."
    )


class ExpandRequest(_Expanding, Querying):
    pass


class _Selecting(Querying):
    keyphrases: list[Words] = Field(
        default=[], max_length=MAX_KEYPHRASES, description="Keys that must all be present."
    )
    filters: dict[Name, list[Words]] = Field(
        default={},
        max_length=_MOST_FIELDS,
        description="Likewise for `people`, `organizations`, `places`, `subjects` and `theme`.",
    )


class SearchRequest(_Selecting, ExpandRequest):
    size: int = Field(default=10, ge=0, le=MAX_SIZE)
    offset: int = Field(default=0, ge=0, alias="from")
    expand: bool = False
    clusters: bool = False
    text: bool = Field(default=False, description="Give each hit the text that the tagger read.")
    highlight: bool = Field(default=True, description="Give each hit its matching fragments.")


class FacetsRequest(_Selecting, ExpandRequest):
    expand: bool = False
    field: Name = Field(default="keyphrases", description="What to count, as named in `filters`.")
    size: Size = FACETS
    distinctive: bool = Field(default=False, description="Rank against the whole index.")


class ThemesRequest(_Selecting):
    examples: int = Field(
        default=EXAMPLES, ge=0, le=MAX_EXAMPLES, description="How many documents to show of each."
    )


class ClustersRequest(_Selecting):
    size: Size = Field(default=100, description="How many documents to group.")


class RelatedRequest(_Selecting):
    key: Words = Field(default="", examples=["heat pump"])
    size: Size = FACETS


class CompleteRequest(_Selecting):
    prefix: Words = Field(default="", examples=["hea"])
    fields: list[Name] = Field(
        default=[],
        max_length=_MOST_FIELDS,
        description="What to offer, such as `keyphrases` or `people`. Empty offers every field.",
    )
    size: Size = 10


class SimilarRequest(_Selecting):
    id: Words | None = Field(default=None, description="A document's id; or else give `text`.")
    text: AnyString | None = Field(default=None, examples=["My heat pump is noisy."])
    index: Name | None = Field(default=None, description="A hit's `index`, where ids repeat.")
    size: Size = 10


class TrendsRequest(_Selecting):
    field: Name = Field(default="keyphrases", description="What to count, as named in `filters`.")
    date_field: Name | None = Field(default=None, description="Needed where there are several.")
    period: Name = Field(default=AUTO_PERIOD, json_schema_extra={"enum": [*PERIODS]})
    size: Size = Field(default=10, description="The most values in each list.")


class DocumentRequest(Body):
    id: Words = Field(default="", examples=["a1"])
    index: Name | None = Field(default=None, description="A hit's `index`, where ids repeat.")


class IngestPipelineRequest(Body):
    source: dict[str, Any] = Field(
        default={},
        description="The document, with `%25` for each `%` and `%24` for each `$`.",
        examples=[{"text": "A heat pump cuts heating costs."}],
    )
    fields: list[Name] | None = Field(default=None, description="The fields it was cut down to.")
    index: Name | None = Field(default=None, description="The name that it is written to.")
    may_be_partial: bool = Field(default=False, description="It may be only part of an update.")

    @model_validator(mode="before")
    @classmethod
    def _unescaped(cls, body: Any) -> Any:
        return unescaped(body)


class SearchPipelineRequest(_Expanding):
    queries: list[dict[str, Any]] = Field(
        default=[],
        max_length=1,
        description="The request's query, unless the engine held it back.",
        examples=[[{"match": {"text": "pump"}}]],
    )
    members: list[Name] = Field(default=[], description="The names in the request's body.")
    highlights: list[Any] = Field(default=[], description="Each `highlight` in it, at any depth.")
    ignore_aliases: bool = Field(default=False, description="It went to no filtered alias.")
