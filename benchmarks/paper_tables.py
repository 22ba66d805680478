"""Rewrites the tables in docs/how-it-works/evaluation.md: our figures beside the paper's."""

import argparse
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.corpora import DEFAULT_DATA, labelled_set
from benchmarks.figures import markdown_head, markdown_row
from enricher.errors import EnricherError
from enricher.evaluation.ablations import candidates_of
from enricher.evaluation.comparison import compare
from enricher.evaluation.contenders import ALL, contenders
from enricher.extraction.topicrank.algorithm import rank_topics
from enricher.keys.group import DocumentGroup
from enricher.options import Options

PAGE = Path(__file__).resolve().parents[1] / "docs/how-it-works/evaluation.md"
NOTABLE = 3
DEFAULT, TOPICS = Options().method, "topics per document"

# The last column's published figures are for another corpus.
SETS = {
    "Inspec": "inspec-test",
    "SemEval": "semeval2010-test",
    "WikiNews": "wikinews-fr-test",
    "TermITH (DEFT)": "termith-fr-test",
}
# F1 at 10, from Bougouin, Boudin and Daille (IJCNLP 2013).
PUBLISHED = {
    "tfidf": (33.4, 10.5, 34.3, 13.2),
    "textrank": (12.7, 5.6, 8.6, 5.7),
    "singlerank": (35.2, 3.7, 19.7, 5.9),
    "singlerank+phrases": (22.1, 8.0, 28.9, 13.5),
    "singlerank+topics": (26.8, 11.9, 31.4, 14.8),
    "singlerank+complete": (35.5, 4.4, 20.3, 5.8),
    "topicrank": (27.9, 12.1, 35.6, 15.1),
    "topicrank, frequent": (26.8, 1.4, 26.2, 2.5),
    "topicrank, centroid": (24.7, 1.5, 28.5, 3.4),
    "upper-bound": (35.6, 30.3, 42.9, 19.3),
    TOPICS: (20.9, 272.4, 52.4, 546.5),
}
TABLES = {
    "methods": ("tfidf", "textrank", "singlerank", "topicrank", DEFAULT),
    "ablations": (
        *("singlerank", "singlerank+phrases", "singlerank+topics", "singlerank+complete"),
        "topicrank",
    ),
    "selection": (
        *("topicrank", "topicrank, frequent", "topicrank, centroid", "upper-bound"),
        TOPICS,
    ),
}


def measure(data: Path, name: str) -> dict[str, float]:
    """One set's figure for every row."""
    topics: list[int] = []

    def count_topics(tagged: DocumentGroup | None) -> None:
        if tagged:
            topics.append(len(rank_topics(candidates_of(tagged)).scores))

    options = Options(languages=("en", "fr"))
    found = compare(
        labelled_set(data, name), contenders([ALL], [ALL]), options, on_tagged=count_topics
    )
    return {entry.name: scores.f1 for entry, scores in found.items()} | {TOPICS: fmean(topics)}


def rewritten(page: str, columns: Sequence[Mapping[str, float]]) -> str:
    """The page, with a new table after each `<!-- table: NAME -->` line."""
    for name, rows in TABLES.items():
        lines = [markdown_head(["", *SETS]), *(_row(row, columns) for row in rows)]
        marker = f"<!-- table: {name} -->\n"
        page, found = re.subn(rf"{marker}(?:\|.*\n)*", marker + "\n".join(lines) + "\n", page)
        if not found:
            raise EnricherError(f"The page lacks the line {marker.strip()}. Put it back.")
    return page


def _row(row: str, columns: Sequence[Mapping[str, float]]) -> str:
    cells = [f"{column[row]:.1f}" for column in columns]
    for at, published in enumerate(PUBLISHED.get(row, ())):
        is_notable = row != TOPICS and round(abs(float(cells[at]) - published), 1) > NOTABLE
        cells[at] += f" ({published})" + " †" * is_notable
    return markdown_row([row if row == TOPICS else f"`{row}`", *cells])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.paper_tables", description=__doc__)
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA, help="the data sets' folder")
    data = parser.parse_args().data
    try:
        columns = [measure(data, name) for name in SETS.values()]
        PAGE.write_text(rewritten(PAGE.read_text("utf-8"), columns), "utf-8")
    except EnricherError as error:
        sys.exit(f"error: {error}")
    print(f"Rewrote the tables in {PAGE}. Check that its text explains each †.")


if __name__ == "__main__":
    main()
