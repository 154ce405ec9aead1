"""The closed lists of everyday words that the reader knows. Any other word is cause to ask."""

from collections.abc import Mapping
from enum import Enum, auto


class Use(Enum):
    """What a word does in a sentence."""

    COURTESY = auto()
    FILLER = auto()
    CHEER = auto()
    """Harmless beside a move, and worth passing on to the table."""
    EXCLAMATION = auto()
    """Harmless, unless it leads straight to a piece: "Ha, a 9" may be only a remark."""
    LEAD = auto()
    """Harmless only on the way to a verb: "I'm playing 7", but not "I'm 7"."""
    VERB = auto()
    RATHER = auto()
    """Harmless before a move. After one, it takes that move back."""
    RETRACTION = auto()
    WARNING = auto()
    """Says that a move, before it or after, is not to be played."""
    NEGATION = auto()
    PAST = auto()
    CONDITION = auto()
    QUESTION = auto()
    ASKING = auto()
    ALTERNATIVE = auto()
    MORE = auto()
    REFERENCE = auto()
    """May point back at the move from a later sentence."""
    POINTER = auto()
    """May point at the move from either side."""
    UNIT = auto()
    """Makes the number before it a count of something else."""
    IDIOM = auto()
    """Only chat, though it holds a word of another list or of a game."""


HARMLESS = {Use.COURTESY, Use.FILLER, Use.CHEER, Use.EXCLAMATION, Use.LEAD, Use.VERB, Use.RATHER}

