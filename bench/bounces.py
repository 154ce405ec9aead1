"""Scores what bounces are blamed on: python -m bench.bounces FOLDER

FOLDER holds Sisimai's public bounces as `robots/*.eml`. They are model-labelled in
bounce_labels.json, by what each server's words blame: `address`, `other`, or `delay` for a mail
that is still being tried.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from bench.corpus import load
from service.mail.parse import read_bounce

LABELS = Path(__file__).with_name("bounce_labels.json")


def outcome(path: Path) -> str:
    bounce = read_bounce(load(path))
    if bounce is None:
        return "no bounce"
    return bounce.cause.name.lower() if bounce.cause else "delay"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder / "robots"
    if not folder.is_dir():
        parser.error(f"{folder} is not a folder")
    for label, names in json.loads(LABELS.read_text(encoding="utf-8")).items():
        outcomes = {name: outcome(folder / f"{name}.eml") for name in names}
        counts = ", ".join(f"{n} as {read}" for read, n in Counter(outcomes.values()).most_common())
        print(f"{len(names)} labelled {label}: {counts}")
        for name, read in outcomes.items():
            if read != label:
                print(f"  {name}: {read}")


if __name__ == "__main__":
    main()
