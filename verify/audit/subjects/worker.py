"""Hosts a Python subject: `python worker.py TARGET`. It needs NumPy, and must import nothing of ours."""

import importlib
import importlib.util
import inspect
import json
import os
import sys
import traceback
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np

MOST_NUMBERS = 10**6


def load(target: str) -> Callable[..., Any]:
    source, _, name = target.rpartition(":")
    if source.endswith(".py"):
        path = Path(source).resolve()
        package = path.parent
        while (package / "__init__.py").is_file() and package != package.parent:
            package = package.parent
        sys.path[:0] = [str(package), str(path.parent)] if package != path.parent else [str(package)]
        source = ".".join([*path.parent.relative_to(package).parts, path.stem])
        spec = importlib.util.spec_from_file_location(source, path)
        assert spec is not None
        assert spec.loader is not None
        module = importlib.util.module_from_spec(spec)
        sys.modules.setdefault(source, module)
        spec.loader.exec_module(module)
    else:
        module = importlib.import_module(source)
    function: Any = reduce(getattr, name.split("."), module)
    if not callable(function):
        raise TypeError(f"{name} is not a function")
    return function


def describe(function: Callable[..., Any]) -> list[dict[str, Any]]:
    return [
        {
            "name": parameter.name,
            "kind": parameter.kind.name,
            "required": parameter.default is parameter.empty,
            "off": parameter.default is None
            or (isinstance(parameter.default, int | float) and parameter.default == 0),
        }
        for parameter in inspect.signature(function).parameters.values()
    ]


def call(function: Callable[..., Any], arguments: dict[str, Any]) -> dict[str, Any]:
    """The reply to one request. `arguments` goes by the subject's own names; "*0" and "*1" fill *args."""
    try:
        named, positional = dict(arguments), []
        parameters = inspect.signature(function).parameters.values()
        for parameter in parameters:
            if parameter.kind == parameter.POSITIONAL_ONLY or (
                "*1" in named and parameter.kind == parameter.POSITIONAL_OR_KEYWORD
            ):
                positional.append(named.pop(parameter.name, parameter.default))
        positional += [named.pop(name) for name in ("*0", "*1") if name in named]
        # A wrapper may show its function's signature and yet pass on only positions.
        for parameter in list(parameters)[len(positional) : 2]:
            if parameter.kind != parameter.POSITIONAL_OR_KEYWORD or parameter.name not in named:
                break
            positional.append(named.pop(parameter.name))
        result = function(*positional, **named)
    except NotImplementedError as error:
        return {"declined": str(error)[:1000]}
    except (Exception, SystemExit) as error:
        return {"error": explain(error)}
    try:
        return {"result": _numbers(result)}
    except Exception as error:
        return {"error": f"it returned {type(result).__name__}, not n numbers or one risk ({error})"[:1000]}


def _numbers(result: Any) -> Any:
    if hasattr(result, "detach"):
        result = result.detach().cpu()
    array = np.ma.filled(result.astype(float), np.nan) if np.ma.isMaskedArray(result) else np.asarray(result)
    if result is None or array.dtype.kind not in "biufO":
        raise TypeError("these are not real numbers")
    if array.size > MOST_NUMBERS:
        raise ValueError(f"it has shape {array.shape}")
    return array.astype(float).tolist()


def explain(error: BaseException) -> str:
    frames = [f for f in traceback.extract_tb(error.__traceback__)[1:] if f.filename != __file__]
    where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return traceback.format_exception_only(error)[-1].strip()[:1000] + ("" if "<frozen" in where else where)


def main() -> None:
    # The protocol moves to private descriptors, so that not even C code can print into it or read from it.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    pid, target = os.getpid(), sys.argv.pop()
    sys.path[:] = [str(Path.cwd()), *(entry for entry in sys.path if entry != str(Path(__file__).parent))]

    def send(reply: dict[str, Any]) -> None:
        if os.getpid() != pid:  # The subject forked, and its child returned too.
            os._exit(0)
        with os.fdopen(replies, "wb", closefd=False) as stream:
            stream.write(json.dumps(reply).encode() + b"\n")

    requests.readline()
    try:
        function = load(target)
        send({"parameters": describe(function)})
    except (Exception, SystemExit) as error:
        send({"parameters": None, "error": explain(error)})
        return
    for line in requests:
        request = json.loads(line)
        arguments = request["arguments"]
        for name, dtype in request["arrays"].items():
            arguments[name] = np.array(arguments[name], dtype=dtype)
        send({"id": request["id"], **call(function, arguments)})


if __name__ == "__main__":
    main()
