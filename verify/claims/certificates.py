"""A counterexample as a file of plain data. It names a claim by id, and never code."""

import json
from dataclasses import asdict, fields
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..system.files import encoded, record_in, write_whole
from .model import Claim
from .results import Result, Witness

FORMAT = 1
MAX_BYTES = 16 * 2**20
_KEYS = {"format", "id", "evidence", *(field.name for field in fields(Witness))}


class Certificate(NamedTuple):
    id: str
    inputs: dict[str, Any]
    sides: str
    """As recorded, for people to read. No verdict believes them."""
    domain: str
    """A digest of the domain in which it was found, or nothing if it does not say."""


def certificate_name(id: str) -> str:
    # An id cannot hold "~", so two ids never share a file.
    return f"certificates/{id.replace('/', '~')}.json"


def stored_path(claim: Claim) -> Path:
    """In the nearest `certificates` folder of the claim's package, or else beside its file."""
    beside = claim.source.parent
    package = takewhile(lambda folder: (folder / "__init__.py").is_file(), (beside, *beside.parents))
    home = next((folder for folder in package if (folder / "certificates").is_dir()), beside)
    return home / certificate_name(claim.id)


def render_certificate(result: Result) -> str:
    assert result.counterexample is not None
    record = {"format": FORMAT, "id": result.id, "evidence": result.evidence, **asdict(result.counterexample)}
    lines = (f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in record.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def store_certificate(result: Result, claim: Claim) -> None:
    write_whole(stored_path(claim), encoded(render_certificate(result)))


def is_own_certificate(path: Path) -> bool:
    """Whether it has the name and the keys that `check` gives a certificate, and no others."""
    record = record_in(path)
    is_named_so = path.name == Path(certificate_name(str(record.get("id")))).name
    return is_named_so and record.keys() | {"domain"} == _KEYS


def read_certificate(path: Path) -> Certificate:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the certificate {path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is larger than the {MAX_BYTES >> 20} MiB that a certificate may take")
    try:
        record = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a certificate: it is not valid JSON ({error})") from None
    match record:
        case {"format": version} if version != FORMAT:
            raise InputError(f"{path} has format {version!r}; this version of loo-verify reads {FORMAT}")
        case {"format": _, "id": str(id), "inputs": dict(inputs)}:
            sides = " ".join(str(record.get(key, "?")) for key in ("lhs", "relation", "rhs"))
            return Certificate(id, inputs, sides, str(record.get("domain", "")))
    raise InputError(f'{path} is not a certificate: it needs "format", "id" and "inputs"')
