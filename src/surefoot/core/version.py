"""The release number. Each stored format has its own version, beside its writer."""

VERSION = "0.1.0"
