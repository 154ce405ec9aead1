"""Dressing a kid by its name alone, so that the kids of a host's deck have pictures too."""

import re
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

CLOTHS = 6
SKINS = 4

# Each costume is a symbol in art.html, with the words of a name that call for it.
COSTUMES = {
    "sheet": "bedsheet impostor phantom",
    "vampire": "vampire dracula bat",
    "witch": "witch wizard fortune storyteller scarecrow",
    "pumpkin": "pumpkin potato apple grapes bean banana ball",
    "mummy": "mummy zombie",
    "pirate": "pirate",
    "crown": "queen king prince princess fairy jackpot",
    "cat": "cat kitten pup puppy dog wolf raccoon",
    "bear": "bear teddy mole mouse donkey",
    "horns": "dragon dinosaur devil monster unicorn volcano",
    "bird": "hen magpie parrot owl duck",
    "frog": "frog crab octopus slime jellyfish whale",
    "bug": "bee butterfly spider alien",
    "box": "robot machine lorry vault train door cleaner domino lighthouse knight magnet light",
    "cap": "postie inspector warden coach monitor collector hunter dealer catapult",
    "topper": "magician ringmaster sweep judge waiter cowboy matador piper",
    "glasses": "scientist teacher grandma dentist archaeologist glass",
    "nightcap": "santa snowman sleepwalker crybaby elf hood",
    "party": "party clown cheerleader birthday",
    "mask": "hero bandit ninja",
}
# These claim to be nothing in particular, so they suit any other name.
_PLAIN = ("party", "mask", "cap", "nightcap", "glasses")


class Looks(NamedTuple):
    costume: str
    cloth: int
    skin: int


@lru_cache(maxsize=1024)
def looks(name: str) -> Looks:
    words = set(re.findall(r"\w+", name.lower()))
    costume, cloth, skin, *_ = sha256(name.encode()).digest()
    fitting = (known for known, cues in COSTUMES.items() if words.intersection(cues.split()))
    return Looks(next(fitting, _PLAIN[costume % len(_PLAIN)]), cloth % CLOTHS, skin % SKINS)
