"""An encoder's window, pooling and revision, and what happens when its folder changes."""

import json
import shutil

import numpy as np
import pytest

from enricher import Extractor, UsageError, read_taxonomy
from enricher.errors import MissingModelError
from enricher.local import encoders as installer
from enricher.local.conda import InstallError
from enricher.subjects.encoders.choice import pinned_encoder
from enricher.subjects.encoders.folders import (
    ENGLISH,
    MODEL,
    MULTILINGUAL,
    POOLING,
    SENTENCE_SETTINGS,
    TOKENIZER,
    TOKENIZER_SETTINGS,
)
from enricher.subjects.encoders.pooling import Pooling, read_pooling
from enricher.subjects.encoders.running import Encoder
from enricher.subjects.examples import Examples
from tests.subjects.topics import MATCH, OIL, written
from tests.support.product import wait_until
from tests.web.conftest import refusal, started

CLS = {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}


def with_settings(folder, settings):
    for name, value in settings.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(value))
    return folder


@pytest.fixture
def folder(encoder, tmp_path):
    """A user's encoder, with only the two files that version 0.1.0 installed."""
    (made := tmp_path / "mine").mkdir()
    for name in (MODEL, TOKENIZER):
        (made / name).symlink_to(encoder / name)
    return made


def damage(folder):
    (folder / MODEL).unlink()
    (folder / MODEL).write_text("damaged")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, Pooling(200, ("mean",))),
        ({SENTENCE_SETTINGS: {"max_seq_length": 128}, POOLING: CLS}, Pooling(128, ("cls",))),
        ({TOKENIZER_SETTINGS: {"model_max_length": 75}}, Pooling(75, ("mean",))),
        ({TOKENIZER_SETTINGS: {"model_max_length": 1e30}}, Pooling(200, ("mean",))),
        ({POOLING: {"pooling_mode": "lasttoken"}}, Pooling(200, ("lasttoken",))),
        ({POOLING: {"pooling_mode": ["max", "mean"]}}, Pooling(200, ("max", "mean"))),
    ],
)
def test_the_window_and_the_pooling_come_from_the_encoders_files(tmp_path, settings, expected):
    assert read_pooling(with_settings(tmp_path, settings)) == expected


def test_a_multilingual_folder_with_no_settings_has_its_published_window(tmp_path):
    assert read_pooling(tmp_path / MULTILINGUAL) == Pooling(128, ("mean",))


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("cls", [1, 8]),
        ("max", [7, 8]),
        ("mean", [3, 3]),
        ("mean_sqrt_len_tokens", [6, 6]),
        ("weightedmean", [3.4, 2]),
        ("lasttoken", [2, 1]),
    ],
)
def test_each_pooling_gives_its_vector_times_the_windows_length(mode, expected):
    found = np.array([[[1, 8], [2, 1], [7, 2], [2, 1]]], np.float32)
    assert Pooling(200, (mode,))(found)[0] / 4 == pytest.approx(expected)


def test_a_text_is_read_in_the_encoders_windows_and_pooled_its_way(folder, monkeypatch):
    text = "The hive gave honey. " * 500
    by_mean = Encoder(folder, "").text_vector(text[:100])
    settings = {SENTENCE_SETTINGS: {"max_seq_length": 128}, POOLING: CLS}
    encoder, lengths, pool = Encoder(with_settings(folder, settings), ""), [], Pooling.__call__
    assert by_mean @ encoder.text_vector(text[:100]) < 0.9
    monkeypatch.setattr(
        Pooling, "__call__", lambda self, found: lengths.append(found.shape[1]) or pool(self, found)
    )
    encoder.text_vector(text)
    assert lengths == [128] * 5


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({POOLING: {"pooling_mode": "median"}}, "its pooling is 'median'"),
        ({POOLING: 3}, "config.json is not a JSON object"),
        ({SENTENCE_SETTINGS: {"max_seq_length": "long"}}, "its window is 'long'"),
    ],
)
def test_settings_that_cannot_be_followed_are_named(folder, settings, cause):
    with pytest.raises(MissingModelError, match=cause):
        Encoder(with_settings(folder, settings), "")


def test_concepts_are_encoded_again_when_the_pooling_changes(folder, tmp_path):
    def vectors():
        topics = read_taxonomy(written(tmp_path))
        return (
            Extractor(language="en", taxonomy=topics, encoder=folder)
            .stages.assigner("en")
            ._concept_vectors
        )

    by_mean = vectors()
    with_settings(folder, {POOLING: CLS})
    assert not np.allclose(by_mean, vectors(), atol=0.01)


@pytest.mark.parametrize("name", installer.SOURCES)
def test_every_file_is_asked_for_at_a_fixed_commit(tmp_path, monkeypatch, name):
    asked, source = {}, installer.SOURCES[name]

    def download(repository, file, revision, local_dir):
        asked[file] = revision
        if file == source.kept_files[-1]:
            raise OSError

    monkeypatch.setattr(installer, "hf_hub_download", download)
    with pytest.raises(InstallError):
        installer.install_encoder(tmp_path / name)
    assert {TOKENIZER, *source.model_files} < asked.keys()
    assert [len(bytes.fromhex(revision)) for revision in set(asked.values())] == [20]
    assert not (tmp_path / name).exists()


