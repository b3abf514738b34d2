"""The models that only the ledger needs. They know nothing of entries or checks."""
