"""`taxonomy`: lists an index's subjects, or writes them to a file."""

from pathlib import Path

from enricher.engine.cluster import Cluster
from enricher.errors import UsageError
from enricher.search.view import View, load_view
from enricher.types import Json


def listed(cluster: Cluster, name: str) -> list[Json]:
    """Returns each subject that a document can get, as the vocabulary has edited it."""
    edits = _with_subjects(cluster, name).shown.edits
    ids = [concept.id for concept in edits.taxonomy.concepts] if edits.taxonomy else []
    return [
        {"id": id, "label": edits.subjects.label(id), "parents": edits.parents(id)}
        for id in ids
        if edits.subjects.target(id) == id
    ]


def export(cluster: Cluster, name: str, path: Path) -> None:
    """Writes the subjects without the vocabulary's edits, which hold for the file's too."""
    from enricher.files.taxonomy_export import write_taxonomy

    view = _with_subjects(cluster, name)
    if view.is_tenant:
        raise UsageError(
            f"{name!r} is a filtered alias, and the file would hold words from outside it. "
            f"Export under the profile's name, {view.profile.name!r}."
        )
    write_taxonomy(view.profile.options.taxonomy_in_use or {}, path)


def _with_subjects(cluster: Cluster, name: str) -> View:
    view = load_view(cluster, name)
    if not view.profile.options.taxonomy_in_use:
        raise UsageError(
            f"{name!r} has no subjects. To draft some, run: "
            f"enricher learn '{view.profile.name}' --taxonomy auto"
        )
    return view
