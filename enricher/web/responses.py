"""The bodies of answers, for the OpenAPI description. Tests hold the real answers to these."""

from typing import Any, NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from enricher.results import Status


class Problem(TypedDict):
    code: str
    message: str


class Error(TypedDict):
    error: Problem


class Health(TypedDict):
    status: str


class Offset(TypedDict):
    """A slice, in code points, of the `item`-th string in a field that is not blank."""

    field: str
    item: int
    start: int
    end: int


class Keyphrase(TypedDict):
    phrase: str
    key: str
    score: float
    label: str
    offsets: NotRequired[list[Offset]]


class Entity(Keyphrase):
    type: str


class Subject(TypedDict):
    id: str
    label: str
    score: float
    reason: str


class Theme(TypedDict):
    id: str
    label: str
    score: float


class Extras(TypedDict):
    """These come only where they were asked for."""

    entities: NotRequired[list[Entity]]
    subjects: NotRequired[list[Subject]]
    theme: NotRequired[Theme | None]


class Result(Extras):
    id: str
    language: str | None
    status: Status
    keyphrases: list[Keyphrase]
    reason: NotRequired[str]


class Results(TypedDict):
    results: list[Result]
    warnings: NotRequired[list[str]]


class ExplainedKeyphrase(Keyphrase):
    topic: int | None
    why: str


class Member(TypedDict):
    key: str
    phrase: str
    count: int


class Topic(TypedDict):
    id: int
    rank: int
    score: float
    members: list[Member]


class Edge(TypedDict):
    source: int
    target: int
    weight: float


class Methods(TypedDict):
    methods: list[str]


class Explanation(Extras):
    method: str
    language: str | None
    status: Status
    reason: NotRequired[str]
    keyphrases: list[ExplainedKeyphrase]
    topics: list[Topic]
    edges: list[Edge]


class Hit(Extras):
    """`added` if expansion found it. `title` and `passages` are what the tagger read.

    `highlights` has each field's matching fragments, as escaped HTML with `<mark>` around a match.
    """

    id: str
    index: str
    score: float | None
    added: bool
    keyphrases: list[str]
    labels: list[str]
    source: dict[str, Any]
    highlights: NotRequired[dict[str, list[str]]]
    cluster: NotRequired[int]
    title: NotRequired[str]
    passages: NotRequired[list[str]]


class Run(TypedDict):
    """A stretch of text. It has a `key` if that keyphrase stands there, in any form."""

    text: str
    key: NotRequired[str]


class Original(TypedDict):
    """One value of a source field, as it was written. HTML comes as a reader would see it.

    `markup` is then the value with its tags.
    """

    field: str
    paragraphs: list[list[Run]]
    markup: NotRequired[str]


class Document(Hit):
    reasons: list[ExplainedKeyphrase]
    text: list[Original]


class Facet(TypedDict):
    """A distinctive one also has its count in the whole index, and its score."""

    key: str
    count: int
    label: str
    parents: NotRequired[list[str]]
    background: NotRequired[int]
    score: NotRequired[float]


class Term(TypedDict):
    term: str
    weight: float


class Cluster(TypedDict):
    label: str
    keyphrases: list[str]
    ids: list[str]
    rest: NotRequired[bool]


class Facets(TypedDict):
    facets: list[Facet]


class Clusters(TypedDict):
    clusters: list[Cluster]


class Found(Facets, Clusters):
    """The hits have `all`, `most` or `any` of the words. It `fell_back` if too few had more."""

    total: int
    match: str
    fell_back: bool
    hits: list[Hit]
    expansion: list[Term]
    people: NotRequired[list[Facet]]
    organizations: NotRequired[list[Facet]]
    places: NotRequired[list[Facet]]
    subjects: NotRequired[list[Facet]]
    theme: NotRequired[list[Facet]]


class Counted(TypedDict):
    id: str
    label: str
    count: int


class Titled(TypedDict):
    id: str
    index: str
    title: str


class DescribedTheme(Counted):
    subjects: list[Counted]
    examples: list[Titled]


class Themes(TypedDict):
    themes: list[DescribedTheme]


class Related(TypedDict):
    related: list[Facet]


class Completion(Facet):
    """A value of a `field` of tags. `q` has the typed words before those that it completes."""

    field: str
    q: str


class Completions(TypedDict):
    completions: list[Completion]


class Shared(TypedDict):
    """A tag of a `field`, or a word if the field is `words`."""

    field: str
    key: str
    label: str


class SimilarHit(Hit):
    """Its `score` is from 0 to 1."""

    shares: list[Shared]


class Similar(TypedDict):
    hits: list[SimilarHit]


class Period(TypedDict):
    """It has `documents` in all, of which `total` match."""

    start: str
    finished: bool
    documents: int
    total: int


class Series(Facet):
    counts: list[int]


class Trend(Series):
    """Its share of the documents `before` the period that starts on `since`, and `after`."""

    since: str
    before: float
    after: float


class Trends(TypedDict):
    field: str
    date_field: str
    period: str
    periods: list[Period]
    values: list[Series]
    rose: list[Trend]
    fell: list[Trend]


class Expansion(TypedDict):
    terms: list[Term]
    query: dict[str, Any]


class Served(TypedDict):
    name: str
    fields: list[str]
    target: str
    written: list[str]
    method: str
    languages: list[str]


class Contents(TypedDict):
    """Its `version` changes with the profile, and when an edit has been applied."""

    documents: int
    tagged: int
    tag_fields: list[str]
    date_fields: list[str]
    version: str


class Indices(TypedDict):
    indices: list[Served]


class Token(TypedDict):
    token: str


class Failure(TypedDict):
    reason: str
    count: int
    example: str
    examples: list[str]


class IndexStatus(TypedDict):
    """An index's counts. They are null where they could not be read; `problem` says why."""

    profile: str
    index: str
    documents: int | None
    coverage: float | None
    fresh: int | None
    stale: int | None
    failed: int | None
    exact: bool
    lag: int | None
    watcher: str | None
    statuses: dict[str, int]
    languages: dict[str, int]
    fields: dict[str, int]
    failures: list[Failure]
    problem: str | None
    warnings: list[str]
    advice: str | None


class Statuses(TypedDict):
    indices: list[IndexStatus]
