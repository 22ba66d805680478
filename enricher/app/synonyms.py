"""`synonyms`: lists an index's synonym rules, or puts them in a file or in Elasticsearch."""

from pathlib import Path

from enricher.engine import synonym_sets
from enricher.engine.cluster import Cluster
from enricher.files.synonyms import rule_line, write_synonyms
from enricher.search.synonyms import synonyms
from enricher.search.view import load_view
from enricher.types import Json


def listed(cluster: Cluster, name: str) -> Json:
    """Returns the `rules`, as lines of a synonyms file, and the phrases `left_out`."""
    found = synonyms(load_view(cluster, name))
    return {
        "rules": list(map(rule_line, found.rules)),
        "left_out": [{"phrase": each, "reason": str(why)} for each, why in found.left_out.items()],
    }


def export(cluster: Cluster, name: str, path: Path) -> Json:
    """Writes the rules to a file, and returns what `listed` does."""
    report = listed(cluster, name)
    write_synonyms(report["rules"], path)
    return report


def publish(cluster: Cluster, name: str, synonyms_set: str) -> Json:
    """Puts the rules in a set. Returns what `listed` does, and whether the set has `changed`."""
    report = listed(cluster, name)
    return report | {"changed": synonym_sets.publish(cluster, synonyms_set, name, report["rules"])}
