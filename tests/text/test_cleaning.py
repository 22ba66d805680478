import random
import textwrap
import unicodedata

import pytest

from enricher.text.clean.passages import passages

MARKUP = [
    ("<h1>Wind farms</h1><p>Grid&nbsp;storage</p>", ["Wind farms", "Grid storage"]),
    ("<P CLASS=x>heat <b>pu</b><i>mp</i><BR>boiler", ["heat pump", "boiler"]),
    ("a <script>if (x<y) {'</p>'}</script><style>p {}</style><!-- <p>no --> b", ["a b"]),
    ("<p>heat\n\n    pump</p>", ["heat pump"]),
    ("a <b>heat</b> pump\n\nboiler", ["a heat pump", "boiler"]),
    ("<ul><li>one<li>two</ul><td>three</td><td>four</td>", ["one", "two", "three", "four"]),
    ("<a title=\"a > b <i>c</i>\" href='x'>heat pump</a>", ["heat pump"]),
    ('<a href="a">Home</a><a href="b">News</a>', ["Home", "News"]),
    ("pumps<sup>12</sup> emit CO<sub>2</sub>", ["pumps emit CO2"]),
    ("<jats:p>in <jats:italic>vitro</jats:italic> tests</jats:p>", ["in vitro tests"]),
    ("<?xml version='1.0'?><item><![CDATA[<p>heat pump</p>]]></item>", ["heat pump"]),
    ("&lt;p&gt;R&amp;amp;D&lt;/p&gt;&lt;p&gt;caf&amp;#233;&lt;/p&gt;", ["R&D", "café"]),
    ("it&#146;s &amp;amp;eacute;t&#xE9;", ["it's été"]),
    ('<p>heat pump <a href="http://exa', ["heat pump"]),
    ("<p>heat pump</p><script>var tracker = 1", ["heat pump"]),
    ("Use the <script> tag with care", ["Use the <script> tag with care"]),
]
NOT_PROSE = [
    ("<nav><nav>Home</nav>Shop</nav><p>Bees</p><footer>Terms</footer>", ["Bees"]),
    ('<div role="navigation"><div>Home</div>Shop</div><div class="menu">Soup</div>', ["Soup"]),
    ("<nav>Never closed <p>Bees</p>", ["Never closed", "Bees"]),
    ("<p>Run this line now</p><pre>make all</pre>", ["Run this line now"]),
    ("<pre>An archived letter, as plain text</pre>", ["An archived letter, as plain text"]),
    ('Ask so:\n\n{"query": {"term": "x"}}', ["Ask so:"]),
    ('<span class="tag">silk</span><span class="tag">linen</span>', ["silk", "linen"]),
    (
        "<span>Silk</span><span>Linen</span> <span>li</span><span>nen</span>",
        ["Silk", "Linen linen"],
    ),
    ('[gallery ids="1,2"][b]Rye[/b] bread [sic] {{ price }}', ["Rye bread [sic] —"]),
    (r"A \textit{graph} of $x^2$ nodes~\cite{lee}.", ["A graph of — nodes — ."]),
    (r"It costs $5 in HOME\user and $6 here", [r"It costs $5 in HOME\user and $6 here"]),
    ("Soil (see Lee & Park, 2019a; Roy 2020), as Diaz et al. say", ["Soil —, as — say"]),
    (
        "From: Ada\nSubject: Fwd: Leak\n\nHello Bo,\nIt drips.\n\nBest regards,",
        ["Leak", "It drips."],
    ),
    ("It drips.\nLe 3 mai 2024, Bo a écrit :\nEnvoyé de mon iPad", ["It drips."]),
    ("1\n00:00:01,000 --> 00:00:02,500\nWorms [laughter] eat\n[door slams]", ["Worms eat"]),
    ("Acme 1\nRoof\n\fAcme 2\nPipes\n\fAcme 3\nDoors\nPage 3 / 3", ["Roof", "Pipes", "Doors"]),
    ("heat_x000D_\npump_x0009_fault", ["heat pump fault"]),
    ("lanes😍and🚲🏽", ["lanes — and — —"]),
    (
        "les élu·e·s, client(e)s et agriculteur·rice·s; col·legi",
        ["les élus, clients et agriculteurs; col·legi"],
    ),
]
MARKDOWN = [
    ("# Wind farms #\nGrid storage\n## C#", ["Wind farms", "Grid storage", "C#"]),
    ("wind farms\n=====\ngrid storage", ["wind farms", "grid storage"]),
    (
        "a **heat** _pump_, `grid` ~~old~~ **big *gas* tank**",
        ["a heat pump, grid old big gas tank"],
    ),
    ("a [heat pump](http://x.org/a_(b)) and [boiler][1][^2]", ["a heat pump and boiler"]),
    ("[![build](a.svg)](b) heat\\-pump", ["— heat-pump"]),
    ("text\n```python\nimport os\n\nx = 1\n```\nmore", ["text", "more"]),
    ("> heat\n> pump\n>\n> boiler", ["heat pump", "boiler"]),
    ("kind | cost\n--- | ---\npump | high", ["kind", "cost", "pump", "high"]),
]
CHARACTERS = [
    ("ﬁsh mar\xadket ｆａｉｒ", ["fish market fair"]),
    (unicodedata.normalize("NFD", "été à Noël"), ["été à Noël"]),
    ("\ufeffhe\u200bat\u200d\xa0pu\u2060mp\x00 \ud800", ["heat pump"]),
    ("e\u2011bike cost–benefit 3 – 4", ["e-bike cost-benefit 3 – 4"]),
    ("“mayor’s” ``plan''", ['"mayor\'s" "plan"']),
    ("Java™-based Intel®Core", ["Java-based Intel Core"]),
    ("pumps¹² per km²", ["pumps per km2"]),
    ("\x1b[32mheat pump\x1b[0m", ["heat pump"]),
]
LAYOUT = [
    ("a new heat\r\npump\r\n \r\nboiler\rroom", ["a new heat pump", "boiler room"]),
    ("Needs:\n- heat\n  pump\n* boiler\n1. tank", ["Needs:", "heat pump", "boiler", "tank"]),
    ("heat pump • gas boiler", ["heat pump", "gas boiler"]),
    ("we moved to Windows\n10. It works", ["we moved to Windows 10. It works"]),
    ("Tidal power\nSea walls were raised.", ["Tidal power", "Sea walls were raised."]),
    ("Wind Farms\nSolar Panels\nHeat Pumps", ["Wind Farms", "Solar Panels", "Heat Pumps"]),
    ("RAIL\nFARES ARE\nRISING", ["RAIL FARES ARE RISING"]),
    ("The United\nStates funds research.", ["The United States funds research."]),
    ("It ended.\n   The next began.", ["It ended.", "The next began."]),
    ("inter-\nnational bat- \n teries mar\xad\nket", ["international batteries market"]),
    (
        "lithium-\nion, COVID-\n19, e-\nbike, web-\nbased",
        ["lithium-ion, COVID-19, e-bike, web-based"],
    ),
    ("state-\nof-the-art pre-\nand post-war", ["state-of-the-art pre- and post-war"]),
    ("heat-pump and heat-\npump", ["heat-pump and heat-pump"]),
    ("风力\n发电", ["风力发电"]),
]
ADDRESSES = [
    ("Write to <a.b+c@example.co.uk> today", ["Write to — today"]),
    ("See HTTPS://example.org/a_b?c=(d). Then", ["See —. Then"]),
    ("heat www.example.net pump example.org boiler bit.ly/x", ["heat — pump — boiler —"]),
    ("{ann, bob}@cs.example.edu wrote doi:10.1000/xyz", ["— wrote —"]),
    ("请访问https://example.org/a了解", ["请访问 — 了解"]),
    ("https://example.org", []),
]


