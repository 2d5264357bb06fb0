"""What the encoder can say of a sentence and of its words. Training and serving share it."""

from enum import StrEnum

from ontology.acts import DONTCARE, ActKind
from ontology.arguments import Comparison


class Tag(StrEnum):
    """What a span of words stands for."""

    NONE = "none"
    TYPE = "type"
    FOOD = "food"
    PRICE = "price"
    AREA = "area"
    STARS = "stars"
    VALUE = "value"  # of any other slot
    NAME = "name"
    PLACE = "place"
    WISH = "wish"
    POSITION = "position"
    HERE = "here"
    DAY = "day"
    TIME = "time"


class Mode(StrEnum):
    """What the visitor does with a span."""

    WANT = "want"
    DENY = "deny"
    CONFIRM = "confirm"
    REFER = "refer"
    NEAR = "near"
    ALSO = "also"
    EITHER = "either"
    ASIDE = "aside"
    DONTCARE = "dontcare"


TAGS, MODES = tuple(Tag), tuple(Mode)
# The values of these tags share one space of meanings, so a town may have values that training never met.
OPEN_TAGS = frozenset({Tag.TYPE, Tag.FOOD, Tag.VALUE, Tag.WISH})
CLOCK = "clock"  # the value of a time that is given in hours and minutes

LANGUAGES = ("en", "de", "es", "fr", "it")  # those that the weights have learned, in their order
OTHER_LANGUAGE = "other"

SEARCH_FIELDS = ("pricerange", "food", "type", "area", "stars")
FIELDS = (
    *SEARCH_FIELDS,
    "phone",
    "addr",
    "postcode",
    "website",
    "email",
    "hours",
    "price",
    "name",
    "comment",
)
COURTESIES = (ActKind.HELLO, ActKind.THANKYOU, ActKind.ACK, ActKind.AFFIRM, ActKind.NEGATE)
ONE_THAT_DOES = f"{ActKind.REQALTS}=having"  # "find me one that does", after a question about a venue
# Labels of a whole sentence. Each is independent of the others.
LABELS: tuple[str, ...] = (
    *COURTESIES,
    *(ActKind.BYE, ActKind.REQALTS, ActKind.REQMORE, ActKind.REPEAT, ActKind.RESTART, ActKind.HELP),
    *(ActKind.CANCEL, ActKind.ASK, ActKind.OUT_OF_SCOPE, ActKind.HANDOVER, ActKind.EMERGENCY, ActKind.NULL),
    *(ActKind.LIST, ActKind.HOW_MANY, ActKind.DISTANCE, ActKind.DIRECTIONS, ActKind.IS_OPEN),
    *(ActKind.RECOMMEND, f"{ActKind.RECOMMEND}=children", "edge=opening", "edge=closing", DONTCARE),
    ONE_THAT_DOES,
    ActKind.ALSO,  # one more place, beside the one that was found
    *(f"{ActKind.COMPARE}={by}" for by in Comparison),
    *(f"{ActKind.REQUEST}={field}" for field in FIELDS),
    *(f"{kind}={field}" for kind in (DONTCARE, ActKind.SAME, ActKind.BROWSE) for field in SEARCH_FIELDS),
)

DIMENSIONS = 192  # of the vector of a sentence or a span
SHARPNESS = 30.0  # turns the cosine of two vectors into a logit

# The network gives one row for the sentence and one for each token. These are their columns.
LABEL_COLUMNS = slice(0, len(LABELS))
LANGUAGE_COLUMNS = slice(len(LABELS), len(LABELS) + len(LANGUAGES) + 1)
TAG_COLUMNS = slice(0, len(TAGS))
MODE_COLUMNS = slice(len(TAGS), len(TAGS) + len(MODES))
BEGIN_COLUMN = MODE_COLUMNS.stop
VECTOR_COLUMNS = slice(-DIMENSIONS, None)
