"""What to do about a mail server that cannot be logged in to, for `doctor` and `setup` alike."""

from service.mail.server_url import LoginRefused

APP_PASSWORD = "Many providers want an app password, not your own."


def login_advice(error: Exception, *, by_oauth: bool, password: str = APP_PASSWORD) -> str:
    """`password` says where to get one."""
    if isinstance(error, LoginRefused) and by_oauth:
        return (
            "Check that the token is for this address, and covers IMAP and SMTP. Microsoft refuses "
            "even a good one (5.7.139) until Authenticated SMTP is switched on for the mailbox."
        )
    if isinstance(error, LoginRefused):
        return password
    if "OAUTH_COMMAND" in str(error):
        return "It must print only an access token, and ask nothing. Write its paths in full."
    if "certificate" in str(error):
        return "Check the server's name. To trust its own certificate, set SSL_CERT_FILE to it."
    if "WRONG_VERSION_NUMBER" in str(error):
        return "That port does not begin with TLS. Try imap+starttls:// or smtp+starttls://."
    return "Check the network, and the server's name and port."
