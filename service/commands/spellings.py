"""Every way to write a command. In each language, the first spelling is the one to show."""

import re
from collections.abc import Mapping

SPELLINGS: Mapping[str, tuple[str, ...]] = {
    "try":     ("try", "お試し", "試す"),
    "help":    ("help", "ヘルプ"),
    "rules":   ("rules", "ルール"),
    "status":  ("status", "状況", "状況確認"),
    "join":    ("join", "参加", "参加します", "参加する"),
    "decline": ("decline", "辞退", "辞退します", "辞退する"),
    "invite":  ("invite", "招待"),
    "start":   ("start", "開始", "対局開始"),
    "yes":     ("yes", "はい"),
    "new":     ("new", "新規", "新規対局"),
    "say":     ("say", "発言"),
    "note":    ("note", "メモ"),
    "share":   ("share", "共有"),
    "away":    ("away", "不在"),
    "back":    ("back", "復帰", "復帰します"),
    "nudge":   ("nudge", "催促"),
    "give":    ("give", "延長"),
    "resign":  ("resign", "投了", "投了します"),
    "end":     ("end", "終局"),
    "undo":    ("undo", "oops", "take back", "take it back", "take back my move", "undo my move",
                "待った", "一手戻す"),
    "withdraw": ("withdraw", "uninvite", "撤回", "招待取消"),
    "handover": ("hand over to", "hand over", "hand my seat to", "交代"),
    "rematch": ("rematch", "再戦"),
    "stop":    ("stop", "配信停止"),
    "links":   ("new links", "fresh links", "リンク再発行"),
    "signin":  ("sign in", "signin", "login", "log in", "matches", "ログイン", "対局一覧"),
    "set":     ("set", "設定"),
    # Clubs
    "club":          ("new club", "新規クラブ"),
    "season":        ("new season", "新シーズン", "新規シーズン"),
    "cancel-season": ("cancel season", "cancel the season", "シーズン中止"),
    "standings":     ("standings", "順位表"),
    "challenge":     ("challenge", "対戦募集"),
    "leave":         ("leave", "leave the club", "leave club", "退会"),
    "sit-out":       ("sit out", "休場"),
    "sit-in":        ("sit in", "出場"),
    "announce":      ("announce", "お知らせ"),
    "pause":         ("pause", "一時停止"),
    "resume":        ("resume", "再開"),
    "replace":       ("replace", "代役"),
    "promote":       ("promote", "幹事任命"),
    "remove":        ("remove member", "除名"),
}  # fmt: skip

SETTINGS: Mapping[str, tuple[str, ...]] = {
    "name":     ("name", "名前"),
    "address":  ("address", "email", "e-mail", "email address", "アドレス", "メールアドレス"),
    "language": ("language", "言語"),
    "zone":     ("time zone", "zone", "timezone", "time-zone", "タイムゾーン"),
    "sleep":    ("sleep hours", "sleep", "睡眠時間", "睡眠"),
    "receipts": ("receipts", "receipt", "受領通知", "受付通知"),
    "talk":     ("talk", "chat", "おしゃべり", "トーク"),
    "digest":   ("digest", "daily digest", "ダイジェスト", "まとめ"),
    "push":     ("push", "プッシュ通知", "プッシュ"),
    "notify":   ("notify", "通知先"),
    "club-notify": ("club notify", "club-notify", "クラブ通知先"),
}  # fmt: skip


class Vocabulary:
    """Finds the spelling that opens a text."""

    def __init__(self, spellings: Mapping[str, tuple[str, ...]]) -> None:
        self._meanings = {word: meaning for meaning, words in spellings.items() for word in words}
        longest_first = sorted(self._meanings, key=len, reverse=True)
        # Japanese needs no space after a word, but hiragana there makes it part of a sentence.
        choices = (
            word + ("(?![^ :=])" if word.isascii() else "(?![ぁ-ん])") for word in longest_first
        )
        self._opening = re.compile("|".join(choices), re.IGNORECASE | re.ASCII)

    def split(self, text: str) -> tuple[str, str] | None:
        """What the opening words mean, and the rest."""
        found = self._opening.match(text)
        return (self._meanings[found[0].lower()], text[found.end() :]) if found else None
