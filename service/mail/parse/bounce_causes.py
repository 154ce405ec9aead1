"""Tells from a mail server's words what it blames for a failure.

Blaming the address stops all mail to a player, so that takes a code or words that say so. A bare
550 does not: servers give it for everything.
"""

import re

from service.inbox.incoming_mail import BounceCause

_ENHANCED_CODE = re.compile(r"(?<![\w.])[45]\.[0-7]\.\d{1,3}(?!\.?\d)")
_REPLY_CODE = re.compile(r"(?<![\w./-])(?:421|45[0-5]|55[0-4])(?=[ :-])")
# A reply of several lines repeats its code on each, even in the middle of a phrase.
_REPEATED_CODE = re.compile(r"\b[45]\d\d[- ](?:[45]\.[0-7]\.\d{1,3} )?")
# Links, addresses and hosts, such as spam-filter.example.net, say nothing about the cause.
_NAME = re.compile(r"(?<!\S)(?=\S*?(?:@|://|[a-z0-9]\.[a-z]{2}))[!-~]+")

_OUR_LIMIT = re.compile(
    r"limit for sending|(sending|relay(ing)?|outgoing|outbound|submission)( \w+)? (limit|quota)"
    r"|exceeded (the|its|your) max(imum)? (e-?mails|messages|defers and failures) per"
    r"|daily (message )?limit for (message recipients|sending)|tenant external recipient rate"
    r"|reached (the|your) (daily|hourly|24.hour) (\w+ )?limit|submissionquotaexceeded"
    r"|送信(数|件数|通数|できる\w{0,10})?[のが]?(上限|制限)[にを](達|超)"
)
_LIMIT_CODES = {"5.1.90", "5.7.232", "5.7.233"}

# Servers say "user unknown" and "domain not found" of our own address too.
_SENDER = re.compile(
    r"sender('s)? (address |domain )?(was |is )?(rejected|refused|denied|verif|unknown|invalid"
    r"|not found|does not|has null)|(invalid|unknown|unroute?able|bad|of|verify) sender"
    r"|(after|to|our) mail from|from address|valid from:|recipients from|return.path"
    r"|client host|reverse (dns|host|lookup)|\b(helo|ehlo|rdns|ptr)\b"
)
_NO_DOMAIN = re.compile(
    r"'mx' lookup of responded with code nxdomain|domain name not found:|null mx|no smtp service"
)
_DEAD_CODE = re.compile(r"5\.1\.([1236]|10)")
_WHO = r"(user|userid|recipient|mailbox|address|account|alias|host|domain)"
_DEAD = re.compile(
    r"(no such|no valid|unknown( or illegal)?|illegal|invalid( final delivery)?|non-?existent"
    rf"|inactive|disabled|deactivated) (local |e-?mail )?{_WHO}(?! error)"
    rf"|{_WHO}( name)?( that you tried to reach| you entered)?:? (is |was |has been )?(currently )?"
    r"(unknown|invalid|not (found|listed|known|recognized|exist|active)|(does not|doesn.t) exist"
    r"|(wasn.t|could not be|couldn.t be) found|no longer|disabled|deactivated|discontinued|closed"
    r"|frozen|inactive|suspended|deleted)"
    r"|no (mailbox here|account by|one at this address|such person)|recipient account is blocked"
    r"|not a (valid|known) (user|mailbox)|doesn.t have an? account|couldn.t find any host"
    r"|not listed in (domino|public)|unroute?able"
    # How Outlook.com, Microsoft 365 and Cisco's gateways refuse an address that they do not have
    r"|action not taken: mailbox unavailable"
    r"|5\.4\.1 recipient address rejected: access denied|#5\.1\.0 address rejected"
    r"|(アドレス|あて先|宛先|ユーザー?|ドメイン)[^。]{0,20}(存在しません|見つかりません)"
)
# Passing trouble, a full mailbox, our own address, this one mail, the network, or a policy.
# 5.7.1 is missing because some servers answer "5.7.1 No such user".
_OTHER_CODE = re.compile(
    r"4.*|552|5\.(1\.[78]|2\.([23]|\d\d+)|3\.[1-5]|4\.([235-7]|\d\d+)|6\.\d+|7\.(?!1$)\d+)"
)
_OTHER = re.compile(
    r"quota|\bfull\b|storage|mailbox size|too (large|big|many)|size (limit|exceeds)|greylist"
    r"|temporar|try again|timed out|容量|いっぱい|一杯|\bspam|virus|malware|\bcontent\b"
    r"|bl[ao]ck ?list|banned|\b(spf|dkim|dmarc|policy|reputation|rate|frequency|loop|ip)\b"
    r"|authenticat|not allowed|relay(ing)? (access )?(denied|not)|preferences"
)


def blamed(text: str) -> BounceCause | None:
    """`None` if the text names no cause that we know."""
    text = " ".join(text.lower().split())
    bare = " ".join(_NAME.sub(" ", text).split())
    codes = {*_ENHANCED_CODE.findall(bare), *_REPLY_CODE.findall(bare)}
    words = _REPEATED_CODE.sub("", bare)
    if _OUR_LIMIT.search(words) or codes & _LIMIT_CODES:
        return BounceCause.LIMIT
    if _SENDER.search(words):
        return BounceCause.OTHER
    # Gmail gives a domain that does not exist the status of a passing failure, 4.0.0.
    if _NO_DOMAIN.search(words) and codes.isdisjoint({"421", "450", "451"}):
        return BounceCause.ADDRESS
    if any(map(_OTHER_CODE.fullmatch, codes)):
        return BounceCause.OTHER
    by_code, by_words = (
        any(map(_DEAD_CODE.fullmatch, codes)),
        bool(_DEAD.search(words) or _DEAD.search(bare)),
    )
    # Where both agree, talk of spam or policy is only general advice.
    if _OTHER.search(words) and not (by_code and by_words):
        return BounceCause.OTHER
    return BounceCause.ADDRESS if by_code or by_words else None


def has_code(text: str) -> bool:
    return bool(_ENHANCED_CODE.search(text) or _REPLY_CODE.search(text))
