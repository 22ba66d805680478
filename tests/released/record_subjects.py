"""Has commit 1b1db9f train, and tag with names and subjects, and writes that to `recorded/`.

python -m tests.released.record_subjects PATH/TO/THE/RELEASE/.venv/bin/enricher

The English encoder in the cache must be one that the release installed.
"""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from enricher.local.opensearch import DEFAULT_VERSION, private_node
from enricher.subjects.encoders.folders import usual_folder
from tests.released import observed, snapshots, texts
from tests.released.record import Release, write
from tests.support.environment import clean_environment
from tests.support.product import Site

SCORER = texts.RECORDED / "scorer-format-2.json"
TRAINED = texts.RECORDED / "taxonomy-trained.json"
# The same training, with the encoder in a folder of the user's that has this name.
TRAINED_WITH_FOLDER, FOLDER_NAME = texts.RECORDED / "taxonomy-trained-with-folder.json", "mine"

TAXONOMY = """\
id,label,label_fr,synonyms,hidden,parent
energy,Energy,Énergie,,,
heating,Heating,Chauffage,heat pump; gas boiler,,energy
renewables,Renewable power,Énergies renouvelables,solar panel; wind turbine,windmill,energy
grid,Electricity grid,Réseau électrique,smart meter; power line,,energy
committee,Committee B,Commission B,,,
"""
# The subject that training teaches for each of `texts.SUBJECTS`. No label hints at the committee.
TAUGHT = [
    *("heating", "heating", "renewables", "renewables", "grid", "committee"),
    *("grid", "grid", "grid", "grid", "committee", "committee"),
]
NAMED = {
    "title": "Heat pumps for Leeds",
    "text": "Maria Okafor told the European Commission that Leeds will order a heat pump for each "
    "school. Ms Okafor expects the heat pumps to arrive from Sweden in the spring.",
}
DOCUMENTS = texts.reports(6) | {"named": NAMED, "empty": {"title": " "}}


def backfill_flags(folder):
    """Returns each profile's flags, by the suffix of its index's name."""
    table = Path(folder, "topics.csv")
    table.write_text(TAXONOMY, encoding="utf-8")
    return {
        "labels": ["--language", "en", "--entities", "--taxonomy", table, "--encoder", "none"],
        "meaning": ["--language", "en", "--taxonomy", table],
        "trained": ["--language", "en", "--entities", "--taxonomy", TRAINED],
        "fitted": ["--language", "en", "--scorer", SCORER],
    }


def record_training(release):
    folder = Path(release.folder)
    release.run("train", observed.labelled_file(folder, 40), "--output", SCORER)
    lines = [texts.report(n) | {"subjects": [TAUGHT[n % len(TAUGHT)]]} for n in range(36)]
    (folder / "indexed.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    (folder / FOLDER_NAME).mkdir()
    for file in usual_folder("en").iterdir():
        (folder / FOLDER_NAME / file.name).symlink_to(file)
    train = ("train", "indexed.jsonl", "--language", "en", "--taxonomy", "topics.csv")
    release.run(*train, "--output", TRAINED)
    release.run(*train, "--encoder", folder / FOLDER_NAME, "--output", TRAINED_WITH_FOLDER)


def record(executable, url):
    with tempfile.TemporaryDirectory() as folder, closing(Site(url)) as site:
        release, flags = Release(executable, site, folder), backfill_flags(folder)
        record_training(release)
        for suffix, given in flags.items():
            index = site.create(suffix)
            site.put(index, DOCUMENTS)
            release.run("backfill", index, "--workers", 1, *given)
        write("subjects", snapshots.take(site, flags))


if __name__ == "__main__":
    with clean_environment(), private_node(DEFAULT_VERSION) as node:
        record(Path(sys.argv[1]).absolute(), node.url)
