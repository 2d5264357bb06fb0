"""The sentences about when a venue is open."""

from collections.abc import Iterator

from language.generation import speech
from language.generation.labels import Labels
from language.generation.subjects import Naming, Subject, as_sentence
from language.generation.templates import Field, Templates
from language.generation.times import Times
from ontology.arguments import EDGE, TIME, TODAY
from ontology.hours import ALL_DAY, Span, parse_hours


class OpeningWording:
    def __init__(self, templates: Templates, labels: Labels, times: Times) -> None:
        self._templates, self._labels, self._times = templates, labels, times
        self._locale, self._ontology = templates.locale, templates.ontology
        self._naming = Naming(templates)

    def timetable(self, subject: Subject, slot: str, text: str) -> Iterator[str]:
        """The stored hours in words, or quoted if they cannot be read."""
        hours = parse_hours(text, kinds=self._naming.kinds(subject))
        if not (timetable := hours and self._times.timetable(hours)):
            if not (version := self._naming.version(subject, slot)):
                yield from self._naming.apology(subject.notes, self._ontology.language)
            text = as_sentence(version or text)
            subject.notes.spelt_out.append((speech.PROSE, text.rstrip(".")))
            template = self._templates.find("hours", "quoted", shape="named" if subject.is_named else "")
            subject.is_named = True
            yield template.fill({"name": self._naming.called(subject), "text": text})
            return
        if timetable.opens:
            template = self._naming.fact_template(subject, slot, "", "")
            fields: dict[str, Field] = {"value": timetable.opens, "label": self._labels.slot(slot)}
            yield template.fill(self._naming.named(subject, template) | fields)
        if timetable.closed:
            yield self._naming.about(subject, "opening", "closed", when=timetable.closed)
        for when, comment in timetable.notes:
            yield self._templates.say(
                "hours",
                "note" if comment else "unknown",
                name=self._naming.called(subject),
                when=when,
                text=as_sentence(comment),
            )

    def on_days(self, subject: Subject, days: list[str], opening: dict[str, str]) -> Iterator[str]:
        """For the arguments of an `opening` act that these days share."""
        times, get = self._times, opening.get
        when = self._locale.listed(self._locale.merged([times.when(day, get(TIME, "")) for day in days]))
        spans = [Span(period[:5], period[6:]) for period in get("periods", "").split()]
        if (
            len(spans) == 1
            and get(EDGE) in ("opening", "closing")
            and spans[0][:2] not in (ALL_DAY[:2], ("00:00", "00:00"))
        ):
            edge = spans[0].start if opening[EDGE] == "opening" else spans[0].end
            case = "until" if "00:00" < edge < spans[0].start else opening[EDGE]  # not "at 1 am today"
            yield self._naming.about(subject, "opening", case, when=when, time=times.clock(edge))
        elif spans:
            yield self._naming.about(subject, "opening", "periods", when=when, times=times.spans(spans))
        elif get("state") == "unknown":
            subject.is_named = True
            yield self._templates.say("hours", "unknown", name=self._naming.called(subject), when=when)
        elif get("state") == "open":
            until = times.clock(get("until", ""))
            yield self._naming.about(subject, "opening", "until" if until else "open", when=when, time=until)
        else:
            yield self._naming.about(subject, "opening", "closed", when=when)
        if get("next_day") == TODAY:  # it may not have been open yet, so not "again"
            at = times.clock(get("next_time", ""))
            yield self._naming.about(subject, "opening", "opening", when=times.when(TODAY), time=at)
        elif again := times.when(get("next_day", ""), get("next_time", "")):
            yield self._naming.about(subject, "opening", "again", when=again)
