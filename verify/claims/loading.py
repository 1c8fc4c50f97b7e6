"""Finding claims: the bundled ones, or those in a user's file or folder."""

import difflib
import hashlib
import importlib
import importlib.util
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from types import ModuleType

from ..errors import InputError
from .failures import explain
from .model import DECLARED, Claim
from .outline import Finding, Heading, Outline, Paper
from .results import group_of

BUNDLED = "verify.properties"
_USER_PACKAGE = "_claims_"


def load_claims(path: Path | None = None) -> list[Claim]:
    """Every claim under `path`, or every bundled one, in the order of their ids."""
    return claims_of(load_outline(path))


def claims_of(outline: Outline) -> list[Claim]:
    return sorted((c for parts in outline.parts.values() for c in parts), key=lambda c: natural(c.id))


def load_outline(path: Path | None = None) -> Outline:
    """All that is declared under `path`, or in the bundled files."""
    return _outline(_modules(path), path)


def load_surroundings(path: Path | None) -> Outline:
    """The same, with the rest of the statements that it holds a part of."""
    if _is_bundled(path):
        return load_outline()
    modules = _modules(path)
    packages = {module.__name__.rsplit(".", up)[0] for module in modules for up in (1, 2)}
    modules += [sys.modules[name] for name in sorted(packages)]
    loaded = {Path(file) for module in modules if (file := getattr(module, "__file__", None))}
    named = [file for heading in _outline(modules, path).headings.values() for file in heading.files]
    return _outline(modules + [m for file in named if file not in loaded for m in _modules(file)], path)


def _outline(modules: Sequence[ModuleType], path: Path | None) -> Outline:
    declared = [each for module in modules for each in _declared_in(module)]
    claims: dict[str, Claim] = {}
    for claim in (each for each in declared if isinstance(each, Claim)):
        first = claims.setdefault(claim.id, claim)
        if first is not claim and not _imported_twice(first, claim):
            raise InputError(f"two claims have the id {claim.id!r}: in {first.source} and {claim.source}")
    if not claims:
        raise InputError(f"no claims in {path}: declare one with @claim(...)")
    headings = {each.id: each for each in declared if isinstance(each, Heading)}
    parts: dict[str, list[Claim]] = {id: [] for id in sorted(set(map(group_of, claims)), key=natural)}
    for claim in sorted(claims.values(), key=lambda claim: _place(claim, headings)):
        parts[group_of(claim.id)].append(claim)
    papers = {each.id: each for each in declared if isinstance(each, Paper)}
    findings = list(dict.fromkeys(each for each in declared if isinstance(each, Finding)))
    return Outline(papers, headings, findings, parts)


def _place(claim: Claim, headings: Mapping[str, Heading]) -> tuple[int, str, int]:
    """Its file's place among those of its statement, and its own place in that file."""
    names = vars(sys.modules[claim.module]) if claim.module in sys.modules else {}
    file = Path(names.get("__file__", "")).resolve()
    files = heading.files if (heading := headings.get(group_of(claim.id))) else ()
    position = next((k for k, each in enumerate(names.get(DECLARED, [])) if each is claim), 0)
    return files.index(file) if file in files else len(files), str(file), position


def _modules(path: Path | None) -> list[ModuleType]:
    bundled = _bundled_folder()
    path = bundled if path is None else path.resolve()
    if not path.exists():
        raise InputError(f"no such file or folder: {path}")
    if path.is_file() and path.suffix != ".py":
        raise InputError(f"{path} is not a Python file")
    root = bundled if _is_bundled(path) else _import_root(path)
    package = BUNDLED if root == bundled else _package_for(root)
    with _on_path([package]):
        return [_import(package, root, file) for file in ([path] if path.is_file() else _claim_files(path))]


def select(claims: Sequence[Claim], prefixes: Sequence[str]) -> list[Claim]:
    for prefix in prefixes:
        if not any(claim.id.startswith(prefix) for claim in claims):
            raise unknown(prefix, claims)
    return [claim for claim in claims if not prefixes or claim.id.startswith(tuple(prefixes))]


def find(claims: Sequence[Claim], id: str) -> Claim:
    for claim in claims:
        if claim.id == id:
            return claim
    raise unknown(id, claims)


