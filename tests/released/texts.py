"""The model-written documents and options that the release was run on."""

from pathlib import Path

RECORDED = Path(__file__).with_name("recorded")
SCORER = RECORDED / "scorer.json"

SUBJECTS = [
    *("heat pump", "gas boiler", "solar panel", "wind turbine", "storage battery", "water tank"),
    *("smart meter", "power line", "diesel generator", "charging station", "steam pipe"),
    "cooling tower",
]
PLACES = ["village school", "county hospital", "public library", "railway station", "town hall"]


def report(number):
    subject, place = SUBJECTS[number % len(SUBJECTS)], PLACES[number % len(PLACES)]
    return {
        "title": f"A new {subject} for the {place}",
        "text": f"The council has ordered a {subject} for the {place}. Local engineers expect the "
        f"{subject} to cut energy bills within {number + 2} years. Some residents fear noise, "
        "road closures and higher taxes. A public meeting will settle the budget, the timetable "
        "and the choice of contractor.",
        # Not what the shipped scorer would choose, so a fitted one shows itself.
        "tags": ["timetable", "contractor"],
    }


def reports(count):
    return {f"r{number}": report(number) for number in range(count)}


FRENCH = "La mairie installe une pompe à chaleur dans l’école du village avant l’hiver prochain."
GERMAN = "Die Gemeinde lässt noch vor dem nächsten Winter eine Wärmepumpe in der Schule einbauen."

NEWS = reports(12) | {
    "french": {"title": "Une école mieux chauffée", "body": FRENCH},
    "german": {"content": GERMAN},
    "markup": {"text": "<p>Tidal  barrages &amp; <b>wave farms</b>\r\nsupply the coast. 🌊</p>"},
    "values": {"headline": ["Rail fares", 7, 1.5, True, None, " "], "summary": "Fares rise again."},
    "empty": {"title": " ", "year": 2020},
}
OWN_VALUE = {"own": {"text": "The editor chose these tags.", "keyphrases": ["editor's choice"]}}
TIMED_OUT = {"slow": {"text": "This text met a time limit that no extraction could keep."}}
NOTES = {
    "nested": {
        "name": "Television and the press release",
        "parts": [
            {"text": ["The telly shows a heat pump.", "So does the radio."]},
            {"text": "More"},
        ],
        "lang": "en-GB",
    },
    "dotted": {"parts.text": FRENCH, "lang": "fr"},
    "unstated": {"name": "The ferry timetable changes in the spring"},
    "german": {"name": GERMAN, "lang": "de"},
}
VOCABULARY = """\
block = ["press release", "More"]
prefer = ["heat pump", "pompe à chaleur"]

[synonyms]
tv = ["television", "telly"]
"""


def init_flags(folder):
    """Each profile's flags, by the suffix of its index's name."""
    vocabulary = Path(folder, "vocabulary.toml")
    vocabulary.write_text(VOCABULARY, encoding="utf-8")
    return {
        "news": [],
        "notes": [
            *("--fields", "name,parts.text", "--language-field", "lang", "--languages", "fr,en"),
            *("--vocabulary", vocabulary, "--target-field", "topics"),
            *("--method", "topicrank", "--selection", "centroid", "--top", 4),
        ],
        "counted": ["--method", "tfidf", "--language", "en"],
        "fitted": ["--scorer", SCORER, "--language", "en"],
        "ingested": ["--ingest-only", "--language", "en"],
    }
