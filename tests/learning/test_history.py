"""The history of a vocabulary, and the edits that are refused. None of this needs a server."""

import json

import pytest

from enricher import UsageError
from enricher.keys.vocabulary import history, intent
from enricher.keys.vocabulary.edits import Edit, Entry, joined
from enricher.keys.vocabulary.history import History, StaleEditError
from enricher.options import Vocabulary


def merge(phrase, into):
    return Entry("merge", phrase, into)


def block(phrase):
    return Entry("block", phrase)


class Editor:
    """A vocabulary with its history, which goes through JSON after each edit."""

    def __init__(self, *added):
        self.vocabulary, self.history = Vocabulary(), History()
        for each in added:
            self.make(Edit((each,)))

    @property
    def written(self):
        return self.history.as_written(self.vocabulary)

    def make(self, edit, undoes=()):
        after = edit.over(self.written)
        stored = json.dumps(self.history.with_edit(self.written, after, undoes).to_json())
        self.vocabulary, self.history = joined(after), History.from_json(json.loads(stored))
        return {key: set(phrases) for key, phrases in self.vocabulary.synonyms.items()}

    def undo(self, number):
        return self.make(self.history.undoing(number, self.written), [number])


def test_a_chain_of_merges_parts_at_the_link_that_is_removed():
    chain = merge("a", "B"), merge("b", "c"), merge("c", "d")
    assert Editor(*chain).vocabulary.synonyms == {"d": ("a", "b", "c")}
    assert Editor(*chain).make(Edit(removed=(merge("b", "d"),))) == {"B": {"a"}, "d": {"c"}}
    assert Editor(*chain).undo(3) == {"c": {"a", "b"}}
    assert Editor(*chain).undo(1) == {"d": {"b", "c"}}
    at_once = Editor()
    at_once.make(Edit(chain))
    assert at_once.make(Edit(removed=(merge("c", "d"),))) == {"c": {"a", "b"}}


def test_a_merge_that_would_close_a_circle_turns_the_chain_round():
    editor = Editor(merge("a", "b"), merge("b", "c"))
    assert editor.make(Edit((merge("c", "a"),))) == {"a": {"b", "c"}}
    assert editor.undo(3) == {"c": {"a", "b"}}


def test_any_edit_is_taken_back_and_later_ones_stay():
    editor = Editor(Entry("label", "film", "One"), block("tax"), Entry("label", "film", "Two"))
    with pytest.raises(StaleEditError, match="Later edits have replaced"):
        editor.undo(1)
    editor.undo(2)
    assert editor.vocabulary == Vocabulary(labels={"film": "Two"})
    with pytest.raises(StaleEditError, match="already"):
        editor.undo(2)
    editor.undo(3)
    editor.undo(4)
    assert editor.vocabulary == Vocabulary(["tax"], labels={"film": "One"})
    assert editor.history.undone == {3, 4}
    with pytest.raises(UsageError, match="no edit 99"):
        editor.undo(99)


def test_only_an_edit_of_the_same_phrase_is_a_conflict():
    saved = Editor(block("tax"), merge("movie", "film")).history
    for harmless in (merge("flick", "film"), Entry("label", "film", "Films"), block("tax")):
        saved.check_unchanged(Edit((harmless,)), 1)
    for clashing in (merge("Movie", "cinema"), block("film"), merge("film", "movie")):
        with pytest.raises(StaleEditError, match="edit 2 added “merge movie → film”"):
            saved.check_unchanged(Edit((clashing,)), 1)
        saved.check_unchanged(Edit((clashing,)), 2)


def test_undoing_a_removal_leaves_a_later_merge_the_other_way_round():
    editor = Editor(merge("a", "b"))
    editor.make(Edit(removed=(merge("a", "b"),)))
    editor.make(Edit((merge("b", "a"),)))
    with pytest.raises(StaleEditError, match="Later edits have replaced"):
        editor.undo(2)


def test_a_phrase_or_a_label_in_another_number_is_the_one_that_is_listed():
    listed = [merge("worker bee", "hive"), Entry("label", "honey bee", "Apis insects")]
    typed = (
        merge("worker bees", "Apis insect"),
        Entry("label", "honey bees", "Two"),
        merge("wasps", "hives"),
    )
    assert intent.as_listed(Edit(typed), listed, ["en"]).added == (
        merge("worker bee", "Apis insects"),
        Entry("label", "honey bee", "Two"),
        merge("wasps", "hives"),
    )


def test_the_history_and_the_dismissals_are_bounded():
    saved = History()
    for number in range(history.MOST_EDITS + 5):
        saved = saved.with_edit([], [block(f"word {number}")])
    assert [each.number for each in saved.edits] == list(range(6, history.MOST_EDITS + 6))
    with pytest.raises(StaleEditError, match="has changed meanwhile"):
        saved.check_unchanged(Edit((block("word 0"),)), 0)
    many = [block(f"word {number}") for number in range(25_000)]
    saved = saved.with_edit([], many).with_edit(many, []).with_dismissed(many[:6000], [])
    assert len(saved.edits) == 1 and saved.dismissed == tuple(many[1000:6000])


@pytest.mark.parametrize(
    ("earlier", "added", "reason"),
    [
        (block("movie"), merge("movie", "film"), "'movie' is blocked, so merging it would block"),
        (block("Movies"), merge("movie", "film"), "remove the block of 'Movies'"),
        (block("U.S."), merge("united states", "america"), "would block 'america' too"),
        (block("film"), merge("movie", "films"), "'films' is blocked"),
        (block("* film"), merge("movie", "feature film"), "'feature film' is blocked"),
        (merge("movie", "film"), block("movies"), "'movie' is merged into 'film'"),
        (merge("movie", "film"), block("film"), None),
        (block("movie star"), merge("movie", "film"), None),
    ],
)
def test_no_key_is_blocked_unawares(earlier, added, reason):
    if reason:
        with pytest.raises(UsageError, match=reason):
            intent.check_blocks([earlier], [earlier, added], ["en"])
    else:
        intent.check_blocks([earlier], [earlier, added], ["en"])
    # What an earlier release has stored stands in the way of no other edit.
    intent.check_blocks([earlier, added], [earlier, added, block("tax")], ["en"])


def test_a_label_stands_for_its_key_unless_it_is_typed_as_another_key():
    def meant(typed, *stored):
        listed = [Entry("label", "film", "Cinema")]
        edit = intent.with_keys_for_labels(Edit((block(typed),)), listed, set(stored).__contains__)
        return [each.phrase for each in edit.added]

    assert meant("Cinema") == meant("cinema") == meant("Cinema", "cinema") == ["film"]
    assert meant("cinema", "cinema") == ["cinema"]
    again, listed = Edit((block("cinema"),)), [Entry("label", "film", "Cinema"), block("cinema")]
    assert intent.with_keys_for_labels(again, listed, lambda key: False) == again
