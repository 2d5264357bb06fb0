"""The sentences about how far away a venue is."""

import re
from collections.abc import Iterator

from language.generation.labels import Labels
from language.generation.subjects import Naming, Subject
from language.generation.templates import Templates
from language.generation.times import Times

BESIDE = 15  # metres, under which no distance is given

_AMOUNT = re.compile(r"[0-9]{1,9}(\.[0-9]+)?")


class RouteWording:
    def __init__(self, templates: Templates, labels: Labels, times: Times) -> None:
        self._templates, self._labels, self._times = templates, labels, times
        self._naming = Naming(templates)

    def sentences(self, subject: Subject, route: dict[str, str]) -> Iterator[str]:
        """For the arguments of a `route` act."""
        if route.keys() - {"spread", "radius"}:
            yield from self._way(subject, route)
        if _AMOUNT.fullmatch(radius := route.get("radius", "")):
            yield self._templates.say("route", "radius", distance=self._times.distance(float(radius)))
        if place := route.get("spread"):
            yield self._templates.say("route", "spread", place=self._labels.name(place))

    def _way(self, subject: Subject, route: dict[str, str]) -> Iterator[str]:
        say = self._templates.say
        if place := route.get("destination"):
            subject = Subject(self._labels.name(place), None, subject.notes)
        if not _AMOUNT.fullmatch(route.get("metres", "")):
            unknown = route.get("unknown")
            case = f"no_{unknown}" if unknown in ("origin", "positions") else "no_destination"
            is_unspoken = (
                case == "no_origin" and not subject.is_named and subject.name != say("it", "unnamed")
            )
            yield say("route", case, name=self._naming.called(subject))
            if is_unspoken:
                subject.is_named = True
                yield say("route", "no_distance", name=self._naming.called(subject))
            return
        metres, direction = float(route["metres"]), route.get("direction", "")
        yield self._naming.about(
            subject,
            "route",
            "beside" if metres < BESIDE else "heading" if direction else "",
            distance=self._times.distance(metres),
            direction=say("direction", direction),
            origin=self._labels.landmark(route.get("origin", "here")),
            walk=say("route", "walk", duration=self._times.duration(float(route["minutes"])))
            if _AMOUNT.fullmatch(route.get("minutes", ""))
            else "",
        )
        if route.get("far") == "true":
            yield say("route", "far")
