"""What one check found. No finding may quote a setting that can hold a password."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    OK = "ok"
    SKIP = "skip"
    WARN = "warn"
    FAIL = "FAIL"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    topic: str
    text: str
    advice: str = ""


def ok(topic: str, text: str) -> Finding:
    return Finding(Verdict.OK, topic, text)


def skip(topic: str, why: str) -> Finding:
    return Finding(Verdict.SKIP, topic, why)


def warn(topic: str, text: str, advice: str) -> Finding:
    return Finding(Verdict.WARN, topic, text, advice)


def fail(topic: str, text: str, advice: str) -> Finding:
    return Finding(Verdict.FAIL, topic, text, advice)
