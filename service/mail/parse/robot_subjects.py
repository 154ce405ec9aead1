"""Recognises the tag that an auto-responder or a read receipt puts in front of our subject."""

import re

_AUTOMATIC = (
    r"auto(?:matic|mated|matically)?[- ]?(?:reply|replied|respon(?:se|der)|generated|answer|svar)"
    r"|automat(?:ic|ed) (?:message|e-?mail|notification)|out[- ]of[- ](?:the )?office"
    r"(?: (?:auto ?reply|reply|notification|notice|message))?|vacation (?:reply|notice|message)"
    r"|automatische antwort|abwesenheitsnotiz|r[ée]ponse automatique|respuesta autom[áa]tica"
    r"|resposta autom[áa]tica|risposta automatica|automatisch antwoord|automatiskt? svar"
    r"|automaattinen vastaus|odpowiedź automatyczna|автоматический ответ|автоответ"
    r"|自動(?:応答|返信|送信|配信|回覆)(?:メール)?|不在(?:通知|のお知らせ)|自动(?:回复|答复)"
    r"|자동 ?회신"
)
# These are everyday words too, so they count only before a colon or "Re:".
_SHORT = (
    r"auto|ooo|(?:on )?(?:vacation|holiday|leave)|absen(?:t|ce)|abwesend|afwezig|休暇中"
    r"|(?:not )?read|(?:read|return) receipt(?: \(\w+\))?|delivered|relayed|(?:nicht )?gelesen"
    r"|(?:non )?lu|(?:no )?leído|letto|lida|gelezen|未?開封(?:済み?|確認|通知)?|配信済み|既読|已读"
)
_GATEWAY_TAGS = r"(?:[\[【][^\]】]{1,30}[\]】]:? ?){0,3}"
_TAGGED = re.compile(
    rf"{_GATEWAY_TAGS}[\[【(*]{{0,3}} ?(?:"
    # A player may well write "Out of office next week".
    rf"(?:{_AUTOMATIC})(?! ?(?-i:[a-zぁ-ん]))"
    rf"|(?:{_SHORT}) ?[:：\]】]"
    rf"|(?:{_SHORT}|away|不在)\W{{1,4}}re ?:)",
    re.I,
)


def has_robot_tag(subject: str) -> bool:
    return bool(_TAGGED.match(subject))
