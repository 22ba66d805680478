import os
import signal
import subprocess
import sys

import pytest

from enricher.errors import UsageError
from enricher.local.conda import InstallError, install_server
from enricher.local.models import install_model, install_spacy_model
from enricher.text.models import installed_models

INSTALL_GERMAN = [
    sys.executable,
    "-c",
    "from enricher.local.models import install_model; install_model('de')",
]


def test_only_the_folder_of_the_small_model_is_kept(mirror, empty_cache, capsys):
    mirror.add_model("de_core_news_md")
    mirror.add_model("de_core_news_sm")
    folder = install_model("de")
    assert folder == empty_cache / "models/de_core_news_sm"
    assert installed_models()["de"] == folder
    assert [path for path in folder.parent.iterdir() if path.is_dir()] == [folder]
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "Downloading the German model" in printed.err


def test_the_medium_model_stands_in_for_a_missing_small_one(mirror):
    mirror.add_model("es_core_news_md")
    assert install_model("es").name == "es_core_news_md"


def test_french_takes_the_medium_model(mirror):
    mirror.add_model("fr_core_news_sm")
    mirror.add_model("fr_core_news_md")
    assert install_spacy_model("fr").name == "fr_core_news_md"


def test_a_model_that_the_channel_lacks_names_the_other_way(mirror):
    with pytest.raises(InstallError, match="spacy download ko_core_news_sm"):
        install_model("ko")


@pytest.mark.parametrize("code", ["tlh", "", "../en", "english"])
def test_an_unknown_code_lists_the_known_ones(empty_cache, code):
    with pytest.raises(UsageError, match="Use one of: en, ca"):
        install_model(code)
    assert not empty_cache.exists()


def test_a_server_comes_with_its_dependencies_and_is_fetched_once(mirror, monkeypatch):
    mirror.add("runtime", {"lib/runtime": "r"})
    mirror.add("server", {"bin/server": "s"}, depends=("runtime",))
    prefix = install_server("server-3", ["server"])
    assert (prefix / "bin/server").read_text() == "s"
    assert (prefix / "lib/runtime").read_text() == "r"
    monkeypatch.setenv("ENRICHER_CONDA_MIRROR", (mirror.folder / "gone").as_uri())
    assert install_server("server-3", ["server"]) == prefix


def test_a_failed_download_is_one_line_without_the_password(mirror, monkeypatch):
    mirror.add_model("de_core_news_sm").unlink()
    url = os.environ["ENRICHER_CONDA_MIRROR"].replace("//", "//reader:hunter2@")
    monkeypatch.setenv("ENRICHER_CONDA_MIRROR", url)
    with pytest.raises(InstallError, match=r"German model.*SSL_CERT_FILE") as caught:
        install_model("de")
    assert "\n" not in str(caught.value)
    assert "hunter2" not in str(caught.value)
    assert "de" not in installed_models()


def test_a_package_that_differs_from_its_checksum_is_refused(mirror):
    other = mirror.add_model("es_core_news_md")
    mirror.add_model("de_core_news_sm").write_bytes(other.read_bytes())
    with pytest.raises(InstallError, match="does not match its checksum"):
        install_model("de")
    assert "de" not in installed_models()


def test_a_cache_that_cannot_be_written_names_the_setting(empty_cache):
    empty_cache.write_text("a file, not a folder")
    with pytest.raises(InstallError, match="ENRICHER_CACHE"):
        install_model("de")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_install_leaves_no_model_and_can_be_repeated(mirror, empty_cache, how):
    mirror.add_model("de_core_news_sm")
    mirror.open.clear()
    restore = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    with subprocess.Popen([*INSTALL_GERMAN[:2], restore + INSTALL_GERMAN[2]]) as install:
        assert mirror.asked.wait(60)
        install.send_signal(how)
    assert "de" not in installed_models()
    mirror.open.set()
    assert (install_model("de") / "config.cfg").exists()
    assert not list(empty_cache.glob("models/*.partial"))


def test_two_installs_at_once_download_once(mirror):
    mirror.add_model("de_core_news_sm")
    mirror.open.clear()
    with subprocess.Popen(INSTALL_GERMAN) as first:
        assert mirror.asked.wait(60)
        with subprocess.Popen(INSTALL_GERMAN, stderr=subprocess.PIPE, text=True) as second:
            said = second.stderr.readline()
            mirror.open.set()
            second.wait()
    assert "Waiting for another install" in said
    assert (first.returncode, second.returncode) == (0, 0)
    assert len(mirror.downloads) == 1
