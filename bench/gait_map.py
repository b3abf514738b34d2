"""greeter's feasible speeds and step times on Mars, from five perturbed starts."""

from bench import gaits


def main() -> None:
    gaits.main([(3.71, ("map",))])
