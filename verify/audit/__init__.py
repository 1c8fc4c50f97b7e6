"""Other people's ALO, LOO and MLSA code against the references. docs/auditing.md is the manual."""

from .export import vectors
from .session import audit
from .testing import audit_tests

__all__ = ["audit", "audit_tests", "vectors"]
