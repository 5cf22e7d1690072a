import re

import pytest

from helpers.display import bar_chart, with_progress


def test_a_chart_groups_the_runs_by_check():
    scores = {
        "old": {"tool": [False, True, False], "input": [False]},
        "new": {"tool": [True, True, False]},
    }
    chart = bar_chart("Title", scores)
    assert chart.text.splitlines() == [
        "Title",
        "tool",
        "  ■□□ old: 1 of 3",
        "  ■■□ new: 2 of 3",
        "input",
        "  □ old: 0 of 1",
        "   new: 0 of 0",
    ]
    without_tags = re.sub("<[^>]+>", "", chart.html)
    assert "toolold■□□1 of 3new■■□2 of 3" in without_tags


def test_labels_stay_text():
    html = bar_chart("<img>", {"<img>": {"<img>": [True]}}).html
    assert "<img>" not in html
    assert html.count("&lt;img&gt;") == 3


@pytest.mark.parametrize("items", ["abc", ""])
def test_the_bar_counts_only_finished_items(items, monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", shown.append)

    def state():
        bar, caption = shown[0].widget.children[-1].children
        return bar.value, caption.value

    during = [(item, state()[0]) for item in with_progress(items, "Asking")]
    assert during == [(item, done) for done, item in enumerate(items)]
    assert state() == (len(items), f"Asking: {len(items)} of {len(items)} done")
