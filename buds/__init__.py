"""The front door: the command, and the few names that Python users import."""

from typing import TYPE_CHECKING, Any

from ontology.errors import BudsError

if TYPE_CHECKING:
    from buds.conversation import Conversation, open_guide

__all__ = ["BudsError", "Conversation", "open_guide"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `buds --help` does not load the whole system."""
    if name not in __all__:
        raise AttributeError(f"module 'buds' has no attribute {name!r}")
    from buds import conversation

    return getattr(conversation, name)
