"""Mail, forms, subtitles, posts, speech, citations and units."""

import pytest

from enricher import Extractor
from enricher.text.clean.fillers import without_fillers
from enricher.text.clean.passages import passages, taggable_text
from enricher.text.clean.social import hashtags_as_words

MAILS = {
    "en": "Subject: RE: Fwd: {0}\n\nHi Ines,\n{1}\n\nMany thanks,\nBo Lund\nHead of Sales\n\n"
    "Sent from my Galaxy\nOn Tue, 4 Mar 2031 at 10:02, Ines Roy <ines@example.org>\nwrote:",
    "fr": "De : Bo\nÀ : Ines\nObjet : TR: {0}\n\nMadame, Monsieur,\n\n{1}\n\nJe vous prie d'agréer "
    "l'expression de mes sentiments distingués.\nBo Lund\n\nLe 4 mars 2031, Ines a écrit :",
    "de": "Betreff: WG: {0}\n\nSehr geehrte Damen und Herren,\n\n{1}\n\nViele Grüße\nBo Lund\n"
    "Lund GmbH\n\nVon meinem iPhone gesendet\n\nAm 04.03.2031 um 10:02 schrieb Ines Roy:",
    "es": "Asunto: RV: {0}\n\nBuenos días, {1}\n\nAtentamente,\nBo Lund\n\n"
    "-----Mensaje original-----\nDe: Ines\nEnviado el: martes\nPara: Bo",
    "nl": "Onderwerp: Antw: {0}\n\nGeachte heer Van Dam,\n\n{1}\n\nMet vriendelijke groet,\nBo\n\n"
    "Verstuurd vanaf mijn iPad\n\nOp 4 mrt. 2031 om 10:02 heeft Ines het volgende geschreven:",
    "it": "Da: Bo\nA: Ines\nOggetto: R: {0}\n\nGentile dottoressa Roy,\n{1}\nCordiali saluti\n"
    "Bo Lund\n\nInviato da iPhone\n\nIl giorno 4 mar 2031, alle 10:02, Ines ha scritto:",
    "pt": "Assunto: ENC: {0}\n\nPrezados senhores,\n\n{1}\n\n-- \nBo Lund\nA melhor loja de toda a "
    "cidade\n\nEnviado do meu iPhone\nEm ter., 4 de mar. de 2031, Ines escreveu:",
}


@pytest.mark.parametrize("language", MAILS)
def test_a_mail_is_its_subject_and_its_message(language):
    assert passages(MAILS[language].format("Subject", "Message.")) == ["Subject", "Message."]


