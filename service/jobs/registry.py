"""What a worker does when it is woken. Each job owns its transactions and may run twice."""

from collections.abc import Callable, Mapping
from functools import partial

from service.channels.send import send_post
from service.inbox.rulings import rule
from service.jobs.alarms import handle_alarm
from service.jobs.prune import prune
from service.jobs.sweep import sweep
from service.mail.incoming.intake import read_mail
from service.mail.outgoing.send import Transport, deliver
from service.mail.outgoing.sent_text import sent_text
from service.outbox.digests import send_digests
from service.runtime.site import Job, Site

Jobs = Mapping[Job, Callable[..., None]]


def jobs_of(site: Site, transport: Transport) -> Jobs:
    return {
        Job.RULE: partial(rule, site, partial(read_mail, site), partial(sent_text, site)),
        Job.DELIVER: partial(deliver, site, transport),
        Job.POST: partial(send_post, site),
        Job.ALARM: partial(handle_alarm, site),
        Job.DIGEST: partial(send_digests, site),
        Job.SWEEP: partial(sweep, site),
        Job.PRUNE: partial(prune, site),
    }
