"""Finding what we wrote in a reply, when it has lost its quote marks or was wrapped anew."""

from collections.abc import Callable, Iterator, Sequence

from service.commands.sentences import folded, tokens_of

Words = tuple[str, ...]

_RUN = 4
"""So many words in a row are not the same by chance."""
_LONGEST_END = 40


class OurWords:
    """The mail that is being answered."""

    def __init__(self, text: str) -> None:
        lines = [_words(line) for line in text.splitlines()]
        words = tuple(word for line in lines for word in line)
        self._lines = set(lines) - {()}
        self._ends = {end for line in text.splitlines() for end in _ends_of(line)}
        self._runs = {
            words[start : start + length]
            for start in range(len(words))
            for length in range(1, _RUN + 1)
        }

    def may_hold(self, line: str) -> bool:
        """Whether it is a line of ours or, to the letter, what wrapping could break off one."""
        return _words(line) in self._lines or tuple(tokens_of(line)) in self._ends

    def removed_from(
        self, lines: Sequence[str], is_typed: Callable[[Sequence[str]], bool]
    ) -> list[str]:
        """The lines, with ours left blank. `is_typed` spares what may be the player's."""
        kept = list(lines)
        for stretch in self._stretches(lines):
            texts = [lines[at] for at in stretch]
            words = _words(texts[0])
            is_ours = len(texts) > 1 or len(words) >= _RUN or words in self._lines
            if is_ours and not is_typed(texts):
                for at in stretch:
                    kept[at] = ""
        return kept

    def _stretches(self, lines: Sequence[str]) -> Iterator[list[int]]:
        """The indexes of lines that run on from each other just as our text does."""
        stretch: list[int] = []
        tail: Words = ()
        for at, line in enumerate(lines):
            if not (words := _words(line)):
                continue
            if stretch and not self._holds(tail + words):
                yield stretch
                stretch, tail = [], ()
            if self._holds(words):
                stretch.append(at)
                tail = (tail + words)[1 - _RUN :]
        if stretch:
            yield stretch

    def _holds(self, words: Words) -> bool:
        starts = range(max(1, len(words) - _RUN + 1))
        return all(words[start : start + _RUN] in self._runs for start in starts)


def _ends_of(line: str) -> Iterator[Words]:
    """Both ends, but not a table's first column alone, since a move is often how a hand begins."""
    tokens = tuple(tokens_of(line))
    first_column, gap, _ = line.strip().partition("  ")
    spared = len(tokens_of(first_column)) if gap else 0
    for length in range(2, min(len(tokens), _LONGEST_END) + 1):
        yield tokens[-length:]
        if length > spared:
            yield tokens[:length]


def _words(line: str) -> Words:
    return folded(token for token in tokens_of(line) if token[0].isalnum())
