"""A label that a text has, but does not mean: in another sense, denied, scattered or in passing."""

import pytest

from enricher import Extractor, read_taxonomy
from tests.subjects.topics import written
from tests.test_cases import still_wrong

TABLE = """\
id,label,synonyms,parent
astro,Astronomy,,
mercury-planet,Mercury (planet),,astro
stars,Stars,,astro
chem,Chemistry,,
mercury-el,Mercury (element),quicksilver,chem
animals,Animals,,
seals,Seals,,animals
mice,Mice,,animals
bats,Bats,,animals
pythons,Pythons,,animals
jaguar,Jaguars,,animals
med,Medicine,,
virus,Viruses,,med
stroke,Stroke,,med
asthma,Asthma,,med
fever,Fever,,med
pol,Politics,,
nations,Nations,,pol
parties,Parties,political party,pol
elections,Elections,,pol
labour,Labour relations,,
strikes,Strikes,walkout,labour
sport,Sport,,
rugby,Rugby,,sport
cricket,Cricket,,sport
swim,Swimming,,sport
golf,Golf,,sport
food,Food,,
cheese,Cheese,,food
coffee,Coffee,,food
air,Air pollution,,
house,House prices,,
rail,Railways,train,
schools,Schools,,
plants,Plants,,
"""


@pytest.fixture(scope="module")
def taxonomy(tmp_path_factory):
    return read_taxonomy(written(tmp_path_factory.mktemp("senses"), TABLE))


