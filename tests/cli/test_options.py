import pytest

from enricher.cli.shaping import ShapingFlags, split_names
from enricher.enrichment.profile import TaggingConfig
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
        (b'block = ["A"]\nprefer = ["a"]', "both block and prefer"),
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
