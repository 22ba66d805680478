"""Each language's keys, by its real model. The sentences and their keys are model-written."""

import pytest

from enricher import Extractor

# For each language: a text, the keys that it must have, and what no key may hold.
CASES = {
    "en": [
        (
            "The libraries lend ladders, for example to parishes.",
            "library, ladder, parish",
            "example",
        ),
    ],
    "fr": [
        ("Je n'arrive pas à me connecter à mon compte.", "connecter, compte", "arrive"),
        (
            "Les hôpitaux recrutent des infirmiers, par exemple en Bretagne.",
            "hôpital, infirmier",
            "exemple",
        ),
        ("Les étudiant·e·s visitent les châteaux.", "étudiant, château", "·"),
    ],
    "de": [
        ("Die Männer prüfen die Ergebnisse im Labor.", "labor", "mann, ergebnis"),
        ("Beim Speichern stürzt die App ab. Der Speicher ist voll.", "speichern, speicher", ""),
        ("Fehler beim Drucken. Der Druck ist blass.", "drucken", ""),
        ("Die Befragten klagen beim Kunden über Windows 10.", "befragte, kunde, windows", ""),
        ("Der Druck ist blass und der Drucker ist laut.", "druck, drucker", "blass"),
        ("Ich kann mich nicht anmelden.", "anmelden", ""),
        ("In den Krankenhäusern fehlen Betten.", "krankenhaus, bett", ""),
        (
            "Die Museen zeigen Fotos von Apfelbäumen und Kirchtürmen.",
            "museum, apfelbaum, kirchturm",
            "",
        ),
        (
            "Die Fehlermeldungen stehen in den Protokolldateien des Servers.",
            "fehlermeldung, protokolldatei, server",
            "",
        ),
        ("Die Bürger kaufen Brötchen im Biergarten.", "bürger, brötchen, biergarten", ""),
        ("Die Halle hat elektrische Lichter.", "elektrisches licht", ""),
        ("Sie lesen bei elektrischem Licht.", "elektrisches licht", ""),
        (
            "Das Festival präsentiert heuer vor allem einheimische Acts.",
            "festival",
            "einheimisches",
        ),
        ("Die Rebellen essen Sauerbraten.", "rebell, sauerbraten", "rebelle"),
        ("Die Zölle treffen vor allem elektrische Autos.", "zoll, elektrisches auto", ""),
        (
            "Die Kölner Brauereien klagen über den happigen Strompreis.",
            "kölner brauerei, strompreis",
            "happig",
        ),
        (
            "Vertreter der Europäischen Union besuchen die Vereinigten Staaten.",
            "europäische union, vereinigte staaten",
            "",
        ),
        (
            "Im Rahmen der Sanierung steht der Aufzug nicht zur Verfügung.",
            "sanierung, aufzug",
            "rahmen, verfügung",
        ),
        ("Die Ein- und Ausgänge sind gesperrt.", "eingang, ausgang", "-"),
        ("Wir verkaufen Kinder- und Jugendbücher.", "kinderbuch, jugendbuch", "-"),
        ("Die EU-Staaten fördern E-Bikes.", "eu-staat, e-bike", ""),
        (
            "Die Lehrer*innen beraten die Patient:innen und die Student_innen.",
            "lehrer, patient, student",
            "innen",
        ),
        (
            "Die ÄrztInnen danken den Kolleg/-innen auf LinkedIn.",
            "arzt, kollege, linkedin",
            "innen",
        ),
        (
            "Die Brücke ist gesperrt, sagte die Polizei der APA. (dpa, 3.5.2021)",
            "brücke",
            "apa, dpa",
        ),
        ("Österreichs Bauern klagen. In Österreich fehlt der Regen.", "österreich", "österreichs"),
    ],
    "nl": [
        ("Ik kan niet inloggen.", "inloggen", ""),
        (
            "De militairen en de katholieken komen uit buurlanden.",
            "militair, katholiek, buurland",
            "",
        ),
        (
            "De gemeente koopt windmolens, warmtepompen en elektrische bussen.",
            "windmolen, warmtepomp, elektrische bus",
            "",
        ),
        (
            "De huizenprijzen stijgen, terwijl scholen en ziekenhuizen sluiten.",
            "huizenprijs, school, ziekenhuis",
            "",
        ),
        (
            "De kinderen kijken naar de sluizen, de kanalen en auto's.",
            "kind, sluis, kanaal, auto",
            "",
        ),
        (
            "Op het gebied van landbouw meet men met behulp van sensoren.",
            "landbouw, sensor",
            "gebied, behulp",
        ),
        (
            "De Raad van State oordeelt over de in- en uitvoer. (ANP)",
            "raad van state, invoer, uitvoer",
            "anp",
        ),
    ],
    "es": [
        ("Zapatillas de running", "zapatilla de running", ""),
        ("Quiero cancelar. ¿Pueden ayudarme?", "cancelar", "ayudar"),
        ("Las luces rojas se venden en los almacenes franceses.", "luz roja, almacén francés", ""),
        ("Los certámenes premian los autobuses eléctricos.", "certamen, autobús eléctrico", ""),
        ("Los virus causan crisis en los Estados Unidos.", "virus, crisis, estados unidos", ""),
        (
            "No obstante, llevarán a cabo la reforma a partir del puente, según EFE.",
            "reforma, puente",
            "cabo, efe",
        ),
        ("Me di cuenta de que mi cuenta bancaria no funciona.", "cuenta bancaria", ""),
        ("Los alumnos/as pagan con tarjetas de crédito.", "alumno, tarjeta de crédito", "/"),
    ],
    "it": [
        ("Non riesco ad accedere.", "accedere", "riesco"),
        (
            "Le energie rinnovabili e i pannelli solari riducono le bollette.",
            "energia rinnovabile, pannello solare, bolletta",
            "",
        ),
        (
            "I parchi archeologici e le biblioteche comunali sono aperti.",
            "parco archeologico, biblioteca comunale",
            "",
        ),
        (
            "Le piogge hanno danneggiato le spiagge e gli uffici postali.",
            "pioggia, spiaggia, ufficio postale",
            "",
        ),
        ("Il programma cancella i file temporanei.", "file temporaneo", "fila"),
        (
            "Il museo non è in grado di aprire a causa dello sciopero, scrive l'ANSA.",
            "museo, sciopero",
            "grado, causa, ansa",
        ),
    ],
    "pt": [
        ("Toalhas de banho de algodão", "toalha de banho de algodão", ""),
        ("Não consigo entrar.", "entrar", "consigo"),
        (
            "Os painéis solares reduzem as emissões dos hospitais públicos.",
            "painel solar, emissão, hospital público",
            "",
        ),
        ("Os cidadãos alemães compram pães e limões.", "cidadão alemão, pão, limão", ""),
        (
            "No entanto, os túneis foram fechados por causa das barragens.",
            "túnel, barragem",
            "entanto, causa",
        ),
        (
            "O Banco do Brasil ajuda os alunos(as), de acordo com a Lusa.",
            "banco do brasil, aluno",
            "acordo, lusa",
        ),
    ],
    "pl": [
        ("Dostałem list od Marka Nowaka. Marek Nowak czeka na odpowiedź.", "marek nowak", "marka"),
        (
            "Anna Kowalska rozmawiała z Piotrem Kowalskim. "
            "Piotr Kowalski podziękował Annie Kowalskiej.",
            "anna kowalska, piotr kowalski",
            "piotrem, annie",
        ),
    ],
}


