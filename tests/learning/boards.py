"""Made-up posts on boards whose words have nothing in common."""

import random

BOARDS = {
    "bread": "sourdough yeast oven flour crust loaf dough baguette",
    "bicycle": "brake tyre saddle helmet pedal chain spoke handlebar",
    "telescope": "comet galaxy planet eclipse nebula lens meteor orbit",
    "garden": "compost tomato greenhouse seedling hedge orchard spade lawn",
    "violin": "bow string rosin concerto orchestra sonata melody tuner",
    "bateau": "voile ancre coque marin quai gouvernail phare vague",
    "fromage": "lait vache chèvre crème beurre ferme brebis moule",
}
ENGLISH, FRENCH = list(BOARDS)[:4], list(BOARDS)[5:]


def post(board, number):
    """Returns a title and a text. The board's name is in most titles."""
    words = random.Random(f"{board}{number}").sample(BOARDS[board].split(), 6)
    if board in FRENCH:
        text = "Nous avons un {1} et un {2}. Il y a un {3} dans le {4}, mais pas dans le {5}."
        return [f"Le {board} et le {words[0]}", text.format(*words)]
    text = "We have the {1} and the {2}. There is the {3} in the {4}, but not in the {5}."
    return [f"The {board if number % 4 else words[1]} and the {words[0]}", text.format(*words)]


def posts(boards=ENGLISH, each=25, start=0):
    return [post(board, number) for number in range(start, start + each) for board in boards]