def _is_bundled(path: Path | None) -> bool:
    return path is None or path.resolve().is_relative_to(_bundled_folder())


def is_being_loaded(module: str) -> bool:
    """Whether `load_claims` imported this module. A test file in a claims folder must not load it again."""
    return module.startswith((f"{BUNDLED}.", _USER_PACKAGE))


def neighbours_importable() -> AbstractContextManager[None]:
    """For bodies that import a neighbour, or the user's own project, only when they are called."""
    return _on_path([name for name in list(sys.modules) if "." not in name])


@contextmanager
def _on_path(packages: Iterable[str]) -> Iterator[None]:
    """Meanwhile, absolute imports work in the user's files as they do for a script."""
    added = []
    for root in (Path(sys.modules[name].__path__[0]) for name in packages if name.startswith(_USER_PACKAGE)):
        beside = [root, root.parent] if (root / "__init__.py").exists() else [root]
        for folder in map(str, [*beside, Path.cwd()]):
            if folder not in sys.path:
                sys.path.append(folder)
                added.append(folder)
    try:
        yield
    finally:
        sys.path[:] = [folder for folder in sys.path if folder not in added]


def unknown(id: str, claims: Sequence[Claim]) -> InputError:
    close = difflib.get_close_matches(id.lower()[:200], [claim.id for claim in claims], n=1)
    hint = f"Did you mean {close[0]}? " if close else ""
    own = "; your own need --claims" * all(claim.module.startswith(BUNDLED) for claim in claims)
    return InputError(f"no claim matches {id!r}. {hint}`loo-verify list` shows the ids{own}")


def natural(id: str) -> list[list[str]]:
    """A key that sorts lemma-2 before lemma-10."""
    return [[run.zfill(9) if run.isdigit() else run for run in re.split(r"(\d+)", p)] for p in id.split("/")]


def _bundled_folder() -> Path:
    spec = importlib.util.find_spec(BUNDLED)
    assert spec is not None and spec.origin is not None  # noqa: PT018
    return Path(spec.origin).resolve().parent


def _import_root(path: Path) -> Path:
    root = path if path.is_dir() else path.parent
    while (root / "__init__.py").exists() and (root.parent / "__init__.py").exists():
        root = root.parent
    return root


def _package_for(root: Path) -> str:
    """A package of our own making, so that a user's `properties` or `random.py` clashes with nothing."""
    name = _USER_PACKAGE + hashlib.sha256(bytes(root)).hexdigest()[:12]
    if name not in sys.modules:
        sys.modules[name] = package = ModuleType(name)
        package.__path__ = [str(root)]
    importlib.invalidate_caches()
    return name


def _claim_files(folder: Path) -> Iterable[Path]:
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith((".", "__pycache__")) or (entry / "pyvenv.cfg").exists():
            continue
        if entry.is_dir():
            yield from _claim_files(entry)
        elif entry.suffix == ".py" and entry.stem not in ("conftest", "setup", "__main__"):
            yield entry


def _import(package: str, root: Path, file: Path) -> ModuleType:
    parts = file.relative_to(root).with_suffix("").parts
    # Under the name `__init__`, a package's own file would run a second time.
    suffix = ".__init__" if package == BUNDLED or len(parts) > 1 else ""
    try:
        if package == BUNDLED or not any("." in part for part in parts):
            return importlib.import_module(".".join([package, *parts]).removesuffix(suffix))
        # `lemma_4.1.py` is a natural name, but no import statement can spell it.
        name = f"{package}.{'_'.join(parts).replace('.', '_')}"
        if name in sys.modules:
            return sys.modules[name]
        spec = importlib.util.spec_from_file_location(name, file)
        assert spec is not None and spec.loader is not None  # noqa: PT018
        sys.modules[name] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot import {file}: {explain(error)}") from error


def _declared_in(module: ModuleType) -> list[object]:
    named = [value for value in vars(module).values() if type(value) is Claim]
    return [*vars(module).get(DECLARED, []), *named]


def _imported_twice(first: Claim, second: Claim) -> bool:
    """One file that is loaded here and also imported by its neighbour declares each claim twice."""
    return first.source == second.source and first.body.__module__ != second.body.__module__
