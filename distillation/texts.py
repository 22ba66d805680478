"""The sentences that a teacher labels. None that is fitted to is from a test set or a treebank."""

import gettext
import gzip
import json
import random
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from distillation.downloads import debian_catalogue, debian_package, nltk_corpora
from distillation.translation import in_french
from enricher.text.clean.passages import passages
from enricher.text.tagger.casing import Recaser

_SENTENCE_END = re.compile(r"(?<=[a-zà-ÿ\d)]{3}[.!?]) (?=[\"A-ZÀ-Ý])|(?<=[.!?]\") (?=[\"A-Z])")
_WORDS = range(2, 50)
# The most sentences of each corpus that are labelled. The teacher takes about a minute for 3,000.
MOST_SENTENCES = {"en": 100_000, "en-everyday": 60_000, "fr": 120_000}
_SPACED_MARK = re.compile(r" (?=[,.)%]|'(?:s|re|ve|ll|d|m)\b|n't\b)|(?<=[($]) |(?<=\w\w') (?=-)")
_SPACED_ELISION = re.compile(r"(?i)(?<=\b[cdjlmnst]') |(?<=qu') |(?<=aujourd') ")


@dataclass(frozen=True)
class Folders:
    """`work` takes the downloads, and `data` holds the keyphrase sets."""

    work: Path
    data: Path


class Source(NamedTuple):
    """Documents of one kind, and the most words to take from them."""

    words: int
    read: Callable[[Folders], Iterable[str]]


def _nltk(pattern: str, mend: Callable[[str], Iterable[str]]) -> Callable[[Folders], Iterator[str]]:
    def read(folders: Folders) -> Iterator[str]:
        for path in sorted(nltk_corpora(folders.work).glob(pattern)):
            yield from mend(path.read_text("utf-8", "replace"))

    return read


def _debian(package: str, pattern: str) -> Callable[[Folders], Iterator[str]]:
    def read(folders: Folders) -> Iterator[str]:
        paths = sorted(debian_package(folders.work, package).glob(pattern))
        return (path.read_text("utf-8") for path in paths)

    return read


def _keyphrase_set(name: str, *fields: str) -> Callable[[Folders], Iterator[str]]:
    def read(folders: Folders) -> Iterator[str]:
        with gzip.open(folders.data / f"keyphrases/{name}.jsonl.gz") as lines:
            for document in map(json.loads, lines):
                yield "\n\n".join(document[field] or "" for field in fields or ("title", "text"))

    return read


def _nations(folders: Folders) -> Iterable[str]:
    """Freeciv's notes on countries and peoples, which read like an encyclopedia."""
    package = debian_package(folders.work, "freeciv-data")
    with next(package.glob("**/fr/*/freeciv-nations.mo")).open("rb") as file:
        return [t for t in vars(gettext.GNUTranslations(file))["_catalog"].values() if len(t) > 60]


def _package_titles(folders: Folders) -> Iterable[str]:
    """Debian's one-line descriptions of its packages, which are titles with no verb."""
    return sorted(set(re.findall(r"(?m)^Description: (.*)", debian_catalogue())))


def _bug_titles(text: str) -> Iterable[str]:
    return re.sub(r"/[^\s/]+(?!\S)", "", text).splitlines()


def _tweets(text: str) -> Iterator[str]:
    for line in text.splitlines():
        yield re.sub(r"@\w+:? ?|#|\bRT ", "", json.loads(line)["text"])


def _reviews(text: str) -> Iterator[str]:
    return _untokenized("\n".join(re.findall(r"(?:##|\[t\]) ?(.+)", text)))


def _questions(text: str) -> Iterator[str]:
    return _untokenized(re.sub(r"(?m)^\S+ | (?=\?)|`` | ''", "", text))


def _translated(name: str, count: int, longest: int) -> Callable[[Folders], Iterable[str]]:
    def read(folders: Folders) -> Iterable[str]:
        documents = SOURCES["en"][name].read(folders)
        english = sorted({s for d in documents for s in _sentences(d, list) if len(s) < longest})
        chosen = random.Random(0).sample(english, min(count, len(english)))
        return in_french(chosen, folders.work / f"{name} in French.json")

    return read


def _stories(text: str) -> Iterator[str]:
    return (story.replace("\n", "\n\n") for story in text.split("\n\n"))


def _headlines(text: str) -> Iterator[str]:
    return (story.strip().partition("\n")[0] for story in text.split("\n\n"))


def _wire(text: str) -> list[str]:
    return [re.sub(r"&lt;[^>]*>", "", text).replace("\n", "\n\n", 1)]


def _untokenized(text: str) -> Iterator[str]:
    return (_SPACED_ELISION.sub("", _SPACED_MARK.sub("", line)) for line in text.splitlines())


def _untagged(text: str) -> Iterator[str]:
    return _untokenized(re.sub(r"_\S+", "", text))


def _found(pattern: str) -> Callable[[str], Iterable[str]]:
    return re.compile(pattern).findall


