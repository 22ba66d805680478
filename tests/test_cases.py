"""Each kind of input that trips keyphrase tools, with the default settings."""

import json

import pytest

from enricher import Extractor

pytestmark = pytest.mark.french


def keys(text):
    return [each.key for each in Extractor().extract(text).keyphrases]


def still_wrong(*case, because):
    """Returns a case with the right keys that fails today. Make it a plain one once it passes."""
    failure = pytest.mark.xfail(strict=True, raises=AssertionError, reason=because)
    return pytest.param(*case, marks=failure)


@pytest.mark.parametrize("name", ["text", "phrases"])
def test_the_shared_cases(shared, name):
    found = {}
    for case in map(json.loads, (shared / f"cases/{name}.jsonl").read_text("utf-8").splitlines()):
        texts = case["text"] if isinstance(case["text"], list) else [case["text"]]
        values = [str(each) for each in (case.get("title"), *texts) if each is not None]
        result, expect = Extractor().extract(values), case["expect"]
        found_keys = found[case["id"]] = [each.key for each in result.keyphrases]
        joined = " | ".join(found_keys)
        assert set(expect.get("has", ())) <= set(found_keys), case
        assert set(found_keys).isdisjoint(expect.get("lacks", ())), case
        assert all(part in joined for part in expect.get("has_part", ())), case
        assert not any(part in joined for part in expect.get("never", ())), case
        assert "one_of" not in expect or len({*expect["one_of"]} & {*found_keys}) == 1, case
        assert expect.get("count", len(found_keys)) == len(found_keys), case
        assert expect.get("status", result.status) == result.status, case
        assert expect.get("language", result.language) == result.language, case
        assert found[expect.get("same_as", case["id"])] == found_keys, case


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
        still_wrong(
            "The gas boiler heats tap water on demand.",
            "gas boiler, tap water, demand",
            because='"tap water" is cut to "water"',
        ),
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
