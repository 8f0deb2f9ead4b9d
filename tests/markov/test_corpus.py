from hypothesis import given, settings
from hypothesis import strategies as st

from blether.markov.corpus import encode
from blether.markov.tokens import EDGE, words


def test_lines_share_one_edge():
    corpus = encode(["The cat", "the, THE"])
    assert corpus.words == [EDGE, "the", "cat"]
    assert corpus.tokens.tolist() == [0, 1, 2, 0, 1, 1, 0]
    assert corpus.counts().tolist() == [2, 3, 1]
    assert [column.tolist() for column in corpus.places()] == [[0, 0, 0, 1, 1, 1], [0, 1, 2, 0, 1, 2]]


def test_no_lines_are_one_edge():
    corpus = encode([])
    assert (corpus.words, corpus.tokens.tolist(), corpus.counts().tolist()) == ([EDGE], [0], [0])


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("aAé .,(:P\t你。テー", max_size=12), max_size=5))
def test_bulk_encoding_gives_the_same_words_as_one_line_at_a_time(texts):
    corpus = encode(texts)
    expected = [EDGE, *(word for text in texts for word in [*words(text), EDGE])]
    assert [corpus.words[token] for token in corpus.tokens] == expected
