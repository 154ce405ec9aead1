"""A throw-away certificate authority, and the certificate it gives to servers on loopback."""

import ssl

import trustme


class Certificates:
    def __init__(self, name="127.0.0.1"):
        self.authority = trustme.CA()
        self.server = self.authority.issue_cert(name)

    def client_context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self.authority.configure_trust(context)
        return context

    def server_context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.server.configure_cert(context)
        return context

    def write_authority(self, path):
        """Another process trusts the servers if its `SSL_CERT_FILE` names this file."""
        self.authority.cert_pem.write_to_path(path)
        return path
