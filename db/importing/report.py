"""What an import took, merged, skipped and distrusted."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

Verdict = Literal["took", "merged", "skipped", "distrusted"]


class Report:
    def __init__(self) -> None:
        self.remarks: dict[str, list[str]] = defaultdict(list)  # by file
        self.rows: dict[tuple[str, Verdict, str], list[int]] = defaultdict(list)
        self.conclusions: list[str] = []

    def note(self, file: str, verdict: Verdict, reason: str, row: int) -> None:
        self.rows[file, verdict, reason].append(row)

    def count(self, verdict: Verdict) -> int:
        return sum(len(rows) for (_, given, _), rows in self.rows.items() if given == verdict)

    def lines(self, most_ranges: int | None = None) -> Iterator[str]:
        for file in dict.fromkeys([*self.remarks, *(file for file, _, _ in self.rows)]):
            yield file
            yield from (f"  {remark}" for remark in self.remarks[file])
            for (source, verdict, reason), rows in sorted(self.rows.items(), key=lambda n: n[0][1] != "took"):
                if source == file:
                    yield f"  {verdict} {len(rows):,} {reason}: {_ranges(rows, most_ranges)}"
        yield from self.conclusions


def _ranges(rows: list[int], most: int | None) -> str:
    runs = [[row for _, row in run] for _, run in groupby(enumerate(sorted(rows)), lambda at: at[1] - at[0])]
    shown = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else f"{run[0]}" for run in runs[:most])
    hidden = len(rows) - sum(map(len, runs[:most]))
    rest = f" and {hidden:,} more (--all-rows lists them)" if hidden else ""
    return f"{'rows' if rows[1:] else 'row'} {shown}{rest}"
