"""Fails if a line of released.txt is no longer true. With --list, prints today's lines instead."""

import sys
from pathlib import Path

from listing import listing

HERE = Path(__file__).parent
WITH_FEATURES = "(with features) "


def read(name: str) -> list[str]:
    lines = (HERE / name).read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def split(line: str) -> tuple[str, set[str]]:
    """A fact, and the bounds under which it holds."""
    fact, _, bounds = line.partition(" where ")
    return fact, set(filter(None, bounds.split(" and ")))


def is_kept(released: str, today: set[str], widened: list[list[str]]) -> bool:
    """Whether the line is still there, as it was or with a bound that widened.txt replaces."""
    if released in today:
        return True
    fact, bounds = split(released)
    for path, old, new in widened:
        if fact.removeprefix(WITH_FEATURES).startswith(f"{path}: ") and old in bounds:
            allowed = bounds - {old} | set(new.split(" and "))
            return any(other == fact and needs <= allowed for other, needs in map(split, today))
    return False


def main() -> None:
    if sys.argv[1:] not in ([], ["--list"]):
        sys.exit("usage: scripts/public-items [--list]")
    today = listing()
    if sys.argv[1:]:
        print(*sorted(today), sep="\n")
        return
    # An item may stop needing a feature.
    today |= {WITH_FEATURES + line for line in today}
    released, widened = read("released.txt"), [line.split(" | ") for line in read("widened.txt")]
    lost = [line for line in released if not is_kept(line, today, widened)]
    for line in lost:
        print(f"removed or changed: {line}", file=sys.stderr)
    if lost:
        sys.exit(f"error: {len(lost)} released facts are lost; `scripts/public-items --list` prints today's")
    print(f"all {len(released)} released facts hold")


main()
