import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from enricher import Extractor
from enricher.cli.commands.models import group as app
from enricher.errors import MissingModelError, UsageError
from enricher.text.models import SHIPPED_MODELS, installed_models, model_folder


def make_model(folder: Path) -> Path:
    folder.mkdir(parents=True)
    (folder / "config.cfg").touch()
    return folder


def test_tests_and_their_subprocesses_see_english_and_french_without_importing_spacy():
    program = (
        "import sys, enricher.app.models as m;"
        "print(*m.installed_models(), *{'spacy', 'rattler', 'numpy'} & set(sys.modules))"
    )
    assert list(installed_models()) == ["en", "fr"]
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "en fr\n"


def test_more_languages_come_after_english(more_languages):
    assert list(installed_models()) == ["en", "de", "es", "fr", "zh"]


def test_a_named_folder_comes_before_a_pip_package_and_that_before_the_cache(
    empty_cache, tmp_path, monkeypatch
):
    cached = make_model(empty_cache / "models/de_core_news_sm")
    assert model_folder("de") == cached
    packaged = make_model(tmp_path / "site/de_core_news_lg/de_core_news_lg-3.8.0")
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert model_folder("de") == packaged
    monkeypatch.setenv("ENRICHER_MODEL_DE", str(make_model(tmp_path / "mine")))
    assert model_folder("de") == tmp_path / "mine"


def test_installing_spacys_english_model_leaves_ours_in_use(mirror):
    mirror.add_model("en_core_web_sm")
    result = CliRunner().invoke(app, ["install", "en"])
    assert "en_core_web_sm" in result.stdout and "ENRICHER_MODEL_EN" in result.stderr
    assert model_folder("en") == SHIPPED_MODELS / "en"


def test_a_named_package_folder_adds_any_language(tmp_path, monkeypatch):
    inner = make_model(tmp_path / "hu_news/hu_news-1.0")
    monkeypatch.setenv("ENRICHER_MODEL_HU", str(inner.parent))
    assert model_folder("hu") == inner


def test_a_named_folder_without_a_model_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("ENRICHER_MODEL_EN", str(tmp_path))
    with pytest.raises(UsageError, match=r"ENRICHER_MODEL_EN.*config\.cfg"):
        installed_models()


@pytest.mark.parametrize(
    ("code", "remedy"), [("de", "enricher models install de"), ("hu", "ENRICHER_MODEL_")]
)
def test_a_missing_model_names_the_remedy(code, remedy):
    with pytest.raises(MissingModelError, match=remedy):
        model_folder(code)


def test_a_missing_segmenter_is_named_at_install_and_at_use(mirror, monkeypatch):
    mirror.add_model("zh_core_web_sm")
    monkeypatch.setitem(sys.modules, "spacy_pkuseg", None)
    result = CliRunner().invoke(app, ["install", "ZH"])
    assert result.exit_code == 0
    assert "zh_core_web_sm" in result.stdout
    assert "pip install spacy-pkuseg" in result.stderr
    with pytest.raises(MissingModelError, match="pip install spacy-pkuseg"):
        model_folder("zh")


def test_install_checks_every_code_before_it_downloads(mirror):
    mirror.add_model("de_core_news_sm")
    result = CliRunner().invoke(app, ["install", "de", "tlh"])
    assert isinstance(result.exception, UsageError)
    assert mirror.downloads == []


def test_list_shows_each_model_and_its_licence():
    listed = json.loads(CliRunner().invoke(app, ["list", "--json"]).stdout)
    assert [(each["model"], each["license"]) for each in listed] == [
        ("en_distilled", "Apache-2.0; see CARD.md"),
        ("fr_distilled", "LGPL-LR; see CARD.md"),
    ]
    assert listed[1]["path"] in CliRunner().invoke(app, ["list"]).stdout


@pytest.mark.parametrize(("code", "segmenter"), [("zh", "spacy_pkuseg"), ("ja", "sudachipy")])
def test_a_model_that_lacks_its_segmenter_leaves_the_other_languages_working(
    empty_cache, monkeypatch, code, segmenter
):
    make_model(empty_cache / f"models/{code}_core_news_sm")
    monkeypatch.setitem(sys.modules, segmenter, None)
    extractor = Extractor()
    assert code in installed_models() and extractor.options.languages == ("en", "fr")
    assert extractor.extract("The heat pump failed.").keyphrases[0].key == "heat pump"
    with pytest.raises(MissingModelError, match="pip install"):
        Extractor(languages=["en", code])
