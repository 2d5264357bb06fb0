"""Prices that hold just one sum of money, and so can be compared."""

import re
from typing import NamedTuple

_FIGURE = re.compile(r"(\D*)([0-9]{1,6}(?:[.,][0-9]{1,2})?)(\D*)")
_SIGN = re.compile("[£$€¥₺]")


class Unit(NamedTuple):
    """All that stands round a figure. Only sums of one unit are alike."""

    sign: str
    before: str
    after: str


class Sum(NamedTuple):
    amount: float
    unit: Unit

    @property
    def is_plain(self) -> bool:
        """As "£12" and "4,50 euros" are, and "single 40" and "£55 a night" are not."""
        return not self.unit.before and (not self.unit.after or self.unit.after.isalpha())


def read_sum(price: str) -> Sum | None:
    """None for a text with no figure or with several, such as "£5 to £9"."""
    if not (found := _FIGURE.fullmatch(price.casefold())):
        return None
    before, figure, after = (_SIGN.sub("", part).strip() for part in found.groups())
    return Sum(float(figure.replace(",", ".")), Unit("".join(_SIGN.findall(price)), before, after))
