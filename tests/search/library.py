"""A few documents with set tags, so that no test here depends on what extraction chooses."""

from enricher import Extraction, Keyphrase, KeyphraseIndex

TEXT = {"type": "text"}
MAPPINGS = {"properties": {"title": TEXT, "text": TEXT, "team": {"type": "keyword"}}}


def document(text, keys, team="red", year=2020):
    return {"text": text, "team": team, "year": year, "keyphrases": keys.split(", ")}


DOCUMENTS = {
    "pump": document("A heat pump replaces a gas boiler.", "heat pump, gas boiler"),
    "both": document("A heat pump or a gas boiler?", "heat pump, gas boiler, c++ (2)"),
    "radiator": document("A heat pump feeds the radiators.", "heat pump, radiator"),
    "boiler": document("The gas boiler broke.", "gas boiler"),
    "blue": document("The gas boiler is banned.", "gas boiler, gas ban", team="blue"),
    "old": document("An ancient gas boiler.", "gas boiler", year=1990),
    "bees": document("Honey bees fill the hive.", "honey bee, hive", team="blue"),
    "hive": document("A hive of honey bees swarms.", "honey bee, hive, swarm", team="blue"),
    "wax": document("Honey bees make wax.", "honey bee, wax", team="blue"),
    "tide": document("Tides follow the moon.", "tide, moon"),
}


def stamped(profile, source):
    keyphrases = tuple(Keyphrase(key, key, 0.5, key) for key in source["keyphrases"])
    return source | profile.output_values(profile.text(source), Extraction("ok", "en", keyphrases))


def fill(rig, profile, name, documents):
    rig.site.put(name, {id: stamped(profile, source) for id, source in documents.items()})


def opened(rig, name=None):
    return KeyphraseIndex.on(rig.cluster, name or rig.name)


def ids(answer):
    return {hit["id"] for hit in answer["hits"]}


def counts(facets):
    return {each["key"]: each["count"] for each in facets}
