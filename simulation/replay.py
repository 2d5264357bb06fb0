"""Rated calls as episodes for GP-SARSA, under the reward that simulated calls get."""

from db.sessions import StoredCall
from dialogue.manager import Manager
from dialogue.state import State
from ontology.acts import ActKind, Acts
from policy.actions import INVITE, OFFER, Action, ActionKind
from policy.choosers.gp.model import GpChooser
from policy.choosers.gp.sarsa import Episode
from simulation.calls import MOST_TURNS
from simulation.judge import SUCCESS_REWARD

_OFFERING = (ActKind.OFFER, ActKind.CANTHELP, ActKind.CANTHELP_EXCLUDING, ActKind.INFORM)
_ASKING: dict[str, ActionKind] = {
    ActKind.REQUEST: ActionKind.REQUEST,
    ActKind.EXPLICIT_CONFIRM: ActionKind.CONFIRM,
    ActKind.SELECT: ActionKind.SELECT,
    ActKind.REPEAT: ActionKind.REPEAT,
}


def episode_of(call: StoredCall, manager: Manager, chooser: GpChooser) -> Episode:
    """The choices that were made before the verdict, by whichever policy, as `chooser` describes them.

    A call counts for `MOST_TURNS` at most, so that no caller weighs much more than another.
    """
    turns = [turn for turn in call.turns[: MOST_TURNS + 1] if turn.at <= (call.session.rated or 0)]
    states = [State.decode(turn.state) for turn in turns]
    exchanges = [turn.exchange for turn in turns[1:]]
    # A front-end may have said something else in place of a reply. The next turn tells.
    answers = [exchange.system for exchange in exchanges[1:]] + [state.said.acts for state in states[-1:]]
    choices = []
    for state, after, exchange, answer in zip(states, states[1:], exchanges, answers, strict=False):
        if exchange.system != state.said.acts:
            state = manager.having_said(state, exchange.system)
        step = manager.step(state, exchange.hypotheses, exchange.source, after.now, after.is_clear)
        if step.state.said.chosen and not exchange.unknown:
            actions, rows = chooser.options(step.situation)
            if (taken := _taken(actions, answer)) is not None:
                choices.append((step.situation.line.turns, rows[taken]))
    return Episode(choices, SUCCESS_REWARD * bool(call.session.success), len(exchanges))


def _taken(actions: list[Action], answer: Acts) -> int | None:
    """Which of the actions these acts stand for, if any."""
    asked = [Action(_ASKING[kind], slot) for kind, slot, _ in answer if kind in _ASKING]
    asked += [INVITE for kind, slot, _ in answer if kind == ActKind.REQMORE and slot]
    taken = [OFFER] if any(act.kind in _OFFERING for act in answer) else asked[-1:]
    return next((at for at, action in enumerate(actions) if action._replace(implied="") in taken), None)
