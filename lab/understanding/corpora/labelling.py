"""Finds known phrases in a corpus's sentence, and the labels that its wording settles or puts in doubt."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache

from lab.understanding.examples import Mark
from lab.understanding.written import TRAIT, fillers
from language.understanding.encoder.pieces import find_words, plain
from language.understanding.encoder.scheme import LABELS, Mode, Tag
from language.understanding.lexicon.english import phrases
from ontology.acts import DONTCARE, ActKind

LONGEST_PHRASE = 7
SEARCHED = (Tag.PRICE, Tag.AREA, Tag.STARS, Tag.FOOD, Tag.TYPE, Tag.WISH)

Meaning = tuple[Tag, str]

_INFLECTION = {"en": r"(?<=\w{3})s$", "de": r"(?<=\w{3})(e[mnrs]?|s)$", "it": r"(?<=\w{3})h?[aeio]$"}
_DEFINITE = re.compile(r"\b(the|that|this|those|these|my|our|which|what|der|das|des|dem|il|del|quel) $", re.I)
# What English does with a phrase, by the words around it. "@" stands for the phrase.
_THAT = r"(the|my|our|that|this)"
_NEAR = rf"\b(near|(nearby|close by|around) {_THAT}|(near|clos|next|dist|far)\w* (to|of|from))( {_THAT})? @"
_PLACE_MODES = (
    (Mode.REFER, rf"\bsame\b[\w ,']{{0,40}} (as|of|that|where)( \w+){{0,3}} {_THAT}( \w+)? @"),
    (Mode.NEAR, _NEAR),
    (Mode.ASIDE, rf"\b{_THAT} @ (also )?(should|must|needs? to|has to|to (be|have|serve|include)|does ?n)"),
    (Mode.ASIDE, r"@,? (that is |it's |is )?(called|named)|(guest ?house|breakfast) (type (of )?|style )?@"),
    (Mode.ASIDE, r"(?<!in )\b(what|the|and) (type|kind|sort) of @ (is|it|that|this|and)"),
    (Mode.ASIDE, r"(?<!in )\b(the|what|,) @ type"),
    (Mode.DENY, r"\b(not|than|instead of) an? @"),
)
_MODES = {
    Tag.NAME: ((Mode.NEAR, _NEAR),),
    Tag.TYPE: (*_PLACE_MODES, (Mode.REFER, r"\b(of|does|is|about) (the|that|this) @(?! (called|named))")),
    Tag.PRICE: ((Mode.DENY, r"(\bnot|n't|nothing)( be)?( too| very| that| so| overly)? @"),),
    Tag.WISH: (
        (Mode.DONTCARE, r"(\bnot?|n't) (\w+ )?(need|care|matter|ha(ve|s) to|require|concern)( \w+){0,4} @"),
        (Mode.DONTCARE, r"@( \w+){0,3} (is|are|does) ?n.t (\w+ )?(important|necessary|need|matter|requir)"),
    ),
}  # fmt: skip
# No corpus of dialogues labels these, so they must not be learned as words that mean nothing.
_POINTERS = re.compile(
    r"\b(near ?by|(near|around|close to) (me|here)|close by|nearest|closest|both( of them)?"
    r"|(any|either|all|each|which) of (them|those|these)|the (first|second|last|other) one)\b",
    re.I,
)
_ENGLISH: dict[Meaning, str] = {
    (Tag.PRICE, "cheap"): "cheaply (priced|), cheaper (side|end|), inexpensively, less expensive",
    (Tag.PRICE, "moderate"): "moderately, moderate priced, reasonable, midrange, medium, fair prices, "
    "fairly priced, mid price",
    (Tag.PRICE, "expensive"): "expensively (priced|), high priced, costly, high end, pricier (side|)",
    (Tag.PRICE, "free"): "free (entry|entrance|admission), no (entry|entrance) fee",
    (Tag.AREA, "centre"): "central, centrally (located|), downtown, (city|town) center",
    **{(Tag.AREA, side): f"{side}ern, {side}side" for side in ("north", "south", "east", "west")},
    **{(Tag.STARS, str(n)): f"(rating|star) of {n}" for n in range(6)},
    (Tag.STARS, "0"): "(0|zero) star, rating of 0",
    (Tag.TYPE, "place to eat"): "(place|somewhere) to dine, to (eat|dine)",
    (Tag.TYPE, "place to stay"): "(somewhere|a house) to stay, room",
    (Tag.TYPE, "attraction"): "(place|somewhere) to (go|visit|see), (something|things) (fun|) to do",
    (Tag.TYPE, "sports centre"): "(multiple|mutliple|) sports",
    (Tag.TYPE, "swimming pool"): "swimmingpool, pool, swimming",
    (Tag.TYPE, "concert hall"): "concerthall",
    (Tag.TYPE, "boat"): "boat, boating",
    **{(Tag.TYPE, kind): kind for kind in ("architecture", "entertainment")},
    (Tag.WISH, "wifi"): "free (internet|wi-fi), internet (access|connection)",
    (Tag.WISH, "dogs"): "pet (friendly|- friendly), (allows|allow|welcomes) (pets|dogs), pets, dogs",
    (Tag.WISH, "children"): "(child|kid|kids|family) (-|) friendly, (good|suitable) for (kids|children)",
    (Tag.WISH, "alcohol"): "alcohol, alcoholic (drinks|beverages), liquor",
    (Tag.WISH, "laundry"): "laundry",
}

_FIELD_WORDS = {
    "area": "area|part of|side|location|where",
    "pricerange": "pric|cost|money|budget",
    "food": "food|cuisine|type|kind",
    "type": "type|kind",
    "stars": "star|rating",
}

# For each label, English wording that settles it, and wording that leaves it in doubt.
_WORDING = {
    "hello": (r"^(hi|hello|hey|howdy|good (morning|afternoon|evening))\b", r"greet|\bhi\b|hello"),
    "thankyou": (r"thank", r"apprec|helpful|thx|your help"),
    "bye": (r"bye\b|\b(that('s| is| will be| should be)|it's) (all|everything)\b(?! right)[^?]*$",
            r"\ball\b|everything|\bit\b.{0,12}$|have a|else|done|today|enough|for now|nothing"),
    "affirm": (r"^(yes|yeah|yep|yup)\b", r"sure|right|correct|please|ok|\byes|\bya|good|great|fine|perfect"),
    "negate": (r"^(no|nope)(,|\.|$| i | that| thank)", r"\bno\b|\bnot\b|nope|nah"),
    "ack": (r"^(ok|okay|great|perfect|(that )?sounds (good|great))[,.!]",
            r"ok|good|great|fine|perfect|right|work|nice|cool|excellent|wonderful|awesome|sure|will do"),
    "reqalts": (None, r"else|other|different|about|instead|try|alternat"),
    "also": (r"(i|we)('m| am|'d| would|'ll| will)? also (need|want|like|looking for)( to find)? (a|an|some)"
             r"( \w+){0,2} ?(restaurant|hotel|guest ?house|attraction|museum|place|where)",
             r"also|\btoo\b|as well|addition|another|\bnext\b|\bnow\b"),
    "reqmore": (None, r"more|info|detail|about"),
    "help": (None, r"(help|assist)( me)?\W*$|help (me )?(with )?(some|plan)"),
    "cancel": (None, r"never ?mind|forget|cancel"),
    "list": (None, r"list|options|\b(few|some|several)\b|choices|what are|(what|which) (\w+ ){0,2}\w+s\b"),
    "count": (None, r"how many(?! star)"),
    "recommend": (None, r"recommend|suggest|favou?rite|pick|choose|best|surprise"),
    "recommend=children": (None, r"kid|child|family"),
    "distance": (None, r"how (far|close|long)|distance"),
    "directions": (None, r"direct|get (to|there)|take me|route|way to|navigat"),
    "is_open": (None, r"\bopen|\bclosed?\b"),
    "edge=": (None, r"\bopen|\bclos(e|es|ing)\b"),
    "compare=cheap": (r"cheapest", r"cheaper|least|lowest|less"),
    "compare=expensive": (r"most expensive", r"more expensive|fanci"),
    "compare=near": (None, r"clos(er|est|et)|near(er|est)"),
    "compare=rating": (r"(highest|best|top)[ -](rat|review)",
                       r"best|nicest|high|better|review|rated|popular"),
    "browse=": (None, r"(what|which) (\w+ )?(kinds?|types?|sorts?|cuisines)|what is there"),
    "same=area": (r"same (\w+ )?(area|part|side|section|location|vicinity)|in that area|price range and area",
                  r"same|that area|the area"),
    "same=pricerange": (r"same (price|(area|part of town) and price)", r"same|that price"),
    "same=food": (None, r"same"),
    "request=phone": (r"phone|contact (number|info)|their number", r"number|contact|call"),
    "request=addr": (r"(?<!mail )(?<!web )add?ress", r"where|locat"),
    "request=postcode": (r"post(al)? ?code|\bzip\b", r"code"),
    "request=price": (r"(the|their|its|an|any) (entr\w+|admission) (fee|price|cost)",
                      r"fee|cost|much|price\b(?! r)|charge"),
    "request=hours": (r"what time does (?!.*train)[\w ']+ (open|close)\b|(are|me) (the|their|its) hours",
                      r"hours|what time|when|how late"),
    "request=pricerange": (r"(what's|what is|me|get|have) (the|their|its) price range",
                           r"(what|how|the|their|its) .{0,12}(pric|expensive|cost)"),
    "request=area": (r"(what|which) (area|part|side)[\w ]{0,12} (is (it|that|this)|it is|it's|are they)",
                     r"(what|which|the|their|its) (area|part)"),
    "request=type": (r"attraction type|(what|the) (type|kind) of (attraction|place) (is|it|that)",
                     r"(what|the|their|its) (\w+ )?(type|kind)"),
    "request=food": (None, r"(what|the|their|its) (\w+ )?(type|kind|cuisine|food)|menu"),
    "request=stars": (r"how many stars|(what's|what is|me|get|have) (the|their|its) star",
                      r"(many|the|their|its) (star|rating)|rated"),
    "request=name": (None, r"\bnames?\b"),
    "request=comment": (None, r"review|describe|like\?"),
    "request=website": (None, r"web"),
    "request=email": (None, r"mail"),
    "dontcare": (None,
                 r"care|matter|preference|\bany|mind|whatever|particular|picky|either|not (really|imp)"),
}  # fmt: skip


class Gazetteer:
    """The phrases of one language's fillers, whatever their inflection."""

    def __init__(self, language: str, more: Iterable[tuple[str, Meaning]] = ()) -> None:
        self._inflection = re.compile(_INFLECTION[language])
        self._meanings: dict[tuple[str, ...], list[Meaning]] = {}
        for phrase, meaning in (*more, *_known_phrases(language)):
            self._meanings.setdefault(self._stems(phrase), []).append(meaning)

    def find(self, text: str) -> Iterator[tuple[int, int, list[Meaning]]]:
        """The longest phrases, from left to right, each with its place in the text and its meanings."""
        words, stems, at = find_words(text), self._stems(text), 0
        while at < len(words):
            ends = range(min(at + LONGEST_PHRASE, len(words)), at, -1)
            if end := next((end for end in ends if stems[at:end] in self._meanings), 0):
                yield words[at].start, words[end - 1].end, self._meanings[stems[at:end]]
            at = end or at + 1

    def meaning(self, phrase: str, tag: Tag) -> str:
        return next((value for own, value in self._meanings.get(self._stems(phrase), ()) if own is tag), "")

    def marks(self, text: str, said: Mapping[Meaning, Mode | None], seeks: bool = True) -> list[Mark]:
        """Phrases that mean what the corpus says was `said`. Others are marked as unknown.

        The corpora do not label "a restaurant", so it is taken as said where the visitor `seeks` a place.
        """
        marks = []
        for start, end, meanings in self.find(text):
            meaning = next(filter(said.__contains__, meanings), None)
            tag, value = meaning or meanings[0]
            if mode := mode_by_wording(text, Mark(start, end, tag)):
                marks.append(Mark(start, end, tag, value, mode))
            elif meaning:
                marks.append(Mark(start, end, *meaning, said[meaning]))
            elif seeks and tag is Tag.TYPE and value in _PLAIN_KINDS:
                mode = None if _DEFINITE.search(text[:start]) else Mode.WANT
                marks.append(Mark(start, end, tag, value, mode))
            else:
                marks.append(Mark(start, end, None))
        return [*marks, *(Mark(*found.span(), None) for found in _POINTERS.finditer(text))]

    def _stems(self, text: str) -> tuple[str, ...]:
        return tuple(self._inflection.sub("", plain(word.text)) for word in find_words(text))


