"""Sums of money in anyone's words, and the ceilings that visitors put on them."""

from language.answers.locales import CEILING, CURRENCIES
from ontology.schema import FREE
from ontology.sums import Sum, read_sum


def read_price(price: str) -> Sum | None:
    """Its one sum, with a sign for the name of a currency, so that "8 pounds" is like "£12"."""
    for sign, names in CURRENCIES.items():
        price = names.sub(sign, price)
    return read_sum(price)


def is_within(price: str, wish: str) -> bool:
    """Whether the wish is a ceiling such as "under £10", which the price meets: free, or a like sum."""
    found = CEILING.fullmatch(wish.casefold())
    if not (found and (ceiling := read_price(found["sum"]))):
        return False
    if price == FREE:
        return bool(ceiling.unit.sign)  # "under 5 minutes" is not about money
    charge = read_price(price)
    if not charge or charge.unit != ceiling.unit:
        return False
    return charge.amount < ceiling.amount if found["under"] else charge.amount <= ceiling.amount
