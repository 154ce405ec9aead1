import socketserver
import threading

import dns.message
import dns.rcode
import dns.resolver
import dns.rrset
import pytest

from ghostpost.doctor.domain import check_domain

DOMAIN = "play.haunted.org"
SOUND = {
    (DOMAIN, "MX"): ["10 mx.haunted.org."],
    ("mx.haunted.org", "A"): ["192.0.2.1"],
    (DOMAIN, "TXT"): ['"site-verification=1"', '"v=spf1 include:re" "lay.org ~all"'],
    ("_dmarc.haunted.org", "TXT"): ['"v=DMARC1; p=none"'],
}


class Answering(socketserver.BaseRequestHandler):
    def handle(self):
        wire, sock = self.request
        response = dns.message.make_response(dns.message.from_wire(wire))
        [question] = response.question
        name = str(question.name).rstrip(".")
        records = self.server.zone.get((name, question.rdtype.name), [])
        if records is None:
            response.set_rcode(dns.rcode.SERVFAIL)
        elif records:
            answer = dns.rrset.from_text_list(question.name, 0, "IN", question.rdtype, records)
            response.answer.append(answer)
        elif all(name != known for known, _ in self.server.zone):
            response.set_rcode(dns.rcode.NXDOMAIN)
        sock.sendto(response.to_wire(), self.client_address)


@pytest.fixture(scope="module")
def check():
    with socketserver.UDPServer(("127.0.0.1", 0), Answering) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        resolver = dns.resolver.Resolver(configure=False)
        resolver.port, resolver.nameservers = server.server_address[1], ["127.0.0.1"]

        def check(changes, domain=DOMAIN):
            server.zone = SOUND | changes
            return {finding.topic: finding for finding in check_domain(domain, resolver)}

        yield check
        server.shutdown()


def test_a_sound_domain_passes(check):
    assert [(each.verdict, each.text) for each in check({}).values()] == [
        ("ok", f"Mail for {DOMAIN} goes to mx.haunted.org."),
        ("ok", "v=spf1 include:relay.org ~all"),
        ("ok", "_dmarc.haunted.org: v=DMARC1; p=none"),
    ]


@pytest.mark.parametrize(
    ("changes", "topic", "verdict", "words"),
    [
        ({(DOMAIN, "MX"): []}, "MX", "FAIL", "takes no mail"),
        ({(DOMAIN, "MX"): ["0 ."]}, "MX", "FAIL", "takes no mail"),
        ({(DOMAIN, "MX"): [], (DOMAIN, "AAAA"): ["2001:db8::1"]}, "MX", "warn", "no MX"),
        ({("mx.haunted.org", "A"): []}, "MX", "FAIL", "no IP address"),
        ({(DOMAIN, "MX"): None}, "MX", "FAIL", "no answer"),
        ({(DOMAIN, "TXT"): ['"v=spf10"']}, "SPF", "FAIL", "no SPF"),
        ({(DOMAIN, "TXT"): ['"v=spf1 a"', '"v=spf1 mx"']}, "SPF", "FAIL", "2 SPF records"),
        ({(DOMAIN, "TXT"): ['"v=spf1 +all"']}, "SPF", "FAIL", "anyone"),
        ({(DOMAIN, "TXT"): ['"v=spf1 -all"']}, "SPF", "FAIL", "nobody"),
        ({("_dmarc.haunted.org", "TXT"): []}, "DMARC", "FAIL", "no DMARC"),
        ({(f"_dmarc.{DOMAIN}", "TXT"): ['"v=DMARC1; sp=none"']}, "DMARC", "FAIL", "one policy"),
    ],
)
def test_each_fault_is_found_and_comes_with_advice(check, changes, topic, verdict, words):
    [finding] = [each for each in check(changes).values() if each.verdict != "ok"]
    assert (finding.topic, finding.verdict) == (topic, verdict)
    assert words in finding.text
    assert finding.advice


@pytest.mark.parametrize("domain", ["ghostpost.localhost", "games.example.org", "box.local"])
def test_a_local_domain_is_not_looked_up(check, domain):
    assert {each.verdict for each in check({}, domain).values()} == {"skip"}
