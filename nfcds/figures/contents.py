"""A report, worked out once for all of its outputs."""

import re
from dataclasses import replace
from functools import cached_property

from nfcds.figures import charts, image_charts
from nfcds.figures.figure import Figure
from nfcds.figures.headline import headline_figure
from nfcds.figures.model import Answer, Report
from nfcds.figures.standings import Standings, listed
from nfcds.figures.sweep_charts import study_figures

MOST_CHOSEN = 6  # rows that the viewer opens with


class Contents:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.standings = [Standings(group, report.scores) for group in report.groups]

    @cached_property
    def answer(self) -> Answer:
        """Without claims or winners, it is which rows are best."""
        if self.report.answer:
            return self.report.answer
        if self.lead or len(self.standings) == 1:
            return Answer("" if self.lead else self.standings[0].summary())
        places: dict[tuple[str, str], list[str]] = {}
        for i, group in enumerate(self.report.groups):
            for winner in self.winners(i):
                places.setdefault(winner, []).append(group.name)
        told = [
            f"{label} has the best {title} in "
            + ("every setting" if len(names) == len(self.standings) else listed(names))
            for (label, title), names in places.items()
        ]
        return Answer("; ".join(told) + "." * bool(told))

    @cached_property
    def headline(self) -> Figure:
        return headline_figure(self.report, self.standings)

    @property
    def lead(self) -> Figure | None:
        """A figure of pictures is an experiment's answer, so the page opens on it."""
        pictured = any(row.takes for group in self.report.groups for row in group.rows)
        return self.headline if self.report.figure != "scores" and pictured else None

    @cached_property
    def charts(self) -> list[list[Figure]]:
        """Per group."""
        return [
            study_figures(one, search)
            if (search := one.group.search)
            else charts.comparison_figures(one)
            for one in self.standings
        ]

    @cached_property
    def viewer_charts(self) -> list[list[Figure]]:
        """Per group, those that follow the viewer's image and rows."""
        return [self._viewer_charts(one) for one in self.standings]

    def gallery(self) -> Figure:
        """The first images of the first group, as each row restores them."""
        one = self.standings[0]
        counts = (len(take.pictures["result"].files) for row in one.rows for take in row.takes)
        return headline_figure(
            replace(self.report, figure="methods"), [one] * min(max(counts, default=0), 4)
        )

    def winners(self, group: int) -> list[tuple[str, str]]:
        """The rows that are best in the first score, each with that score's title."""
        one = self.standings[group]
        return [(one.rows[i].label, s.title) for s in one.scores[:1] for i in one.best[s.name]]

    def chosen(self, one: Standings) -> list[int]:
        """The rows that the viewer opens with."""
        search = one.group.search
        count = len({*search.references, search.winner}) if search else MOST_CHOSEN
        return sorted([i for i in one.leading if one.rows[i].takes][: min(count, MOST_CHOSEN)])

    def place(self, group: int, figure: Figure) -> str:
        """Of a chart's vector file."""
        several = len(self.standings) > 1
        parts = [f"{group + 1}_{self.report.groups[group].name}"] * several + [figure.name]
        plain = (re.sub(r"[^A-Za-z0-9=.+-]+", "_", part)[:60].strip("._") for part in parts)
        return f"figures/{'/'.join(plain)}.pdf"

    def figures(self) -> dict[str, Figure]:
        """Every chart that has something to show, by `place`."""
        return {
            self.place(i, figure): figure
            for i, (first, more) in enumerate(zip(self.charts, self.viewer_charts, strict=True))
            for figure in (*first, *more)
            if any(figure.datasets.values())
        }

    def _viewer_charts(self, one: Standings) -> list[Figure]:
        takes, chosen = [take for row in one.rows for take in row.takes], self.chosen(one)
        found = [image_charts.per_image(one, chosen)] if one.scores and takes else []
        if any(len(take.spectra) for take in takes):
            found.append(image_charts.spectrum(one.group, chosen))
        if any(take.traces for take in takes):
            found.append(image_charts.bands(one.group, chosen))
        return found
