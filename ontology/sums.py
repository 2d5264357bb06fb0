"""Prices that are one sum of money."""

import re
from typing import NamedTuple

from ontology.schema import FREE

_SUM = re.compile(r"([£$€¥₺]?) ?([0-9]{1,6}(?:[.,][0-9]{1,2})?) ?([£$€¥₺]|[^\W\d]+)?")
_UNITS = {
    "£": "pounds?|gbp|pfund|libras?|livres?|sterlin[ae]",
    "€": "euros?|eur",
    "$": "dollars?|d[oó]lar(?:es)?|dollar[oi]",
}
_CEILING = re.compile(
    r"(?:(?:for|für|por|pour|per|a|à) )?"
    r"(?:(under|below|less than|unter|weniger als|menos de|moins de|meno di|sotto i)"
    r"|up to|at most|no more than|max(?:imum)?"
    r"|bis(?: zu)?|höchstens|hasta|jusqu'à|fino a|(?:al )?massimo) (.+)"
)


class Sum(NamedTuple):
    amount: float
    unit: str  # its sign if it has one, or else as it is written


def read_sum(price: str) -> Sum | None:
    """Of "£12" or "4,50 euros". None for any other text, such as "single 40" or "£5 to £9"."""
    if not (found := _SUM.fullmatch(price.strip())):
        return None
    unit = found[1] + (found[3] or "").casefold()
    sign = next((sign for sign, words in _UNITS.items() if re.fullmatch(words, unit)), unit)
    return Sum(float(found[2].replace(",", ".")), sign)


def is_within(price: str, wish: str) -> bool:
    """Whether the wish is a ceiling such as "under £10", which the price meets: free, or a like sum."""
    if not ((found := _CEILING.fullmatch(wish.casefold())) and (ceiling := read_sum(found[2]))):
        return False
    charge = Sum(0, ceiling.unit) if price == FREE else read_sum(price)
    if not charge or charge.unit != ceiling.unit:
        return False
    return charge.amount < ceiling.amount if found[1] else charge.amount <= ceiling.amount