# A language is fitted to the corpora whose names begin with its code.
SOURCES = {
    "en": {
        "ABC headlines": Source(60_000, _nltk("abc/*.txt", _headlines)),
        "ABC news": Source(600_000, _nltk("abc/*.txt", _stories)),
        "Reuters": Source(170_000, _nltk("reuters/training/*", _wire)),
        "RTE": Source(200_000, _nltk("rte/*_dev.xml", _found("<[th]>([^<]+)<"))),
        "IE-ER": Source(60_000, _nltk("ieer/*_*", lambda t: [re.sub("</?._[^>]*>", "", t)])),
        "DUC-2001": Source(130_000, _keyphrase_set("duc2001-train")),
        "Inspec": Source(140_000, _keyphrase_set("inspec-train")),
        "WWW": Source(100_000, _keyphrase_set("www-train")),
        "SemEval-2010": Source(100_000, _keyphrase_set("semeval2010-train")),
        "MASC": Source(350_000, _nltk("masc_tagged/written/*", _untagged)),
        "web text": Source(90_000, _nltk("webtext/[fw]*.txt", str.splitlines)),
        "film reviews": Source(70_000, _nltk("movie_reviews/pos/cv[01]*", _untokenized)),
        "WordNet examples": Source(250_000, _nltk("wordnet/data.*", _found('"([^"\n]+)"'))),
        "WordNet glosses": Source(200_000, _nltk("wordnet/data.noun", _found(r'\| ([^;"\n]+)'))),
        "Debian handbook": Source(90_000, _debian("debian-handbook", "**/en-US/*.html")),
        "LibreOffice help": Source(70_000, _debian("libreoffice-help-en-us", "**/guide/*.html")),
    },
    # What most indices hold: titles, lists, questions, instructions and chat.
    "en-everyday": {
        "package titles": Source(130_000, _package_titles),
        "bug titles": Source(110_000, _nltk("problem_reports/[aelo]*", _bug_titles)),
        "questions": Source(50_000, _nltk("qc/train.txt", _questions)),
        "pros and cons": Source(70_000, _nltk("pros_cons/Integrated*", _found(">(.+)</"))),
        "product reviews": Source(80_000, _nltk("product_reviews_?/[!R]*", _reviews)),
        "medicine leaflets": Source(90_000, _nltk("pil/*.sgml", _found(r">([^<>]{12,})<"))),
        "overheard talk": Source(50_000, _nltk("webtext/overheard.txt", _found(r": (.+)"))),
        "telephone talk": Source(40_000, _nltk("switchboard/transcript", _found(r"\d: (.+)"))),
        "tweets": Source(70_000, _nltk("twitter_samples/*_tweets.json", _tweets)),
    },
    "fr": {
        "Europarl": Source(280_000, _nltk("europarl_raw/french/*", _untokenized)),
        "ABC headlines": Source(50_000, _translated("ABC headlines", 4000, 80)),
        "ABC news": Source(150_000, _translated("ABC news", 5000, 150)),
        "RTE": Source(100_000, _translated("RTE", 4000, 170)),
        "WordNet examples": Source(70_000, _translated("WordNet examples", 8000, 60)),
        "Freeciv's nations": Source(40_000, _nations),
        "TermITH": Source(70_000, _keyphrase_set("termith-fr-train")),
        "Debian handbook": Source(70_000, _debian("debian-handbook", "**/fr-FR/*.html")),
        "LibreOffice help": Source(30_000, _debian("libreoffice-help-fr", "**/guide/*.html")),
    },
}
# These name many programs, and hardly any people.
TECHNICAL_SOURCES = ("package titles", "bug titles")


def sentences(corpus: str, folders: Folders, recase: Recaser) -> list[tuple[str, str]]:
    """Distinct sentences with their source's name, cleaned as a worker would, and shuffled."""
    rng, taken = random.Random(0), {}
    for name, source in SOURCES[corpus].items():
        documents = list(source.read(folders))
        rng.shuffle(documents)
        left = source.words
        for sentence in (each for text in documents for each in _sentences(text, recase)):
            if sentence not in taken:
                taken[sentence] = name
                left -= sentence.count(" ") + 1
            if left <= 0:
                break
    return rng.sample(list(taken.items()), len(taken))[: MOST_SENTENCES[corpus]]


def held_out_headlines(folders: Folders, recase: Recaser) -> list[tuple[str, str]]:
    with gzip.open(folders.data / "clusters/bbc.jsonl.gz") as lines:
        titles = {json.loads(line)["title"] for line in lines}
    return [(each, "BBC") for title in sorted(titles) for each in recase(passages(title))]


def _sentences(document: str, recase: Callable[[list[str]], list[str]]) -> Iterator[str]:
    for passage in recase(passages(document)):
        for sentence in _SENTENCE_END.split(passage):
            letters = sum(map(str.isalpha, sentence))
            is_prose = letters > 0.6 * len(sentence) and "\ufffd" not in sentence
            if is_prose and sentence.count(" ") + 1 in _WORDS and len(sentence) < 400:
                yield sentence
