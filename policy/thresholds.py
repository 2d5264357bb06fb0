"""Every probability, count and distance at which the skills and the action mask change their behaviour."""

from datetime import timedelta
from typing import NamedTuple

# Beliefs.
LIKELY = 0.5  # a goal, request or act above this is acted on
NAME_ON_A_BAD_LINE = 0.75  # where stray names are common
INDIFFERENT = 0.8  # a visitor who is this surely indifferent is not asked again
SETTLED_KIND = 0.9  # on a bad line, below this another kind of place is a correction, not a new errand
WORTH_ANSWERING = 0.15  # a needless answer costs a few words; a missing one costs a turn
WORTH_MENTIONING = 0.05  # a half-heard value shapes the offer, and its slot is spoken
BETTER_FIT = 0.15  # by which another venue must beat the one on offer

# The front-end's own scores, which count where a mistake is final.
UNDERSTOOD = 0.2  # below this in all, the visitor is asked to repeat
ASKS_MORE = 0.25  # a question that may go beyond its acts gets the fact, with no yes or no
RESTARTING = 0.6
SURE = 0.75  # enough to hang up, or to change errand
PLAIN = 0.9  # enough to take an unexpected turn at its word
NOISY = 0.1  # a line with more doubt than this is bad

# Questions.
ENOUGH_SLOTS = 3  # answered or asked about, before a first offer
FEW_VENUES = 3  # need no further question
TRIES_ON_A_BAD_LINE = 3  # questions about one slot; on a good line, one
FEW_SLOTS = 2  # unsettled, are asked about outright
MOST_INVITATIONS = 3  # to state any other wishes, in one errand
MOST_EXAMPLES = 3  # slots named when the visitor is asked for any other wishes
BRANCH_QUESTIONS = 2  # about one slot, to tell venues of one name apart
WELL_FILLED = 0.5  # the share of venues that must fill a slot before it is worth a question
LONG_LIST = 30  # local names, from which a stranger cannot be asked to pick
DECLINED_BEFORE_ASKING = 2  # venues turned down on a bad line, after which a lost wish is looked for
LONGEST_ELLIPSIS = 5  # words, in a turn such as "and on Monday?" that asks the last question again
MOST_CUTS = 3  # between sentences, and between clauses, at which a turn is tried as two
MOST_SILENCES = 3  # running, at which the guide hangs up
NOISE_TURNS = 4  # over which the noise of the line is averaged

# Offers.
MOST_SEARCHES = 12  # for a venue that also meets half-heard values
LONGEST_UNASKED = 200  # characters of a description
MOST_DETAILS = 2  # fields given for "tell me more"
MOST_RECITED = 4  # fields that nobody has mentioned, on a bad line
MOST_DECLINED = 8  # venues remembered as turned down
MOST_ERRANDS = 8  # remembered
MOST_WISHES = 4  # remembered for an errand
WISH_IN_A_NAME = 0.5  # what a wish counts for if only the venue's name suggests it
MOST_READ = 1000  # venues in whose descriptions and answers a wish is looked for
MOST_COMPARED = 40  # of those that meet one of several wishes, for one that meets more
MOST_NAMES_TRIED = 50  # that have the words of an unknown name in them
LONGEST_MINOR_WORD = 3  # letters, in a word of a name that a visitor may leave out
SAME_KIND = 0.4  # the likeness from which a word is the one that was read as a kind of place
MOST_LISTED = 3  # venues read aloud
MOST_OPTIONS = 6  # values read aloud


class Bar(NamedTuple):
    """What a stored question must reach."""

    p: float  # the matcher's probability that it is the one asked
    cosine: float = 0.0  # below which it is not even weighed
    share: float = 0.0  # of the visitor's words, that it or its answer holds
    meaning: float = -1.0  # the cosine of the encoder's vectors


# Stored answers.
FOR_A_QUESTION = Bar(0.5, cosine=0.3)  # that has no other answer
FOR_A_REQUEST = Bar(0.75, cosine=0.55, share=0.6, meaning=0.5)  # or whatever else is not a search
FOR_A_SEARCH = Bar(0.8, cosine=0.7, share=0.85, meaning=0.8)  # which the decoder may have mistaken
SUGGESTING = Bar(0.1, share=0.55)  # with "Do you mean…?"
CLEARLY_THE_TOWNS = 0.3  # by which the town's answer must beat the venue's
SHORTEST_QUESTION = 3  # words, in a turn that has another reading
SAME_NAME = 75  # the similarity, of 100, at which an unknown name is the venue's, misheard

# Times.
MEAL_GRACE = timedelta(hours=2)  # for which "lunch" is still today's, once its usual times have passed
STILL_LATER = timedelta(minutes=90)  # than "late": those that are open even then come first

# Distances, in metres.
FAR = 2000
MUCH_NEARER = 3  # times, for a pub to do for a bar that is not close by, or a bar for a pub
SAME_SIGHT = 5000  # across which sights of one name count as one
OUT_OF_REACH = 50_000  # past which a venue is not listed beside nearer ones
OUT_OF_TOWN = 8000  # from the middle of a locality, past which a venue of it is said to be so far
OUTLYING = 3  # times as far out as most of a town's venues, past which one is in no part of it
LONGEST_WALK = 4000
WALKED_IN_A_MINUTE = 60  # along a straight line, allowing for the streets
SAME_PLACE = 1000  # from the middle of a locality, within which a venue that names none might be in it
SAME_DISTRICT = 15_000  # the same, for one that has the locality's name in another of its places