def test_an_installed_folder_is_left_as_it_is(tmp_path, monkeypatch):
    monkeypatch.setattr(installer, "hf_hub_download", lambda *_, **__: pytest.fail("It fetched."))
    folder = with_settings(tmp_path / ENGLISH, {TOKENIZER: {}})
    installer.install_encoder(folder)
    assert [file.name for file in folder.iterdir()] == [TOKENIZER]


def test_a_documents_subjects_do_not_depend_on_the_documents_beside_it(encoder, tmp_path):
    extractor = Extractor(language="en", taxonomy=read_taxonomy(written(tmp_path)))
    alone = extractor.extract(MATCH["text"]).subjects
    # The second has as many word pieces, so the two could share a batch with no padding.
    others = [OIL["text"] * 20, MATCH["text"].replace("penalty", "child")]
    assert alone and extractor.extract_many([*others, MATCH["text"]])[-1].subjects == alone


def test_a_pinned_folder_is_refused_once_it_holds_another_encoder(folder, tmp_path):
    topics, pinned = read_taxonomy(written(tmp_path)), pinned_encoder(str(folder), "auto")
    assert Extractor(language="en", taxonomy=topics, encoder=pinned).extract(MATCH["text"]).subjects
    assert pinned_encoder(str(folder), pinned) == pinned
    # A path that was saved with no digest stays as it is, or its documents would become stale.
    assert pinned_encoder(str(folder), str(folder)) == str(folder)
    with_settings(folder, {POOLING: CLS})
    with pytest.raises(MissingModelError, match="not the one that the profile was saved with"):
        Extractor(language="en", taxonomy=topics, encoder=pinned)
    assert pinned_encoder(str(folder), pinned) != pinned
    shutil.rmtree(folder)
    assert pinned_encoder(str(folder), pinned) == pinned


def test_training_is_refused_with_another_encoder_in_the_same_folder(folder, tmp_path):
    def assigner(**more):
        topics = read_taxonomy(written(tmp_path)) | more
        return Extractor(language="en", taxonomy=topics, encoder=folder).stages.assigner("en")

    untrained = assigner()
    examples = Examples(np.ones((1, 384), np.float32), [[0]], [[]], 6).to_json()
    trained = examples | {"encoder": untrained.encoder_name, "weights": {}}
    assert assigner(trained={"en": trained}).model.examples
    assert assigner(trained={"en": trained | {"encoder": folder.name}}).model.examples
    with_settings(folder, {POOLING: CLS})
    with pytest.raises(UsageError, match="trained with the encoder mine@"):
        assigner(trained={"en": trained})


def test_a_worker_with_other_files_stops_until_the_folder_is_named_again(site, folder, tmp_path):
    name = site.create()
    site.put(name, {"1": MATCH})
    backfill = ("backfill", name, "--workers", 1)
    named = ("--language", "en", "--taxonomy", written(tmp_path), "--encoder", folder)
    for _ in range(2):
        site.enricher(*backfill, *named)
        assert site.writes(name) == 2
    with_settings(folder, {POOLING: CLS})
    assert "not the one that the profile was saved with" in site.enricher(*backfill, code=1).stderr
    site.enricher(*backfill, *named)
    assert site.writes(name) == 3


@pytest.mark.parametrize("command", ["backfill", "run"])
@pytest.mark.parametrize("mishap", [shutil.rmtree, damage], ids=["moved", "damaged"])
def test_an_encoder_that_cannot_load_stops_the_command_with_one_error(
    site, folder, tmp_path, command, mishap
):
    name = site.create()
    site.put(name, {"1": MATCH})
    site.enricher(
        "init", name, "--language", "en", "--taxonomy", written(tmp_path), "--encoder", folder
    )
    mishap(folder)
    said = site.enricher(command, name, "--workers", 1, code=1).stderr
    (error,) = [line for line in said.splitlines() if "error" in line or "warning" in line]
    assert error.startswith("error: The encoder") and str(folder) in error


def test_the_service_says_once_that_an_encoder_cannot_load_and_recovers(
    site, encoder, folder, tmp_path
):
    damage(folder)
    with started(site, "--taxonomy", written(tmp_path), "--encoder", folder) as server:
        server.service.wait_for("cannot be loaded")
        (process,) = server.service.process.children()
        for _ in range(2):
            answer = server.http.post("/v1/extract", json={"documents": [MATCH]})
            refusal(answer, 503, "extraction_unavailable")
        shutil.copy(encoder / MODEL, folder)
        wait_until(lambda: server.metric("ready_processes"), "the encoder")
        assert server.post("/v1/extract", {"documents": [MATCH]})["results"][0]["subjects"]
        assert server.extractor() == process
        assert server.service.log.count("cannot be loaded") == 1
