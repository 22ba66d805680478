import json
from dataclasses import dataclass, field

import pytest

from enricher.cli.shaping import ShapingFlags, split_names
from enricher.enrichment.tagging_config import TaggingConfig
from enricher.errors import UsageError
from enricher.options import Options, Vocabulary


def chosen_options(base, **given):
    return ShapingFlags(**given).choices().over(TaggingConfig(options=base)).options


def test_only_what_is_given_changes():
    base = Options(method="topicrank", top=5, language="fr", languages=("fr",))
    assert chosen_options(base) == base
    assert chosen_options(base, top=7) == Options("topicrank", "first", 7, "fr", ("fr",))


@pytest.mark.parametrize(
    ("given", "language", "languages"),
    [
        ({"language": "en-GB"}, "en", ()),
        ({"language": "AUTO"}, "auto", ()),
        ({"language": "fr, EN"}, "auto", ("fr", "en")),
        ({"languages": "en,no,en"}, "auto", ("en", "nb")),
    ],
)
def test_languages(given, language, languages):
    chosen = chosen_options(Options(language="de"), **given)
    assert (chosen.language, chosen.languages) == (language, languages)


@pytest.mark.parametrize(
    "given",
    [
        {"language": "elvish"},
        {"language": ""},
        {"languages": ","},
        {"language": "de", "languages": "en,fr"},
        {"top": 0},
        {"method": "guess"},
    ],
)
def test_wrong_settings(given):
    with pytest.raises(UsageError):
        chosen_options(Options(), **given)


def test_split_names():
    assert split_names(" a, b.c ,,a", "--fields") == ("a", "b.c")
    assert split_names(None, "--fields") == ()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("v.toml", 'block = ["news"]\r\nprefer = [" heat  pump"]\r\n[synonyms]\r\ncar = ["auto"]'),
        ("v.json", '{"block": ["news"], "prefer": ["heat pump"], "synonyms": {"car": ["auto"]}}'),
    ],
)
def test_vocabulary(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8-sig")
    expected = Vocabulary(("news",), ("heat pump",), {"car": ("auto",)})
    assert chosen_options(Options(), vocabulary=tmp_path / name).vocabulary == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b'block = ["caf\xe9"]', "not UTF-8"),
        (b"block = [news]", "not valid TOML"),
        (b'{"block": [}', "not valid JSON"),
        (b'{"block": ["a"], "block": ["b"]}', "twice"),
        (b'blok = ["a"]', "unknown entry 'blok'"),
        (b'block = "a"', "must be a list"),
        (b"prefer = [7]", "holds 7"),
        (b'[synonyms]\ncar = ["auto"]\nblock = ["a"]', "above the"),
        (b'[synonyms]\nnode.js = ["node"]', "Quote a key"),
        (b'[synonyms]\ncar = ["auto"]\nbus = ["Auto"]', "both 'car' and 'bus'"),
    ],
)
def test_wrong_vocabulary(tmp_path, content, cause):
    path = tmp_path / "words.toml"
    if content:
        path.write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        chosen_options(Options(), vocabulary=path)


def from_file(tmp_path, entries):
    (tmp_path / "words.json").write_text(json.dumps(entries))
    return chosen_options(Options(), vocabulary=tmp_path / "words.json").vocabulary


@pytest.mark.parametrize(
    "entries",
    [
        {"block": ["A"], "prefer": ["a"]},
        {"synonyms": {"block": ["brick"]}},
        {"synonyms": {"road": ["straße"], "street": ["STRASSE"]}},
        {"synonyms": {"pump": ["heat  pump"], "heater": ["heat pump"]}},
        {"synonyms": {"car": ["auto"], "car ": ["auto"]}},
        {"block": ["heat" + " " * 100 + "pump"]},
    ],
)
def test_a_file_and_python_accept_the_same_vocabularies(tmp_path, entries):
    for vocabulary in (Vocabulary(**entries), from_file(tmp_path, entries)):
        options = Options(vocabulary=vocabulary)
        assert Options.from_json(json.loads(json.dumps(options.to_json()))) == options
        assert bool(vocabulary.block) == ("block" in entries)


UNTIDY = {
    "block": [" press  release", "press release"],
    "prefer": ["Grid ", "caf\ud800"],
    "synonyms": {"car": ["auto", "auto"], " car": ["motor  car"]},
}


def digest(options):
    return TaggingConfig(fields=("title", "text"), options=options).settings_hash()


def test_digests_are_those_of_the_first_release(tmp_path):
    scorer, counts = {"format": 1}, {"format": 1, "languages": {}}
    changed = Options("tfidf", "centroid", 3, "fr", ("fr", "en"), Vocabulary(), scorer, counts)
    assert digest(Options()) == "f557e250fece6293"
    assert digest(changed) == "9204d16f3efe1370"
    # Python keeps a vocabulary as it is given, and a file's is tidied.
    assert digest(Options(vocabulary=Vocabulary(**UNTIDY))) == "2b2d15b4ae3c6233"
    assert digest(Options(vocabulary=from_file(tmp_path, UNTIDY))) == "6c31d2c377918f3f"


def test_a_later_field_changes_only_the_digests_of_those_who_use_it():
    @dataclass(frozen=True)
    class LaterOptions(Options):
        entities: bool = False

    @dataclass(frozen=True)
    class LaterVocabulary(Vocabulary):
        labels: dict = field(default_factory=dict)

    assert LaterOptions(vocabulary=LaterVocabulary()).to_json() == Options().to_json()
    assert LaterOptions(entities=True).to_json() == Options().to_json() | {"entities": True}
    labelled = Options(vocabulary=LaterVocabulary(labels={"ev": "EV"}))
    assert labelled.to_json()["vocabulary"]["labels"] == {"ev": "EV"}
    assert digest(labelled) != digest(Options())