_PLAIN_KINDS = ("restaurant", "hotel", "guesthouse", "attraction", "place to eat", "place to stay")


@cache
def english() -> Gazetteer:
    return Gazetteer("en")


def capitalised(text: str) -> list[Mark]:
    """English words that may be names which the corpus does not label."""
    return [Mark(*found.span(), None) for found in re.finditer(r"(?<=[a-z] )[A-Z][\w']+", text)]


def mode_by_wording(text: str, mark: Mark) -> Mode | None:
    """The mode of a phrase, where an English sentence shows that it is not simply wanted."""
    gapped = f"{text[: mark.start]}@{text[mark.end :]}".lower()
    patterns = _MODES.get(mark.tag or Tag.NONE, ())
    return next((mode for mode, pattern in patterns if re.search(pattern, gapped)), None)


def indifference(field: str, text: str) -> str:
    """The label of an English sentence that leaves this field free. It names the field if the words do."""
    return f"{DONTCARE}={field}" if re.search(_FIELD_WORDS[field], text.lower()) else DONTCARE


def by_wording(text: str, settled: Collection[str] = ()) -> tuple[frozenset[str], frozenset[str]]:
    """The labels that hold of an English sentence, beside those `settled`, and those that may."""
    text, labels, doubted = text.lower(), set(settled), []
    for label, (sure, possible) in _WORDING.items():
        is_set_free = label.replace(ActKind.REQUEST, DONTCARE) in labels  # "I don't care what area it is in"
        if sure and re.search(sure, text) and not is_set_free:
            labels.add(label)
        elif re.search(possible, text):
            doubted.append(label)
    if DONTCARE in doubted:
        doubted += [f"{DONTCARE}={field}" for field, words in _FIELD_WORDS.items() if re.search(words, text)]
    families = tuple(label for label in doubted if label.endswith("="))
    unknown = {label for label in LABELS if label in doubted or label.startswith(families)}
    return frozenset(labels), frozenset(unknown - labels)


def _known_phrases(language: str) -> Iterator[tuple[str, Meaning]]:
    for tag in SEARCHED:
        for value, ways in fillers(language)[tag].items():
            for way in ways:
                yield re.sub(r"^(an?|im|in|nel|a) ", "", way), (tag, value)
    for value, ways in fillers(language)[TRAIT].items():
        yield from ((way, (Tag.WISH, value)) for way in ways)
    for meaning, listed in _ENGLISH.items() if language == "en" else ():
        for phrase in phrases(listed):
            yield phrase, meaning
