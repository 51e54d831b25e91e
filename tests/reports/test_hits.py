"""What the table and the sheet show of a hit."""

import io
from dataclasses import replace

import numpy as np
from scenes import scene

from lookalike import Region
from lookalike.reports.sheets import contact_sheet
from lookalike.reports.tables import hits_table


def test_weak_hits_moments_edits_and_regions_are_shown(indexed):
    [hit] = indexed.search(scene(2).rotate(180), k=1)
    good, weak = replace(hit, confidence=0.5), replace(hit, confidence=0.499, time=83.2)
    hits_table([good, weak]).write(text := io.StringIO())
    first, second = text.getvalue().splitlines()[2:]
    assert first.split()[0] == "50%" and "turned 180°" in first
    assert second.split()[:2] == ["weak", "49%"] and "2.png (at 1:23)" in second

    def picture(hit):
        sheet = contact_sheet([hit], lambda hit: indexed.preview(good), [], "")
        return np.asarray(sheet.crop((16, 77, 216, 227)), float)

    plain = picture(replace(good, region=None))
    assert picture(replace(weak, region=None)).mean() > plain.mean() + 30
    rows, columns, _ = np.nonzero(picture(replace(good, region=Region(160, 0, 80, 120))) != plain)
    assert np.allclose([columns.min(), columns.max(), rows.max()], [100, 150, 75], atol=4)
