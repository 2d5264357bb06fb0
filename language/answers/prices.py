"""Sums of money in anyone's words, and the ceilings that visitors put on them."""

import re
from functools import lru_cache
from typing import NamedTuple

from language.answers.locales import CEILING, CURRENCIES, THROUGH
from ontology.schema import FREE
from ontology.sums import Unit, read_sum

_FIGURE, _SIGN = r"[0-9]+(?:[.,][0-9]{1,2})?", rf"\s?[{''.join(CURRENCIES)}]?\s?"
_UPPER_END = re.compile(rf"(?<=[0-9])(?P<sign>{_SIGN})(?:[-–]|{THROUGH.pattern}){_SIGN}(?P<high>{_FIGURE})")


class Charge(NamedTuple):
    """One sum, or a range of them."""

    low: float
    high: float
    unit: Unit

    def is_like(self, other: "Charge") -> bool:
        """Whether they can be compared. "€80" is like "€60 a night", but that is not like "€9 an hour"."""
        own, its = self.unit, other.unit
        return own == its or bool(own.sign and own[:2] == its[:2] and not (own.after and its.after))


@lru_cache(maxsize=4096)
def read_price(price: str) -> Charge | None:
    """With a sign for the name of a currency, so that "8 pounds" is like "£12". None for several sums."""
    for sign, names in CURRENCIES.items():
        price = names.sub(sign, price)
    if end := _UPPER_END.search(price):
        price = price[: end.start()] + end["sign"] + price[end.end() :]
    if not (low := read_sum(price)):
        return None
    high = float(end["high"].replace(",", ".")) if end else low.amount
    unit = low.unit._replace(sign="".join(dict.fromkeys(low.unit.sign)))
    return Charge(low.amount, high, unit) if high >= low.amount else None


class Ceiling(NamedTuple):
    """A wish such as "under £10". A range that lies across it neither meets nor breaks it."""

    most: Charge
    is_strict: bool

    def is_met_by(self, price: str) -> bool:
        if price == FREE:
            return bool(self.most.unit.sign)  # "under 5 minutes" is not about money
        charge = read_price(price)
        return bool(charge and charge.is_like(self.most) and self._allows(charge.high))

    def is_broken_by(self, price: str) -> bool:
        charge = read_price(price)
        return bool(charge and charge.is_like(self.most) and not self._allows(charge.low))

    def _allows(self, amount: float) -> bool:
        return amount < self.most.high if self.is_strict else amount <= self.most.high


@lru_cache(maxsize=256)
def read_ceiling(wish: str) -> Ceiling | None:
    found = CEILING.fullmatch(wish.casefold())
    return Ceiling(most, bool(found["under"])) if found and (most := read_price(found["sum"])) else None