PHRASES: Mapping[Use, str] = {
    Use.COURTESY: """
        please, pls, plz, kindly, thanks, thank you, thx, ty, ta, cheers, many thanks,
        thanks a lot, thanks so much, thanks very much, thank you very much, thank you so much,
        thanks all, thanks everyone, hi, hello, hey, sorry, x, xx, xxx, お願い, おねがい,
        お願いします, おねがいします, お願いいたします, お願い致します, ください, 下さい,
        よろしく, 宜しく, どうぞ, ありがとう, ありがとうございます, すみません, こんにちは,
        こんばんは""",
    Use.FILLER: """
        the, a, an, my, and, &, +, :, ;, (, ), *, _, -, ~, 〜, ., !, …, ok, okay, alright,
        all right, right then, well, so, oh, ah, um, er, yes, yeah, yep, fine, sure, just, now,
        then, definitely, of course, obviously, for me, from me, for now, today, this time,
        this time round, this time around, this round, this turn,
        for this round, for this turn, it is, it's, it'll be, that'll be,
        it has to be, move, my move is, my move will be, my turn, my choice is, my pick is,
        my go, my play is, for my move, for my turn, here's my move, here is my move, here goes,
        here we go, here is, here's, there, there you go, here you go, this is my move,
        my move for this turn is, my answer is, my bid is, my number is, my tiles are,
        my picks are, my choices are, my opening move is, my first move is, first move,
        opening move, my next move is, my selection is, my decision is, choice, as my move,
        is my move, is my choice, is my pick, right, righto, to start, to begin, sure thing,
        anyway, it shall be, this go, all, everyone, folks, guys, done, を, に, へ, と, で, は,
        の, よ, ね, ー, ます, です, します, する, いたします, して, たいです, たいと思います,
        したいです, たい, しようと思います, じゃあ, じゃ, では, それでは, はい, 今回, 今度, 次は,
        私, わたし, 僕, ぼく, 俺, 私の手, 手は, そして, えーと, よし, ここは, このラウンド""",
    Use.CHEER: """
        good luck, good luck all, good luck everyone, good luck everybody, best of luck,
        have fun, fingers crossed, wish me luck, your turn, your move, your go, over to you,
        take that, beat that, boo, yay, sorry for the typo, sorry about the typo,
        sorry for the delay, sorry for the wait, sorry i'm late, sorry about the delay,
        sorry for the late reply, sorry to keep you waiting, can't wait, cannot wait, why not,
        no problem, no worries, お待たせしました, 遅くなりました, 遅くなってすみません,
        遅れてすみません, 笑""",
    Use.EXCLAMATION: "lol, ha, haha, hehe, wow, ooh",
    Use.LEAD: """
        i, i'll, ill, i will, i shall, i'm, im, i am, we, we'll, will, going to, gonna, want to,
        wanna, wish to, i'd like to, i would like to, would like to, let's, lets, let me,
        let us, i think i'll, i think i will, i guess i'll, i've decided to, i have decided to,
        time to, could you, can you, would you, we will, i think i'm, i choose to, i'm happy to,
        i intend to, i'd be happy to, i would be happy to, i would be delighted to,
        i would be glad to, i'd love to, i would love to""",
    Use.VERB: """
        play, playing, go, go with, going with, go for, going for, choose, choosing, pick,
        picking, select, take, taking, use, using, put, putting, put down, pop, put in,
        putting in, time for, i'm after, 始め, do, i'll have, i will have, i want, i'd like,
        i would like, i'll try, let's try, let me try, let's have, start with, starting with,
        begin with, open with, opening with, lead with, leading with, start off with,
        start us off with, kick off with, i'll say, let's say, grab, grabbing, i'll submit,
        go low with, go high with, going low with, going high with, send in, sending in,
        lock in, locking in, opt for, put me down for, give me the, gimme the, stick with,
        sticking with, settle on, settle for, 出し, 出す, 出して, だし, 使い, 使う, 選び, 選ぶ,
        選択, いき, 行き, いく, 行く, 勝負, 決め, 決定, プレイ""",
    Use.RATHER: """
        actually, instead, make it, make that, change to, change it to, change that to, i mean,
        やっぱり, やっぱ, やはり, 変更""",
    Use.RETRACTION: """
        wait, no wait, hold on, hang on, hold that, hold it, hold off, hold fire, one sec,
        one moment, oops, whoops, hmm, hmmm, hm, nope, nah, no sorry, sorry no, ignore,
        disregard, cancel, undo, retract, withdraw, scratch, scrap that, scrap it, strike that,
        belay, forget, never mind, nevermind, nvm, take that back, take it back,
        taking that back, taking it back, my mind, second thought, second thoughts, rethink,
        reconsider, let me think, need to think, think again, still thinking, still deciding,
        let me check, let me look, undecided, mistake, wrong, typo, accident, accidentally,
        too soon, sent that, typed that, pressed send, hit send, misread, miscounted,
        sleep on it, on reflection, too hasty, bear with, give me a, one second, a sec,
        too early, think about it, have a think, meant for, other game, other match, wrote that,
        rather, oh no, i meant, correction, kidding, joking, joke, jk, psych, not really,
        not yet, not sure, or not, maybe not, perhaps not, better not, confirm, submit, decide,
        deciding, change, changed, hold, pause, regret, bad idea, prefer, edit, erase, void,
        reverse, revoke, rescind, pretend, skip that, leave that, leave it, testing, a test,
        misclick, slip, slipped, strike, fat finger, fat fingers, autocorrect, last line,
        more time, another look, get back to you, double check, recheck, pocket, oh dear,
        oh wait, argh, doh, d'oh, i need to, i want to think, stop, abort, delete, ❌, ❎, ✗, ✘,
        🚫, ⛔, 🛑, ✋, 🙅, タイム, じゃなくて, ではなく, でなく, 待って, まって, 待った,
        取り消, 取消, とりけ, 撤回, キャンセル, なし, 無し, やめ, 止め, 間違, まちが, 違い,
        違う, ちがう, ミス, 誤, 冗談, うそ, 嘘, 訂正, 保留, 無視, 考え直, 考えさせ, 考え中,
        考えます, 迷, いや, 忘れて, なんちゃって, ないで, 変え, もう少し, 一旦, いったん,
        ストップ, ダメ, 未定""",
    Use.WARNING: """
        don't play, do not play, don't send, do not send, don't count, do not count, don't do,
        that's how, not a move, not my move, example, hypothetically, hypothetical, draft,
        tentative, provisional, thinking aloud, thinking out loud, note to self, how about,
        what about, what if, just a thought, just an idea, nothing final, not final,
        not decided, haven't decided, for reference, fyi, 仮, 例えば, たとえば, 質問""",
    Use.NEGATION: """
        no, not, never, don't, dont, won't, wont, can't, cant, cannot, isn't, wasn't, didn't,
        doesn't, shouldn't, wouldn't, couldn't, haven't, neither, nor, except, without, avoid,
        instead of, rather than, save, saving, 👎, ない, ません, ずに, なく, なかった, 以外""",
    Use.PAST: """
        was, were, had, did, played, went, chose, picked, told, said, says, suggested, suggests,
        imagine, nearly, almost, should have, last time, last round, last game, last turn,
        last week, last week's, previous, yesterday,
        ました, でした, だった, 前回, さっき""",
    Use.CONDITION: """
        if, unless, provided, providing, assuming, suppose, supposing, as long as, depending,
        depends, only, would, could, might, maybe, perhaps, probably, considering, thinking,
        tempted, leaning, もし, なら, たら, れば, かも, 場合, たぶん, 多分""",
    Use.ASKING: "what, how, why, which, should, shall, can, is, does",
    Use.QUESTION: "?, ❓, ❔, 🤔, 🤷, ですか, ますか, でしょうか, かな",
    Use.ALTERNATIVE: """
        or, either, but, versus, vs, though, although, however, unfortunately, sadly, alas,
        または, それとも, あるいは, でも, けど, ただし, 残念ながら, あいにく""",
    Use.MORE: """
        also, too, as well, plus, another, the other, the rest, the others, followed by,
        next to it, after that, another tile, other tile, もう一枚, もう1枚,
        それから, それと, あと, さらに, 追加, ついでに, 続けて""",
    Use.REFERENCE: """
        that, that's, it, that move, the move, above, yet, final, legal, allowed, valid, points,
        score, それ, 今の, いまの, その手, 上の, まだ, 何点, 確定""",
    Use.POINTER: "this, this move, the following, below, これ, この手, 以下",
    Use.UNIT: """
        day, days, week, weeks, month, months, year, years, hour, hours, hr, hrs, minute,
        minutes, min, mins, seconds, am, pm, o'clock, oclock, points, pts, times, games, people,
        players, kids, miles, km, %, jan, january, feb, february, march, april, june, july, aug,
        august, sept, september, oct, october, nov, november, dec, december, 時, 分, 秒, 日, 週,
        月, か月, ヶ月, 年, 点, 回, 人, 歳, 円, 階, 度""",
    Use.IDIOM: """
        good one, nice one, this one, that one, the one, next one, last one, no one, which one,
        close one, tough one, all the best, my best, the best of, best wishes, good night,
        may the best, the best, don't forget, what a, what fun, how exciting, not much,
        not my finest, not my best, not my day, not great, not ideal, how's it going,
        how is it going, hows it going, isn't it, this week, this weekend, this morning,
        this afternoon, this evening, this month, this year, this game, this before,
        can't believe, don't worry, no rush, no hurry, no pressure, not bad, if you can,
        if you dare, 一緒, 一番, 一応, 今月, 来月, 先月, 月曜, 申し訳ありません, 申し訳ない""",
}

JOINERS = "and, &, plus, followed by, そして"
"""What begins with one of these may be more of a move, and what ends in one is not all of it."""

OPEN_ENDINGS = """
    to, not, never, don't, won't, can't, if, i, i'd, or, and, but, than, of, with, about, play,
    played, playing, try, nearly, almost, would, could, should, might, maybe, the, a, my, is, was"""
"""A line that ends in one of these goes on in the next."""

BEFORE_A_NUMBER = "on, at, in, by, for, from, until, till, after, before, around, are, have, has"
"""So does a line that ends in one of these, if the next begins with a number."""
