"""A template's alternatives are content. Its fixed text, menus and footers are not."""

import gzip
import json

import pytest

from benchmarks.reports import CAUSES, FOOTER, FOOTER_KEYS, LAYOUTS, WORDINGS, Template, worded
from enricher import Extractor
from enricher.languages.grammar import grammar_for
from enricher.learning.boilerplate import find_repeated
from enricher.text.documents import MAX_CHARACTERS, clean_texts
from enricher.text.sentences import form_of
from tests.learning.stories import texts


def boilerplate(documents):
    bodies = [each.body for each in clean_texts(documents, None, MAX_CHARACTERS)]
    return find_repeated(bodies, grammar_for("en").notices).boilerplate


def boilerplate_of(template, count=400):
    return boilerplate([each.values for each in template.reports(count)])


CAUSE_FORMS = set(map(form_of, CAUSES.values())) | {
    form_of(worded(wording, cause)) for wording in WORDINGS for cause in CAUSES
}
FOOTER_FORMS = set(map(form_of, FOOTER.split(". ")))


@pytest.mark.parametrize("layout", ["plain", "cause in its own field", "coded cause"])
def test_reports_keep_their_cause_and_lose_their_footer(layout):
    reports = Template(LAYOUTS[layout]).reports(400)
    documents = [each.values for each in reports]
    tagger = Extractor(language="en", learnt=Extractor(language="en").learn(documents))
    keys = [[k.key for k in each.keyphrases] for each in tagger.extract_many(documents)]
    assert sum(each.is_kept_by(found) for each, found in zip(reports, keys, strict=True)) >= 380
    assert all(map(FOOTER_KEYS.isdisjoint, keys))


@pytest.mark.parametrize("layout", sorted(set(LAYOUTS) - {"two causes"}))
@pytest.mark.parametrize("count", [36, 400])
@pytest.mark.parametrize(
    ("causes", "skew", "between"), [(2, 1, "\n\n"), (3, 2, " "), (8, 0, " "), (20, 1, "\n\n")]
)
def test_a_slot_is_found_wherever_it_stands(layout, count, causes, skew, between):
    found = boilerplate_of(Template(LAYOUTS[layout], causes, skew, between=between), count)
    assert found >= FOOTER_FORMS and not found & CAUSE_FORMS


@pytest.mark.parametrize(
    "template",
    [
        Template(filled=0.4),
        Template(LAYOUTS["two causes"]),
        Template(LAYOUTS["two causes"], causes=4, skew=2),
    ],
)
def test_a_slot_may_be_left_empty_or_take_two_sentences(template):
    assert boilerplate_of(template) == FOOTER_FORMS


def test_a_sentence_with_no_alternative_is_boilerplate():
    optional = {"a review is planned for next week", "the duty manager was informed"}
    assert boilerplate_of(Template(LAYOUTS["optional sentences"])) == FOOTER_FORMS | optional


def test_a_template_is_found_among_other_documents():
    found = boilerplate([*(each.values for each in Template().reports(400)), *texts(600)])
    assert found == FOOTER_FORMS


def test_the_values_of_a_form_are_content_and_its_headings_are_not():
    causes = [each.capitalize() for each in list(CAUSES)[:5]]
    documents = [
        [title, f"Summary\n\n{text}\n\nCause\n\n{causes[number % 5]}"]
        for number, (title, text) in enumerate(texts(100))
    ]
    assert boilerplate(documents) == {"summary", "cause"}


HAZARDS = ["Loose cable", "Blocked exit", "Poor lighting", "Sharp edge"]


@pytest.mark.parametrize("count", [36, 400])
@pytest.mark.parametrize(
    "values",
    [
        HAZARDS,
        [*HAZARDS, "", "", ""],
        [*HAZARDS, "Guard taken off the saw table", "Brake left off."],
        [*HAZARDS, "Privacy breach", "Confidential papers were left on a train."],
        ["Contact with acid", "Fall from height"],
        # Names and places may be a signature, but just as well a field that an editor filters by.
        ["Acme Widgets, High Street, Leeds", "Zenith Press, Paris", "Jo Bloggs"],
    ],
)
def test_the_values_of_a_last_field_are_content(values, count):
    documents = [[*each, values[n % len(values)]] for n, each in enumerate(texts(count, FOOTER))]
    assert boilerplate(documents) == FOOTER_FORMS


@pytest.mark.parametrize(
    "line",
    [
        "15-Jan-2025 11:33am (UTC+01:00) {}",
        "2025-01-15T11:33:07.120+01:00 [#4411] {}.",
        "Cause [inc-7/2025, v2.3.1, 10.0.0.12]: {}",
        "{} ($1,250.00; 3.5 h; ref. 0113-496-0123)",
    ],
)
def test_dates_and_codes_do_not_make_a_line_boilerplate(line):
    documents = [
        [title, f"{line.format(HAZARDS[n % 4])}\n\n{text}"]
        for n, (title, text) in enumerate(texts(100, FOOTER))
    ]
    assert boilerplate(documents) == FOOTER_FORMS


@pytest.mark.parametrize("count", [36, 400])
@pytest.mark.parametrize(
    "frames",
    [
        ["{} Copyright Acme Widgets.", "{} All rights reserved by Zenith."],
        ["{} Subscribe to Acme Weekly.", "{} Follow us on Mastodon.", "{} Shop the winter sale."],
        [
            "{}\n\nAcme Widgets, High Street, Leeds, +44 113 496 0123",
            "{}\n\nZenith Press, Boston, (617) 555-0123",
            "{}\n\nJo Bloggs",
        ],
        ["{}\n\nKind regards from Jo", "{}\n\nBest wishes from Sam", "{}\n\nThe widget team"],
        [
            "{}\n\nAcme has been making fine widgets in Leeds for three generations.",
            "{}\n\nAcme has been making fine widgets in York for three generations.",
        ],
        [
            "Home | Widgets | Gadgets | Spares\n\n{}\n\nMade with care in Leeds.",
            "Home\n\nPolitics\n\nSport\n\nWeather\n\n{}\n\nIndependent since the war.",
        ],
    ],
)
def test_the_variants_of_a_menu_or_a_footer_are_boilerplate(frames, count):
    documents = [
        [title, frames[number % len(frames)].format(text)]
        for number, (title, text) in enumerate(texts(count))
    ]
    found = boilerplate(documents)
    assert {form for frame in frames for form in boilerplate_of_one(frame)} == found


def boilerplate_of_one(frame):
    """What is boilerplate where every document has the same frame."""
    found = boilerplate([[title, frame.format(text)] for title, text in texts(20)])
    assert found
    return found


def test_a_changed_footer_goes_and_the_cause_beside_it_stays():
    footers = (FOOTER, "This report was generated automatically by the Operations Desk.")
    found = boilerplate_of(Template(footers=footers))
    assert found == FOOTER_FORMS | {form_of(footers[1])}


def test_a_documentation_site_loses_its_stock_headings_and_notes(shared):
    with gzip.open(shared / "data/sites/opensearch-docs.jsonl.gz") as file:
        found = boilerplate([[each["title"], each["text"]] for each in map(json.loads, file)])
    stock = {"api reference", "next steps", "example response", "string", "default is false"}
    assert found >= stock and any(each.startswith("to learn more about") for each in found)
