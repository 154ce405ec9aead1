"""Scores the mail reader on a folder of public mail: python bench/corpus.py FOLDER

FOLDER holds `replies/labels.json`, the files that it names, `robots/*.eml` and
`robots/not-robots/*.eml`. A label gives a `file`, a `fresh` string that must be kept and a
`quoted` string (or null) that must not be. A reply is a whole `.eml` message, or a bare UTF-8
body in a `.txt` or `.html` file.
"""

import argparse
import json
from pathlib import Path

from service.mail.envelope import Envelope
from service.mail.parse import parse_mail, read_new_text, without_attachments

BARE_BODIES = {".txt": b"text/plain", ".html": b"text/html"}


def load(path: Path) -> bytes:
    """The message as it would be stored."""
    kind = BARE_BODIES.get(path.suffix)
    heading = b"Content-Type: %s; charset=utf-8\r\n\r\n" % kind if kind else b""
    return without_attachments(heading + path.read_bytes())


def report(title: str, outcomes: dict[str, bool], *, wanted: bool = True) -> None:
    print(f"{title}: {sum(outcomes.values())} of {len(outcomes)}")
    for name, outcome in outcomes.items():
        if outcome != wanted:
            print(f"  wrong: {name}")


def score_replies(folder: Path) -> None:
    kept, leaked = {}, {}
    for label in json.loads((folder / "labels.json").read_text(encoding="utf-8")):
        name = label["file"]
        forms = [" ".join(filter(None, lines)) for lines in read_new_text(load(folder / name))]
        # Fresh text must be in the form that is read first; quoted text may be in neither.
        kept[name] = any(label["fresh"] in form for form in forms[:1])
        if label["quoted"]:
            leaked[name] = any(label["quoted"] in form for form in forms)
    report("Fresh text kept", kept)
    report("Quoted text let through", leaked, wanted=False)


def score_robots(folder: Path) -> None:
    robots = {path.name: load(path) for path in sorted(folder.glob("*.eml"))}
    people = {path.name: load(path) for path in sorted(folder.glob("not-robots/*.eml"))}
    report("Robots recognised", {name: is_robot(raw) for name, raw in robots.items()})
    report("Ordinary mails let in", {name: not is_robot(raw) for name, raw in people.items()})


def is_robot(raw: bytes) -> bool:
    return parse_mail(raw, Envelope()).robot


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if not (folder / "replies/labels.json").is_file():
        parser.error(f"{folder} has no replies/labels.json")
    score_replies(folder / "replies")
    score_robots(folder / "robots")


if __name__ == "__main__":
    main()
