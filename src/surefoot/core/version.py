"""The release number. Each stored format has its own version, beside its writer."""

VERSION = "0.2.0.dev0"