@pytest.mark.parametrize("language", CASES)
def test_keys(extractor_for, language):
    """One test for a language, so that only one process loads its model."""
    extractor, wrong = extractor_for(language), {}
    for text, expected, never in CASES[language]:
        keys = [each.key for each in extractor.extract(text).keyphrases]
        has_junk = any(part in key for part in filter(None, never.split(", ")) for key in keys)
        if has_junk or not set(expected.split(", ")) <= set(keys):
            wrong[text] = keys
    assert not wrong


def test_a_speaker_s_surname_takes_the_full_name(extractor_for):
    text = (
        "Gestern besuchte Petra Wagner die Werft. Sie bleibt, sagte Wagner. Das ist Wagners Plan."
    )
    keys = {each.key for each in extractor_for("de").extract(text).keyphrases}
    assert keys == {"petra wagner", "werft"}


def test_a_plural_that_no_list_has_joins_its_singular_after_learning(extractor_for):
    extractor = extractor_for("es")
    texts = ["Los zarpilones son caros.", "El zarpilón de la plaza está roto."]
    assert "zarpilones" in {each.key for each in extractor.extract(texts[0]).keyphrases}
    learnt = Extractor(language="es", learnt=extractor.learn(texts))
    assert "zarpilón" in {each.key for each in learnt.extract(texts[0]).keyphrases}


def test_a_german_noun_keeps_its_capital_at_the_start_of_a_sentence(extractor_for):
    (keyphrase,) = extractor_for("de").extract("Wärmepumpen sind teuer.").keyphrases
    assert keyphrase.label == "Wärmepumpe"


def test_a_german_common_noun_is_no_name_unless_it_names_a_body(extractor_for):
    extractor_for("de")
    text = "Mein Konto wurde gesperrt. Die Nationalbank in Wien prüft das Paket."
    entities = Extractor(language="de", entities=True).extract(text).entities
    assert {each.key for each in entities} == {"nationalbank", "wien"}
