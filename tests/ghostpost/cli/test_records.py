import codecs
import io
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import engine
from ghostpost.cli.record_file import records_in
from ghostpost.cli.records import selfplay, verify


def run(command, *arguments, stdin=None):
    return CliRunner().invoke(command, arguments, input=stdin, catch_exceptions=False)


def records(*arguments):
    return [json.loads(line) for line in run(selfplay, *arguments).stdout.splitlines()]


@pytest.fixture(scope="module")
def record():
    return records("ghoul", "--seed", "boo")[0] | {"players": ["Zoë", "お化け"]}


@pytest.mark.parametrize("game", engine.GAMES)
def test_selfplay_prints_records_that_verify(game):
    played = run(selfplay, game, "--players", "3", "--games", "2", "--seed", "boo")
    first, second = map(json.loads, played.stdout.splitlines())
    assert first["seed"] != second["seed"]
    assert len(first["players"]) == 3
    assert first.get("deck") == engine.GAMES[game].standard_deck()
    checked = run(verify, "-", stdin=played.stdout)
    assert (checked.exit_code, checked.stdout.count("is sound")) == (0, 2)


def test_a_seed_repeats_its_records_and_no_seed_does_not():
    assert (
        records("ghoul", "--seed", "boo") == records("ghoul", "--seed", "boo", "--games", "2")[:1]
    )
    assert records("ghoul")[0]["seed"] != records("ghoul")[0]["seed"]


def test_options_reach_the_match():
    (played,) = records("ghoul", "--option", "scoring=new", "--option", "youngest=1,0")
    assert played["options"] == {"scoring": "new", "youngest": "1,0"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("chess", "'ghoul'"),
        ("ghoul --players 5", "takes 2 to 4 players, not 5"),
        ("ghoul --games -1", "--games"),
        ("ghoul --option scoring", "KEY=VALUE"),
        ("ghoul --option scoring=new --option scoring=ends", "scoring is given two values"),
        ("ghoul --option speed=9", "no option 'speed'. It has: scoring, youngest."),
        ("ghoul --option scoring=all", "It can be: lines, ends, new."),
        ("ghoul --option youngest=1", "as in youngest=1,0."),
    ],
)
def test_a_bad_setup_is_explained(arguments, message):
    result = run(selfplay, *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
    ],
)
def test_verify_reads_files_as_windows_saves_and_joins_them(record, tmp_path, mark, encoding):
    text = json.dumps(record, indent=2, ensure_ascii=False).replace("\n", "\r\n") + "\r\n"
    path = tmp_path / "record.json"
    path.write_bytes((mark + text.encode(encoding)) * 2)
    result = run(verify, str(path))
    assert result.exit_code == 0
    assert result.stdout.count(f"scores {record['scores']}, winners {record['winners']}") == 2


def test_verify_stops_at_the_first_bad_record_and_says_where_it_is(record):
    lines = [json.dumps(record), "", json.dumps(record | {"scores": [0, 0]}), "rubbish"]
    result = run(verify, "-", stdin="\n".join(lines))
    assert result.exit_code == 1
    assert "Record 2 (line 3): The record gives scores [0, 0]" in result.stderr


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "holds no record"),
        (b" \r\n", "holds no record"),
        (b'{\n"game": ', "not JSON (line 2, column 9)"),
        (b"[]", "A record is a JSON object"),
        (b'{"players": ["\x81"]}', "Save it as UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b"9" * 5000, "too long a number"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_holds_no_record_is_explained(data, message):
    result = run(verify, "-", stdin=data)
    assert result.exit_code == 1
    assert message in result.stderr


class Endless(io.RawIOBase):
    def __init__(self, start, filler):
        self.pending, self.filler = start, filler * 4096

    def readable(self):
        return True

    def readinto(self, buffer):
        self.pending = self.pending or self.filler
        size = min(len(buffer), len(self.pending))
        buffer[:size], self.pending = self.pending[:size], self.pending[size:]
        return size


@pytest.mark.parametrize(
    ("start", "filler", "message"),
    [
        (b"", b"\0", "not JSON"),
        (b'\n{"game": "', b"boo ", "line 2 is longer than any record"),
        (b"[", b"true,     ", "the limit is 8,000,000 characters"),
    ],
)
def test_a_file_with_no_end_is_refused(start, filler, message):
    result = run(verify, "-", stdin=io.BufferedReader(Endless(start, filler)))
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_may_be_far_longer_than_a_record(record, encoding):
    first = json.dumps(record | {"players": ["Zoë", "化" * 400_000]}, ensure_ascii=False)
    text = first + "\n" * 5_000_000 + " " * 5_000_000 + json.dumps(record) + "\n {]"
    result = run(verify, "-", stdin=text.encode(encoding))
    assert result.stdout.count("is sound") == 2
    assert "not JSON (line 5000002, column 3)" in result.stderr


@pytest.mark.parametrize("start", [2**20 - 2, 2**20 - 1, 2**20, 2**21])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be"])
def test_the_first_japanese_may_come_anywhere_in_a_large_file(start, encoding):
    text = "\n" * (start - 1) + '"化け猫"\n'
    assert list(records_in(io.BytesIO(text.encode(encoding)))) == [(start, "化け猫")]


@pytest.mark.parametrize("spaces", range(2**20, 2**20 + 4))
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_line_of_a_large_file_in_utf_8_may_begin_with_a_mark_or_japanese(spaces, mark):
    text = " " * spaces + f'\n{mark}"化け猫"\n'
    assert list(records_in(io.BytesIO(text.encode()))) == [(2, "化け猫")]


@pytest.mark.parametrize("bytes_before", [2**20 - 2, 2**20])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-32", "utf-32-le", "utf-32-be"])
def test_a_large_file_in_a_wide_encoding_is_read_wherever_its_lines_end(bytes_before, encoding):
    width, mark = len("ab".encode(encoding)) - len("a".encode(encoding)), len("".encode(encoding))
    # Both characters hold the byte of a line break.
    text = " " * ((bytes_before - mark) // width - 1) + '"😊上"\n"a"\n'
    assert list(records_in(io.BytesIO(text.encode(encoding)))) == [(1, "😊上"), (2, "a")]


def test_the_commands_load_none_of_the_service():
    script = "import sys, ghostpost.cli.records; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"service", "worker", "flask", "celery", "sqlalchemy"} & set(loaded)
