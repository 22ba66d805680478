"""The ways a field or a user can name a language, each with spaCy's code for it."""

import re
import unicodedata

# ISO 639-1, then the three-letter codes that spaCy uses for want of a shorter one.
_CODES = """
aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv
dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie
ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks kv kw ky la lb lg li ln lo lt lu lv mg
mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro
ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw
ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu dsb grc hsb kmr lij
"""

# The code, then ISO 639-2 and retired codes, the English name, and the language's own, unaccented.
_NAMES = """
ar ara arabic العربية
bg bul bulgarian български
bn ben bengali
ca cat catalan catala
cs ces cze czech cestina
da dan danish dansk
de deu ger german deutsch allemand
el ell gre greek ελληνικα
en eng english anglais
es spa spanish espanol castellano espagnol
et est estonian eesti
fa fas per persian farsi
fi fin finnish suomi
fr fra fre french francais
he heb iw hebrew עברית
hi hin hindi
hr hrv croatian hrvatski
hu hun hungarian magyar
id ind in indonesian
it ita italian italiano italien
ja jpn jp japanese 日本語
kmr ku kur kurdish
ko kor korean 한국어
la lat latin
lt lit lithuanian lietuviu
lv lav latvian latviesu
mk mkd mac macedonian македонски
ms msa may malay
nb no nob nor norwegian norsk bokmal
nl nld dut dutch flemish nederlands
nn nno nynorsk
pl pol polish polski
pt por portuguese portugues
ro ron rum mo romanian romana
ru rus russian русскии
sk slk slo slovak slovencina
sl slv slovenian slovene slovenscina
sr srp serbian српски srpski
sv swe swedish svenska
ta tam tamil
th tha thai ไทย
tl tgl fil tagalog filipino
tr tur turkish turkce
uk ukr ukrainian украінська
ur urd urdu
vi vie vietnamese
zh zho chi cmn chinese mandarin 中文
"""

CODE_BY_NAME = {code: code for code in _CODES.split()} | {
    name: names[0] for names in map(str.split, _NAMES.splitlines()) for name in names
}

_NAME_END = re.compile(r"[-_.,;@(/\s]")
_ACCENTS = re.compile("[\u0300-\u036f]")


def language_code(stated: str) -> str | None:
    """Returns spaCy's code for "en-GB", "fra", "French" and the like, or None for no language."""
    name = _NAME_END.split(stated.strip()[:40].lower(), maxsplit=1)[0]
    if not name.isascii():
        name = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", name)))
    return CODE_BY_NAME.get(name)
