"""Answers in ordinary words: to a question of ours, to an invitation, and to unwanted mail."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine import Guess, Phrasebook, Term

LETTERS = "ABCDEFGHI"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")

YES = """
    yes, y, yeah, yep, yup, yea, aye, sure thing, ok, okay, sure, of course, absolutely,
    definitely, certainly, go ahead, go on, go on then, go for it, do it, please do,
    let's do it, sounds good, 👍, 👌, ✅, はい, うん, ええ, オーケー, オッケー, いいよ,
    いいですよ, もちろん, ぜひ, 是非"""
NO = "no, n, nope, nah, no thanks, no thank you, 👎, いいえ, いえ"

_TO_A_QUESTION = {
    **Term("yes", role="maybe").spelt(YES),
    **Term("yes", role="maybe").spelt(
        """correct, that's right, that's correct, that's it, that's the one, that one, exactly,
        confirm, confirmed, i confirm, play it, play that, send it, share it, pass it on,
        perfect, that's what i meant, thats it, thats right, spot on, looks good, looks right,
        that's me, that is me, it's me, mine, it's mine, that's mine, that's my address,
        that is my address, that's fine, それで, そうです, その通り, そのとおり,
        合っています, 合ってます, あってます, それでいいです, 大丈夫です"""
    ),
    **Term("no", role="maybe").spelt(NO),
    **Term("no", role="maybe").spelt(
        """wrong, not that, cancel, neither, none, none of those, none of these, 違います,
        ちがいます"""
    ),
    **Term("").spelt("option, letter, choice, i meant"),
}
# To a receipt, "ok" and "👍" say only that it was read.
_TO_AN_OFFER = {
    **Term("yes", role="maybe").spelt(
        """yes, y, yeah, yep, yup, sure, of course, go ahead, please do, share it, share them,
        pass it on, pass them on, send it, はい, うん, ええ, もちろん, ぜひ"""
    ),
    **Term("no", role="maybe").spelt(NO),
}
_TO_AN_INVITATION = {
    **Term("join", role="maybe").spelt(YES),
    **Term("join", role="move").spelt("join, joining, join in, accept, accepted, take part, 参加"),
    **Term("join", role="piece").spelt(
        """i'm in, im in, i am in, count me in, deal me in, sign me up, i'm game, i'm up for it,
        i'm up for that, i'd love to, i would love to, i would be delighted to, would love to,
        love to, i'd be glad to, i'd be happy to, i'd be delighted, happy to, glad to, gladly,
        with pleasure, let's play, i'll play, i will play, i'd like to play, i want to play,
        i would like to play, let's do this, yes let's, why not, let's go, bring it on, game on,
        i'm happy to play, i'd love to play, i'd love to join, would love to join, love to join,
        love to play, happy to join, happy to play, glad to join, i'd be happy to join,
        i'd be glad to join, i'd be delighted to, i'd be delighted to join, i'm joining,
        put me in, add me, sounds fun, sounds great, sounds like fun, 参加させて, 参加希望,
        やります, やりましょう, やろう, やりたいです, 喜んで, よろこんで, 入ります"""
    ),
    **Term("join", role="maybe", sure=False).spelt("great, lovely, i'm keen"),
    **Term("join", role="piece", sure=False).spelt(
        "go on then, up for, 楽しそう, 面白そう, いいですね"
    ),
    **Term("decline", role="maybe").spelt(NO),
    **Term("decline", role="move").spelt("decline, declining, pass, 辞退, 遠慮, 見送り, パス"),
    **Term("decline", role="piece").spelt(
        """no thanks, no thank you, i'm out, count me out, not this time, not for me,
        i'd rather not, not interested, i'm not interested, i'll sit this one out,
        sit this one out, i'll skip this one, i'll have to pass, i'll have to decline,
        leave me out, not today, i'd rather not play, maybe next time, another time,
        maybe another time, i must decline, i have to decline, have to pass, i can't join,
        i cannot join, i can't make it, i can't play, i won't join, i won't be joining,
        i don't want to play, i don't want to join, can't make it, i can't this time,
        absolutely not, of course not, definitely not, certainly not, 不参加, 参加しません,
        参加できません, やめておきます, やめときます, 遠慮しておきます, 辞退させて, 遠慮させて,
        見送らせて, また今度"""
    ),
    **Term("decline", role="piece", sure=False).spelt(
        "i can't, i cannot, too busy, no time, 結構です, 無理です"
    ),
    **Term("").spelt(
        """the game, the match, you, this one, the invitation, your invitation, the invite,
        thank you for the invitation, thank you for asking, thanks for inviting me,
        unfortunately, sadly, on this one, i'm afraid, but, thanks for the invite,
        thanks for the invitation, thanks for asking, いただきます, 残念ですが, ごめんなさい"""
    ),
}

_MAIL = r"(?:(?:these|this|the|your|all|any|more|further)\ ){0,2}(?:e-?mails?|mails?|messages)"
_STOP = re.compile(
    rf"""(?:please,?\ )?
    (?: (?:i\ (?:want|would\ like|wish)\ to\ |i'd\ like\ to\ )?(?:unsubscribe|unsub|opt[\ -]out)
          (?:\ me)?(?:\ (?:from|of)\ [a-z\ ]+)?
      | (?:stop|quit)\ (?:e-?mailing|mailing|messaging|contacting|spamming|writing\ to)\ me
      | (?:stop|quit)\ (?:sending\ (?:me\ )?)?{_MAIL}
      | (?:remove\ me|take\ me\ off)(?:\ from)?\ (?:this|the|your)\ (?:mailing\ |e-?mail\ )?list
      | (?:don't|do\ not)\ (?:e-?mail|mail|contact|write\ to)\ me(?:\ again|\ any\ ?more)?
      | (?:no\ more|i\ (?:don't|do\ not)\ want)\ {_MAIL}(?:\ any\ ?more)?
    ) (?:,?\ (?:please|now|thanks))? [.!]*
    | (?:メールの?)?(?:配信|購読|登録)を?(?:停止|解除|止めて|やめて)
        (?:して|希望|します|を?お願いします)?(?:ください|です)?[。!]*
    | (?:もう)?メールを?(?:送らないで|止めて)(?:ください)?[。!]*""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Answers(Phrasebook):
    """Each term's kind is the answer that it gives."""

    def guess(self, terms: Sequence[Term]) -> Guess:
        answers = list(dict.fromkeys(term.kind for term in terms if term.kind))
        letters = [answer for answer in answers if answer in LETTERS]
        if letters and "no" not in answers:  # "yes, B"
            answers = letters
        return Guess(answers, sure=True)


INVITATION = Answers(_TO_AN_INVITATION)
OFFER_TO_SHARE = Answers(_TO_AN_OFFER)


def answers_to_question(choices: int) -> Answers:
    """`yes`, `no`, and a capital letter for each choice, or its place in the list."""
    terms = dict(_TO_A_QUESTION)
    for letter, nth in zip(LETTERS[:choices], _ORDINALS, strict=False):
        terms |= Term(letter, role="maybe").spelt(f"{letter}, {nth}, {nth} one, {nth} option")
    return Answers(terms)


def asks_to_stop(sentence: str) -> bool:
    return bool(_STOP.fullmatch(sentence.replace("’", "'")))
