from tests.evidence.admission.conftest import depot, keys

__all__ = ["depot", "keys"]
