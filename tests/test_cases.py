"""Each kind of input that trips keyphrase tools, with the default settings."""

import json

import pytest

from enricher import Extractor, read_taxonomy
from enricher.cache import cache_folder
from enricher.local.models import download_model

pytestmark = pytest.mark.french


def keys(text):
    return [each.key for each in Extractor().extract(text).keyphrases]


def still_wrong(*case, because):
    """Returns a case with the right keys that fails today. Make it a plain one once it passes."""
    failure = pytest.mark.xfail(strict=True, raises=AssertionError, reason=because)
    return pytest.param(*case, marks=failure)


def unmet(case, result, earlier):
    """Returns the names of a shared case's expectations that a result does not meet."""
    found = [each.key for each in result.keyphrases]
    joined, names = " | ".join(found), {(each.type, each.key) for each in result.entities or ()}
    subjects = {each.id for each in result.subjects or ()}

    def typed(by_type):
        return {(kind, key) for kind, listed in by_type.items() for key in listed}

    checks = {
        "has": lambda wanted: set(wanted) <= set(found),
        "lacks": set(found).isdisjoint,
        "has_part": lambda parts: all(part in joined for part in parts),
        "never": lambda parts: not any(part in key for part in parts for key in found),
        "one_of": lambda forms: len({*forms} & {*found}) == 1,
        "count": lambda count: count == len(found),
        "status": lambda status: status == result.status,
        "language": lambda language: language == result.language,
        "same_as": lambda other: earlier[other] == found,
        "entities": lambda wanted: typed(wanted) <= names,
        "no_entities": lambda unwanted: typed(unwanted).isdisjoint(names),
        "subjects": subjects.issuperset,
        "no_subjects": subjects.isdisjoint,
    }
    earlier[case["id"]] = found
    return [name for name, expected in case["expect"].items() if not checks[name](expected)]


def failed_cases(file, **options):
    failed, earlier = {}, {}
    for case in map(json.loads, file.read_text("utf-8").splitlines()):
        texts = case["text"] if isinstance(case["text"], list) else [case["text"]]
        values = [str(each) for each in (case.get("title"), *texts) if each is not None]
        result = Extractor(entities=case["id"].startswith("names-"), **options).extract(values)
        if names := unmet(case, result, earlier):
            failed[case["id"]] = names, [e.key for e in result.entities or result.keyphrases]
    return failed


@pytest.mark.parametrize("name", ["text", "phrases"])
def test_the_shared_cases(shared, name):
    assert failed_cases(shared / f"cases/{name}.jsonl") == {}


def test_the_cases_for_a_users_taxonomy(shared, encoder):
    taxonomy = read_taxonomy(shared / "cases/subjects.csv")
    assert failed_cases(shared / "cases/subjects.jsonl", language="en", taxonomy=taxonomy) == {}


def test_the_everyday_cases(shared, monkeypatch):
    for code in ("de", "es", "nl", "pl"):
        model = download_model(code, cache_folder() / "test-models")
        monkeypatch.setenv(f"ENRICHER_MODEL_{code.upper()}", str(model))
    assert failed_cases(shared / "cases/everyday.jsonl") == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("but then they were not!", ""),
        ("12 345 !", ""),
        ("Fuel cells.", "fuel cell"),
        ("Wolves and mice live in the forests.", "wolf, mouse, forest"),
        ("The analyses used two hypotheses and several matrices.", "analysis, hypothesis, matrix"),
        ("Economics is taught with social media.", "economics, social media"),
        ("General Motors moved to the Netherlands.", "general motors, netherlands"),
        ("Texas and Paris use AWS and Windows.", "texas, paris, aws, windows"),
        ("Train fares", "train fare"),
        ("The marsh repairs itself after storm surges.", "marsh, storm surge"),
        ("We compared heat pumps and wind farms.", "heat pump, wind farm"),
        ("The gas boiler heats tap water on demand.", "gas boiler, tap water, demand"),
        ("The start-up sells plug‑in hybrids.", "start-up, plug-in hybrid"),
        ("They sold ofﬁce fur\xadniture.", "office furniture"),
        ("The teacher’s salary isn’t paid.", "teacher, salary"),
        ("They built a wind\r\nfarm.", "wind farm"),
        (["Rail fares", "Bus lanes"], "rail fare, bus lane"),
        ("<ul><li>Rail fares</li><li>Bus&nbsp;lanes</li></ul>", "rail fare, bus lane"),
        ("HOUSE PRICES FALL AS INTEREST RATES CLIMB", "house price, interest rate"),
        ("NASA LAUNCHES NEW WEATHER SATELLITES", "nasa, weather satellite"),
        ("THE MAYOR'S BUDGET WASN'T APPROVED.", "mayor, budget"),
        ("How Heat Pumps Are Changing the Housing Market", "heat pump, housing market"),
        ("Ask a@example.com about the bus pass.", "bus pass"),
        ("We went from C# and .NET to Vue.js with GPT-4 and 5G.", "c#, .net, vue.js, gpt-4, 5g"),
        ("It was built with scikit-learn.", "scikit-learn"),
        ("Mr Lee said last year that people need more time.", "lee"),
        ("The filtra- tion plant is costly- nobody pays.", "filtration plant"),
        (
            "The ferry needs a new engine and a new crew.\n\nDie Fähre braucht einen neuen Motor.",
            "ferry, engine, crew",
        ),
        ("Les droits de l'homme reculent. On défend les droits de l'homme.", "droits de l'homme"),
        ("Les pommes de terre sont dans la base de données.", "pomme de terre, base de données"),
        ("Les gaz à effet de serre réchauffent les océans.", "gaz à effet de serre, océan"),
        ("Les journaux parlent des élections municipales.", "journal, élection municipale"),
        ("LES VOITURES ÉLECTRIQUES SONT VENDUES EN FRANCE", "voiture électrique, france"),
    ],
)
def test_keys(text, expected):
    assert sorted(keys(text)) == sorted(filter(None, expected.split(", ")))


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "de",
            "Die Stadt fördert Wärmepumpen und setzt auf erneuerbare Energien.",
            {"wärmepumpe", "erneuerbare energie"},
        ),
        (
            "es",
            "Las bombas de calor y los paneles solares reducen las emisiones de la ciudad.",
            {"bomba de calor", "panel solar", "emisión"},
        ),
        ("zh", "政府支持可再生能源的发展。科学家正在研究电池。", {"政府", "电池"}),
        still_wrong(
            "zh",
            "政府支持可再生能源的发展。科学家正在研究电池。",
            {"可再生能源"},
            because='"renewable energy" is cut to "energy"',
        ),
    ],
)
def test_other_languages(more_languages, language, text, expected):
    result = Extractor(languages=["en", language]).extract(text)
    assert result.language == language
    assert expected <= {each.key for each in result.keyphrases}
    assert all(each.phrase in text for each in result.keyphrases)
