"""Finding claims by what a reader calls them."""

from collections.abc import Sequence

from .loading import claims_of, unknown
from .model import Claim
from .outline import Outline, label_of


def matching(outline: Outline, words: Sequence[str]) -> list[Claim]:
    """The words as one phrase, or else each by itself. With no word, every claim."""
    claims = claims_of(outline)
    ids = _ids(outline, claims, " ".join(words))
    for word in () if ids else words:
        if not (found := _ids(outline, claims, word)):
            raise unknown(word, claims)
        ids |= found
    return [claim for claim in claims if claim.id in ids]


def _ids(outline: Outline, claims: Sequence[Claim], phrase: str) -> set[str]:
    """The start of an id; else a statement's number or name; else its title; else any part of an id."""
    phrase = phrase.casefold()

    def statements(*fields: str) -> set[str]:
        def text(id: str) -> str:
            heading = outline.headings.get(id)
            return " ".join([id, label_of(id), *(getattr(heading, name, "") for name in fields)])

        chosen = [id for id in outline.parts if _plain(phrase) in _plain(text(id))]
        return {claim.id for id in chosen for claim in outline.parts[id]}

    return (
        {claim.id for claim in claims if claim.id.startswith(phrase)}
        or statements("name")
        or statements("title")
        or {claim.id for claim in claims if _plain(phrase) in _plain(claim.id)}
    )


def _plain(text: str) -> str:
    """In any letter case, and with a hyphen or without."""
    return " ".join(text.casefold().replace("-", " ").replace("/", " ").split())
