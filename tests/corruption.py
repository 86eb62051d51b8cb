"""Hypothesis strategies that corrupt files, for the property tests of the readers."""

from copy import deepcopy

from hypothesis import strategies as st

INVALID_VALUES = st.sampled_from(
    [None, True, -1, 0, 3, 77, 10**6, 2**31, 2**70, -0.5, 1e30, 1e300, "", "x", "../x", "AAAA", [], {}, [[1]]]
)


@st.composite
def corrupt_bytes(draw, data):
    offset = draw(st.integers(0, len(data) - 1))
    tail = draw(st.sampled_from([b"", data[offset:], data[offset + 1 :], data[offset + 40 :]]))
    return data[:offset] + draw(st.binary(max_size=3)) + tail


def corrupt_value(document):
    """Return a strategy that replaces or deletes one value of `document`, at any depth."""
    # Pass a factory, or hypothesis would include the document's full repr in the strategy's name.
    return _corrupt_value(lambda: deepcopy(document))


@st.composite
def _corrupt_value(draw, copy_document):
    root = node = copy_document()
    while True:
        key = draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and draw(st.integers(0, 7)) < 7):
            break
        node = node[key]
    if draw(st.integers(0, 5)) == 5:
        del node[key]
    else:
        node[key] = draw(INVALID_VALUES)
    return root
