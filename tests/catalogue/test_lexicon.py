from hypothesis import given
from hypothesis import strategies as st

from quoting.catalogue.lexicon import LexiconBuilder, head, head_term, label_term, word_term
from quoting.catalogue.offers import Row
from quoting.workshop.words import words

pieces = st.sampled_from(["Chaînes", "à", "26", '"', "”", "700x28C", "-", "d'air", "€", " ", "vis"])
texts = st.lists(pieces, max_size=8).map(" ".join)


@given(st.lists(st.builds(Row, texts, texts, texts), max_size=4))
def test_a_label_indexed_piece_by_piece_gives_the_words_of_the_whole(rows):
    builder, counted = LexiconBuilder(), []
    for row in rows:
        whole = (*words(row.label), *words(row.reference))
        *terms, first, label = builder.index_terms(row).split(" ")
        assert terms == list(map(word_term, whole))
        assert first == head_term(head(words(row.label)))
        assert label == label_term(" ".join(map(word_term, words(row.label))))
        counted += filter(str.isalpha, whole)
    assert builder.document()["words"] == {word: counted.count(word) for word in counted}
