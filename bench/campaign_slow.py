"""The search for outdoor-carry's `slow`, on 60 seeds."""

from bench._campaigns import outdoor_carry


def main() -> None:
    outdoor_carry(60, find_slow=True)
