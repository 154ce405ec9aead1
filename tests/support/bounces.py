"""What mail servers send back about a mail that the relay had taken."""

from email.utils import make_msgid

from tests.support.raw_mail import multipart, part

NO_MAILBOX = "5.1.1", "550 5.1.1 User unknown"
BLOCKED = "5.7.1", "554 5.7.1 Client host blocked using a list of spam sources"


def bounce_of(mail, status, words):
    report = (
        "Reporting-MTA: dns; mx.example.org\n\n"
        f"Final-Recipient: rfc822; {mail.to}\nAction: failed\nStatus: {status}\n"
        f"Diagnostic-Code: smtp; {words}\n"
    )
    return _from_daemon(mail) + multipart(
        "report; report-type=delivery-status",
        part("Your mail could not be delivered."),
        part(report, "message/delivery-status"),
        part(f"Message-ID: {mail['Message-ID']}\n", "text/rfc822-headers"),
    )


def limit_report(mail):
    """After Gmail's, which has no status and answers the mail that it did not send."""
    answer = (
        f"In-Reply-To: {mail['Message-ID']}\r\nSubject: Re: a turn\r\n\r\n"
        "You have reached a limit for sending mail. Your message was not sent.\r\n"
    )
    return _from_daemon(mail) + answer.encode()


def _from_daemon(mail):
    return (
        "From: Mail Delivery Subsystem <mailer-daemon@example.org>\r\n"
        f"To: {mail['From']}\r\nMessage-ID: {make_msgid(domain='example.org')}\r\n"
    ).encode()
