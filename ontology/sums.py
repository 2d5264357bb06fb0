"""Prices that are one sum of money."""

import re
from typing import NamedTuple

_SUM = re.compile(r"([£$€¥₺]?) ?([0-9]{1,6}(?:[.,][0-9]{1,2})?) ?([£$€¥₺]|[^\W\d]+)?")


class Sum(NamedTuple):
    amount: float
    unit: str  # as it is written, so only sums that are written alike are compared


def read_sum(price: str) -> Sum | None:
    """Of "£12" or "4,50 euros". None for any other text, such as "single 40" or "£5 to £9"."""
    if not (found := _SUM.fullmatch(price.strip())):
        return None
    return Sum(float(found[2].replace(",", ".")), found[1] + (found[3] or "").casefold())
