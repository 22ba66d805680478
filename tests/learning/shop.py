"""A made-up shop, whose listings say what they are in their titles."""

import random

DEPARTMENTS = (
    (("necklace", "bracelet", "earrings", "brooch"), ("silver", "pearl", "amethyst", "copper")),
    (("refrigerator", "fridge", "kettle", "toaster"), ("steel", "enamel", "chrome", "aluminium")),
    (("sweater", "scarf", "cardigan", "mittens"), ("wool", "cotton", "cashmere", "linen")),
)
_USES = (
    ("Wear the {0} at a wedding or a {1}.", ("party", "dinner", "concert", "dance")),
    ("Plug the {0} into a socket in the {1}.", ("kitchen", "pantry", "caravan", "canteen")),
    ("Wash the {0} by hand, and wear it in {1}.", ("winter", "autumn", "snow", "frost")),
)
PRAISE = ("beautiful", "elegant", "dainty", "sturdy", "lovely")


def listing(number):
    """Returns a listing's title and text, and what it sells."""
    draw = random.Random(number)
    (products, materials), (use, places) = DEPARTMENTS[number % 3], _USES[number % 3]
    product, material, praise = draw.choice(products), draw.choice(materials), draw.choice(PRAISE)
    sentences = [
        f"We made the {product} of {material}, and it is {draw.choice(PRAISE)}.",
        use.format(product, draw.choice(places)),
        f"Your {draw.choice(PRAISE)} parcel holds {draw.choice(materials)} "
        f"and weighs {number + 20} grams.",
    ]
    return [f"{praise} {material} {product}".title(), " ".join(sentences)], product


def listings(count, start=0):
    return [listing(number)[0] for number in range(start, start + count)]