@pytest.mark.parametrize(
    ("value", "expected"), MARKUP + NOT_PROSE + MARKDOWN + CHARACTERS + LAYOUT + ADDRESSES
)
def test_cleaning(value, expected):
    assert passages(value) == expected


@pytest.mark.parametrize(
    "text",
    [
        "If load < limit and x > 3, stop",
        "when a<b and c>d, use List<String>",
        "AT&T, R&D; &notes; x&copy=1 <!-- unclosed",
        "Node.js/Express, ASP.NET, Amazon.com, socket.io, C++, C#, P@10, react@18.2.0",
        "A* and B* search, 2*3*4, 2**3, snake_case_name, m[i][j], [1][2]",
        "#hashtag -5 degrees",
        "20 ℃, ½ cup, n.º 5",
        "น้ำมัน می\u200cخواهم 你好，世界",
    ],
)
def test_plain_text_is_untouched(text):
    assert passages(text) == [text]


@pytest.mark.parametrize("width", range(30, 100, 7))
def test_the_wrap_width_changes_nothing(width):
    text = (
        "Officials in New York said on Tuesday that the United States Coast Guard would buy heat "
        "pumps from General Electric. The State Department and the World Health Organization "
        "welcomed the plan, which Dr. Ada Smith drew up for the U.S. Army in March."
    )
    assert passages(textwrap.fill(text, width)) == [text]


@pytest.mark.parametrize(
    "unit",
    [
        *("a", "<", "<div>", '<a b="<', "<!--", "<script>", "&amp;", "@", "a@", "a.", "a-", "{"),
        *("[", "[a](", "*a ", "_a ", "`", " \n", "a-\n", "\u0301\u0316", "\ufdfa", "\xad "),
        *(
            "<nav>",
            "<pre></pre>",
            "\\a{",
            "$a",
            "[a ",
            "{{",
            "(A ",
            "A 1999; ",
            "\nOn 1",
            "a\f",
            "e)",
            *(
                "a=b ",
                "a/",
                "a:1",
                "0a",
                "#",
                "#_",
                "{code}",
                "{{Aa",
                "[a|",
                "ab(c ",
                "@a.",
                "1 A. ",
                "A v. ",
                "A, B. ",
                "\nat a.b(",
            ),
            *("\nThanks", "\nHi A", "\nTo: a", "\n--", "\nSteps", "\n0:00 --> 0:01\n", "\n  a: 1"),
        ),
    ],
)
def test_endless_repeats_finish_and_do_not_grow(unit):
    # At this length a quadratic step would run for minutes.
    value = "Prose\n\nx.org <b>a-\nb</b></script>](" + unit * (300_000 // len(unit))
    assert 0 < sum(map(len, passages(value))) <= len(value)


def test_any_mixture_gives_single_spaced_encodable_passages():
    rng = random.Random(2)
    parts = [value for value, _ in MARKUP + NOT_PROSE + MARKDOWN + CHARACTERS + LAYOUT + ADDRESSES]
    for _ in range(2000):
        pieces = (part[rng.randrange(len(part)) :][:12] for part in rng.sample(parts, 6))
        for passage in passages("".join(pieces)):
            assert passage == " ".join(passage.split()) != ""
            assert not {unicodedata.category(each) for each in passage} & {"Cc", "Cs"}
