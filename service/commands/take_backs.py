"""Take-backs in ordinary words: asking for one, answering that, and calling it off."""

import re

from engine import Term
from service.commands.answers import NO, YES, Answers

_YES, _NO = Term("yes", role="maybe"), Term("no", role="maybe")
_LET_IT_STAND = _NO.spelt(
    f"""{NO}, let it stand, let the move stand, it stands, the move stands, leave it, keep it,
    leave it as it is, そのままにする, そのままで, そのまま"""
)

TO_A_REQUEST = Answers(
    {
        **_YES.spelt(YES),
        **_YES.spelt(
            """allow, allow it, allowed, i allow, i allow it, i'll allow, i'll allow it, agree,
            agreed, i agree, accept, approve, approved, granted,
            fine, that's fine, it's fine, fine by me, fine with me,
            ok by me, ok with me, that's ok, alright, all right, no problem, no prob, np,
            not a problem, no worries, no objection, i don't mind, why not, be my guest,
            by all means, feel free, go right ahead, you can, you may, undo, undo it, take it back,
            take back, どうぞ, 認める, 認めます, 了解, 承知しました, わかりました, 分かりました,
            いいです, 構いません, かまいません, 問題ありません, 問題ない, 大丈夫, 同意"""
        ),
        **_LET_IT_STAND,
        **_NO.spelt(
            """no way, no chance, not this time, i'd rather not, i'm afraid not, absolutely not,
            of course not, definitely not, certainly not, refuse, i refuse, deny, denied, reject,
            disagree, i disagree, i don't agree, no take backs, no takebacks, too late,
            だめ, 駄目, 認めない, 認めません, お断り, 待ったなし, 同意しません"""
        ),
        **Term("").spelt(
            """don't worry, this once, just this once, i'm afraid, the take back, the takeback,
            the undo, 待った, ごめんなさい, ごめん"""
        ),
    }
)
# From someone who has asked or agreed. From anyone else, "never mind" may well be a yes.
ON_SECOND_THOUGHTS = Answers(
    {
        **_LET_IT_STAND,
        **_NO.spelt(
            """never mind, nevermind, nvm, forget it, cancel, cancel that, withdraw, 撤回,
            キャンセル, 取り下げ, やめます, やめておきます"""
        ),
    }
)

_OOPS = r"(?:wh?oops|oops|sorry|oh\ no|あっ?|しまった|すみません|ごめん(?:なさい)?)"
_MOVE = r"(?:that|it|(?:my|the|that)\ (?:last\ |previous\ )?(?:move|turn)|last\ (?:move|turn))"
_TAKE_BACK = r"take[\ -]?back"
_ASKS = re.compile(
    rf"""(?:{_OOPS}[,、\ -]*){{0,2}}
    (?: (?:please,?\ )?
        (?: (?:(?:can|could|may)\ (?:i|we|you)|i'd\ like\ to|i\ (?:would\ like|want|need)\ to
               |let\ me|(?:do\ you\ )?mind\ if\ i)\ (?:please\ |just\ )? )?
        (?: (?:undo|{_TAKE_BACK})(?:\ {_MOVE})? | take\ {_MOVE}\ back
          | (?:(?:have|get)\ )?an?\ (?:undo|{_TAKE_BACK}) )
        (?:,?\ (?:please|pls))?
      | (?: 待った(?:を?(?:して|させて|したい|お願い)|です)?
          | (?:(?:今|いま|さっき|前|直前)の手|一手)を?(?:戻|取り消)(?:して|させて|したい) )
        (?:ください|下さい|です|します|も?いい(?:ですか)?|(?:でき|もらえ|いただけ)ますか)?
    ) [.!?。\ ]*""",
    re.IGNORECASE | re.VERBOSE,
)
_ONLY_OOPS = re.compile(rf"{_OOPS}[.!。\ ]*", re.IGNORECASE)


def asks_to_take_back(sentence: str) -> bool:
    return bool(_ASKS.fullmatch(sentence.replace("’", "'")))


def is_only_oops(sentence: str) -> bool:
    return bool(_ONLY_OOPS.fullmatch(sentence))
