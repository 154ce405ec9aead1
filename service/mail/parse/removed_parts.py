"""What a mail's parts say about it, noted in a header before those parts are removed."""

from service.inbox.incoming_mail import Unreadable
from service.mail.parse.message import Part

# A header and not a MIME part, because the stored body is in the fingerprint of some mails.
_NOTE = "X-Ghostpost-Removed"
_WINMAIL = ("application/ms-tnef", "application/vnd.ms-tnef")
_SMIME = ("application/pkcs7-mime", "application/x-pkcs7-mime")
_REACTION = "text/vnd.google.email-reaction+json"
_UNREADABLE: tuple[Unreadable, ...] = ("encrypted", "smime", "winmail")


def note_removed_parts(root: Part) -> None:
    kinds = _kinds(root)
    del root[_NOTE]
    if kinds:
        root[_NOTE] = " ".join(sorted(kinds))


def unreadable_part(root: Part) -> Unreadable | None:
    kinds = _kinds(root)
    return next((kind for kind in _UNREADABLE if kind in kinds), None)


def is_reaction(root: Part) -> bool:
    return "reaction" in _kinds(root)


def _kinds(root: Part) -> set[str]:
    noted = set(root.get(_NOTE, "").split()) & {*_UNREADABLE, "reaction"}
    return noted.union(filter(None, map(_kind, root.walk())))


def _kind(part: Part) -> str | None:
    mime_type, parameters = part.mime_type, part.parameters()
    name = (parameters | part.parameters("content-disposition")).get("filename")
    name = (name or parameters.get("name", "")).lower()
    # RFC 9078 marks a reaction by its disposition.
    if mime_type == _REACTION or part.keyword("content-disposition") == "reaction":
        return "reaction"
    if mime_type in _WINMAIL or name == "winmail.dat":
        return "winmail"
    if mime_type in _SMIME or name == "smime.p7m":
        return "encrypted" if "enveloped" in parameters.get("smime-type", "").lower() else "smime"
    if mime_type in ("multipart/encrypted", "application/pgp-encrypted") or name.endswith(".rpmsg"):
        return "encrypted"
    return None
