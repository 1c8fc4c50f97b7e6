import json
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from verify import InputError, at_most, claim
from verify.checkers.judge import replay
from verify.claims.certificates import MAX_BYTES, read_certificate
from verify.claims.plain import decode, encode

atoms = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.fractions() | st.text()
plain = st.recursive(
    atoms | st.frozensets(st.integers()) | st.sets(st.fractions()),
    lambda inner: (
        st.lists(inner)
        | st.tuples(inner, inner)
        | st.dictionaries(atoms, inner)
        | st.builds(SimpleNamespace, field=inner)
    ),
    max_leaves=6,
)


def through_json(value):
    return decode(json.loads(json.dumps(encode(value), allow_nan=False)))


@given(plain)
def test_plain_data_survives_the_round_trip(value):
    assert through_json(value) == value
    assert type(through_json(value)) is type(value)


@given(
    arrays.arrays(st.sampled_from([bool, np.int8, int, np.float32, float]), arrays.array_shapes(min_side=0))
)
def test_arrays_survive_the_round_trip(array):
    np.testing.assert_array_equal(through_json(array), array, strict=True)


def test_code_is_not_plain_data():
    with pytest.raises(TypeError, match="plain data"):
        encode([Fraction(1), np.sqrt])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (b"\xff\x00\x01", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[]", 'needs "format"'),
        (b'{"format": 2, "id": "a/b", "inputs": {}}', "has format 2"),
        (b" " * (MAX_BYTES + 1), "larger than"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unreadable_certificate_names_the_cause(tmp_path, content, cause):
    (tmp_path / "c.json").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_certificate(tmp_path / "c.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_certificate_saved_by_a_windows_editor(tmp_path, encoding):
    (tmp_path / "c.json").write_text('{"format": 1,\r\n"id": "a/b", "inputs": {"x": 1}}', encoding=encoding)
    assert read_certificate(tmp_path / "c.json")[:2] == ("a/b", {"x": 1})


TAGS = ["float", "fraction", "array", "dtype", "shape", "record", "dict", "tuple", "set", "frozenset", "x"]
words = st.sampled_from(
    ["1/0", "1e999999999/1", "inf", "nan", "object", "float64", "V999999999", "str", "1/3"]
)
junk = st.recursive(
    st.none() | st.integers() | st.floats() | words,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(TAGS), inner, max_size=2)
        | st.fixed_dictionaries({"array": inner, "dtype": words, "shape": st.lists(inner, max_size=2)})
    ),
    max_leaves=6,
)


@claim("test/square", given={"x": st.floats(0, 1)})
def square_is_not_negative(x):
    return at_most(0, x * x)


@settings(max_examples=400)
@given(st.dictionaries(st.sampled_from(["x", "x", "y"]), junk, min_size=1, max_size=1))
def test_no_certificate_refutes_a_true_claim_or_escapes_as_a_traceback(inputs):
    try:
        outcome = replay(square_is_not_negative, inputs)
    except InputError:
        return
    assert outcome.verdict in ("inconclusive", "error")
    assert outcome.reason