def ids(taxonomy, text, **options):
    return {
        each.id
        for each in Extractor(language="en", taxonomy=taxonomy, **options).extract(text).subjects
    }


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        (
            "Mercury is the closest planet to the Sun, and a probe will enter its orbit next year.",
            "mercury-planet",
            "mercury-el",
        ),
        (
            "Tuna can hold high levels of mercury, a toxic metal that builds up in the body. "
            "Mercury poisoning harms the nerves.",
            "mercury-el",
            "mercury-planet",
        ),
        (
            "Replace the rubber seals on the pump if oil leaks. Worn seals are the commonest "
            "fault.",
            "",
            "seals",
        ),
        (
            "Grey seals haul out on the sandbank every autumn to give birth. Visitors should keep"
            " dogs away from the seals and their pups.",
            "seals",
            "",
        ),
        (
            "My wireless mouse stops moving after the laptop wakes. The mouse works again if I "
            "replug the receiver.",
            "",
            "mice",
        ),
        (
            "Mice have got into the grain store, and the mice chewed through three sacks.",
            "mice",
            "",
        ),
        still_wrong(
            "He chose a heavier bat for the second innings. The willow bat cracked on the first "
            "ball.",
            "",
            "bats",
            because='the text without the word is still close to "Bats"',
        ),
        (
            "Bats roost in the church roof and hunt moths at dusk. A survey counted two hundred "
            "bats.",
            "bats",
            "",
        ),
        (
            "We rewrote the script in Python. Python has better libraries for parsing logs.",
            "",
            "pythons",
        ),
        still_wrong(
            "The virus encrypts your files and demands a ransom. Update Windows to keep the virus"
            " off your computer.",
            "",
            "virus",
            because='the text without the word is still close to "Viruses"',
        ),
        (
            "The virus spreads through coughs, and patients stay infectious for a week. No "
            "vaccine against the virus exists.",
            "virus",
            "",
        ),
        (
            "Keep your stroke long and breathe on both sides. A good stroke saves energy in the "
            "pool.",
            "",
            "stroke",
        ),
        (
            "She had a stroke last spring and lost the use of her left arm. After the stroke she "
            "needed months of therapy.",
            "stroke",
            "",
        ),
        (
            "Ireland won the Six Nations with a late try. It is their third Six Nations title.",
            "",
            "nations",
        ),
        still_wrong(
            "We are planning a birthday party with balloons and a cake. The party starts at three.",
            "",
            "parties",
            because='a sibling, "Elections", is close to the text',
        ),
        (
            "Lightning strikes the tower a dozen times a year. Each strike is carried to earth by"
            " a copper rod.",
            "",
            "strikes",
        ),
        (
            "Nurses will go on strike over pay. The union says the strike will last two days.",
            "strikes",
            "",
        ),
        ("The child has asthma but no fever. We prescribed an inhaler.", "asthma", "fever"),
        ("He denies fever or chills. His asthma has been worse at night.", "asthma", "fever"),
        (
            "The air in the hall was cold. Noise pollution from the road kept everyone awake.",
            "",
            "air",
        ),
        ("Pollution of the air by diesel cars kills thousands each year.", "air", ""),
        ("The house has a large garden. Ticket prices for the tour are low.", "", "house"),
        (
            "The election is on Thursday, and polls open at seven. The polling station is next to"
            " the golf club.",
            "elections",
            "golf",
        ),
        (
            "Train drivers are on strike, and no services will run on Monday. Some passengers "
            "waited over a coffee.",
            "strikes",
            "coffee",
        ),
        (
            "The new museum of glass opens in May with works by forty artists. It is a short walk"
            " from the school.",
            "",
            "schools",
        ),
        still_wrong(
            "The car plant will close in June, with the loss of 900 jobs. The plant has built "
            "engines since 1960.",
            "",
            "plants",
            because="the concept has no kin to tell its sense by",
        ),
        (
            "Water your plants in the morning. Most plants in pots need feeding in summer.",
            "plants",
            "",
        ),
        ("Cheddar is a hard cheese that is aged for up to two years.", "cheese", ""),
        ("How do I grind coffee for a French press?", "coffee", ""),
        (
            "Jaguar unveiled an electric saloon at the motor show. Jaguar says it will do 400 "
            "miles on a charge.",
            "",
            "jaguar",
        ),
        still_wrong(
            "The film's stars walked the red carpet at the premiere. Several stars wore black.",
            "",
            "stars",
            because='its parent, "Astronomy", is close to the text',
        ),
        (
            "England lost three wickets before lunch. It was a poor morning of cricket.",
            "cricket",
            "",
        ),
        (
            "The council approved the budget on Tuesday, and most of it goes to repair schools.",
            "schools",
            "",
        ),
        still_wrong(
            "Thousands were stranded on Friday when signals failed. No trains ran until the "
            "evening.",
            "rail",
            "",
            because="it is named once, late, and the rest is vague",
        ),
        (
            "After the long drought the village has decided what to do with its empty pool. It "
            "will be used for swimming again.",
            "swim",
            "",
        ),
        (
            "Knead the dough and bake it for an hour. The recipe is from a neighbour, who bakes "
            "after talking politics.",
            "",
            "pol",
        ),
    ],
)
def test_with_the_encoder(taxonomy, encoder, text, wanted, unwanted):
    found = ids(taxonomy, text)
    assert found >= set(wanted.split()) and unwanted not in found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mercury is the smallest planet.", {"mercury-planet"}),
        ("Mercury is the only element that is a liquid metal.", {"mercury-el"}),
        ("Mercury was the singer's stage name.", set()),
        ("Ireland won the Six Nations again.", set()),
        ("Small nations fear the treaty.", {"nations"}),
        ("There is asthma, and no sign of fever.", {"asthma"}),
        ("There were no deaths in the fever.", {"fever"}),
        (["No coffee", "The machine gives no coffee."], {"coffee"}),
        ("The air was cold. Pollution was low.", set()),
        ("Pollution of the air is rising.", {"air"}),
        ("A mouse ate the cheese.", {"mice", "cheese"}),
    ],
)
def test_by_labels_alone(taxonomy, text, expected):
    assert ids(taxonomy, text, encoder="none") == expected


def test_a_name_is_found_inside_a_longer_name(tmp_path):
    products = read_taxonomy(written(tmp_path, "id,label\nk,Zookeeper\nh,Hadoop\n"))
    assert "h" in ids(products, "We run Apache Hadoop on ten machines.", encoder="none")
