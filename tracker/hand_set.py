"""Parameters set by common sense. Learning starts from them."""

from tracker.parameters import SOURCES, Context, Habits, Hearing, Moves, Parameters, Trust


def _moves(new: float, repeat: float = 0.0, yes: float = 0.0, no: float = 0.0) -> Moves:
    return Moves(round(1 - new - repeat - yes - no, 6), new, repeat, yes, no)


_ASIDE = Habits(_moves(0.1), _moves(0.03, 0.08), _moves(0.03, 0.08))

_HABITS: dict[Context, Habits] = {
    "opening": Habits(_moves(0.4), _moves(0.1, 0.4), _moves(0.1, 0.4)),
    "asked": Habits(_moves(0.85), _moves(0.15, 0.7), _moves(0.15, 0.7)),
    "confirmed": Habits(
        _moves(0.35, yes=0.25, no=0.3), _moves(0.03, 0.15, 0.75, 0.01), _moves(0.08, 0.5, 0.02, 0.33)
    ),
    "implied": Habits(_moves(0.2, no=0.2), _moves(0.03, 0.05, no=0.01), _moves(0.05, 0.5, no=0.2)),
    "choice": Habits(_moves(0.85), _moves(0.1, 0.75), _moves(0.15, 0.7)),
    "failed": Habits(_moves(0.4), _moves(0.35, 0.2), _moves(0.2, 0.6)),
    "offered": Habits(_moves(0.1), _moves(0.04, 0.04), _moves(0.1, 0.5)),
    "other question": _ASIDE,
    "other failure": _ASIDE,
    "other offer": _ASIDE,
    "open": _ASIDE,
}

_HEARING: dict[Context, Hearing] = {
    **dict.fromkeys(_HABITS, Hearing(10.0, 10.0, 1.0)),
    "opening": Hearing(1.5, 1.5, 1.0),
    "asked": Hearing(0.5, 0.5, 1.0, missed=0.02, lost=0.1),
    "confirmed": Hearing(0.5, 0.5, 1.0, yes=0.5, no=0.5, missed=0.02, lost=0.1),
    "implied": Hearing(5.0, 5.0, 1.0, no=5.0),
    "choice": Hearing(0.5, 0.5, 1.0, missed=0.02, lost=0.1),
    "failed": Hearing(1.5, 1.5, 1.0, missed=0.02, lost=0.1),
}

_GAINS = dict.fromkeys(["null", "request", "reqalts", "bye", "early request", "passed over"], 1.0)

HAND_SET = Parameters(_HABITS, dict.fromkeys(SOURCES, Trust(_HEARING, _GAINS)))