@pytest.mark.parametrize(
    "text",
    [
        "Is the roof sound?\n\nA: The slates are new.",
        "Data: a survey of tenants",
        "Hello Kitty lunch box",
        "Cher, the singer, opened the fair.",
        "Thanks to the new valve, it holds.",
        "Sent from my office in Leeds, the parcel took a week.",
        "Von meinem Fenster sehe ich den Hafen",
        "Battery life: ten hours",
        "Operating System",
        "Install @types/node at 5 @ 20p",
        "Leeds v. Hull drew 30,000 fans on 3 Jan. 2031.",
    ],
)
def test_what_only_resembles_them_stays(text):
    assert passages(text) == text.split("\n\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It leaks.\nThanks!\nThe valve is a year old.", ["It leaks.", "The valve is a year old."]),
        ("Steps to reproduce:\nOpen it\n**Actual result**: it leaks", ["Open it", "it leaks"]),
        ("Steps to reproduce with Quay/5.0 on a laptop:\nOpen it", ["Open it"]),
        ("Dear Ms. van Dam\nIt leaks. Thanks, Bo", ["It leaks."]),
        ("[~bo] saw {{LabelWriter}} fail{code:java}a b{code}", ["— saw LabelWriter fail"]),
        ("Fed. R. Evid. 403 applies. Orr, supra, at 9.", ["— applies. —."]),
        ("### Describe the bug\nIt leaks\n\nErwartetes Verhalten\nDicht", ["It leaks", "Dicht"]),
        ("RT @bo_lund: ask @ines@example.social now", ["—: ask — now"]),
        (
            "WEBVTT\n\nNOTE a\n\nintro\n00:01.000 --> 00:02.000 line:0\n<v Bo>Lay the vapour</v>"
            "\n\n00:02.000 --> 00:03.000\n<v Bo><c.loud>Barrier</c> first.\n- Why?",
            ["Lay the vapour Barrier first.", "Why?"],
        ),
        (
            "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>A sea</i>\r\n\r\n"
            "2\r\n00:00:02,000 --> 00:00:03,000\r\n{\\an8}wall",
            ["A sea wall"],
        ),
        ("It is void. See Orr v. Hale Inc., 9 So. 3d 41, 44 (Fla. 2009).", ["It is void. —."]),
        ("Under 42 U.S.C. § 1983 and [2019] UKSC 41. Id. at 7.", ["Under — and —. —."]),
        ("Bees dance, J. Exp. Biol. 12(3):45-67.", ["Bees dance, —."]),
        ("Bees dance.\n\nRoy, I., & Lund, B. (2019). Hives. Apis, 4, 1-9.", ["Bees dance."]),
    ],
)
def test_cleaning(text, expected):
    assert passages(text) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Umm, the heat, uh, pump is um loud. Mm-hmm.", "the heat pump is loud."),
        ("en", "The ER uses an HMM, to err less", "The ER uses an HMM, to err less"),
        ("fr", "la pompe euh à chaleur", "la pompe à chaleur"),
        ("de", "er kommt äh um acht", "er kommt um acht"),
        ("pt", "um carro", "um carro"),
        ("ja", "um", "um"),
    ],
)
def test_fillers_go_by_language(language, text, expected):
    assert without_fillers(text, language) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a new #solar roof for the #BikeShed", "a new solar roof for the Bike Shed"),
        ("Our #HeatPump and #solar_roof work", "Our Heat Pump and solar roof — work"),
        ("New roof #NHSFunding#iPhone #Expo2031", "New roof — NHS Funding — iPhone — Expo 2031"),
        ("C# and F#, issue #123, #ff8800 or #fff", "C# and F#, issue #123, #ff8800 or #fff"),
    ],
)
def test_a_hashtag_becomes_its_words(text, expected):
    assert hashtags_as_words(text) == expected


def test_adjacent_hashtags_are_separate_keys():
    text = "We waited an hour in the rain. #PublicLibraries #TicketOffice #NewYork"
    keys = {each.key for each in Extractor(language="en").extract(text).keyphrases}
    assert {"public library", "ticket office", "new york"} <= keys


def test_a_unit_is_no_tag_and_opens_no_phrase():
    text = "The van has a 60 kWh battery, a 12V socket and 2,500 kg of payload. Torque is in Nm/kg."
    keys = {each.key for each in Extractor(language="en").extract(text).keyphrases}
    assert {"battery", "socket"} <= keys
    assert not [key for key in keys if "kg" in key or "kwh" in key]


def test_a_stored_tag_can_come_from_more_than_the_passages():
    text = taggable_text(["Our #HeatPump\n\nQuay/5.0 (Dockside) Spool/1.2\n\nCheers\nBo Lund"], 999)
    assert all(each in text for each in ("HeatPump", "Heat Pump", "Dockside", "Lund"))


@pytest.mark.parametrize(
    ("last", "kept"),
    [
        ("This email is confidential and intended solely\nfor the addressee.", []),
        ("The survey is confidential for now.", ["The survey is confidential for now."]),
    ],
)
def test_a_disclaimer_goes_with_its_signature(last, kept):
    mail = f"The boiler leaks.\n\nKind regards,\nJo Marsh\n\n{last}"
    assert passages(mail) == ["The boiler leaks.", *kept]


def test_a_speakers_name_goes_after_the_mark_of_a_new_turn():
    assert passages("00:00:01.000 --> 00:00:04.000\n>> JOHN: Feed the starter.") == [
        "Feed the starter."
    ]
