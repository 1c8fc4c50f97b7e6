"""Whatever a subject writes is a reply, a stray print or a clear finding."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.audit.subjects.replies import Broken, Declined, parse, read_answer

KEYS = st.sampled_from(["id", "result", "error", "declined", "arguments", "other"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
LINES = st.dictionaries(KEYS, VALUES, max_size=3).map(lambda reply: json.dumps({"id": 7} | reply).encode())


def answer(line):
    reply = parse(line, 7)
    return None if reply is None else read_answer(reply, 3)


def assert_handled(line):
    try:
        result = answer(line)
    except Declined:
        return
    except Broken as finding:
        message = str(finding)
    else:
        assert result is None or (result.shape in ((), (3,)) and np.isfinite(result).all())
        return
    assert 0 < len(message.encode()) < 2000


@settings(max_examples=200)
@given(LINES)
def test_any_json_is_handled(line):
    assert_handled(line)


def test_any_damaged_reply_is_handled():
    rng, line = np.random.default_rng(0), b'{"id": 7, "result": [1.5, -2e3, 3], "note": {"a": "b"}}'
    pieces = [*(bytes([byte]) for byte in b'{}[]",:\\0e-\xff\x00'), b"", b"NaN", b"null", b"\\ud800", line]
    for _ in range(5000):
        damaged = line
        for start in rng.integers(len(line), size=rng.integers(1, 4)):
            damaged = damaged[:start] + pieces[rng.integers(len(pieces))] + damaged[start + rng.integers(3) :]
        assert_handled(damaged)


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (b"[" * 10**5, "not one line of valid JSON"),
        (b"9" * 10**5, "not one line of valid JSON"),
        (b"__import__('sys').exit()", "not one line of valid JSON"),
        (b"[1, 1e999, 3]", "inf at index 1"),
        (b"[1, 2, NaN]", "nan at index 2"),
        (b'["1+1", 2, 3]', "'1\\+1' at index 0"),
        (b"[1, 2]", "2 values, not 3"),
        (b"[[1, 2], [3, 4], [5, 6]]", r"shape \(3, 2\)"),
    ],
    ids=range(8),
)
def test_a_bad_result_is_a_finding_with_its_cause(result, cause):
    with pytest.raises(Broken, match=cause):
        answer(b'{"id": 7, "result": ' + result + b"}")


@pytest.mark.parametrize(
    "line",
    [
        b'fitting... {"id": 7, "result": [1, 2, 3]}',
        b'{"level": "info"}{"id": 7, "result": [1, 2, 3]}',
        b'{"timing": {"fit": 1}, "id": 7, "result": [1, 2, 3]}',
        b'{"id": [7], "result": [[1], [2], [3]]}\r\n',
    ],
)
def test_a_reply_is_read_through_harmless_differences(line):
    assert answer(line).tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    "line", [b"", b"converged", b"[1, 2, 3]", b'{"step": 1}', b"{" * 10**6], ids=range(5)
)
def test_a_stray_print_is_ignored(line):
    assert answer(line) is None
